// Past matches, and stepping through a finished one.

import { el } from "../../common/dom.js";
import { language, t } from "../../common/i18n.js";
import { nameTag, seatName } from "../../common/seats.js";
import { gameName, holdersWords } from "../../common/sentences.js";
import { button, eventList, section, stepButton, whenAnswered } from "../widgets.js";
import { gamePage } from "../../common/games.js";
import { icon } from "../icons.js";
import { allStandings, historyVersion, laurels } from "./result.js";
import { resumableRow } from "./resuming.js";

const PAGE_LENGTH = 50;

/** @type {Intl.DateTimeFormatOptions} */
const DATE_AND_TIME = { year: "numeric", month: "short", day: "numeric", hour: "numeric", minute: "2-digit" };

export function historyScreen(scene) {
  const before = scene.kept.historyBefore;
  const answer = scene.answer("history", { before }, historyVersion(scene.state));
  const turnTo = (words, historyBefore) => button("", () => scene.keep({ historyBefore }), { key: words }, t(`history.${words}`));
  const list = (matches) => [
    before && turnTo("newest", null),
    matches.length ? el("ol.matches", matches.map((match) => matchRow(scene, match))) : !before && el("p.muted", t("history.empty")),
    matches.length === PAGE_LENGTH && turnTo("older", matches[PAGE_LENGTH - 1].match),
  ];
  return [allStandings(scene), section(t("history.title"), whenAnswered(answer, list))];
}

export const matchSummary = (game, facts, result, ...more) =>
  el("span.grow", el("strong", gameName(game)), el("small.muted", facts.join(" · ")), el("span.result", result), more);

function matchRow(scene, { match, game, started, names, status, winners, holders = {} }) {
  const when = new Date(started).toLocaleString(language(), DATE_AND_TIME);
  const who = (seat) => (holders[seat] ? holdersWords(holders[seat]) : names[seat]);
  const tag = (seat) => nameTag(seat, who(seat));
  const isDraw = [0, Object.keys(names).length].includes(winners.length);
  const others = Object.keys(names).filter((seat) => (isDraw || !winners.includes(seat)) && who(seat));
  const result =
    status === "finished" && !isDraw
      ? [icon("trophy"), el("span.visually-hidden", t("history.won_by")), winners.map(tag)]
      : t(status === "finished" ? "prompt.draw" : "history.abandoned");
  const facts = [t("menu.match", { n: match }), when, t("menu.player_count", { n: Object.keys(names).length })];
  const summary = matchSummary(game, facts, result, others.length > 0 && el("small.muted.others", others.map(tag)));
  if (status !== "finished") return resumableRow(scene, match, summary);
  return el("li", { key: match }, el("a", { href: `#history/${match}` }, summary, icon("next")));
}

/** The game, screen and dock of one past match. */
export function replayPage(scene, match) {
  const step = scene.kept.replay?.match === match ? scene.kept.replay.step : 0;
  const answer = scene.answer("replay", { match, step }, historyVersion(scene.state));
  const moment = answer.result?.match === match ? answer.result : null;
  if (!moment) return { game: scene.state.game, screen: whenAnswered(answer, () => null), dock: [] };
  const game = gamePage(moment.game);
  const past = pastScene(scene, moment);
  const go = (to) => to >= 0 && to <= moment.steps && to !== step && (() => scene.keep({ replay: { match, step: to } }));
  return {
    game: moment.game,
    screen: [past.state.winners && [laurels(past), game.outcome(past)], game.players(past), game.board(past)],
    dock: [
      el("div.replay-events", { key: "events", role: "status" }, eventList(past, moment.events, 2, () => quietStep(past, moment))),
      el("input", {
        key: "step",
        type: "range",
        max: moment.steps,
        value: step,
        "aria-label": t("history.step"),
        oninput: ({ target }) => scene.keep({ replay: { match, step: Number(target.value) } }),
      }),
      el(
        "div.row",
        { key: "steps" },
        stepButton("first", t("history.first"), go(0)),
        stepButton("previous", t("history.previous"), go(step - 1)),
        el("span.grow.counter", `${moment.step} / ${moment.steps}`),
        stepButton("next", t("history.next"), go(step + 1)),
        stepButton("last", t("history.last"), go(moment.steps)),
      ),
    ],
  };
}

/** Some steps, such as picking up the die, give no event. */
function quietStep(past, { step }) {
  const { game, turn } = past.state;
  return step > 0 && turn ? gamePage(game).decisionSentence(seatName(turn, past.state), past) : t("history.setting_up");
}

function pastScene(scene, { match, game, names, holders, data, spots, grid, state }) {
  const seats = Object.fromEntries(Object.entries(names).map(([seat, name]) => [seat, { name, played_by: holders[seat] }]));
  return {
    ...scene,
    state: { ...state, game, match, seats },
    setup: { game, data, spots, grid },
    prompt: { code: null, fixes: [] },
    ...{ seat: null, seats: [], passTo: null, view: null, actions: [], draft: {}, log: [] },
  };
}
