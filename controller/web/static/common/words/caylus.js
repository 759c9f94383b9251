// Caylus Magna Carta in words. See words.js for what each function is for.
// The cards' names and figures come from the board, so that a corrected card reads correctly.

import { addPairs, format, has, language, t } from "../i18n.js";
import { seatName } from "../seats.js";
import "./caylus-events.js";

const CUBES = "FWSG*";

export const cardName = (card, { setup }) => setup.data.cards[card]?.name[language()] ?? t("cards.residence");

/** Such as "1 food and 2 stone", from `FSS`. */
export function goodsWords(cubes = "", deniers = 0) {
  const counts = [...CUBES].map((cube) => [cube, cubes.split(cube).length - 1]).filter(([, n]) => n > 0);
  const parts = counts.map(([cube, n]) => t(`cards.cube.${cube}`, { n }));
  return format(deniers ? [...parts, t("cards.deniers", { n: deniers })] : parts) || t("cards.nothing");
}

export function effectWords({ effect, cubes, deniers, prices }) {
  const offers = prices.map((price, index) =>
    t(index ? "cards.offer.more" : `cards.offer.${effect}`, { n: index + 1, price: t("cards.deniers", { n: price }) }),
  );
  const choice = new Intl.ListFormat(language(), { type: "disjunction" }).format(offers);
  return t(`cards.effect.${effect}`, { goods: goodsWords(cubes, deniers), offers: choice });
}

/** The effect that `turn` is being asked about, and its card. */
export function pendingEffect({ state, setup }) {
  const building = state.road[state.resolving - 1];
  const card = building.covers ?? building.card;
  return { card, effect: setup.data.cards[card][state.secondary ? "secondary" : "primary"] };
}

export function placeWords(squares, { setup }) {
  const tile = setup.data.layout.road.find((each) => each.squares.includes(squares[0]));
  return tile ? t("cards.tile", { number: tile.number }) : squares[0];
}

function roadCard(number, link) {
  const building = link.state.road?.[number - 1];
  return building ? `${cardName(building.card, link)} (${number})` : t("cards.tile", { number });
}

export function actionWords([verb, first, second], link) {
  const key = `cards.action.${verb}`;
  switch (verb) {
    case "skip":
      return t(has(`cards.skip.${link.state.phase}`) ? `cards.skip.${link.state.phase}` : "cards.skip.buildings");
    case "worker":
    case "provost":
      return t(key, { card: roadCard(first, link) });
    case "convert":
      return t(key, { card: roadCard(first, link), goods: goodsWords(second) });
    case "build":
    case "prestige":
      return t("cards.action.build", { card: cardName(first, link) });
    case "tokens":
      return t(key, { n: Number(first) });
    default:
      return t(key, { goods: goodsWords(first) });
  }
}

export function decisionSentence(who, link) {
  const { phase, resolving } = link.state;
  if (resolving) return t("cards.decide.buildings", { who, card: cardName(pendingEffect(link).card, link) });
  return t(has(`cards.decide.${phase}`) ? `cards.decide.${phase}` : "cards.decide.actions", { who });
}

export function menuWord(word, path, link) {
  if (word === "skip") return actionWords([word], link);
  const key = ["cards.menu", ...path, word].join(".");
  if (has(key)) return t(key);
  if (/^[FWSG]+$/.test(word)) return goodsWords(word);
  if (word in link.setup.data.cards) return cardName(word, link);
  return /^\d+$/.test(word) && path[0] !== "tokens" ? roadCard(word, link) : word;
}

