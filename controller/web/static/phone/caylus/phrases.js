// The card game's words on the companion page.

import { addPairs } from "../../common/i18n.js";

addPairs("tab", { road: ["Road", "Route"] });

addPairs("market", {
  worker: ["Worker:", "Ouvrier :"],
  owner: ["Owner:", "Propriétaire :"],
  owned_by: ["Built by {who}", "Bâti par {who}"],
  income: ["Income: {goods} a round", "Revenu : {goods} par manche"],
  income_cards: ["Income: {n} {n|card|cards} a round", "Revenu : {n} {n|carte|cartes} par manche"],
  assumed: ["This card’s figures are a guess.", "Les valeurs de cette carte sont supposées."],
  points: ["{n} {n|point|points}", "{n} {n|point|points}"],
  workers: ["{n} {n|worker|workers} at home", "{n} {n|ouvrier libre|ouvriers libres}"],
  cards: ["{n} {n|card|cards} in hand", "{n} {n|carte|cartes} en main"],
  stock: ["Stock: {n}", "Stock : {n}"],
  provost: ["Provost", "Prévôt"],
  provost_to: ["To {number}", "En {number}"],
  castle: ["Castle tokens left", "Jetons restants du château"],
  dungeon: ["Dungeon", "Donjon"],
  walls: ["Walls", "Murailles"],
  towers: ["Towers", "Tours"],
  passed: ["Passed:", "Ont passé :"],
  my_hand: ["My hand", "Ma main"],
  no_cards: ["You have no cards.", "Vous n’avez aucune carte."],
  prestige: ["Prestige, open to all", "Prestige, ouvert à tous"],
  deck: ["Still in your deck: {cards}.", "Encore dans votre pioche : {cards}."],
  discards: ["Discarded: {cards}.", "Défaussées : {cards}."],
  affordable: ["You can afford it.", "Vous pouvez le payer."],
  lacks: ["You lack {goods}.", "Il vous manque {goods}."],
  gold_helps: ["Your gold covers only {n}.", "Votre or n’en remplace que {n}."],
  needs_residence: ["It needs a residence of yours to cover.", "Il doit recouvrir une de vos résidences."],
  pay_with: ["Pay with", "Payer avec"],
  choose: ["Choose, then confirm here", "Choisissez, puis confirmez ici"],
  wait: ["Wait for your turn", "Attendez votre tour"],
});

addPairs("market.mine", {
  mulligan: ["Keep {cards}?", "Garder {cards} ?"],
  actions: ["Tap a building for a worker, or a card to build.", "Touchez un bâtiment pour un ouvrier, ou une carte à construire."],
  provost: ["You may move the provost, for 1 denier a card.", "Vous pouvez déplacer le prévôt, à 1 denier la carte."],
  buildings: ["{card}: {effect}?", "{card} : {effect} ?"],
  castle: ["Give a batch for a castle token?", "Donner un lot contre un jeton du château ?"],
});

addPairs("market.score", {
  so_far: ["The score if it ended now", "Le score si tout s’arrêtait là"],
  final: ["Final score", "Score final"],
  tokens: ["Castle tokens", "Jetons du château"],
  buildings: ["Buildings", "Bâtiments"],
  prestige: ["Prestige", "Prestige"],
  gold: ["Gold", "Or"],
  cubes: ["Other cubes ÷ 3", "Autres cubes ÷ 3"],
  deniers: ["Deniers ÷ 3", "Deniers ÷ 3"],
  total: ["Total", "Total"],
});
