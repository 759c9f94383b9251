// Where squares lie in the city's drawing.

import { placeOf } from "./choices.js";

export const CELL = 20;

export const centreOf = (square) => placeOf(square).map((line) => (line + 0.5) * CELL);
export const at = (square) => `translate(${centreOf(square).join(" ")})`;

/** One path for many squares, each drawn `inset` from its edges. */
export function tiles(squares, inset) {
  const side = CELL - 2 * inset;
  const tile = ([column, row]) => `M${column * CELL + inset} ${row * CELL + inset}h${side}v${side}h${-side}Z`;
  return squares.map(placeOf).map(tile).join("");
}
