// The page of a game that brings none, and each part that a game's own page leaves out.

import { el, svg } from "../common/dom.js";
import { gamePage } from "../common/games.js";
import { capitalised, phrasesOf, plainWords, t, valueWords } from "../common/i18n.js";
import { SEATS, SHAPES, seatName, seatTag } from "../common/seats.js";
import { icon } from "../phone/icons.js";
import { button, dataTable, playerList, section } from "../phone/widgets.js";
import { board } from "./board.js";
import * as dock from "./controls.js";
import * as wording from "./wording.js";

const TABLE_FIELDS = new Set("seq stage game match options seats real_die coach ready turn round winners guided shelved tabletop bot_pieces".split(" "));
const SEAT_FIELDS = new Set("seq seat seats actions offers seat_claim former_seats take_back".split(" "));
const LONGEST_FACT = 60;

const nothing = () => null;

/**
 * All that a game with no words says of itself.
 * @param {Scene} scene
 */
const aboutGame = ({ state, setup }) => setup.games[state.game]?.about ?? "";

/** @param {Scene} scene */
function boardScreen(scene) {
  const page = gamePage(scene.state.game);
  const about = aboutGame(scene);
  return [page.players(scene), page.board(scene), about && el("p.hint", about), publicFacts(scene), secrets(scene)];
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
function rules(scene) {
  const paragraphs = phrasesOf(scene.state.game).first(["rules"], `${aboutGame(scene)}\n${t("plain.no_rules")}`).split("\n").filter(Boolean);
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
  ...dock,
  outcome,
  rules,
  poster,
  sheet: nothing,
  tally: nothing,
  bannerExtra: nothing,
  headlineIcon: nothing,
  tip: nothing,
  drawPiece: nothing,
  pieceShape: nothing,
  describeSquare: () => [],
  ...wording,
};

/**
 * @param {Scene} scene
 * @param {[string, unknown][]} fields
 */
function factList({ state }, fields) {
  const { first } = phrasesOf(state.game);
  const fact = ([name, value]) => [
    el("dt", first([`field.${name}`], capitalised(plainWords(name)))),
    el("dd", SEATS.includes(value) ? seatName(value, state) : valueWords(value) || "–"),
  ];
  return fields.length > 0 && el("dl.facts", fields.map(fact));
}

/**
 * A long or nested field is usually the position itself, which the board shows better. A game that has words
 * chooses its fields by naming them.
 * @param {Scene} scene
 */
function publicFacts(scene) {
  const isBrief = (value) => value !== null && [value].flat().every((each) => typeof each !== "object") && valueWords(value).length <= LONGEST_FACT;
  const { has } = phrasesOf(scene.state.game);
  const isWanted = (name) => (has("name") ? has(`field.${name}`) : !TABLE_FIELDS.has(name) && !(name in scene.state.options));
  const fields = Object.entries(scene.state).filter(([name, value]) => isWanted(name) && isBrief(value) && valueWords(value));
  return factList(scene, fields);
}

/**
 * Shown only after a tap, in case a neighbour is looking.
 * @param {Scene} scene
 */
function secrets(scene) {
  const fields = Object.entries(scene.view ?? {}).filter(([name]) => !SEAT_FIELDS.has(name));
  const shown = scene.secretsShown;
  const toggle = button("", scene.toggleSecrets, { "aria-expanded": shown }, icon("eye"), t(shown ? "plain.hide" : "plain.show"));
  return fields.length > 0 && section(t("plain.secrets"), toggle, shown && el("div", { "data-reveal": "secrets" }, factList(scene, fields)));
}
