// Makes a drawing of the 16 × 16 squares playable: by tap, or by the arrow keys and Enter.

import { SIZE, SQUARES, positionOf } from "../common/grid.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {number} line */
const within = (line) => Math.min(SIZE - 1, Math.max(0, line));

/** @type {(x: number, y: number) => string} */
const squareAt = (x, y) => SQUARES[within(y) * SIZE + within(x)];

/**
 * The attributes of an element around the drawing, in which `.ground` covers exactly the squares.
 * @param {Scene} scene
 * @param {(square: string) => void} tap
 * @param {string} start Where the arrow keys begin.
 */
export function squareInput(scene, tap, start) {
  const onclick = ({ clientX, clientY, currentTarget }) => {
    const { left, top, width } = currentTarget.querySelector(".ground").getBoundingClientRect();
    const line = (offset) => Math.floor((offset / width) * SIZE);
    tap(squareAt(line(clientX - left), line(clientY - top)));
  };
  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => {
    const { draft } = scene;
    const square = draft.square ?? start;
    if (event.key in ARROWS) {
      const [{ x, y }, [right, down]] = [positionOf(square), ARROWS[event.key]];
      tap(squareAt(x + right, y + down));
    } else if (event.key === " ") tap(square);
    else if (event.key === "Escape") scene.setDraft({ square: null, action: null, from: null });
    else if (event.key === "Enter" && scene.actions.includes(draft.action)) scene.act(draft.action);
    else return;
    event.preventDefault();
  };
  return { role: "application", tabindex: 0, onclick, onkeydown };
}
