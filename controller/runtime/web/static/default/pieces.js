// How any game's piece is drawn: in its seat's colour and shape, with the start of its rank's name or of its label.

import { gridOf } from "../common/cells.js";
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
  // Where there is room, or a rank to write, a pawn is a disc that bears its seat's shape.
  const isDisc = kind === "pawn" && Boolean(!seat || rank || gridOf(link).cell_size > 1);
  const [middle, scale] = !isDisc ? [0, 0.34] : mark ? [3, 0.14] : [0, 0.17];
  return svg(
    "g.plain-piece",
    { class: [rank && "ranked", isDisc && "disc", !seat && "neutral"] },
    kind === "block" ? svg("rect", { x: -4.2, y: -4.2, width: 8.4, height: 8.4, rx: 1 }) : isDisc && svg("circle", { r: 4.1 }),
    seat && svg("path", { d: SHAPES[seat], transform: `translate(${middle} ${middle}) scale(${scale}) translate(-12 -12)` }),
    mark && svg("text", mark),
  );
}

/**
 * The first letter of a rank's name, or the first two if another rank on the board begins alike.
 * @param {string} rank
 * @param {Link} link
 */
function rankMark(rank, link) {
  const name = (each) => [...capitalised(rankWords(each, link))];
  const ranks = new Set((link.state.tabletop?.pieces ?? []).map((piece) => piece.rank));
  const isShared = [...ranks].some((other) => other && other !== rank && name(other)[0] === name(rank)[0]);
  return name(rank).slice(0, isShared ? 2 : 1).join("");
}
