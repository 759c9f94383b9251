// After a match: who won and how, and the way to the next one.

import { el } from "../../common/dom.js";
import { t } from "../../common/i18n.js";
import { seatSymbol } from "../../common/seats.js";
import { holdersWords, resultSentence } from "../../common/sentences.js";
import { gamePage } from "../../common/games.js";
import { icon } from "../icons.js";
import { button } from "../widgets.js";
import { gameStandings } from "./standings.js";

export function resultScreen(scene) {
  const { state } = scene;
  if (!state.winners) return laurels(scene);
  return [
    laurels(scene),
    gamePage(state.game).outcome(scene),
    el("a.button", { href: `#history/${state.match}` }, icon("history"), t("result.step_through")),
    gameStandings(scene),
  ];
}

export function laurels({ state, seat }) {
  const winners = state.winners ?? [];
  const mine = winners.length === 1 && winners[0] === seat && !state.seats[seat].is_newcomer;
  const handovers = winners.filter((winner) => state.seats[winner].played_by?.length > 1);
  const playedBy = (winner) => t("holders.played_by", { colour: t(`seat.${winner}`), who: holdersWords(state.seats[winner].played_by) });
  return el(
    "section.laurels",
    { "data-seat": winners[0] },
    el("div.medal", icon(winners.length ? "trophy" : "flag")),
    el(
      "div",
      el("h2", { role: "status" }, mine ? t("result.you_win") : resultSentence(state)),
      winners.length > 0 && el("p.muted", winners.map(seatSymbol), " ", t("result.rounds", { n: state.round })),
      handovers.map((winner) => el("p.muted", playedBy(winner))),
    ),
  );
}

export function resultDock(scene) {
  if (!scene.seat) return el("p.hint", t("result.wait"));
  const ask = (op) => scene.steady && (() => scene.ask(op));
  return el(
    "div.row",
    { key: "result" },
    button(".grow", ask("lobby"), t("result.lobby")),
    button(".primary.grow", ask("rematch"), t("menu.rematch")),
  );
}
