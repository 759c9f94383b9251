// The companion page's own phrases for Quartier Central.

import { addPairs } from "../../common/i18n.js";

addPairs("tab", { city: ["City", "Ville"], hand: ["Hand", "Main"] });

addPairs("race", {
  city: ["The city: {pawns}.", "La ville : {pawns}."],
  pawn_on: ["{who} on {square}", "{who} en {square}"],
  keyboard: ["Arrow keys choose a square, and Enter plays it.", "Les flèches choisissent une case, Entrée la joue."],
  die: ["Die: {face}", "Dé : {face}"],
  key_is: ["Your key is on {square}. Keep it secret!", "Votre clé est en {square}. Gardez le secret !"],
  key_held: ["You hold your key. Reach the centre and roll a 6.", "Vous avez la clé. Gagnez le centre et faites un 6."],
});

addPairs("race.mine", {
  setup: ["Choose a height and a white building.", "Choisissez une hauteur et un immeuble blanc."],
  answer: ["A rival has a key: place a block.", "Un rival a sa clé : posez un étage."],
  roll: ["Roll the die.", "Lancez le dé."],
  die: ["What does the real die show?", "Qu’indique le vrai dé ?"],
  move: ["Move with {points} {points|point|points}.", "Avancez avec {points} {points|point|points}."],
  tailwind: ["Tailwind: {points} more points.", "Vent arrière : {points} points de plus."],
  zipline: ["Tap where your zipline should cross a street.", "Touchez la rue que votre tyrolienne doit franchir."],
});

addPairs("race.tool", {
  mission: ["Mission", "Mission"],
  coach: ["Coach", "Coach"],
  cards: ["Cards", "Cartes"],
  zipline: ["Zipline", "Tyrolienne"],
  stay: ["Stay", "Rester"],
});

addPairs("race.pick", {
  square: ["Tap a lit square", "Touchez une case allumée"],
  other: ["No square is in reach", "Aucune case à portée"],
  face: ["Choose a face", "Choisissez une face"],
  wait: ["Nothing to play yet", "Rien à jouer pour l’instant"],
  previous: ["Previous choice", "Choix précédent"],
  next: ["Next choice", "Choix suivant"],
});

addPairs("race.has", {
  ladders: ["{n} {n|ladder|ladders}", "{n} {n|échelle|échelles}"],
  cards: ["{n} kept {n|card|cards}", "{n} {n|carte gardée|cartes gardées}"],
  blocks: ["{n} {n|block|blocks} to place", "{n} {n|étage|étages} à poser"],
  key: ["The key", "La clé"],
  zipline: ["A zipline to place", "Une tyrolienne à poser"],
  slowed: ["Slowed for one move", "Au ralenti pour un déplacement"],
  misses_turn: ["Misses the next turn", "Passe le prochain tour"],
});

addPairs("race.hand", {
  mission: ["My mission", "Ma mission"],
  tap: ["Tap when nobody is looking", "Touchez à l’abri des regards"],
  go_key: ["End a move there to take your key.", "Finissez-y un déplacement pour prendre la clé."],
  go_centre: ["Found! Now for the centre.", "Trouvée ! Cap sur le centre."],
  cards: ["My cards", "Mes cartes"],
  none: ["None yet. Stop on a ? square to draw one.", "Aucune. Arrêtez-vous sur une case « ? » pour piocher."],
  choose: ["Choose this card", "Choisir cette carte"],
  public: ["What everyone sees", "Ce que tout le monde voit"],
});

addPairs("race.when", {
  booster: ["Play after your roll.", "À jouer après votre lancer."],
  hack: ["Play after your roll.", "À jouer après votre lancer."],
  jammer: ["Play before your roll.", "À jouer avant votre lancer."],
  blackout: ["Play before your roll.", "À jouer avant votre lancer."],
});

addPairs("race.coach", {
  title: ["Turns still to go, on average", "Tours restants, en moyenne"],
  best: ["Best: {action}, with {turns} turns to go.", "Le mieux : {action}, à {turns} tours du but."],
  other: ["This leaves {turns} turns; the best leaves {best}.", "Ce choix laisse {turns} tours ; le meilleur, {best}."],
  turns: ["{turns} turns", "{turns} tours"],
});

addPairs("race.tally", { title: ["Dice rolled", "Dés lancés"], mean: ["Mean", "Moy."] });

addPairs("race.review", {
  distance: ["Distance to the win, in turns", "Distance à la victoire, en tours"],
  round: ["round", "manche"],
  spoken: ["{colour}: from {first} turns to {last}.", "{colour} : de {first} tours à {last}."],
  causes: ["Luck or choice?", "Chance ou choix ?"],
  luck: ["Luck", "Chance"],
  choice: ["Choice", "Choix"],
  rivals: ["Rivals", "Rivaux"],
  how: [
    "Turns gained (+) or lost (−) by one’s own dice and draws, by one’s own decisions, and by what the others did.",
    "Tours gagnés (+) ou perdus (−) par ses dés et ses pioches, par ses décisions, et par le jeu des autres.",
  ],
});
