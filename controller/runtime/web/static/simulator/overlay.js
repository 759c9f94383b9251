// What is printed around and over the LEDs of a game that brings no sheet: its grid's names, and its cells.

import { WHOLE_BOARD, cellsOf, gridOf } from "../common/cells.js";
import { el, svg } from "../common/dom.js";
import { SIZE, baffle, positionOf } from "../common/grid.js";

/** @param {Link} link */
export function rulers(link) {
  const { columns, rows, corner, cell_size: size } = gridOf(link);
  const { x, y } = positionOf(corner);
  const ruler = (side, names, first) =>
    el("div", { class: side, style: { "--first": first / SIZE, "--cell": size / SIZE } }, names.map((name) => el("span", name)));
  return [ruler("top", columns, x), ruler("bottom", columns, x), ruler("left", rows, y), ruler("right", rows, y)];
}

/** @param {Link} link */
export function plainSheet(link) {
  const grid = gridOf(link);
  const side = grid.cell_size * 10;
  const cell = ({ spot, isDark }) => {
    const { x, y } = positionOf(spot);
    return svg("rect.cell", { x: x * 10, y: y * 10, width: side, height: side, class: grid.is_chequered && !isDark && "pale" });
  };
  return [svg("path.baffle", { d: baffle(0.4, 1.3) }), grid !== WHOLE_BOARD && cellsOf(grid).map(cell)];
}