export function reasonSentence({ code, args }, link) {
  return t(`cards.reason.${code}`, {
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
  return t(`cards.event.${code}${free ? "_free" : ""}`, {
    ...args,
    card: card ? cardName(card, link) : t("cards.tile", { number: args.number ?? "" }),
    cubes: goodsWords(args.cubes),
    gains: goodsWords(args.cubes, args.deniers),
    price: goodsWords("", args.deniers),
    paid: goodsWords(args.paid),
    points: args.tokens?.reduce((sum, points) => sum + points, 0),
    count: args.tokens?.length,
  });
}

addPairs("cards", {
  residence: ["Residence", "Résidence"],
  nothing: ["nothing", "rien"],
  tile: ["card {number}", "la carte {number}"],
  deniers: ["{n} {n|denier|deniers}", "{n} {n|denier|deniers}"],
  "cube.F": ["{n} food", "{n} {n|nourriture|nourritures}"],
  "cube.W": ["{n} wood", "{n} bois"],
  "cube.S": ["{n} stone", "{n} {n|pierre|pierres}"],
  "cube.G": ["{n} gold", "{n} or"],
  "cube.*": ["{n} {n|cube|cubes} of any kind", "{n} {n|cube|cubes} au choix"],
  "offer.buy": ["{n} {n|cube|cubes} for {price}", "{n} {n|cube|cubes} pour {price}"],
  "offer.more": ["{n} for {price}", "{n} pour {price}"],
  "offer.gold": ["{n} gold for {price}", "{n} or pour {price}"],
  "offer.tokens": ["{n} castle {n|token|tokens} for {price}", "{n} {n|jeton|jetons} du château pour {price}"],
});

addPairs("cards.effect", {
  gain: ["Take {goods}", "Prenez {goods}"],
  stock: ["Take {goods} from the card’s stock", "Prenez {goods} du stock de la carte"],
  buy: ["Buy {offers} (not gold)", "Achetez {offers} (sauf or)"],
  gold: ["Buy {offers}", "Achetez {offers}"],
  tokens: ["Buy {offers}", "Achetez {offers}"],
  sell: ["Sell 1 cube for {goods}", "Vendez 1 cube pour {goods}"],
  swap: ["Swap 1 cube for 1 gold", "Échangez 1 cube contre 1 or"],
  convert: [
    "Pay {goods}: a building of yours becomes a residence",
    "Payez {goods} : un de vos bâtiments devient une résidence",
  ],
});

addPairs("cards.action", {
  worker: ["worker on {card}", "ouvrier sur {card}"],
  provost: ["provost to {card}", "prévôt sur {card}"],
  build: ["build: {card}", "construire : {card}"],
  draw: ["draw a card, for 1 denier", "piocher, pour 1 denier"],
  replace: ["new hand, for 1 denier", "nouvelle main, pour 1 denier"],
  pass: ["pass for this round", "passer pour cette manche"],
  mulligan: ["draw a new hand", "piocher une nouvelle main"],
  buy: ["buy {goods}", "acheter {goods}"],
  sell: ["sell {goods}", "vendre {goods}"],
  swap: ["swap {goods} for gold", "échanger {goods} contre 1 or"],
  tokens: ["buy {n} castle {n|token|tokens}", "acheter {n} {n|jeton|jetons} du château"],
  convert: ["residence on {card}, for {goods}", "résidence sur {card}, pour {goods}"],
  batch: ["give {goods}", "donner {goods}"],
});

addPairs("cards.skip", {
  mulligan: ["keep this hand", "garder cette main"],
  provost: ["leave the provost", "laisser le prévôt"],
  buildings: ["no, thanks", "non, merci"],
  castle: ["give no more this round", "ne plus donner cette manche"],
});

addPairs("cards.decide", {
  mulligan: ["{who} keeps or replaces the first hand.", "{who} garde ou remplace sa première main."],
  actions: ["{who} chooses an action.", "{who} choisit une action."],
  provost: ["{who} may move the provost.", "{who} peut déplacer le prévôt."],
  buildings: ["{who} may use: {card}.", "{who} peut utiliser : {card}."],
  castle: ["{who} may give a batch to the castle.", "{who} peut donner un lot au château."],
});

addPairs("cards.menu", {
  rules: ["Rules", "Règles"],
  "rules.beginner": ["Beginner", "Débutant"],
  "rules.advanced": ["Advanced", "Avancé"],
  library: ["Library (advanced)", "Bibliothèque (avancé)"],
  "library.on": ["With", "Avec"],
  "library.off": ["Without", "Sans"],
  worker: ["Place a worker", "Placer un ouvrier"],
  provost: ["Move the provost", "Déplacer le prévôt"],
  build: ["Build", "Construire"],
  prestige: ["Build for prestige", "Bâtiment de prestige"],
  draw: ["Draw", "Piocher"],
  replace: ["New hand", "Changer"],
  pass: ["Pass", "Passer"],
  mulligan: ["New hand", "Nouvelle main"],
  buy: ["Buy", "Acheter"],
  sell: ["Sell", "Vendre"],
  swap: ["Swap for gold", "Échanger contre de l’or"],
  batch: ["Give a batch", "Donner un lot"],
  tokens: ["Buy castle tokens", "Acheter des jetons"],
  convert: ["Make a residence", "Faire une résidence"],
});

addPairs("cards.reason", {
  worker_can_go: ["A worker can go to {card}, for {price}.", "Un ouvrier peut aller sur {card}, pour {price}."],
  provost_can_go: ["The provost can go to {card}, for {price}.", "Le prévôt peut aller sur {card}, pour {price}."],
  not_now: ["No piece is placed in this phase.", "On ne place aucun pion dans cette phase."],
  not_on_road: ["That is not on the road.", "Ce n’est pas sur la route."],
  not_built: ["Nothing is built on card {number} yet.", "Rien n’est encore bâti sur la carte {number}."],
  takes_no_worker: ["{card} takes no worker.", "{card} ne reçoit pas d’ouvrier."],
  worker_there: ["{who} already has a worker on {card}.", "{who} a déjà un ouvrier sur {card}."],
  no_worker_left: ["No worker is left to place.", "Il ne reste aucun ouvrier à placer."],
  too_few_deniers: ["Too few deniers: that takes {price}.", "Pas assez de deniers : il faut {price}."],
  provost_there: ["The provost is already on {card}.", "Le prévôt est déjà sur {card}."],
  provost_too_far: [
    "That is {steps} cards away; the provost moves {limit} at most.",
    "C’est à {steps} cartes ; le prévôt en parcourt {limit} au plus.",
  ],
});
