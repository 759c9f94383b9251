// The face of a card: its name, cost, points and effects.

import { el } from "../../common/dom.js";
import { t } from "../../common/i18n.js";
import { cardName, effectWords, goodsWords } from "../../common/words/caylus.js";
import { stat } from "../widgets.js";
import { cubes, effectPicture, points } from "./goods.js";

const RESIDENCE = { points: 1, income: { deniers: 1 } };

/** What a worker gets there, or else the card's points. */
export function gist(name, scene) {
  const card = scene.setup.data.cards[name] ?? RESIDENCE;
  return card.primary ? stat(effectPicture(card.primary), null, effectWords(card.primary)) : points(card.points);
}

export function face(name, scene, before = null) {
  const card = scene.setup.data.cards[name] ?? RESIDENCE;
  const effect = (who, what) =>
    what && el("span.effect", effectPicture(what), el("span", el("b", t(`market.${who}`)), " ", effectWords(what)));
  const price = el("span.price", card.cost && cubes(card.cost), card.points > 0 && points(card.points));
  const { deniers, cards } = card.income;
  return [
    el("span.card-title", before, el("strong", cardName(name, scene)), price),
    effect("worker", card.primary),
    effect("owner", card.secondary),
    deniers > 0 && el("span.effect", t("market.income", { goods: goodsWords("", deniers) })),
    cards > 0 && el("span.effect", t("market.income_cards", { n: cards })),
    card.assumed?.length > 0 && el("small.effect.muted", t("market.assumed")),
  ];
}
