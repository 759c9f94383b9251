// The page of a game that brings none, and each part that a game's own page leaves out.

import { el, svg } from "../common/dom.js";
import { gamePage } from "../common/games.js";
import { phrasesOf, t } from "../common/i18n.js";
import { SEATS, SHAPES, seatTag } from "../common/seats.js";
import { dataTable, playerList, section } from "../phone/widgets.js";
import { board } from "./board.js";
import { controls, myTurn, remark } from "./controls.js";
import { publicFacts, secrets } from "./facts.js";
import * as wording from "./wording.js";

const nothing = () => null;

/** @param {Scene} scene */
function boardScreen(scene) {
  const page = gamePage(scene.state.game);
  return [page.players(scene), page.board(scene), publicFacts(scene), secrets(scene)];
}

/** @type {GamePage["summary"]} */
function summary({ state }, seat) {
  const score = state.tabletop?.scores?.[seat];
  return score === undefined ? "" : t("plain.points", { n: score });
}

/** @type {GamePage["players"]} */
function players(scene) {
  const page = gamePage(scene.state.game);
  return playerList(".plain-players", scene.state, (_, seat) => el("small.muted", page.summary(scene, seat)));
}

/** @type {GamePage["outcome"]} */
function outcome({ state }) {
  const rows = Object.entries(state.tabletop?.scores ?? {}).map(([seat, score]) => [seatTag(seat, state), String(score)]);
  return rows.length > 0 && section(t("plain.scores"), dataTable(t("plain.scores"), ["", t("plain.score")], rows));
}

/** @type {GamePage["rules"]} */
function rules({ state }) {
  const paragraphs = phrasesOf(state.game).first(["rules"], t("plain.no_rules")).split("\n").filter(Boolean);
  return section(t("tab.rules"), paragraphs.map((line) => el("p", line)));
}

/**
 * Pieces on a grid, in an order and on a hue that follow from the game's name.
 * @type {GamePage["poster"]}
 */
function poster(game) {
  const seed = [...game].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 9973, 7);
  const cell = (index) => {
    const [x, y] = [(index % 8) * 20, Math.floor(index / 8) * 20 + 2];
    const seat = SEATS[((seed + index * 37) ** 2 % 101) % 11];
    return [
      svg("rect", { x: x + 1, y: y + 1, width: 18, height: 18, rx: 3, fill: `hsl(${seed % 360}, 35%, 24%)` }),
      seat && svg("path", { d: SHAPES[seat], "data-seat": seat, fill: "var(--seat)", transform: `translate(${x + 4} ${y + 4}) scale(.5)` }),
    ];
  };
  const ground = svg("rect", { width: 160, height: 84, fill: `hsl(${seed % 360}, 40%, 13%)` });
  return svg("svg.poster", { viewBox: "0 0 160 84", "aria-hidden": true }, ground, Array.from({ length: 32 }, (_, index) => cell(index)));
}

/** @type {GamePage} */
export const DEFAULT_PAGE = {
  tabs: [{ id: "board", icon: "board", render: boardScreen }],
  board,
  players,
  summary,
  controls,
  myTurn,
  remark,
  outcome,
  rules,
  poster,
  sheet: nothing,
  tally: nothing,
  bannerExtra: nothing,
  headlineIcon: nothing,
  tip: nothing,
  pieceShape: nothing,
  describeSquare: () => [],
  actionWords: wording.actionWords,
  decisionSentence: wording.decisionSentence,
  questionSentence: wording.questionSentence,
  menuWord: wording.menuWord,
  placeWords: wording.placeWords,
  reasonSentence: wording.reasonSentence,
  eventSentence: wording.eventSentence,
};
