// Any game's board, drawn from its pieces and offers. A square is 10 units wide.

import { el, svg } from "../common/dom.js";
import { gamePage } from "../common/games.js";
import { SQUARES, positionOf, rounded } from "../common/grid.js";
import { t } from "../common/i18n.js";
import { SEATS, SHAPES } from "../common/seats.js";
import { coordinates, layer, squareInput } from "../phone/squares.js";
import { boardOffers, offersOf, spotOf, tap, targetsOf } from "./choices.js";

/** @type {GamePage["board"]} */
export function board(scene) {
  const pieces = scene.state.tabletop?.pieces ?? [];
  const label = t("plain.board", { n: pieces.length });
  const role = scene.seat ? squareInput(scene, (square) => tap(scene, square), "H8") : { role: "img" };
  return el(
    "div.plain-board",
    { key: "board", "aria-label": scene.seat ? `${label} ${t("plain.keyboard")}` : label, ...role },
    svg(
      "svg",
      { viewBox: "-6 -6 167 167", "aria-hidden": true },
      layer("rulers", coordinates(scene, 10, 3, 3.2)),
      svg("rect.ground", { width: 160, height: 160, rx: 2 }),
      layer("spots", svg("path", { d: SQUARES.filter((square) => spotOf(scene, square) === square).map((spot) => outline(scene, spot)).join("") })),
      layer("sheet", gamePage(scene.state.game).sheet(scene)),
      layer("offered", offered(scene)),
      layer("standing", standing(scene, pieces)),
      layer("to-fix", toFix(scene)),
      layer("picked", picked(scene)),
    ),
  );
}

/**
 * @param {Scene} scene
 * @param {string} spot
 * @returns {string[]}
 */
const squaresOf = ({ setup }, spot) => setup.spots?.[spot] ?? [spot];

/**
 * The path around a spot. One that is no rectangle is drawn square by square.
 * @param {Scene} scene
 * @param {string} spot
 */
function outline(scene, spot) {
  const places = squaresOf(scene, spot).map(positionOf);
  const [xs, ys] = [places.map(({ x }) => x), places.map(({ y }) => y)];
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  const [width, height] = [Math.max(...xs) - left + 1, Math.max(...ys) - top + 1];
  const box = (x, y, across, down) => rounded(x * 10 + 0.5, y * 10 + 0.5, across * 10 - 1, down * 10 - 1, 1.2);
  return width * height === places.length ? box(left, top, width, height) : places.map(({ x, y }) => box(x, y, 1, 1)).join("");
}

/** @param {Scene} scene */
function offered(scene) {
  const offers = boardOffers(scene);
  const marks = (selector, spots) => [...new Set(spots)].map((spot) => svg(selector, { key: spot, "data-spot": spot, d: outline(scene, spot) }));
  return [marks("path.end", offers.flatMap(targetsOf)), marks("path.start", offers.flatMap(({ lift }) => (lift ? [lift.spot] : [])))];
}

/**
 * Pieces that share a spot take a square each, and are stacked once it is full.
 * @param {Scene} scene
 * @param {Piece[]} pieces
 */
function standing(scene, pieces) {
  const counts = new Map();
  return pieces.map((piece) => {
    const [squares, order] = [squaresOf(scene, piece.spot), counts.get(piece.spot) ?? 0];
    counts.set(piece.spot, order + 1);
    return figure(piece, squares[order % squares.length], Math.floor(order / squares.length));
  });
}

/**
 * @param {Piece} piece
 * @param {string} square
 */
function figure({ kind, label }, square, level = 0) {
  const { x, y } = positionOf(square);
  const seat = SEATS.find((name) => label.startsWith(name));
  const mark = label.slice(seat?.length ?? 0).replace(/^[\s_-]+/, "").slice(0, 2);
  const transform = `translate(${x * 10 + 5 + level} ${y * 10 + 5 - level})`;
  return svg(
    "g.token",
    { key: `${square} ${level} ${label}`, transform, "data-seat": seat, "data-on": square, class: !seat && "neutral" },
    kind === "block" && svg("rect", { x: -4.2, y: -4.2, width: 8.4, height: 8.4, rx: 1 }),
    seat ? svg("path", { d: SHAPES[seat], transform: "translate(-4.1 -4.1) scale(.34)" }) : kind !== "block" && svg("circle", { r: 3.8 }),
    mark && svg("text", mark),
  );
}

/** @param {Scene} scene */
function toFix(scene) {
  const [fix] = scene.prompt.fixes;
  const marks = (selector, squares) => squares.map((square) => svg(selector, { d: outline(scene, spotOf(scene, square)) }));
  return fix && [marks("path.source", fix.source), marks("path", fix.target)];
}

/** @param {Scene} scene */
function picked(scene) {
  const { action, square } = scene.draft;
  const offer = offersOf(scene).find((each) => each.action === action);
  const spots = offer ? [...targetsOf(offer), ...(offer.lift ? [offer.lift.spot] : [])] : square ? [spotOf(scene, square)] : [];
  return [
    offer?.drop && figure(offer.drop, offer.drop.spot),
    spots.map((spot) => svg("path.frame", { class: !offer && !scene.draft.from && "refused", "data-reveal": spot, d: outline(scene, spot) })),
  ];
}
