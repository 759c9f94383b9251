// How any game's piece is drawn: its seat's shape, with the start of its rank's name or of its label.

import { svg } from "../common/dom.js";
import { gamePage } from "../common/games.js";
import { capitalised } from "../common/i18n.js";
import { SEATS, SHAPES } from "../common/seats.js";
import { rankWords } from "../common/sentences.js";

/** @param {Piece} piece */
const seatOf = ({ label }) => SEATS.find((name) => label.startsWith(name));

/**
 * A piece as its game draws it, or else plainly. It is 10 units wide, around the origin.
 * @param {Piece} piece
 * @param {Link} link
 */
export function token(piece, link, props = {}) {
  const own = gamePage(link.state.game).drawPiece(piece, link);
  return svg("g.token", { ...props, "data-seat": seatOf(piece), "data-rank": piece.rank }, own ?? plainPiece(piece, link));
}

/**
 * @param {Piece} piece
 * @param {Link} link
 */
function plainPiece(piece, link) {
  const { kind, label, rank } = piece;
  const seat = seatOf(piece);
  const mark = rank ? rankMark(rank, link) : label.slice(seat?.length ?? 0).replace(/^[\s_-]+/, "").slice(0, 2);
  return svg(
    "g.plain-piece",
    kind === "block" && svg("rect", { x: -4.2, y: -4.2, width: 8.4, height: 8.4, rx: 1 }),
    rank && svg("circle.rank", { r: 4.5 }),
    seat ? svg("path", { d: SHAPES[seat], transform: "translate(-4.1 -4.1) scale(.34)" }) : kind !== "block" && svg("circle", { r: 3.8 }),
    mark && svg("text", { y: seat === "red" && 1.1, class: mark.length > 1 && rank && "long" }, mark),
  );
}

/**
 * The first letter of a rank's name, or the first two if another rank on the board begins alike.
 * @param {string} rank
 * @param {Link} link
 */
export function rankMark(rank, link) {
  const name = (each) => [...capitalised(rankWords(each, link))];
  const ranks = new Set((link.state.tabletop?.pieces ?? []).map((piece) => piece.rank));
  const isShared = [...ranks].some((other) => other && other !== rank && name(other)[0] === name(rank)[0]);
  return name(rank).slice(0, isShared ? 2 : 1).join("");
}
