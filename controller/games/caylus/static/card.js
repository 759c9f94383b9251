// The face of a card: its name, cost, points and effects.

import { el, stat, t } from "./lumiboard.js";
import { cardName, effectWords, goodsWords } from "./wording.js";
import { cubes, effectPicture, points } from "./goods.js";

/** A residence is the back of any card, so the box lists none. */
function cardOf(name, { setup }) {
  const { cards, amounts } = setup.data;
  return cards[name] ?? { points: amounts.residence_points, income: { deniers: amounts.residence_income } };
}

/** What a worker gets there, or else the card's points. */
export function gist(name, scene) {
  const card = cardOf(name, scene);
  return card.primary ? stat(effectPicture(card.primary), null, effectWords(card.primary)) : points(card.points);
}

export function face(name, scene, before = []) {
  const card = cardOf(name, scene);
  const effect = (who, what) =>
    what && el("span.effect", effectPicture(what), el("span", el("b", t(`page.${who}`)), " ", effectWords(what)));
  const price = el("span.price", card.cost && cubes(card.cost), card.points > 0 && points(card.points));
  const { deniers, cards } = card.income;
  return [
    el("span.card-title", before, el("strong", cardName(name, scene)), price),
    effect("worker", card.primary),
    effect("owner", card.secondary),
    deniers > 0 && el("span.effect", t("page.income", { goods: goodsWords("", deniers) })),
    cards > 0 && el("span.effect", t("page.income_cards", { n: cards })),
    card.assumed?.length > 0 && el("small.effect.muted", t("page.assumed")),
  ];
}
