// Everyone's goods, and the score item by item.

import { el } from "../../common/dom.js";
import { t } from "../../common/i18n.js";
import { seatName, seatSymbol } from "../../common/seats.js";
import { icon } from "../icons.js";
import { dataTable, playerList, section, stat } from "../widgets.js";
import { good, points, purse } from "./goods.js";

const ITEMS = ["tokens", "buildings", "prestige", "gold", "cubes", "deniers", "total"];

export const players = ({ state }) =>
  playerList(".builders", state, (player, seat) => [
    purse(player),
    stat(good("worker"), String(player.workers), t("market.workers", { n: player.workers })),
    stat(icon("cards"), String(player.hand_size), t("market.cards", { n: player.hand_size })),
    points(state.scores[seat].total),
  ]);

function scores({ state }, title) {
  const seats = Object.keys(state.scores);
  const head = seats.map((seat) => stat(seatSymbol(seat), null, seatName(seat, state)));
  const row = (item) => [t(`market.score.${item}`), ...seats.map((seat) => String(state.scores[seat][item]))];
  return section(title, el("div.score", dataTable(title, ["", ...head], ITEMS.map(row))));
}

export const tally = (scene) => scores(scene, t("market.score.so_far"));
export const outcome = (scene) => scores(scene, t("market.score.final"));
