// Caylus Magna Carta in words.
// The cards' names and figures come from the board, so that a corrected card reads correctly.

import { format, has, joinWords, language, seatName, t } from "./lumiboard.js";

const CUBES = "FWSG*";
// The actions whose second word is a card: its number on the road, or its name.
export const ON_ROAD = ["worker", "provost", "convert"];
export const IN_HAND = ["build", "prestige"];

export function cardName(card, { setup }) {
  const [names, key] = [setup.data.cards[card]?.name, `card.${card}`];
  // The card file has English and French. Any other language may name the cards in its catalogue.
  return names ? names[language()] ?? (has(key) ? t(key) : names.en) : t("residence");
}

/** Such as "1 food and 2 stone", from `FSS`. */
export function goodsWords(cubes = "", deniers = 0) {
  const count = (cube) => cubes.split(cube).length - 1;
  const parts = [...CUBES].filter(count).map((cube) => t(`cube.${cube}`, { n: count(cube) }));
  return format(deniers ? [...parts, t("deniers", { n: deniers })] : parts) || t("nothing");
}

/** The amounts, with goods and money put into words. */
export function figures(amounts) {
  const money = ["start_deniers", "income", "fee", "first_pass", "provost_fee", "residence_income"];
  return {
    ...amounts,
    ...Object.fromEntries(money.map((name) => [name, goodsWords("", amounts[name])])),
    start_cubes: goodsWords(amounts.start_cubes),
    batch: goodsWords(amounts.batch),
  };
}

/** @param {number[]} numbers */
export const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);

/**
 * @param {Values} what
 * @param {number[]} [counts] Only the prices of that many are named.
 */
export function effectWords({ effect, cubes, deniers, prices }, counts) {
  const offers = prices
    .map((price, index) => ({ n: index + 1, price: t("deniers", { n: price }) }))
    .filter(({ n }) => !counts || counts.includes(n))
    .map((offer, index) => t(index ? "offer.more" : `offer.${effect}`, offer));
  const choice = joinWords(offers, "or");
  return t(`effect.${effect}`, { goods: goodsWords(cubes, deniers), offers: choice });
}

/** The effect that `turn` is being asked about, and its card. */
export function pendingEffect({ state, setup }) {
  const building = state.road[state.resolving - 1];
  const card = building.covers ?? building.card;
  return { card, effect: setup.data.cards[card][state.secondary ? "secondary" : "primary"] };
}

/** The seat whose camp has this square, if any. */
export const campAt = (square, { camps }) => Object.keys(camps).find((seat) => camps[seat].includes(square));

export function placeWords(squares, { setup }) {
  const seat = campAt(squares[0], setup.data.layout);
  if (seat) return t("camp", { colour: t(`colour.${seat}`) });
  const tile = setup.data.layout.road.find((each) => each.squares.includes(squares[0]));
  return tile ? t("tile", { number: tile.number }) : squares[0];
}

/** With `asBuilt`, a residence or a prestige card goes by the building that it covers. */
function roadCard(number, link, asBuilt = false) {
  const building = link.state.road?.[number - 1];
  return building ? `${cardName((asBuilt && building.covers) || building.card, link)} (${number})` : t("tile", { number });
}

/** Whether another card may now stand where one stood, because a building has been taken back. */
const mayBeReplaced = (number, { state, log }) =>
  state.road?.[number - 1]?.owner && log.some(({ code, args }) => code === "undone" && args.action?.startsWith("build"));

/** @type {GamePage["actionWords"]} */
export function actionWords([verb, first, second], link) {
  const key = `action.${verb}`;
  if (verb === "skip") return t(has(`skip.${link.state.phase}`) ? `skip.${link.state.phase}` : "skip.buildings");
  if (verb === "tokens") return t(key, { n: Number(first) });
  // The log words an old action by today's road. The provost may have gone to either face of a card, the rest only to the first.
  if (ON_ROAD.includes(verb)) {
    const isUnsure = verb === "provost" || (link.isPast && mayBeReplaced(first, link));
    return t(key, { card: isUnsure ? t("tile", { number: first }) : roadCard(first, link, true), goods: goodsWords(second) });
  }
  if (IN_HAND.includes(verb)) return t(second ? "action.build" : "action.build_card", { card: cardName(first, link), goods: goodsWords(second) });
  return t(key, { goods: goodsWords(first), price: goodsWords("", link.setup.data.amounts.fee) });
}

export function decisionSentence(who, link) {
  const { phase, resolving, secondary, drawing } = link.state;
  if (drawing) return t("decide.drawing", { who });
  if (resolving) return t(secondary ? "decide.owner" : "decide.buildings", { who, card: cardName(pendingEffect(link).card, link) });
  return t(has(`decide.${phase}`) ? `decide.${phase}` : "decide.actions", { who });
}

export function menuWord(word, path, link) {
  if (word === "skip") return actionWords([word], link);
  const key = ["menu", ...path, word].join(".");
  if (has(key)) return t(key);
  if (/^[FWSG]+$/.test(word)) return goodsWords(word);
  if (word in link.setup.data.cards) return cardName(word, link);
  return /^\d+$/.test(word) && path[0] !== "tokens" ? roadCard(word, link) : word;
}

export function reasonSentence({ code, args }, link) {
  return t(`reason.${code}`, {
    ...args,
    card: args.number && roadCard(args.number, link),
    who: args.seat ? seatName(args.seat, link.state) : "",
    price: goodsWords("", args.deniers),
  });
}

export function eventSentence(code, args, link) {
  if (["activated", "card_drawn", "game_over"].includes(code)) return null;
  const free = ["passed", "hand_replaced"].includes(code) && !args.deniers;
  const building = link.state.road?.[args.number - 1];
  const card = args.card ?? building?.covers ?? building?.card;
  return t(`event.${code}${free ? "_free" : ""}`, {
    ...args,
    gold: goodsWords("G".repeat(link.setup.data.amounts.castle_gold)),
    card: card ? cardName(card, link) : t("tile", { number: args.number ?? "" }),
    cubes: goodsWords(args.cubes),
    gains: goodsWords(args.cubes, args.deniers),
    price: goodsWords("", args.deniers),
    paid: goodsWords(args.paid),
    points: sum(args.tokens ?? []),
    count: args.tokens?.length,
  });
}
