// Phrases for what the table itself says, whatever the game.

import { addPairs } from "../i18n.js";

addPairs("game", {
  quartier: ["Quartier Central", "Quartier Central"],
  caylus: ["Caylus Magna Carta", "Caylus Magna Carta"],
});

addPairs("colour", {
  red: ["red", "rouge"],
  green: ["green", "vert"],
  blue: ["blue", "bleu"],
  yellow: ["yellow", "jaune"],
});

addPairs("prompt", {
  lobby: ["The table is ready for a new match.", "La table est prête pour une nouvelle partie."],
  die: ["{who}: enter what the die shows.", "{who} : indiquez le résultat du dé."],
  bot: ["{who} is thinking…", "{who} réfléchit…"],
  phone: ["{who} is deciding on their phone.", "{who} décide sur son téléphone."],
  countdown: ["About to count: {action}.", "Sur le point de compter : {action}."],
  taking_back: ["The last move is about to be taken back.", "Le dernier coup va être annulé."],
  height: [
    "How high is the block on {square}? Choose with Next, then OK.",
    "Quelle est la hauteur de l’étage en {square} ? Choisissez avec Next, puis OK.",
  ],
  question: [
    "The board is not sure what was played. Tell it with the buttons.",
    "Le plateau n’est pas sûr du coup joué. Indiquez-le avec les boutons.",
  ],
  fix: ["Put the pieces where the lights show.", "Placez les pièces comme l’indiquent les lumières."],
  menu: ["The table menu is open.", "Le menu de la table est ouvert."],
  peek: ["{who} is peeking: look away!", "{who} consulte ses secrets : regardez ailleurs !"],
  outage: ["The sensors are not answering. {detail}", "Les capteurs ne répondent pas. {detail}"],
  storage: ["The match cannot be saved. {detail}", "La partie ne peut pas être enregistrée. {detail}"],
  over: ["{who} {who|wins|win}!", "{who} {who|gagne|gagnent} !"],
  claim: [
    "{name} wants to replace {who}. To agree, hold OK on the board.",
    "{name} veut remplacer {who}. Pour accepter, maintenez OK sur le plateau.",
  ],
  someone: ["A phone", "Un téléphone"],
});

addPairs("buttons", {
  choosing: ["OK: {word}. Next: another choice. Back: cancel.", "OK : {word}. Next : autre choix. Back : annuler."],
  default: ["OK: {word}. Next: other choices.", "OK : {word}. Next : autres choix."],
  peek: ["Your key is on the square that pulses in gold.", "Votre clé est sur la case qui palpite en or."],
  browse: ["Next goes through the choices.", "Next fait défiler les choix."],
  countdown: ["OK confirms at once.", "OK confirme tout de suite."],
  over: ["OK: rematch. Back: change the table.", "OK : revanche. Back : régler la table."],
});

addPairs("fix", {
  carry: ["Move {piece} from {from} to {to}.", "Déplacez {piece} : {from} → {to}."],
  put: ["Put {piece} on {to}.", "Posez {piece} sur {to}."],
  take: ["Take {piece} off {from}.", "Retirez {piece} qui est sur {from}."],
});

addPairs("piece", {
  stray: ["the piece", "la pièce"],
  block: ["a block of height {height}", "un étage de hauteur {height}"],
  any_block: ["the block", "l’étage"],
  provost: ["the provost", "le prévôt"],
  quartier: ["the {colour} pawn", "le pion {colour}"],
  caylus: ["a {colour} worker", "un ouvrier {colour}"],
});

addPairs("menu", {
  start: ["Start", "Commencer"],
  rematch: ["Rematch", "Revanche"],
  players: ["Players", "Joueurs"],
  player_count: ["{n} players", "{n} joueurs"],
  game: ["Game", "Jeu"],
  seat: ["Seat", "Place"],
  "seat.person": ["Person", "Personne"],
  "seat.random": ["Easy bot", "Robot facile"],
  "seat.greedy": ["Medium bot", "Robot moyen"],
  "seat.expert": ["Expert bot", "Robot expert"],
  die: ["Die", "Dé"],
  "die.board": ["The board’s", "Du plateau"],
  "die.real": ["A real one", "Un vrai dé"],
  coach: ["Coach", "Coach"],
  "coach.on": ["On", "Activé"],
  "coach.off": ["Off", "Désactivé"],
  mask: ["Ignore a sensor", "Ignorer un capteur"],
  unmask: ["Use every sensor again", "Réactiver tous les capteurs"],
  brightness: ["Brightness", "Luminosité"],
  percent: ["{n}%", "{n}\u00a0%"],
  abandon: ["Abandon the match", "Abandonner la partie"],
  "abandon.no": ["No, play on", "Non, on continue"],
  "abandon.yes": ["Yes, abandon", "Oui, abandonner"],
  keep: ["Keep the last move", "Garder le dernier coup"],
  undo: ["Take the last move back", "Annuler le dernier coup"],
});

