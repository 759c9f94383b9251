// What the simulator draws: the overlay with the camps, the castle and the numbered road, the pieces, and the points.

import { SHAPES, baffle, positionOf, rounded, svg, t } from "./lumiboard.js";
import { campAt, cardName, placeWords } from "./wording.js";

const NAME_WIDTH = 16.6;
const LETTER_WIDTH = 1.45;
const WORKER =
  "M20 4a6 6 0 0 1 5.5 8.4c5 1.6 10 3.6 10 6.6 0 2.4-4 2.4-7 2.4 1 4 5.5 9 5.5 14.6h-9l-5-7-5 7h-9c0-5.6 4.5-10.6 5.5-14.6-3 0-7 0-7-2.4 0-3 5-5 10-6.6A6 6 0 0 1 20 4z";
const PROVOST = "M20 1l7 9-2.6 2.6a5 5 0 0 1-1.4 4c3 4 7 10 8.5 17 0 2-5 3.2-11.5 3.2S8.5 35.6 8.5 33.6c1.5-7 5.5-13 8.5-17a5 5 0 0 1-1.4-4L13 10z";

export function sheet(link) {
  const { layout, castle } = link.setup.data;
  return [
    svg("path.baffle", { d: baffle(0.2, 0.8) }),
    svg("path.vellum", { d: "M0 0h160v160h-160z" }),
    printCastle(layout, castle),
    svg("path.hedge", { d: hedges([...layout.road.map(({ spot }) => spot), ...Object.values(layout.camps).map(([spot]) => spot)]) }),
    Object.entries(layout.camps).map(([seat, squares]) => printCamp(seat, squares, link.state)),
    layout.road.map((tile) => printTile(tile, link.state.road?.[tile.number - 1], link)),
    layout.road.slice(1).map((tile, before) => arrow(layout.road[before], tile)),
    lightMarks(link.state.tabletop?.light ?? [], layout),
  ];
}

export function describeSquare(link, square) {
  const { layout } = link.setup.data;
  if (campAt(square, layout)) return [placeWords([square], link)];
  const tile = layout.road.find(({ squares }) => squares.includes(square));
  if (tile) return [t("sim.cell.tile", { number: tile.number })];
  return [t(layout.castle.includes(square) ? "sim.cell.castle" : "sim.cell.turns")];
}

/** @type {(square: string) => [number, number]} */
const cornerOf = (square) => [positionOf(square).x * 10, positionOf(square).y * 10];

/** A shape on the LED of each worker or provost of light, to tell it from the colours under it. */
function lightMarks(pieces, { road, camps }) {
  return pieces.map(({ label, spot }, index) => {
    const tile = road.find((each) => each.spot === spot);
    const before = pieces.slice(0, index).filter((other) => other.spot === spot).length;
    return lightMark(label, tile ? tile[label === "provost" ? "provost" : "worker"] : camps[label][before]);
  });
}

function lightMark(label, square) {
  const isProvost = label === "provost";
  const [left, top] = cornerOf(square);
  const transform = isProvost ? `translate(${left + 1.6} ${top + 1.2}) scale(.17)` : `translate(${left + 2.4} ${top + 3.2}) scale(.22)`;
  return svg("path.light-mark", { key: `${label} ${square}`, d: isProvost ? PROVOST : SHAPES[label], "data-seat": label, transform });
}

function hedges(spots) {
  const around = ([left, top]) => `M${left} ${top}h20v20h-20z${rounded(left + 0.8, top + 0.8, 18.4, 18.4, 2)}`;
  return spots.map((spot) => around(cornerOf(spot))).join("");
}

function printTile({ number, spot }, building, link) {
  const [left, top] = cornerOf(spot);
  const name = building && cardName(building.card, link);
  const squeezed = name?.length * LETTER_WIDTH > NAME_WIDTH;
  const fit = squeezed ? { textLength: NAME_WIDTH, lengthAdjust: "spacingAndGlyphs" } : {};
  return svg(
    "g.tile",
    { class: building && "built", transform: `translate(${left} ${top})` },
    svg("path", { d: rounded(0.8, 0.8, 18.4, 18.4, 2) }),
    svg("text.number", { x: 5.2, y: 6.4 }, number),
    name && [svg("rect.banner", { x: 0.8, y: 8, width: 18.4, height: 4 }), svg("text.name", { x: 10, y: 10.9, ...fit }, name)],
  );
}

function printCamp(seat, [spot], state) {
  const [left, top] = cornerOf(spot);
  return svg(
    "g.camp",
    { class: seat in state.seats && "held", "data-seat": seat, transform: `translate(${left} ${top})` },
    svg("path", { d: rounded(0.8, 0.8, 18.4, 18.4, 2) }),
    !state.players?.[seat]?.workers && svg("text", { x: 10, y: 10.9 }, t("sim.camp")),
  );
}

function arrow(from, to) {
  const [[fromX, fromY], [toX, toY]] = [cornerOf(from.spot), cornerOf(to.spot)];
  const angle = (Math.atan2(toY - fromY, toX - fromX) * 180) / Math.PI;
  const [x, y] = fromY === toY ? [(fromX + toX) / 2 + 10, toY + 15.4] : [toX + 15, (fromY + toY) / 2 + 10];
  return svg("path.arrow", { d: "M-1-1.5l2.3 1.5l-2.3 1.5z", transform: `translate(${x} ${y}) rotate(${angle})` });
}

function printCastle({ token_rows: rows, passing_order: passing, turn_bar: turnBar, castle }, parts) {
  const disc = (square, text) => {
    const [left, top] = cornerOf(square);
    return [svg("circle", { cx: left + 5, cy: top + 5, r: 3.7 }), svg("text", { x: left + 5, y: top + 6.3 }, text)];
  };
  const row = ([part, squares]) => squares.slice(0, Math.max(...parts[part].tokens)).map((square) => disc(square, parts[part].points));
  const [[castleLeft, castleTop], [barLeft, barTop]] = [cornerOf(castle[0]), cornerOf(turnBar[0])];
  return svg(
    "g.castle",
    svg("path.wall", { d: rounded(castleLeft + 0.4, castleTop + 0.4, 119, 19, 1.6) }),
    Object.entries(rows).map(row),
    passing.map((square, order) => disc(square, ["I", "II", "III", "IV"][order])),
    svg("text.turn", { x: barLeft + 20, y: barTop + 6.3 }, t("sim.castle.turn")),
  );
}

/** @type {GamePage["pieceShape"]} */
export const pieceShape = (label) => ({ outline: label === "provost" ? PROVOST : WORKER, badgeTop: 15.5 });

/** @type {GamePage["summary"]} */
export const summary = ({ state }, seat) => t("page.points", { n: state.scores[seat].total });
