// What drawings of the 16 × 16 squares share: their coordinates, and play by tap or by the arrow keys and Enter.

import { svg } from "../common/dom.js";
import { COLUMNS, SIZE, positionOf, squareAt } from "../common/grid.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {number} line */
const within = (line) => Math.min(SIZE - 1, Math.max(0, line));

export const layer = (key, ...children) => svg(`g.${key}`, { key }, children);

/** The letters `above` and the numbers `beside` squares that are `cell` wide. Those of the chosen square are marked. */
export function coordinates({ draft }, cell, above, beside) {
  const chosen = draft.square && positionOf(draft.square);
  return COLUMNS.map((letter, line) => [
    svg("text", { x: (line + 0.5) * cell, y: -above, class: line === chosen?.x && "on" }, letter),
    svg("text", { x: -beside, y: (line + 0.5) * cell, class: line === chosen?.y && "on" }, String(line + 1)),
  ]);
}

/**
 * The attributes of an element around the drawing, in which `.ground` covers exactly the squares.
 * @param {Scene} scene
 * @param {(square: string) => void} tap
 * @param {string} start Where the arrow keys begin.
 */
export function squareInput(scene, tap, start) {
  const onclick = ({ clientX, clientY, currentTarget }) => {
    const { left, top, width } = currentTarget.querySelector(".ground").getBoundingClientRect();
    const line = (offset) => within(Math.floor((offset / width) * SIZE));
    tap(squareAt(line(clientX - left), line(clientY - top)));
  };
  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => {
    const { draft } = scene;
    const square = draft.square ?? start;
    if (event.key in ARROWS) {
      const [{ x, y }, [right, down]] = [positionOf(square), ARROWS[event.key]];
      tap(squareAt(within(x + right), within(y + down)));
    } else if (event.key === " ") tap(square);
    else if (event.key === "Escape") scene.setDraft({ square: null, action: null, from: null });
    else if (event.key === "Enter" && scene.actions.includes(draft.action)) scene.act(draft.action);
    else return;
    event.preventDefault();
  };
  return { role: "application", tabindex: 0, onclick, onkeydown };
}
