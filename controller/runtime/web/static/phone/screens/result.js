// After a match: who won and how, the standings, and the way to the next one.

import { el } from "../../common/dom.js";
import { phrasesOf, t } from "../../common/i18n.js";
import { seatSymbol } from "../../common/seats.js";
import { gameName, holdersWords, resultSentence } from "../../common/sentences.js";
import { gamePage } from "../../common/games.js";
import { rematches } from "../../common/starts.js";
import { icon } from "../icons.js";
import { button, dataTable, finishingOrder, section } from "../widgets.js";

export function resultScreen(scene) {
  const { state } = scene;
  if (!state.winners) return laurels(scene);
  const standings = standingsOf(scene)[state.game];
  const losers = Object.keys(state.seats).filter((seat) => !state.winners.includes(seat));
  return [
    laurels(scene),
    state.tabletop.winning_spots.length > 0 && gamePage(state.game).board(scene),
    finishingOrder(state),
    gamePage(state.game).outcome(scene),
    handovers(losers, state, "p.small-print"),
    el("a.button", { href: `#history/${state.match}` }, icon("history"), t("result.step_through")),
    standings && standingsSection(t("standings.title"), standings),
  ];
}

export function laurels({ state, seat }) {
  const winners = state.winners ?? [];
  const mine = winners.length === 1 && winners[0] === seat && !state.seats[seat].is_newcomer;
  return el(
    "section.laurels",
    { "data-seat": winners[0] },
    el("div.medal", icon(winners.length && winners.length < Object.keys(state.seats).length ? "trophy" : "flag")),
    el(
      "div",
      el("h2", { role: "status" }, mine ? t("result.you_win") : resultSentence(state)),
      winners.length > 0 && el("p.muted", winners.map(seatSymbol), " ", phrasesOf(state.game).t("result.rounds", { n: state.tabletop.rounds })),
      handovers(winners, state, "p.muted"),
    ),
  );
}

/** A line for each of the seats that changed hands. */
function handovers(seats, state, selector) {
  const line = (seat) => t("holders.played_by", { colour: t(`seat.${seat}`), who: holdersWords(state.seats[seat].played_by) });
  return seats.filter((seat) => state.seats[seat].played_by?.length > 1).map((seat) => el(selector, line(seat)));
}

export function resultDock(scene) {
  if (!scene.seats.length) return el("p.hint", t(scene.setup.has_buttons ? "result.wait" : "result.wait_for_phone"));
  const ask = (op, fields) => scene.steady && (() => scene.ask(op, fields));
  const [plain, ...others] = rematches(scene);
  return [
    others.map(({ word, fields, title }) => button("", ask("rematch", fields), { key: word }, title)),
    el("div.row", { key: "result" }, button(".grow", ask("lobby"), t("result.lobby")), button(".primary.grow", ask("rematch"), plain.title)),
  ];
}

/** What the history and the standings change with: a match that ends or goes on, and a new name on its result. */
export const historyVersion = ({ match, stage, seats }) => [match, stage, stage === "over" && Object.values(seats).map(({ name }) => name)];

/** By game. */
const standingsOf = (scene) => scene.answer("standings", {}, historyVersion(scene.state)).result ?? {};

function standingsSection(title, standings) {
  const row = ({ name, won, played }) => [el("bdi", name), String(won), String(played)];
  const head = [t("standings.player"), t("standings.won"), t("standings.played")];
  return section(title, el("div.standings", dataTable(title, head, standings.map(row))));
}

export const allStandings = (scene) =>
  Object.entries(standingsOf(scene)).map(([game, standings]) => standingsSection(t("standings.of", { game: gameName(game) }), standings));

/** The leaders side by side, for a screen that cannot scroll. */
export function leaders(scene, limit) {
  const standings = standingsOf(scene)[scene.state.game];
  const entry = ({ name, won, played }) => el("li", el("bdi", name), el("small.muted", t("standings.score", { won, played })));
  return standings && el("section.leaders", el("h2", icon("trophy"), " ", t("standings.title")), el("ol", standings.slice(0, limit).map(entry)));
}
