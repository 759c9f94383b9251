// Everyone's goods, and the score item by item.

import { el } from "../../common/dom.js";
import { t } from "../../common/i18n.js";
import { seatTag } from "../../common/seats.js";
import { cardName, goodsWords } from "../../common/words/caylus.js";
import { icon } from "../icons.js";
import { dataTable, folded, playerList, section, stat } from "../widgets.js";
import { good, points, purse } from "./goods.js";

const ITEMS = ["tokens", "buildings", "prestige", "gold", "cubes", "deniers", "total"];

export const players = ({ state }) =>
  playerList(".builders", state, (player, seat) => [
    purse(player),
    stat(good("worker"), String(player.workers), t("market.workers", { n: player.workers })),
    stat(icon("cards"), String(player.hand_size), t("market.cards", { n: player.hand_size })),
    points(state.scores[seat].total),
  ]);

/** What each player has face up, besides the road. */
export function holdings(scene) {
  const { state } = scene;
  const names = (cards) => cards.map((card) => cardName(card, scene));
  const line = ([seat, { income, prestige, discards }]) => {
    const facts = [
      seat === state.first && t("market.leads"),
      `${t("market.income", { goods: goodsWords("", income) })}.`,
      prestige.length > 0 && t("market.raised", { cards: names(prestige) }),
      discards.length > 0 && t("market.discards", { cards: names(discards) }),
    ];
    return el("p", seatTag(seat, state), " ", facts.filter(Boolean).join(" "));
  };
  return folded(t("market.holdings"), Object.entries(state.players).map(line));
}

function scores({ state }, title) {
  const seats = Object.keys(state.scores);
  const row = (item) => [t(`market.score.${item}`), ...seats.map((seat) => String(state.scores[seat][item]))];
  return [title, el("div.score", dataTable(title, ["", ...seats.map((seat) => seatTag(seat, state))], ITEMS.map(row)))];
}

export const tally = (scene) => folded(...scores(scene, t("market.score.so_far")));
export const outcome = (scene) => section(...scores(scene, t("market.score.final")));
