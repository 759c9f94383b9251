// A game's own grid of cells, which lies over the squares, and the spots that several squares make.

import { COLUMNS, SQUARES, positionOf, squareAt } from "./grid.js";
import { t } from "./i18n.js";

/** @type {Grid} */
export const WHOLE_BOARD = { columns: COLUMNS, rows: COLUMNS.map((_, row) => `${row + 1}`), corner: "A1", cell_size: 1, is_chequered: false, bottom: null };

/**
 * @param {Link} link
 * @returns {Grid}
 */
export const gridOf = ({ setup }) => setup?.grid ?? WHOLE_BOARD;

/**
 * The grid's cells, row by row, each with its top left square as its `spot`.
 * @param {Grid} grid
 */
export function cellsOf({ columns, rows, corner, cell_size: size, is_chequered: isChequered }) {
  const { x, y } = positionOf(corner);
  const cell = (across, down) => ({
    name: columns[across] + rows[down],
    spot: squareAt(x + across * size, y + down * size),
    isDark: isChequered && (across + down) % 2 === 1,
  });
  return rows.flatMap((_, down) => columns.map((_, across) => cell(across, down)));
}

/**
 * The name of the cell that has this square, or null outside the grid.
 * @param {string} square
 * @param {Link} link
 */
export function cellName(square, link) {
  const { columns, rows, corner, cell_size: size } = gridOf(link);
  const [{ x, y }, origin] = [positionOf(square), positionOf(corner)];
  const [column, row] = [columns[Math.floor((x - origin.x) / size)], rows[Math.floor((y - origin.y) / size)]];
  return column === undefined || row === undefined ? null : column + row;
}

/**
 * What people call a square.
 * @param {string} square
 * @param {Link} link
 */
export const squareWords = (square, link) => cellName(square, link) ?? t("plain.off_grid", { square });

/**
 * What people call these squares. Those of one cell share a name.
 * @param {string[]} squares
 * @param {Link} link
 */
export const squareNames = (squares, link) => [...new Set(squares.map((square) => squareWords(square, link)))];

/**
 * A game's own word, such as one of an action. If it is a square, and no cell has that name, it gives its cell's.
 * @param {string} word
 * @param {Link} link
 */
export function withCellName(word, link) {
  const { columns, rows } = gridOf(link);
  const isCell = columns.some((column) => word.startsWith(column) && rows.includes(word.slice(column.length)));
  return (!isCell && SQUARES.includes(word) && cellName(word, link)) || word;
}

/**
 * @param {string} spot
 * @param {Link} link
 * @returns {string[]}
 */
export const squaresOf = (spot, { setup }) => setup?.spots?.[spot] ?? [spot];

/**
 * @param {string} square
 * @param {Link} link
 */
export function spotOf(square, { setup }) {
  const spots = setup?.spots ?? {};
  return Object.keys(spots).find((spot) => spots[spot].includes(square)) ?? square;
}

/**
 * The squares of the cell that has this square. Outside the grid, that is only itself.
 * @param {string} square
 * @param {Link} link
 */
export const cellOf = (square, link) => (gridOf(link).cell_size > 1 && cellName(square, link) ? squaresOf(spotOf(square, link), link) : [square]);

/**
 * The smallest rectangle around some squares.
 * @param {string[]} squares
 * @returns {Box}
 */
export function boxOf(squares) {
  const places = squares.map(positionOf);
  const [xs, ys] = [places.map(({ x }) => x), places.map(({ y }) => y)];
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return { x, y, width: Math.max(...xs) - x + 1, height: Math.max(...ys) - y + 1 };
}
