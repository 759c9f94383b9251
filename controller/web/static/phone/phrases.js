// The companion page's own phrases, whatever the game.

import { addPairs } from "../common/i18n.js";

addPairs("link", {
  connecting: ["Looking for the board…", "Recherche du plateau…"],
  lost: ["The board is out of reach. Trying again…", "Le plateau est injoignable. Nouvel essai…"],
  loading: ["One moment…", "Un instant…"],
});

addPairs("tab", {
  label: ["Screens", "Écrans"],
  playable: ["{n} playable {n|card|cards}", "{n} {n|carte jouable|cartes jouables}"],
  lobby: ["Lobby", "Salon"],
  result: ["Result", "Résultat"],
  log: ["Log", "Journal"],
  rules: ["Rules", "Règles"],
  history: ["History", "Archives"],
  table: ["Table", "Table"],
});

addPairs("dock", { label: ["What to do now", "Que faire maintenant"] });

addPairs("turn", {
  mine: ["Your turn!", "À vous !"],
  round: ["Round {n}", "Manche {n}"],
  more_fixes: ["Then {n} more.", "Puis {n} {n|autre|autres}."],
});

addPairs("holder", {
  open: ["Open seat", "Place libre"],
  buttons: ["At the board", "Sur le plateau"],
  phone: ["On a phone", "Sur téléphone"],
});

addPairs("seats", {
  title: ["Seats", "Places"],
  you: ["You", "Vous"],
  watching: ["Watching", "Spectateur"],
  name: ["Your name", "Votre nom"],
  join_as: ["Join as {colour}", "Jouer {colour}"],
  sit: ["Sit here", "S’asseoir"],
  ask: ["Ask for it", "Demander"],
  stand: ["Leave", "Se lever"],
  rename: ["Rename", "Renommer"],
});

addPairs("lobby", {
  "blurb.quartier": ["Find your key, race to the centre", "Trouvez votre clé, filez au centre"],
  "blurb.caylus": ["Build the road, raise the castle", "Bâtissez la route et le château"],
  needs_phones: [
    "Hands are secret in this game: each person needs a phone or an MQTT client.",
    "Les mains sont secrètes dans ce jeu : il faut un téléphone ou un client MQTT par personne.",
  ],
  options: ["Options", "Options"],
  who_plays: ["Who plays {colour}", "Qui joue {colour}"],
  join_hint: ["Take a seat to set the table and play.", "Prenez place pour régler la table et jouer."],
  full: ["Every seat is taken. You can watch.", "Toutes les places sont prises. Vous pouvez regarder."],
  awaited: ["{who} still {who|needs|need} a phone or a bot.", "Il manque un téléphone ou un robot pour {who}."],
  start: ["Start the match", "Commencer la partie"],
});

addPairs("log", { empty: ["Nothing has happened yet.", "Il ne s’est encore rien passé."] });

addPairs("result", {
  you_win: ["You win!", "Vous gagnez !"],
  rounds: ["after {n} {n|round|rounds}", "en {n} {n|manche|manches}"],
  step_through: ["Step through this match", "Revoir cette partie"],
  lobby: ["To the lobby", "Au salon"],
  wait: ["OK on the board starts a rematch.", "OK sur le plateau lance la revanche."],
});

addPairs("history", {
  title: ["Past matches", "Parties passées"],
  empty: ["No match has been finished yet.", "Aucune partie n’est encore terminée."],
  won_by: ["Won by", "Gagnée par"],
  abandoned: ["Abandoned", "Abandonnée"],
  step: ["Step of the match", "Étape de la partie"],
  first: ["To the start", "Au début"],
  previous: ["One step back", "Étape précédente"],
  next: ["One step on", "Étape suivante"],
  last: ["To the end", "À la fin"],
});

addPairs("table", {
  this_phone: ["This phone", "Ce téléphone"],
  buzz: ["Buzz on my turn", "Vibrer à mon tour"],
  buzz_on: ["Yes", "Oui"],
  buzz_off: ["No", "Non"],
  leaving: ["Leaving early", "Partir avant la fin"],
  hand_over: ["Hand my seat to a bot", "Laisser ma place à un robot"],
  hand_over_to: ["Which bot plays on for you?", "Quel robot continue à votre place ?"],
  abandon_how: [
    "The match ends with no winner once every seated phone has voted.",
    "La partie s’arrête sans vainqueur quand tous les téléphones de la table ont voté.",
  ],
  vote: ["Vote to abandon", "Voter l’abandon"],
  withdraw: ["Withdraw my vote", "Retirer mon vote"],
  voters: ["{who} {who|wants|want} to abandon the match.", "{who} {who|veut|veulent} abandonner la partie."],
  invite: ["Invite a friend", "Inviter quelqu’un"],
  invite_how: ["Scan this on the same Wi-Fi.", "À scanner sur le même Wi-Fi."],
  qr: ["QR code of this page’s address", "QR code de l’adresse de cette page"],
  tv: ["View for a TV", "Vue pour une télé"],
});

addPairs("fault", {
  sensors: ["The sensors are not answering.", "Les capteurs ne répondent pas."],
  lights: ["The lights are out; phones still play.", "Les lumières sont en panne ; on peut jouer sur téléphone."],
  storage: ["The match cannot be saved.", "La partie ne peut pas être enregistrée."],
  broker: ["MQTT is down; this page still works.", "MQTT est coupé ; cette page fonctionne toujours."],
});

addPairs("tv", { scan: ["Scan to play or follow on your phone", "Scannez pour jouer ou suivre sur votre téléphone"] });
