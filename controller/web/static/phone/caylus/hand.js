// The player's own cards and the prestige cards: what can be built, and why not.

import { el } from "../../common/dom.js";
import { t } from "../../common/i18n.js";
import { cardName, goodsWords } from "../../common/words/caylus.js";
import { button, section } from "../widgets.js";
import { face } from "./card.js";
import { waysToBuild } from "./choices.js";

export const buildableCards = (scene) => Object.keys(scene.view.quotes ?? {}).filter((card) => waysToBuild(scene, card).length).length;

const list = (scene, cards) => el("ul.road", cards.filter((card) => scene.view.quotes?.[card]).map((card) => offer(scene, card)));

export const ownCards = (scene) =>
  section(t("market.my_hand"), scene.view.hand?.length ? list(scene, scene.view.hand) : el("p.muted", t("market.no_cards")));

export function hand(scene) {
  const { view, state } = scene;
  const names = (cards) => cards.map((card) => cardName(card, scene));
  const { discards } = state.players[scene.seat];
  return [
    ownCards(scene),
    state.prestige.length > 0 && section(t("market.prestige"), list(scene, state.prestige)),
    view.deck?.length > 0 && el("p.small-print", t("market.deck", { cards: names(view.deck) })),
    discards.length > 0 && el("p.small-print", t("market.discards", { cards: names(discards) })),
  ];
}

function offer(scene, card) {
  const ways = waysToBuild(scene, card);
  const [action] = ways;
  const chosen = ways.includes(scene.draft.action);
  const props = { "data-kind": scene.setup.data.cards[card].kind, "data-action": action, "aria-pressed": chosen, "data-reveal": chosen && card };
  const choose = action && (() => scene.setDraft({ action: chosen ? null : action, square: null, opened: null }));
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
