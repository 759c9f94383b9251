// What the simulator shows of a race: the printed city, through which the LEDs shine, and the notes beside it.

import { SHAPES, SQUARES, baffle, positionOf, rounded, svg, t } from "./lumiboard.js";
import { doorWords, taskOf } from "./wording.js";

const STARTS = { red: "A1", green: "P1", blue: "P16", yellow: "A16" };

export function sheet({ setup, state, levels = [] }) {
  const { map } = setup.data;
  const cells = SQUARES.map((square, led) => ({ ...positionOf(square), square, level: levels[led] })).map((at) => ({ ...at, cell: map[at.y][at.x] }));
  const signed = underSigns(cells, state);
  return [
    svg("path.baffle", { d: baffle(0.4, 1.3) }),
    svg("g", ink(cells.filter((cell) => !signed.includes(cell)), map)),
    svg("g.faint", ink(signed, map)),
    svg("g", { class: signed.filter(({ cell }) => cell === "C").length > 2 && "faint" }, centre()),
    Object.entries(STARTS).map(start),
    (state.ziplines ?? []).map(zipline),
  ];
}

/** The cells of a sign and of its dark ground. Only a sign puts a building's LED out, so those mark its extent. */
function underSigns(cells, { moves = [], ladder_moves: ladderMoves = [] }) {
  const dark = cells.filter(({ cell, level }) => level === "off" && !cell.startsWith("S"));
  const isBetween = (at, axis) => dark.some((one) => one[axis] <= at[axis] + 1) && dark.some((one) => one[axis] >= at[axis] - 1);
  return cells.filter((at) => at.level !== "dim" && isBetween(at, "x") && isBetween(at, "y") && ![...moves, ...ladderMoves].includes(at.square));
}

function ink(cells, map) {
  const where = (pattern) => cells.filter(({ cell }) => pattern.test(cell));
  const path = (some, shape) => some.map(({ x, y }) => shape(x * 10, y * 10)).join("");
  const roof = (left, top) => rounded(left + 0.9, top + 0.9, 8.2, 8.2, 1.1);
  return [
    svg("path.street", { d: path(where(/^S/), (left, top) => `M${left} ${top}h10v10h-10z`) }),
    svg("path.lane", { d: lanes(where(/^S/), map) }),
    svg("path.white", { d: path(where(/^W/), roof) }),
    svg("path.tall", { d: path(where(/^\d/), roof) }),
    svg("path.eaves", { d: path(where(/^[W\d]/), (left, top) => rounded(left + 0.5, top + 8.3, 9, 1.3, 0.6)) }),
    svg("path.skylight", { d: path(where(/^W$/), (left, top) => rounded(left + 3.2, top + 2.9, 3.6, 3.6, 0.6)) }),
    where(/\d|\?/).map(label),
  ];
}

export function describeSquare({ setup }, square) {
  const { map } = setup.data;
  const { x, y } = positionOf(square);
  const kind = { S: "street", W: "white", C: "centre" }[map[y][x][0]] ?? "tall";
  return [t(`sim.cell.${kind}`, { height: map[y][x][0] }), ...(map[y][x].endsWith("?") ? [t("sim.cell.mystery")] : [])];
}

function lanes(streets, map) {
  const isStreet = (x, y) => map[y]?.[x]?.startsWith("S");
  const dashes = ({ x, y }) => [
    isStreet(x + 1, y) ? `M${x * 10 + 8.6} ${y * 10 + 5}h2.8` : "",
    isStreet(x, y + 1) ? `M${x * 10 + 5} ${y * 10 + 8.6}v2.8` : "",
  ];
  return streets.flatMap(dashes).join("");
}

function label({ x, y, cell }) {
  const text = cell.replace(/[SW]/, "");
  return svg("text", { class: text.endsWith("?") ? "mystery" : "height", x: x * 10 + 5, y: y * 10 + 6.4 }, text);
}

function centre() {
  return svg(
    "g.centre",
    svg("path", { d: rounded(70.9, 70.9, 18.2, 18.2, 2.4) }),
    svg("circle", { cx: 80, cy: 80, r: 6.2 }),
    svg("path.keyhole", { d: "M78.6 83.4l.7-3.5a2 2 0 1 1 1.4 0l.7 3.5z" }),
  );
}

function start([seat, square]) {
  const { x, y } = positionOf(square);
  const transform = `translate(${x * 10 + 2.6} ${y * 10 + 2.6}) scale(.2)`;
  return svg("path.start", { d: SHAPES[seat], transform, "data-seat": seat });
}

function zipline(ends) {
  const [from, to] = ends.map(positionOf).map(({ x, y }) => `${x * 10 + 5} ${y * 10 + 5}`);
  const posts = [from, to].map((end) => `M${end}h.01`).join("");
  return svg("g.zipline", svg("path", { d: `M${from}L${to}` }), svg("path.posts", { d: posts }));
}

/** @type {GamePage["summary"]} */
export function summary({ state }, seat) {
  const { ladders, cards, found, zipline, blocks } = state.players[seat];
  if (state.winners) return found ? t("sim.goods.key_found") : "";
  const parts = [
    t("sim.goods.ladders", { n: ladders }),
    blocks.length > 0 && state.phase === "setup" && t("sim.goods.blocks", { n: blocks.length }),
    cards && t("sim.goods.cards", { n: cards }),
    found && t("sim.goods.key"),
    zipline === "held" && t("sim.goods.zipline"),
  ];
  return parts.filter(Boolean).map((part) => part.replace(" ", "\u00a0")).join(", ");
}

/**
 * What a newcomer cannot guess from the lights.
 * @type {GamePage["tip"]}
 */
export function tip({ state, setup, prompt, hints }) {
  const held = prompt.code === "peek" && state.players?.[prompt.seat]?.cards;
  if (held) return [{ step: t("sim.step.cards", { n: held }) }];
  if (prompt.code !== "decide" || state.stage !== "playing" || state.door_shut) return null;
  const { found, zipline, cards, blocks } = state.players[state.turn];
  const hasButtons = state.seats[state.turn].holder !== "phone" && setup.has_buttons;
  const isRolling = state.phase === "roll";
  const task = taskOf(state, setup.data);
  const { x, y } = positionOf(state.pawns[state.turn]);
  const isAtDoor = [[x - 1, y], [x + 1, y], [x, y - 1], [x, y + 1]].some(([column, row]) => setup.data.map[row]?.[column] === "C");
  return [
    task === "door_open" && { step: t("sim.step.win") },
    task === "ladder_only" && !prompt.default && prompt.menu?.options.includes("stay") && t("sim.tip.stay"),
    hasButtons && !found && !hints?.looked.includes(state.turn) && t("sim.tip.peek"),
    state.phase === "setup" && t("sim.tip.blocks", { heights: blocks }),
    state.ladder_moves.length > 0 && task !== "door_open" && t("sim.tip.ladder"),
    isRolling && !found && hints?.looked.includes(state.turn) && t("sim.tip.key"),
    isRolling && found && t(isAtDoor ? "sim.tip.at_door" : "sim.tip.door", { needs: doorWords(state, state.turn) }),
    isRolling && hasButtons && zipline === "held" && t("sim.tip.zipline"),
    isRolling && hasButtons && cards > 0 && t("sim.tip.cards"),
  ].filter(Boolean);
}
