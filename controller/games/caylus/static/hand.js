// The player's own cards and the prestige cards: what can be built, and why not.

import { button, el, section, t } from "./lumiboard.js";
import { cardName, goodsWords } from "./wording.js";
import { face } from "./goods.js";
import { waysToBuild } from "./controls.js";

export const buildableCards = (scene) => Object.keys(scene.view.quotes ?? {}).filter((card) => waysToBuild(scene, card).length).length;

const list = (scene, cards) => el("ul.road", cards.filter((card) => scene.view.quotes?.[card]).map((card) => offer(scene, card)));

export const ownCards = (scene) =>
  section(t("page.my_hand"), scene.view.hand?.length ? list(scene, scene.view.hand) : el("p.muted", t("page.no_cards")));

export function hand(scene) {
  const { view, state } = scene;
  const names = (cards) => cards.map((card) => cardName(card, scene));
  const { discards } = state.players[scene.seat];
  return [
    ownCards(scene),
    state.prestige.length > 0 && section(t("page.prestige"), list(scene, state.prestige)),
    view.deck?.length > 0 && el("p.small-print", t("page.deck", { cards: names(view.deck) })),
    discards.length > 0 && el("p.small-print", t("page.discards", { cards: names(discards) })),
  ];
}

function offer(scene, card) {
  const ways = waysToBuild(scene, card);
  const [action] = ways;
  const chosen = ways.includes(scene.draft.action);
  const props = { "data-kind": scene.setup.data.cards[card].kind, "data-action": action, "aria-pressed": chosen, "data-reveal": chosen && card };
  const choose = action && (() => scene.setDraft({ action: chosen ? null : action, square: null, opened: null }));
  return el("li", { key: card }, button(".road-card", choose, props, face(card, scene), verdict(scene, card, chosen)));
}

const goldIn = (cubes = "") => cubes.split("G").length - 1;

function verdict(scene, card, chosen) {
  const { payments, missing, short, needs_residence: needsResidence } = scene.view.quotes[card];
  const gold = short < missing.length && t("page.gold_helps", { n: missing.length - short });
  const reasons = [
    !payments.length && [t("page.lacks", { goods: goodsWords(missing) }), gold].filter(Boolean).join(" "),
    needsResidence && t("page.needs_residence"),
  ].filter(Boolean);
  if (reasons.length) return el("span.verdict", reasons.join(" "));
  const paid = chosen ? scene.draft.action.split(" ")[2] : payments[0];
  const goldStandsIn = goldIn(paid) > goldIn(scene.setup.data.cards[card].cost);
  const words = t(goldStandsIn ? "page.pay_with_gold" : "page.pay", { goods: goodsWords(paid) });
  return el("span.verdict", { class: !goldStandsIn && "affordable" }, words);
}
