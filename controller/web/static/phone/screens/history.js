// Finished matches, and stepping through one of them.

import { el } from "../../common/dom.js";
import { language, t } from "../../common/i18n.js";
import { seatTag } from "../../common/seats.js";
import { gameName } from "../../common/words.js";
import { eventList } from "../events.js";
import { GAMES } from "../games.js";
import { icon } from "../icons.js";
import { iconButton, section, whenAnswered } from "../widgets.js";
import { laurels } from "./result.js";

const seatsNamed = (names) => Object.fromEntries(Object.entries(names).map(([seat, name]) => [seat, { name }]));

export function historyScreen(scene) {
  const answer = scene.answer("history", {}, [scene.state.match, scene.state.stage]);
  const list = (matches) =>
    matches.length ? el("ol.matches", matches.map(matchRow)) : el("p.muted", t("history.empty"));
  return section(t("history.title"), whenAnswered(answer, list));
}

function matchRow({ match, game, started, names, status, winners }) {
  const when = new Date(started).toLocaleString(language(), { dateStyle: "medium", timeStyle: "short" });
  const table = { seats: seatsNamed(names) };
  const result =
    status === "finished"
      ? [icon("trophy"), el("span.visually-hidden", t("history.won_by")), winners.map((seat) => seatTag(seat, table))]
      : t("history.abandoned");
  const summary = el(
    "span.grow",
    el("strong", gameName(game)),
    el("small.muted", `${when} · ${t("menu.player_count", { n: Object.keys(names).length })}`),
    el("span.result", result),
  );
  const row = status === "finished" ? el("a", { href: `#history/${match}` }, summary, icon("next")) : el("div", summary);
  return el("li", { key: match }, row);
}

/** The game, screen and dock of one past match. */
export function replayPage(scene, match) {
  const step = scene.kept.replay?.match === match ? scene.kept.replay.step : 0;
  const answer = scene.answer("replay", { match, step });
  const moment = answer.result?.match === match ? answer.result : null;
  if (!moment) return { game: scene.state.game, screen: whenAnswered(answer, () => null), dock: [] };
  const game = GAMES[moment.game];
  const past = pastScene(scene, moment);
  const go = (to) => to >= 0 && to <= moment.steps && to !== step && (() => scene.keep({ replay: { match, step: to } }));
  return {
    game: moment.game,
    screen: past.state.winners
      ? [laurels(past), game.outcome(past), game.players(past), game.board(past)]
      : [game.players(past), game.board(past)],
    dock: [
      el("div.replay-events", { key: "events", role: "status" }, eventList(past, moment.events, 2)),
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
        iconButton("first", t("history.first"), go(0)),
        iconButton("previous", t("history.previous"), go(step - 1)),
        el("span.grow.counter", `${moment.step} / ${moment.steps}`),
        iconButton("next", t("history.next"), go(step + 1)),
        iconButton("last", t("history.last"), go(moment.steps)),
      ),
    ],
  };
}

function pastScene(scene, { match, game, names, data, state }) {
  return {
    ...scene,
    state: { ...state, game, match, seats: seatsNamed(names) },
    setup: { game, data },
    prompt: { code: null, fixes: [] },
    ...{ seat: null, view: null, actions: [], draft: {}, log: [] },
  };
}
