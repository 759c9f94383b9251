// What each player holds in public, and the dice tally.

import { dataTable, el, icon, playerList, seatTag, section, stat, t } from "./lumiboard.js";
import { tenths } from "./coach.js";
import { dieFace } from "./controls.js";

const FACES = [1, 2, 3, 4, 5, 6];

export const players = ({ state }) => playerList(".racers", state, (player) => el("span.holdings", holdings(player)));

export const holdings = (player) => [
  stat(icon("ladder"), String(player.ladders), t("has.ladders", { n: player.ladders })),
  player.cards > 0 && stat(icon("cards"), String(player.cards), t("has.cards", { n: player.cards })),
  player.blocks.length > 0 && stat(icon("block"), String(player.blocks.length), t("has.blocks", { n: player.blocks.length })),
  player.found && stat(icon("key"), null, t("has.key"), "golden"),
  player.zipline === "held" && stat(icon("zipline"), null, t("has.zipline")),
  player.slowed && stat(icon("slowed"), null, t("has.slowed"), "penalty"),
  player.misses_turn && stat(icon("pause"), null, t("has.misses_turn"), "penalty"),
];

export function tally({ state }) {
  const row = ([seat, player]) => {
    const rolls = player.tally.reduce((sum, count) => sum + count);
    const pips = player.tally.reduce((sum, count, index) => sum + count * FACES[index], 0);
    return [seatTag(seat, state), ...player.tally.map(String), rolls ? tenths(pips / rolls) : "–"];
  };
  const head = ["", ...FACES.map(dieFace), t("tally.mean")];
  return section(t("tally.title"), dataTable(t("tally.title"), head, Object.entries(state.players).map(row)));
}
