// What drawings of the 16 × 16 squares share: their coordinates, and play by tap or by the arrow keys and Enter.

import { svg } from "../common/dom.js";
import { COLUMNS, SIZE, positionOf, squareAt } from "../common/grid.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const ALL_SQUARES = { x: 0, y: 0, width: SIZE, height: SIZE, step: 1, isTurned: false };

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
 * @param {typeof ALL_SQUARES} shown The squares that are drawn, how many an arrow key crosses, and whether they are upside down.
 */
export function squareInput(scene, tap, start, shown = ALL_SQUARES) {
  const within = (line, first, count) => Math.min(first + count - 1, Math.max(first, Math.floor(line)));
  const tapAt = (x, y) => tap(squareAt(within(x, shown.x, shown.width), within(y, shown.y, shown.height)));
  const onclick = ({ clientX, clientY, currentTarget }) => {
    const { left, top, width, height } = currentTarget.querySelector(".ground").getBoundingClientRect();
    const [across, down] = [(clientX - left) / width, (clientY - top) / height].map((part) => (shown.isTurned ? 1 - part : part));
    tapAt(shown.x + across * shown.width, shown.y + down * shown.height);
  };
  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => {
    const { draft } = scene;
    const square = draft.square ?? start;
    if (event.key in ARROWS) {
      const [{ x, y }, [right, down]] = [positionOf(square), ARROWS[event.key]];
      const step = shown.isTurned ? -shown.step : shown.step;
      tapAt(x + right * step, y + down * step);
    } else if (event.key === " ") tap(square);
    else if (event.key === "Escape") scene.setDraft({ square: null, action: null, from: null });
    else if (event.key === "Enter" && scene.actions.includes(draft.action)) scene.act(draft.action);
    else return;
    event.preventDefault();
  };
  return { role: "application", tabindex: 0, onclick, onkeydown };
}
