// Pawns and blocks. A piece is `[kind, label]`.

import { el, svg } from "../common/dom.js";
import { gamePage } from "../common/games.js";
import { phrasesOf, t } from "../common/i18n.js";
import { SHAPES } from "../common/seats.js";
import { positionOf } from "../common/grid.js";
import { isAmong } from "./rig.js";

const PAWN = "M20 3a7 7 0 0 1 4.4 12.4c.6 6 3 10 7.1 14.6v3c0 2-5 3.6-11.5 3.6S8.5 35 8.5 33v-3c4.1-4.6 6.5-8.6 7.1-14.6A7 7 0 0 1 20 3z";

let tokens = [];
let lastKey = 0;

export function pieceName([kind, label], game) {
  const values = { label, colour: label in SHAPES ? t(`colour.${label}`) : label };
  const usual = kind === "pawn" && !(label in SHAPES) ? "other" : kind;
  return phrasesOf(game).first([`sim.piece.${kind}.${label}`, `sim.piece.${usual}`], label, values);
}

export function figure([kind, label], game) {
  if (kind === "block") {
    return svg(
      "svg.figure.block",
      { viewBox: "0 0 40 40" },
      svg("rect.wall", { x: 3.5, y: 5, width: 33, height: 32.5, rx: 5 }),
      svg("rect.roof", { x: 3.5, y: 1.5, width: 33, height: 31, rx: 5 }),
      svg("text", { x: 20, y: 24.5 }, label),
    );
  }
  const { outline, badgeTop } = (game && gamePage(game).pieceShape(label)) || { outline: PAWN, badgeTop: 23 };
  return svg(
    "svg.figure.pawn",
    { viewBox: "0 0 40 40", "data-seat": label },
    svg("ellipse.shadow", { cx: 20, cy: 35, rx: 14, ry: 4.5 }),
    svg("path.body", { d: outline }),
    svg("ellipse.shine", { cx: 17.8, cy: 8.4, rx: 2, ry: 2.5 }),
    SHAPES[label] && svg("path.badge", { d: SHAPES[label], transform: `translate(15.2 ${badgeTop}) scale(.4)` }),
  );
}

/** Follows each piece from square to square, so that one which the simulator carries is seen to travel. */
export function piecesOnBoard({ pieces, carried }, state, movable) {
  const standing = Object.entries(pieces).flatMap(([square, pile]) =>
    pile.map((piece, level) => ({ piece, square, level })),
  );
  const fresh = [...standing, ...carried.map((piece) => ({ piece, lifted: true }))];
  const before = new Set(tokens);
  for (const sameSquare of [true, false]) {
    for (const token of fresh.filter(({ key }) => !key)) {
      const old = [...before].find(
        ({ piece, square }) => `${piece}` === `${token.piece}` && (!sameSquare || square === token.square),
      );
      if (before.delete(old)) Object.assign(token, { key: old.key, square: token.square ?? old.square });
    }
  }
  tokens = fresh.filter(({ square }) => square);
  for (const token of tokens) token.key = token.key ?? ++lastKey;
  return tokens.sort((one, other) => one.key - other.key).map((token) => place(token, state, isAmong(token.piece, movable)));
}

/** The pieces of light that have a square to themselves. */
export const lightPieces = ({ state, setup }) => (state?.tabletop?.light ?? []).filter(({ spot }) => !(spot in setup.spots));

/** Writes on a piece of light what its LED cannot: a block's height, or a pawn's shape. */
export function lightLabel({ kind, label, spot }) {
  const { x, y } = positionOf(spot);
  const height = () => [svg("rect", { x: 4, y: 4, width: 32, height: 32, rx: 5 }), svg("text", { x: 20, y: 27.5 }, label)];
  const shape = () => SHAPES[label] && svg("path", { d: SHAPES[label], "data-seat": label, transform: "translate(8 8)" });
  const props = { key: `${kind} ${label} ${spot}`, "data-light": `${kind} ${label}`, "data-on": spot, viewBox: "0 0 40 40", style: { "--x": x, "--y": y } };
  return svg("svg.of-light", props, kind === "block" ? height() : shape());
}

function place({ key, piece: [kind, label], square, level = 0, lifted }, state, isMovable) {
  const { x, y } = positionOf(square);
  // No sensor reads a height, so a block is as high as the players have told the board.
  const isHere = (piece) => piece.kind === kind && piece.spot === square;
  const told = kind === "block" && !state?.tabletop?.light?.some(isHere) && state?.tabletop?.pieces.find(isHere);
  const shown = told ? told.label : label;
  return el(
    "div.piece",
    {
      key,
      class: [lifted && "lifted", isMovable && "invites"],
      "data-piece": `${kind} ${shown}`,
      "data-on": lifted ? null : square,
      style: { "--x": x, "--y": y, "--level": level },
    },
    figure([kind, shown], state?.game),
  );
}
