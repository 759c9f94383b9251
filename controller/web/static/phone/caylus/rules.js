// The rules as players need them. The cards are the ones in play.

import { el } from "../../common/dom.js";
import { addPairs, t } from "../../common/i18n.js";
import { chapter, legendList } from "../widgets.js";
import { face } from "./card.js";
import { good } from "./goods.js";

const PICTURES = ["F", "W", "S", "G", "*", "d", "points", "token", "worker", "provost", "residence"];

export function rules(scene) {
  const { cards, rules: level, library } = scene.setup.data;
  const advanced = level === "advanced";
  const inPlay = ([name, card]) => (advanced || !card.advanced) && (library === "on" || name !== "library");
  const card = ([name, { kind }]) => el("li.road-card", { "data-kind": kind }, face(name, scene));
  return [
    el("p.lead", t("market.rules.goal")),
    chapter("market.rules.legend", {}, legendList(PICTURES.map((name) => [good(name), t(`market.legend.${name}`)]))),
    ["setup", "round", advanced && "advanced", "score"].filter(Boolean).map((name) => chapter(`market.rules.${name}`)),
    chapter("market.rules.cards", {}, el("ul.road", Object.entries(cards).filter(inPlay).map(card))),
    el("p.small-print", t("market.rules.credit")),
  ];
}

addPairs("market.legend", {
  F: ["Food", "Nourriture"],
  W: ["Wood", "Bois"],
  S: ["Stone", "Pierre"],
  G: ["Gold", "Or"],
  "*": ["A cube of your choice", "Un cube au choix"],
  d: ["Deniers, the money", "Deniers, la monnaie"],
  points: ["Points", "Points"],
  token: ["A castle token", "Un jeton du château"],
  worker: ["A worker", "Un ouvrier"],
  provost: ["The provost (advanced game)", "Le prévôt (jeu avancé)"],
  residence: ["A residence (advanced game)", "Une résidence (jeu avancé)"],
});

addPairs("market.rules", {
  goal: [
    "Build along the road, send workers for goods, and raise the castle. The most points win.",
    "Bâtissez le long de la route, envoyez vos ouvriers chercher des ressources et élevez le château. Le plus haut score gagne.",
  ],
  "legend.title": ["Reading the road", "Lire la route"],
  legend: [
    "A tile shows its owner, the pieces on it and what a worker gets there; a plus sign means that more is on offer. Tap it for the whole card.\nOn your turn, the tiles that you can play are outlined. Dashed ones lie beyond the provost.",
    "Une tuile montre son propriétaire, les pions posés et ce qu’un ouvrier y obtient ; un signe plus annonce d’autres offres. Touchez-la pour lire toute la carte.\nÀ votre tour, les tuiles jouables sont encadrées. Celles en pointillés sont au-delà du prévôt.",
  ],
  "setup.title": ["Set-up", "Mise en place"],
  setup: [
    "You start with 4 workers, 2 food, 2 wood, 4 deniers and 3 secret cards. You may swap that first hand once, for free.\nGold can stand in for any other cube, but nothing stands in for gold.",
    "Vous commencez avec 4 ouvriers, 2 nourritures, 2 bois, 4 deniers et 3 cartes secrètes. Vous pouvez changer une fois cette première main, gratuitement.\nL’or remplace n’importe quel autre cube, mais rien ne remplace l’or.",
  ],
  "round.title": ["A round", "Une manche"],
  round: [
    "1. Everyone gains 2 deniers.\n2. Take one action each, in turn, until all have passed: place a worker on anyone’s free building, draw a card or replace your hand (1 denier each); pay cubes to add a card of your hand to the road, or for a prestige card; or pass. The first to pass gains 1 denier.\n3. Along the road, each worker’s player may use the building. Then its owner, if someone else, may use the owner’s effect, even if the first declined. A card’s stock is never refilled. Workers come home.\n4. In passing order, give batches of 1 food, 1 wood and 1 stone to the castle, each for the best token left. Whoever gives most gains 1 gold, the earlier passer on a tie. If nobody gives, the 2 best tokens are lost.\n5. The next player starts the next round.",
    "1. Chacun gagne 2 deniers.\n2. À tour de rôle, faites une action jusqu’à ce que tous aient passé : placer un ouvrier sur un bâtiment libre, même adverse, piocher ou changer de main (1 denier) ; payer des cubes pour ajouter à la route une carte de sa main, ou pour un bâtiment de prestige ; ou passer. Le premier à passer gagne 1 denier.\n3. Le long de la route, le joueur de chaque ouvrier peut utiliser le bâtiment. Puis son propriétaire, si c’est un autre, peut utiliser son propre effet, même si le premier a renoncé. Le stock d’une carte n’est jamais regarni. Les ouvriers rentrent.\n4. Dans l’ordre de passage, donnez au château des lots de 1 nourriture, 1 bois et 1 pierre, chacun contre le meilleur jeton restant. Qui donne le plus gagne 1 or ; à égalité, le premier à avoir passé. Si personne ne donne, les 2 meilleurs jetons sont perdus.\n5. Le joueur suivant commence la manche suivante.",
  ],
  "advanced.title": ["The advanced game", "Le jeu avancé"],
  advanced: [
    "Once all have passed, each may move the provost up to 3 cards, for 1 denier a card, in passing order. Workers beyond him get nothing. He advances 2 cards after each round.\nThe Lawyer turns a building of yours, other than a Lawyer, into a residence: 1 point instead of its own, 1 more denier of income, no worker.\nA prestige card must cover one of your residences, whose point and income are lost.\nThe Church sells the best tokens left. They are not batches: they earn no gold, and don’t keep the castle from losing 2.",
    "Quand tous ont passé, chacun peut déplacer le prévôt de 3 cartes au plus, à 1 denier la carte, dans l’ordre de passage. Les ouvriers placés après lui n’ont rien. Il avance de 2 cartes après chaque manche.\nLe notaire change un de vos bâtiments, sauf un notaire, en résidence : 1 point au lieu des siens, 1 denier de revenu en plus, pas d’ouvrier.\nUn bâtiment de prestige doit recouvrir une de vos résidences, dont le point et le revenu sont perdus.\nL’église vend les meilleurs jetons restants. Ce ne sont pas des lots : ils ne rapportent pas d’or et n’empêchent pas le château d’en perdre 2.",
  ],
  "score.title": ["The score", "Le décompte"],
  score: [
    "The game ends with the round in which the tokens run out. Count your tokens, your visible cards, 1 point a gold, 1 for 3 other cubes and 1 for 3 deniers. Tied players all win.",
    "La partie finit avec la manche où les jetons s’épuisent. Comptez vos jetons, vos cartes visibles, 1 point par or, 1 pour 3 autres cubes et 1 pour 3 deniers. Les ex æquo gagnent ensemble.",
  ],
  "cards.title": ["The cards", "Les cartes"],
  cards: [
    "Their costs, points and amounts rest on one unofficial source. If your box differs, the board’s card file can be corrected.",
    "Leurs coûts, points et quantités viennent d’une seule source non officielle. Si votre boîte diffère, le fichier des cartes se corrige.",
  ],
  credit: [
    "Caylus Magna Carta is a game by William Attia (Ystari, 2007). This version is unofficial.",
    "Caylus Magna Carta est un jeu de William Attia (Ystari, 2007). Cette version n’est pas officielle.",
  ],
});
