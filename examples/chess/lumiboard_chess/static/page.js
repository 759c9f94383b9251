// The page of chess. It draws the pieces and words the moves, and leaves the taps and the dock to the default page.

import { button, cellName, el, has, playerList, svg, t } from "./lumiboard.js";
import { moveLines, moveList, moveWords, uciWords } from "./moves.js";
import { figure } from "./pieces.js";

const BACK_RANK = ["rook", "knight", "bishop", "queen", "king", "bishop", "knight", "rook"];

/** @type {GamePage["drawPiece"]} */
export function drawPiece({ label, rank, spot }, link) {
  const isInCheck = rank === "king" && spot && cellName(spot, link) === link.state.check;
  const ring = svg("circle.chess-check", { r: 4.6, fill: "#f22", "fill-opacity": 0.7, stroke: "#b00", "stroke-width": 0.4 });
  return [isInCheck && ring, figure(label, rank || "pawn")];
}

/** @type {GamePage["poster"]} */
export function poster() {
  const cell = (index) => {
    const [x, y] = [index % 8, Math.floor(index / 8)];
    const place = { transform: `translate(${x * 20 + 10} ${y * 21 + 10.5}) scale(2)` };
    return [
      svg("rect", { x: x * 20, y: y * 21, width: 20, height: 21, fill: (x + y) % 2 ? "#a87c55" : "#ecd9b5" }),
      y > 1 && figure("red", y === 2 ? "pawn" : BACK_RANK[x], place),
    ];
  };
  return svg("svg.poster", { viewBox: "0 0 160 84", "aria-hidden": true }, Array.from({ length: 32 }, (_, index) => cell(index)));
}

/** @param {Link} link */
const lacksEngine = ({ setup, state }) =>
  Object.values(state.seats).some(({ level }) => level) && setup.set_aside?.some(({ name, part }) => name === "chess" && part === "engine");

/** @type {GamePage["tip"]} */
export const tip = (link) => (lacksEngine(link) ? t("notice.engine") : null);

/** @type {GamePage["players"]} */
export function players(scene) {
  const { keep, kept, seat: mine, state } = scene;
  const words = (seat) => {
    const bot = `menu.seat.${state.seats[seat].level}`;
    if (state.draw_offer === seat) return t("page.offers");
    return t(seat === mine ? `page.mine.${seat}` : has(bot) ? bot : `page.side.${seat}`);
  };
  const side = (_, seat) => [svg("svg", { viewBox: "-5 -5 10 10", "aria-hidden": true }, figure(seat, "king")), el("small", words(seat))];
  const dismiss = mine && button("", () => keep({ knowsOfEngine: true }), t("page.understood"));
  return [
    playerList(".chess-players", state, side),
    el("p.chess-latest", moveLines(scene).slice(-2).join("  ")),
    lacksEngine(scene) && !kept?.knowsOfEngine && el("div.chess-notice", el("p", { role: "status" }, t("notice.engine")), dismiss),
  ];
}

/** @param {Scene} scene */
export function myTurn({ actions, state }) {
  if (state.answer === "awaited") return t("notice.asked");
  const draw = (actions.includes("accept draw") && t("notice.offer")) || (state.claim && t("notice.claim"));
  return [state.check && t("page.check"), draw].filter(Boolean).join(" ") || undefined;
}

export const tally = moveList;

/**
 * A TV cannot scroll, so it has no list.
 * @type {GamePage["outcome"]}
 */
export const outcome = (scene) => [el("p.chess-ending", t(`ending.${scene.state.ending}`)), scene.seat && moveList(scene)];

/** @type {GamePage["headlineIcon"]} */
export const headlineIcon = ({ code }) => (["offered", "declined"].includes(code) ? "flag" : null);

/**
 * @param {string[]} words
 * @param {Link} link
 */
export function actionWords([word], link) {
  if (!/^[a-h][1-8]/.test(word)) return undefined;
  const pieceAt = (cell) => link.state.tabletop?.pieces.find(({ spot }) => cellName(spot, link) === cell);
  return uciWords(word, (cell) => !link.isPast && pieceAt(cell)?.rank);
}

export function eventSentence(code, args) {
  if (code !== "moved") return undefined;
  const move = moveWords(args);
  return t("event.moved", { who: args.who, move: args.san.endsWith("+") ? t("move.check", { move }) : move });
}
