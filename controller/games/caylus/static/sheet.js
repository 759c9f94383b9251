// What the simulator draws: the overlay with the castle and the numbered road, the pieces, and the points.

import { SHAPES, baffle, positionOf, rounded, svg, t } from "./lumiboard.js";
import { cardName } from "./wording.js";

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
    svg("path.hedge", { d: hedges(layout.road) }),
    layout.road.map((tile) => printTile(tile, link.state.road?.[tile.number - 1], link)),
    layout.road.slice(1).map((tile, before) => arrow(layout.road[before], tile)),
    link.state.tabletop?.light.map((piece) => lightMark(piece, layout.road)),
  ];
}

export function describeSquare({ setup }, square) {
  const tile = setup.data.layout.road.find(({ squares }) => squares.includes(square));
  return [tile ? t("sim.cell.tile", { number: tile.number }) : t("sim.cell.castle")];
}

/** @type {(square: string) => [number, number]} */
const cornerOf = (square) => [positionOf(square).x * 10, positionOf(square).y * 10];

/** A shape on the LED of a worker or a provost of light, to tell it from the colours of its card. */
function lightMark({ label, spot }, road) {
  const isProvost = label === "provost";
  const [left, top] = cornerOf(road.find((tile) => tile.spot === spot)[isProvost ? "provost" : "worker"]);
  const transform = isProvost ? `translate(${left + 1.6} ${top + 1.2}) scale(.17)` : `translate(${left + 2.4} ${top + 3.2}) scale(.22)`;
  return svg("path.light-mark", { key: `${label} ${spot}`, d: isProvost ? PROVOST : SHAPES[label], "data-seat": label, transform });
}

function hedges(road) {
  const around = ([left, top]) => `M${left} ${top}h20v20h-20z${rounded(left + 0.8, top + 0.8, 18.4, 18.4, 2)}`;
  return road.map(({ spot }) => around(cornerOf(spot))).join("");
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

function arrow(from, to) {
  const [[fromX, fromY], [toX, toY]] = [cornerOf(from.spot), cornerOf(to.spot)];
  const angle = (Math.atan2(toY - fromY, toX - fromX) * 180) / Math.PI;
  const [x, y] = fromY === toY ? [(fromX + toX) / 2 + 10, toY + 15.4] : [toX + 15, (fromY + toY) / 2 + 10];
  return svg("path.arrow", { d: "M-1-1.5l2.3 1.5l-2.3 1.5z", transform: `translate(${x} ${y}) rotate(${angle})` });
}

function printCastle({ token_rows: rows, passing_order: passing }, parts) {
  const disc = (square, text) => {
    const [left, top] = cornerOf(square);
    return [svg("circle", { cx: left + 5, cy: top + 5, r: 3.7 }), svg("text", { x: left + 5, y: top + 6.3 }, text)];
  };
  const row = ([part, squares]) => {
    const { points, tokens } = parts[part];
    const [, top] = cornerOf(squares[0]);
    return [
      squares.slice(0, Math.max(...tokens)).map((square) => disc(square, points)),
      svg("text.part", { x: 117, y: top + 6.3 }, t(`sim.castle.${part}`)),
    ];
  };
  return svg(
    "g.castle",
    svg("path.wall", { d: rounded(0.4, 0.4, 119, 39, 1.6) }),
    svg("path.battlements", { d: "M0 30h120" }),
    Object.entries(rows).map(row),
    passing.map((square, order) => disc(square, ["I", "II", "III", "IV"][order])),
    svg("text.part", { x: 117, y: 36.3 }, t("sim.castle.turn")),
  );
}

/** @type {GamePage["pieceShape"]} */
export const pieceShape = (label) => ({ outline: label === "provost" ? PROVOST : WORKER, badgeTop: 15.5 });

/** @type {GamePage["summary"]} */
export const summary = ({ state }, seat) => t("page.points", { n: state.scores[seat].total });
