// Pawns, workers and blocks. A piece is `[kind, label]`.

import { el, svg } from "../common/dom.js";
import { t } from "../common/i18n.js";
import { SHAPES } from "../common/seats.js";
import { positionOf } from "./grid.js";

const PAWN = "M20 3a7 7 0 0 1 4.4 12.4c.6 6 3 10 7.1 14.6v3c0 2-5 3.6-11.5 3.6S8.5 35 8.5 33v-3c4.1-4.6 6.5-8.6 7.1-14.6A7 7 0 0 1 20 3z";
const WORKER =
  "M20 4a6 6 0 0 1 5.5 8.4c5 1.6 10 3.6 10 6.6 0 2.4-4 2.4-7 2.4 1 4 5.5 9 5.5 14.6h-9l-5-7-5 7h-9c0-5.6 4.5-10.6 5.5-14.6-3 0-7 0-7-2.4 0-3 5-5 10-6.6A6 6 0 0 1 20 4z";
const PROVOST = "M20 1l7 9-2.6 2.6a5 5 0 0 1-1.4 4c3 4 7 10 8.5 17 0 2-5 3.2-11.5 3.2S8.5 35.6 8.5 33.6c1.5-7 5.5-13 8.5-17a5 5 0 0 1-1.4-4L13 10z";

export function pieceName([kind, label], game) {
  if (kind === "block") return t("sim.block", { height: label });
  return label === "provost" ? t("sim.provost") : t(`sim.pawn.${game}`, { colour: t(`colour.${label}`) });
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
  const outline = label === "provost" ? PROVOST : game === "caylus" ? WORKER : PAWN;
  const badgeTop = outline === WORKER ? 15.5 : 23;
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
export class Pieces {
  #tokens = [];
  #lastKey = 0;

  render({ pieces, carried }, state) {
    const standing = Object.entries(pieces).flatMap(([square, pile]) =>
      pile.map((piece, level) => ({ piece, square, level })),
    );
    const fresh = [...standing, ...carried.map((piece) => ({ piece, lifted: true }))];
    const before = new Set(this.#tokens);
    for (const sameSquare of [true, false]) {
      for (const token of fresh.filter(({ key }) => !key)) {
        const old = [...before].find(
          ({ piece, square }) => `${piece}` === `${token.piece}` && (!sameSquare || square === token.square),
        );
        if (before.delete(old)) Object.assign(token, { key: old.key, square: token.square ?? old.square });
      }
    }
    this.#tokens = fresh.filter(({ square }) => square);
    for (const token of this.#tokens) token.key ??= ++this.#lastKey;
    return this.#tokens.sort((one, other) => one.key - other.key).map((token) => place(token, state));
  }
}

function place({ key, piece: [kind, label], square, level = 0, lifted }, state) {
  const { x, y } = positionOf(square);
  // No sensor reads a height, so a block is as high as the players have told the board.
  const shown = kind === "block" ? String(state?.blocks?.[square] ?? label) : label;
  return el(
    "div.piece",
    {
      key,
      class: lifted && "lifted",
      "data-piece": `${kind} ${shown}`,
      "data-on": lifted ? null : square,
      style: { "--x": x, "--y": y, "--level": level },
    },
    figure([kind, shown], state?.game),
  );
}
