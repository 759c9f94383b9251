// Pawns and blocks. A piece is `[kind, label]`, and then its rank if that is known.

import { boxOf, cellOf, gridOf, spotOf, squaresOf } from "../common/cells.js";
import { el, svg } from "../common/dom.js";
import { gamePage } from "../common/games.js";
import { phrasesOf, t } from "../common/i18n.js";
import { SHAPES } from "../common/seats.js";
import { rankWords } from "../common/sentences.js";
import { token } from "../default/pieces.js";
import { isAmong, rig } from "./rig.js";

const PAWN = "M20 3a7 7 0 0 1 4.4 12.4c.6 6 3 10 7.1 14.6v3c0 2-5 3.6-11.5 3.6S8.5 35 8.5 33v-3c4.1-4.6 6.5-8.6 7.1-14.6A7 7 0 0 1 20 3z";

let tokens = [];
let lastKey = 0;

/** @param {string[]} piece */
export function pieceName([kind, label, rank], link) {
  const values = { label, colour: label in SHAPES ? t(`colour.${label}`) : label };
  const usual = kind === "pawn" && !(label in SHAPES) ? "other" : kind;
  const piece = phrasesOf(link.state.game).first([`sim.piece.${kind}.${label}`, `sim.piece.${usual}`], label, values);
  return rank ? t("sim.piece.ranked", { piece, rank: rankWords(rank, link) }) : piece;
}

/** The drawing of a game that draws its own pieces or has a grid of large cells, or else null. */
function gameFigure([kind, label, rank], link, spot = "") {
  if (!link.state || link.setup?.game !== link.state.game) return null;
  const piece = { kind, label, rank, spot };
  const isDrawn = rank || (kind === "pawn" && gridOf(link).cell_size > 1) || gamePage(link.state.game).drawPiece(piece, link);
  return isDrawn ? svg("svg.figure.drawn", { viewBox: "-5 -5 10 10" }, token(piece, link)) : null;
}

/** @param {string[]} piece */
export function figure([kind, label, rank], link, spot = "") {
  const [game, own] = [link.state?.game, gameFigure([kind, label, rank], link, spot)];
  if (own) return own;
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

/** The piece that the record has on a square's spot, if it is of this kind and no piece of light. */
function recorded(kind, square, link) {
  const [{ pieces = [], light = [] }, spot] = [link.state?.tabletop ?? {}, spotOf(square, link)];
  const isHere = (piece) => piece.kind === kind && piece.spot === spot;
  return !light.some(isHere) && pieces.find(isHere);
}

/**
 * Follows each piece from square to square, so that one which the simulator carries is seen to travel.
 * No sensor reads a rank, so a piece keeps the last one that the record gave it.
 */
export function followPieces({ pieces, carried, held }, link) {
  const standing = Object.entries(pieces).flatMap(([square, pile]) =>
    pile.map((piece, level) => ({ piece, square, level })),
  );
  const fresh = [...standing, ...held.map((piece) => ({ piece, isHeld: true })), ...carried.map((piece) => ({ piece, lifted: true }))];
  const before = new Set(tokens);
  for (const samePlace of [true, false]) {
    for (const each of fresh.filter(({ key }) => !key)) {
      const old = [...before].find(
        ({ piece, square, isHeld }) => `${piece}` === `${each.piece}` && (!samePlace || (each.isHeld ? isHeld : square === each.square)),
      );
      if (before.delete(old)) Object.assign(each, { key: old.key, rank: old.rank, square: each.square ?? (each.lifted && old.square) });
    }
  }
  tokens = fresh.filter(({ square, isHeld }) => square || isHeld);
  for (const each of tokens) {
    const told = each.square && !each.lifted && recorded(each.piece[0], each.square, link);
    if (told && told.label === each.piece[1]) each.rank = told.rank;
    each.key = each.key ?? ++lastKey;
  }
  tokens.sort((one, other) => one.key - other.key);
}

export const piecesOnBoard = (link, movable) => tokens.filter(({ isHeld }) => !isHeld).map((each) => place(each, link, movable));

export const piecesInHand = (link) => tokens.filter(({ isHeld }) => isHeld).map(({ piece, rank }) => figure([...piece, rank], link));

/** The real pieces on a square, each with its rank. */
export const pileOn = (square) => tokens.filter((each) => each.square === square && !each.lifted).map(({ piece, rank }) => [...piece, rank]);

/** Where a square's piece is drawn: in the middle of its cell, if it has that to itself. */
function placement(square, link) {
  const cell = cellOf(square, link);
  const { x, y, width } = boxOf(cell.filter((each) => each in rig.table.pieces).length > 1 ? [square] : cell);
  return { "--x": x, "--y": y, "--size": width };
}

/** The pieces of light that have a square or a cell to themselves. One that a real pawn is capturing is left out. */
export function lightPieces(link) {
  const isCaptured = ({ kind, spot }) => kind === "pawn" && cellOf(spot, link).flatMap(pileOn).some(([real]) => real === "pawn");
  const isOnTile = ({ spot }) => squaresOf(spot, link).length > cellOf(spot, link).length;
  return (link.state?.tabletop?.light ?? []).filter((piece) => !isOnTile(piece) && !isCaptured(piece));
}

/** Writes on a piece of light what its LED cannot: a block's height, or a pawn's shape and rank. */
export function lightLabel({ kind, label, rank, spot }, link) {
  const height = () => [svg("rect", { x: 4, y: 4, width: 32, height: 32, rx: 5 }), svg("text", { x: 20, y: 27.5 }, label)];
  const shape = () => SHAPES[label] && svg("path", { d: SHAPES[label], "data-seat": label, transform: "translate(8 8)" });
  const props = { key: `${kind} ${label} ${spot}`, "data-light": `${kind} ${label}`, "data-on": spot, style: placement(spot, link) };
  const plain = () => svg("svg.label", { viewBox: "0 0 40 40" }, kind === "block" ? height() : shape());
  return el("div.of-light", props, gameFigure([kind, label, rank], link, spot) ?? plain());
}

function place({ key, piece: [kind, label], rank, square, level = 0, lifted }, link, movable) {
  // No sensor reads a height, so a block is as high as the players have told the board.
  const told = kind === "block" && recorded(kind, square, link);
  const [shown, spot] = [told ? told.label : label, spotOf(square, link)];
  const style = { ...placement(square, link), "--level": level };
  return el(
    "div.piece",
    {
      key,
      class: [lifted && "lifted", style["--size"] > 1 && "on-cell", isAmong([kind, label], movable) && rig.hints.movable.includes(spot) && "invites"],
      "data-piece": `${kind} ${shown}`,
      "data-on": lifted ? null : square,
      style,
    },
    figure([kind, shown, rank], link, spot),
  );
}
