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
  worker_of: ["Worker: {who}", "Ouvrier : {who}"],
  in_words: ["Read every card in full", "Lire toutes les cartes en entier"],
  as_tiles: ["See the road at a glance", "Voir la route d’un coup d’œil"],
  tokens: ["{n} castle {n|token|tokens}", "{n} {n|jeton|jetons} du château"],
  batches: ["{n} {n|batch|batches} given", "{n} {n|lot donné|lots donnés}"],
  holdings: ["Income, prestige, discards", "Revenus, prestige, défausses"],
  leads: ["Leads this round.", "Commence cette manche."],
  raised: ["Prestige: {cards}.", "Prestige : {cards}."],
  castle: ["Castle tokens left", "Jetons restants du château"],
  dungeon: ["Dungeon", "Donjon"],
  walls: ["Walls", "Murailles"],
  towers: ["Towers", "Tours"],
  passed: ["Passed:", "Ont passé :"],
  nobody_passed: ["Nobody has passed yet.", "Personne n’a encore passé."],
  my_hand: ["My hand", "Ma main"],
  no_cards: ["You have no cards.", "Vous n’avez aucune carte."],
  prestige: ["Prestige, open to all", "Prestige, ouvert à tous"],
  deck: ["Still in your deck: {cards}.", "Encore dans votre pioche : {cards}."],
  discards: ["Discarded: {cards}.", "Défaussées : {cards}."],
  affordable: ["You can afford it.", "Vous avez de quoi payer."],
  lacks: ["You lack {goods}.", "Il vous manque {goods}."],
  gold_helps: ["Your gold covers only {n}.", "Votre or n’en remplace que {n}."],
  needs_residence: ["You have no residence to cover.", "Aucune résidence à recouvrir."],
  pay_with: ["Pay with", "Payer avec"],
  choose: ["Choose, then confirm here", "Choisissez, puis confirmez ici"],
  wait: ["Wait for your turn", "Attendez votre tour"],
});

addPairs("market.mine", {
  mulligan: ["Keep your first hand, or change it for free.", "Gardez votre première main, ou changez-la gratuitement."],
  actions: ["Tap a building for a worker, or build from your hand.", "Placez un ouvrier sur la route, ou bâtissez depuis votre main."],
  provost: ["On the road, tap where the provost should go.", "Sur la route, touchez la carte où mener le prévôt."],
  buildings: ["{card}. {effect}.", "{card}. {effect}."],
  convert: ["{card}. On the road, tap your future residence.", "{card}. Sur la route, touchez votre future résidence."],
  castle: ["Give a batch for a castle token?", "Donner un lot contre un jeton du château ?"],
});

addPairs("market.skip", {
  mulligan: ["Keep it", "La garder"],
  provost: ["Leave the provost", "Laisser le prévôt"],
  buildings: ["No, thanks", "Non, merci"],
  castle: ["No, thanks", "Non, merci"],
});

addPairs("market.score", {
  so_far: ["The score so far", "Le score pour l’instant"],
  final: ["Final score", "Score final"],
  tokens: ["Castle", "Château"],
  buildings: ["Buildings", "Bâtiments"],
  prestige: ["Prestige", "Prestige"],
  gold: ["Gold", "Or"],
  cubes: ["Cubes ÷ 3", "Cubes ÷ 3"],
  deniers: ["Deniers ÷ 3", "Deniers ÷ 3"],
  total: ["Total", "Total"],
});
