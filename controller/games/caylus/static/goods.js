// Goods and cards as pictures. Each good has its own shape, so nobody has to tell hues apart.

import { el, stat, svg, t } from "./lumiboard.js";
import { cardName, effectWords, goodsWords } from "./wording.js";

const SHAPES = {
  F: "M12 8C5 3 0 12 5 19c3 4 5 2 7 2s4 2 7-2c5-7 0-16-7-11ZM12 8c0-3 1-5 4-6",
  W: "M6 7h13c4 0 4 11 0 11H6ZM6 7c-5 0-5 11 0 11s5-11 0-11Z",
  S: "M2 19l2-9 7-6 8 4 3 11ZM11 4l2 8-4 7M13 12l6-4",
  G: "M1 19 6 7h12l5 12ZM8 11h5",
  "*": "M4 4h16v16H4ZM9 10c0-4 6-4 6 0 0 2-3 2-3 4M12 17h.01",
  d: "M12 2a10 10 0 1 0 0 20 10 10 0 0 0 0-20ZM14.500 6.500v10M14.500 13c0-4.500-6-4.500-6 0s6 4.500 6 0",
  points: "M12 2l3 6.5 7 1-5 5 1.2 7L12 18l-6.2 3.5L7 14.5l-5-5 7-1Z",
  token: "M3 21V4h4v4h3V4h4v4h3V4h4v17ZM10 21v-5h4v5",
  residence: "M12 2 23 12h-3v10H4V12H1ZM10 22v-7h4v7",
  worker: "M12 2a4.5 4.5 0 1 0 .01 0ZM3 22c0-14 18-14 18 0Z",
  provost: "M12 1l5 6-2 3 5 12H4L9 10 7 7Z",
};
const HELD = { F: "food", W: "wood", S: "stone", G: "gold" };

export const good = (name) =>
  svg("svg.good", { viewBox: "0 0 24 24", "data-good": name, "aria-hidden": true }, svg("path", { d: SHAPES[name] }));

/** A cost or a payment, one picture a cube. */
export const cubes = (letters) => stat([...letters].map(good), null, goodsWords(letters));

export const points = (n) => stat(good("points"), String(n), t("page.points", { n }));

export const tokens = (n) => stat(Array(n).fill("token").map(good), null, t("page.tokens", { n }));

export const purse = (player) => [
  ...Object.entries(HELD).map(([letter, name]) =>
    stat(good(letter), String(player[name]), t(`cube.${letter}`, { n: player[name] })),
  ),
  stat(good("d"), String(player.deniers), t("deniers", { n: player.deniers })),
];

const coins = (n) => n > 0 && [n > 1 && String(n), good("d")];

/** Of several prices only the first is drawn, with a plus sign for the others. */
function effectPicture({ effect, cubes: letters, deniers, prices }) {
  const goods = [[...letters].map(good), coins(deniers)];
  const forSale = (name) => [coins(prices[0]), good(name)];
  const trade = {
    buy: forSale("*"),
    gold: forSale("G"),
    tokens: forSale("token"),
    sell: [good("*"), goods],
    swap: [good("*"), good("G")],
    convert: [goods, good("residence")],
  }[effect];
  return el("span.effect-picture", { "aria-hidden": true }, trade ? [trade[0], "→", trade[1], prices.length > 1 && "+"] : goods);
}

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
