// The 16 × 16 squares. In the printed layer, a square is 10 units wide.

export const SIZE = 16;
export const COLUMNS = [..."ABCDEFGHIJKLMNOP"];
export const squareAt = (x, y) => `${COLUMNS[x]}${y + 1}`;
export const SQUARES = COLUMNS.flatMap((_, y) => COLUMNS.map((_, x) => squareAt(x, y)));

export const positionOf = (square) => ({ x: COLUMNS.indexOf(square[0]), y: Number(square.slice(1)) - 1 });

/** A rounded rectangle as path data. */
export function rounded(left, top, width, height, radius) {
  const [across, down] = [width - 2 * radius, height - 2 * radius];
  const turn = (x, y) => `a${radius} ${radius} 0 0 1 ${x * radius} ${y * radius}`;
  const edges = [`h${across}`, turn(1, 1), `v${down}`, turn(-1, 1), `h${-across}`, turn(-1, -1), `v${-down}`];
  return `M${left + radius} ${top}${edges.join("")}${turn(1, -1)}z`;
}

/** The opaque sheet between the LEDs, with a window over each. */
export function baffle(gap, radius) {
  const side = 10 - 2 * gap;
  const windows = SQUARES.map(positionOf).map(({ x, y }) => rounded(x * 10 + gap, y * 10 + gap, side, side, radius));
  return `M-1-1h162v162h-162z${windows.join("")}`;
}