addPairs("event", {
  match_started: ["A match of {game} begins.", "Une partie de {game} commence."],
  joined: ["{name} joins as {colour}.", "{name} s’installe et joue {colour}."],
  "seat.open": ["{colour}’s seat is open.", "{colour} : la place est libre."],
  "seat.buttons": ["{colour} is played at the board.", "{colour} se joue sur le plateau."],
  "seat.phone": ["{colour} is played on a phone.", "{colour} se joue sur un téléphone."],
  "seat.bot": ["{level} takes over as {colour}.", "{level} joue désormais {colour}."],
  undone: ["{who} takes back: {action}.", "{who} annule : {action}."],
  abandon_voted: ["{who} votes to abandon the match.", "{who} vote pour abandonner la partie."],
  abandon_withdrawn: ["{who} wants to play on.", "{who} veut continuer."],
  abandoned: ["The match was abandoned.", "La partie a été abandonnée."],
  masked: [
    "The board now ignores the {squares|sensor|sensors} of {squares}.",
    "Le plateau ignore désormais {squares|le capteur|les capteurs} de {squares}.",
  ],
  unmasked: ["The board uses every sensor again.", "Le plateau utilise de nouveau tous les capteurs."],
});

addPairs("error", {
  offline: ["The board cannot be reached. Check the Wi-Fi.", "Le plateau est injoignable. Vérifiez le Wi-Fi."],
  too_large: ["That is too long. Shorten it.", "C’est trop long. Raccourcissez."],
  too_deep: ["The board did not understand. Reload the page.", "Le plateau n’a pas compris. Rechargez la page."],
  malformed: ["The board did not understand. Reload the page.", "Le plateau n’a pas compris. Rechargez la page."],
  bad_client_id: ["The board refused this phone. Reload the page.", "Téléphone refusé. Rechargez la page."],
  too_frequent: ["Too fast. Try again in a second.", "Trop vite. Réessayez dans une seconde."],
  private_off: ["Private views are turned off on this board.", "Les vues privées sont coupées sur ce plateau."],
  busy: ["The board is busy. Try again.", "Le plateau est occupé. Réessayez."],
  not_seated: ["Take a seat first.", "Prenez d’abord une place."],
  no_such_seat: ["That seat is not at this table.", "Cette place n’existe pas à cette table."],
  seat_taken: ["That seat is taken. Choose another.", "Cette place est prise. Choisissez-en une autre."],
  already_seated: ["You have a seat already. Leave it first.", "Vous avez déjà une place. Quittez-la d’abord."],
  approval_needed: [
    "That seat is taken. To get it, have someone hold OK on the board.",
    "Cette place est prise. Pour l’obtenir, faites maintenir OK sur le plateau.",
  ],
  stale: ["The table has just changed. Look again.", "La table vient de changer. Regardez à nouveau."],
  not_your_turn: ["It is not your turn.", "Ce n’est pas votre tour."],
  not_ready: ["The pieces must be in place first.", "Les pièces doivent d’abord être en place."],
  illegal: ["That is not allowed now.", "Ce n’est pas permis maintenant."],
  wrong_stage: ["That cannot be done at this point.", "Ce n’est pas possible pour le moment."],
  bad_setting: ["The table cannot be set that way.", "La table ne peut pas être réglée ainsi."],
  needs_phones: [
    "Each person needs a phone for this game. Have them join, or give the seat to a bot.",
    "Il faut un téléphone par personne pour ce jeu. Faites-les rejoindre, ou donnez la place à un robot.",
  ],
  coach_off: ["The coach is off at this table.", "Le coach est désactivé à cette table."],
  no_such_match: ["That match is not in the record.", "Cette partie n’est pas dans les archives."],
  storage: ["The board cannot save the match. Check its disk.", "Enregistrement impossible. Vérifiez le disque."],
});
