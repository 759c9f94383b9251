// What each player holds in public, and the dice tally.

import { el } from "../../common/dom.js";
import { t } from "../../common/i18n.js";
import { seatTag } from "../../common/seats.js";
import { icon } from "../icons.js";
import { dataTable, playerList, section, stat } from "../widgets.js";
import { tenths } from "./coach.js";
import { dieFace } from "./controls.js";

const FACES = [1, 2, 3, 4, 5, 6];

export const players = ({ state }) => playerList(".racers", state, (player) => el("span.holdings", holdings(player)));

export const holdings = (player) => [
  stat(icon("ladder"), String(player.ladders), t("race.has.ladders", { n: player.ladders })),
  player.cards > 0 && stat(icon("cards"), String(player.cards), t("race.has.cards", { n: player.cards })),
  player.blocks.length > 0 && stat(icon("block"), String(player.blocks.length), t("race.has.blocks", { n: player.blocks.length })),
  player.found && stat(icon("key"), null, t("race.has.key"), "golden"),
  player.zipline === "held" && stat(icon("zipline"), null, t("race.has.zipline")),
  player.slowed && stat(icon("slowed"), null, t("race.has.slowed"), "penalty"),
  player.misses_turn && stat(icon("pause"), null, t("race.has.misses_turn"), "penalty"),
];

export function tally({ state }) {
  const row = ([seat, player]) => {
    const rolls = player.tally.reduce((sum, count) => sum + count);
    const pips = player.tally.reduce((sum, count, index) => sum + count * FACES[index], 0);
    return [seatTag(seat, state), ...player.tally.map(String), rolls ? tenths(pips / rolls) : "–"];
  };
  const head = ["", ...FACES.map(dieFace), t("race.tally.mean")];
  return section(t("race.tally.title"), dataTable(t("race.tally.title"), head, Object.entries(state.players).map(row)));
}
