// Everyone's goods, and the score item by item.

import { el } from "../../common/dom.js";
import { t } from "../../common/i18n.js";
import { seatName, seatSymbol, seatTag } from "../../common/seats.js";
import { icon } from "../icons.js";
import { dataTable, section, stat } from "../widgets.js";
import { good, points, purse } from "./goods.js";

const ITEMS = ["tokens", "buildings", "prestige", "gold", "cubes", "deniers", "total"];

export function players({ state }) {
  const row = ([seat, player]) =>
    el(
      "li",
      { key: seat, "data-seat": seat, "aria-current": seat === state.turn },
      seatTag(seat, state),
      purse(player),
      stat(good("worker"), String(player.workers), t("market.workers", { n: player.workers })),
      stat(icon("cards"), String(player.hand_size), t("market.cards", { n: player.hand_size })),
      points(state.scores[seat].total),
    );
  return el("ul.builders", { key: "players" }, Object.entries(state.players).map(row));
}

function scores({ state }, title) {
  const seats = Object.keys(state.scores);
  const head = seats.map((seat) => stat(seatSymbol(seat), null, seatName(seat, state)));
  const row = (item) => [t(`market.score.${item}`), ...seats.map((seat) => String(state.scores[seat][item]))];
  return section(title, el("div.score", dataTable(title, ["", ...head], ITEMS.map(row))));
}

export const tally = (scene) => scores(scene, t("market.score.so_far"));
export const outcome = (scene) => scores(scene, t("market.score.final"));
