// Everyone's goods, and the score item by item.

import { dataTable, el, folded, icon, playerList, seatTag, section, stat, t } from "./lumiboard.js";
import { cardName, goodsWords } from "./wording.js";
import { earnings } from "./earnings.js";
import { good, points, purse } from "./goods.js";

const ITEMS = ["tokens", "buildings", "prestige", "gold", "cubes", "deniers", "total"];

export const players = ({ state }) =>
  playerList(".builders", state, (player, seat) => [
    purse(player),
    stat(good("worker"), String(player.workers), t("page.workers", { n: player.workers })),
    stat(icon("cards"), String(player.hand_size), t("page.cards", { n: player.hand_size })),
    points(state.scores[seat].total),
  ]);

/** What each player has face up, besides the road. */
export function holdings(scene) {
  const { state } = scene;
  const names = (cards) => cards.map((card) => cardName(card, scene));
  const line = ([seat, { income, prestige, discards }]) => {
    const facts = [
      seat === state.first && t("page.leads"),
      `${t("page.income", { goods: goodsWords("", income) })}.`,
      prestige.length > 0 && t("page.raised", { cards: names(prestige) }),
      discards.length > 0 && t("page.discards", { cards: names(discards) }),
    ];
    return el("p", seatTag(seat, state), " ", facts.filter(Boolean).join(" "));
  };
  return folded(t("page.holdings"), Object.entries(state.players).map(line));
}

function scores({ state, setup }, title) {
  const seats = Object.keys(state.scores);
  const row = (item) => [t(`score.${item}`, setup.data.amounts), ...seats.map((seat) => String(state.scores[seat][item]))];
  return [title, el("div.score", dataTable(title, ["", ...seats.map((seat) => seatTag(seat, state))], ITEMS.map(row)))];
}

export const tally = (scene) => [earnings(scene), folded(...scores(scene, t("score.so_far")))];
export const outcome = (scene) => section(...scores(scene, t("score.final")));
