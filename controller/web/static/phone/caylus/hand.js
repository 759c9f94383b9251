// The player's own cards and the prestige cards: what can be built, and why not.

import { el } from "../../common/dom.js";
import { t } from "../../common/i18n.js";
import { cardName, goodsWords } from "../../common/words/caylus.js";
import { button, section } from "../widgets.js";
import { face } from "./card.js";

export const waysToBuild = ({ actions }, card) =>
  actions.filter((action) => action.startsWith(`build ${card} `) || action.startsWith(`prestige ${card} `));

export function hand(scene) {
  const { view, state } = scene;
  const list = (cards) => el("ul.road", cards.filter((card) => view.quotes?.[card]).map((card) => offer(scene, card)));
  const names = (cards) => cards.map((card) => cardName(card, scene));
  const { discards } = state.players[scene.seat];
  return [
    section(t("market.my_hand"), view.hand?.length ? list(view.hand) : el("p.muted", t("market.no_cards"))),
    section(t("market.prestige"), list(state.prestige)),
    view.deck?.length > 0 && el("p.small-print", t("market.deck", { cards: names(view.deck) })),
    discards.length > 0 && el("p.small-print", t("market.discards", { cards: names(discards) })),
  ];
}

function offer(scene, card) {
  const [action] = waysToBuild(scene, card);
  const props = { "data-kind": scene.setup.data.cards[card].kind, "data-action": action, "aria-pressed": scene.draft.card === card };
  const choose = action && (() => scene.setDraft({ card, action, square: null }));
  return el("li", { key: card }, button(".road-card", choose, props, face(card, scene), verdict(scene.view.quotes[card])));
}

function verdict({ payments, missing, short, needs_residence: needsResidence }) {
  const gold = short < missing.length && t("market.gold_helps", { n: missing.length - short });
  const reasons = [
    !payments.length && [t("market.lacks", { goods: goodsWords(missing) }), gold].filter(Boolean).join(" "),
    needsResidence && t("market.needs_residence"),
  ].filter(Boolean);
  return el("span.verdict", { class: !reasons.length && "affordable" }, reasons.join(" ") || t("market.affordable"));
}
