// Quartier Central in words. See words.js for what each function is for.

import { addPairs, has, t } from "../i18n.js";
import { SEATS, seatName } from "../seats.js";

export const cardName = (card) => t(`race.card.${card}`);
export const cardEffect = (card) => t(`race.effect.${card}`);
export const placeWords = (squares) => squares.join(" / ");

export function actionWords([verb, first, second], link) {
  if (verb === "play") {
    const args = { card: cardName(first), target: second ? seatName(second, link.state) : "" };
    return t(second ? "race.action.play_on" : "race.action.play", args);
  }
  const ladder = verb === "move" && link.state.ladder_moves?.includes(first);
  return t(`race.action.${ladder ? "climb" : verb}`, { first, second });
}

export function decisionSentence(who, { state }) {
  const key = state.phase === "move" && state.tailwind ? "tailwind" : state.phase;
  return t(has(`race.decide.${key}`) ? `race.decide.${key}` : "race.decide.other", { who, points: state.points });
}

export function menuWord(word, path) {
  if (has(`race.card.${word}`)) return cardName(word);
  if (has(`race.menu.${word}`)) return t(`race.menu.${word}`);
  if (/^[A-P]$/.test(word)) return t("race.menu.column", { word });
  return path[0] === "block" && /^\d$/.test(word) ? t("race.menu.height", { word }) : word;
}

export const reasonSentence = ({ code, args }, link) =>
  t(`race.reason.${code}`, { ...args, who: args.seat ? seatName(args.seat, link.state) : "" });

export function eventSentence(code, args, link) {
  const variant =
    (code === "rolled" && args.points !== args.die && "rolled_slowed") ||
    (code === "moved" && args.ladder && "climbed") ||
    (code === "card_played" && args.target && "card_played_on");
  return t(`race.event.${variant || code}`, {
    ...args,
    card: args.card && cardName(args.card),
    effect: args.card && cardEffect(args.card),
    target: SEATS.includes(args.target) ? seatName(args.target, link.state) : "",
  });
}

addPairs("race.card", {
  tailwind3: ["Tailwind 3", "Vent arrière 3"],
  tailwind4: ["Tailwind 4", "Vent arrière 4"],
  second_wind: ["Second wind", "Second souffle"],
  ladder: ["Ladder", "Échelle"],
  booster: ["Booster", "Propulseur"],
  hack: ["Hack", "Piratage"],
  jammer: ["Jammer", "Brouilleur"],
  blackout: ["Blackout", "Panne de courant"],
  patrol: ["Patrol", "Patrouille"],
  smog: ["Smog", "Brouillard"],
  pickpocket: ["Pickpocket", "Pickpocket"],
});

addPairs("race.effect", {
  tailwind3: ["One more move, as on a roll of 3.", "Un déplacement de plus, comme sur un 3."],
  tailwind4: ["One more move, as on a roll of 4.", "Un déplacement de plus, comme sur un 4."],
  second_wind: ["One more turn, at once.", "Un tour de plus, tout de suite."],
  ladder: ["One more ladder.", "Une échelle de plus."],
  booster: ["2 more points for this move. The die stays odd or even.", "2 points de plus. Le dé reste pair ou impair."],
  hack: ["Roll again, and keep the new roll.", "Relancez le dé et gardez le nouveau résultat."],
  jammer: ["A rival’s next roll gives 2 points fewer.", "Le prochain lancer d’un rival vaut 2 points de moins."],
  blackout: ["A rival misses a turn.", "Un rival passe son tour."],
  patrol: ["The next turn is lost.", "Le prochain tour est perdu."],
  smog: ["The next roll gives 2 points fewer.", "Le prochain lancer vaut 2 points de moins."],
  pickpocket: ["One ladder fewer, if there is one.", "Une échelle de moins, s’il en reste."],
});

addPairs("race.action", {
  roll: ["roll the die", "lancer le dé"],
  die: ["the die shows {first}", "le dé indique {first}"],
  move: ["move to {first}", "aller en {first}"],
  climb: ["ladder to {first}", "échelle vers {first}"],
  stay: ["stay put", "rester sur place"],
  block: ["block {first} on {second}", "étage {first} en {second}"],
  zipline: ["zipline {first}–{second}", "tyrolienne {first}–{second}"],
  play: ["play {card}", "jouer {card}"],
  play_on: ["{card} on {target}", "{card} sur {target}"],
});

addPairs("race.menu", {
  roll: ["Roll", "Lancer"],
  move: ["Move", "Aller"],
  stay: ["Stay put", "Rester sur place"],
  block: ["Place a block", "Poser un étage"],
  zipline: ["Place the zipline", "Poser la tyrolienne"],
  play: ["Play a card", "Jouer une carte"],
  column: ["Column {word}", "Colonne {word}"],
  height: ["Height {word}", "Hauteur {word}"],
});

addPairs("race.decide", {
  setup: ["{who} places a block on a white building.", "{who} pose un étage sur un immeuble blanc."],
  answer: ["{who} answers the key with a block from the box.", "{who} riposte à la clé avec un étage de la boîte."],
  roll: ["{who} is to roll.", "{who} doit lancer le dé."],
  move: [
    "{who} has {points} {points|point|points}: the pawn may go to any lit square.",
    "{who} a {points} {points|point|points} : son pion peut aller sur une case allumée.",
  ],
  tailwind: ["{who} rides a tailwind, with {points} points.", "{who} a le vent arrière, avec {points} points."],
  other: ["{who} is to play.", "{who} doit jouer."],
});

addPairs("race.event", {
  first_player: ["{who} goes first.", "{who} commence."],
  mission_drawn: ["{who} draws a secret mission.", "{who} pioche une mission secrète."],
  block_placed: ["{who} places a block of height {height} on {square}.", "{who} pose un étage de hauteur {height} en {square}."],
  block_skipped: ["{who} has no block to place.", "{who} n’a pas d’étage à poser."],
  race_started: ["The race is on: {who} rolls first.", "La course est lancée : {who} ouvre le bal."],
  rolled: ["{who} rolls a {die}.", "{who} fait {die}."],
  rolled_slowed: [
    "{who} rolls a {die}, slowed to {points} {points|point|points}.",
    "{who} fait {die} et, au ralenti, a {points} {points|point|points}.",
  ],
  moved: ["{who} moves from {from} to {to}.", "{who} va de {from} à {to}."],
  climbed: ["{who} spends a ladder to go from {from} to {to}.", "{who} utilise une échelle pour aller de {from} à {to}."],
  stayed: ["{who} stays on {square}.", "{who} reste en {square}."],
  key_found: ["{who} finds the key on {square}!", "{who} trouve sa clé en {square} !"],
  zipline_placed: ["{who} strings a zipline between {ends}.", "{who} tend une tyrolienne entre {ends}."],
  card_drawn: ["{who} draws {card}. {effect}", "{who} pioche {card}. {effect}"],
  card_kept: ["{who} draws a card and keeps it secret.", "{who} pioche une carte et la garde secrète."],
  card_played: ["{who} plays {card}.", "{who} joue {card}."],
  card_played_on: ["{who} plays {card} on {target}.", "{who} joue {card} sur {target}."],
  deck_rebuilt: ["The discards become the new deck.", "La défausse devient la nouvelle pioche."],
  turn_missed: ["{who} misses a turn.", "{who} passe son tour."],
  won: ["{who} enters the central district and wins!", "{who} entre dans le quartier central et gagne !"],
});

addPairs("race.reason", {
  reachable: ["{square} is in reach, for {cost} {cost|point|points}.", "{square} est à portée, pour {cost} {cost|point|points}."],
  by_ladder: ["{square} is in reach only by spending a ladder.", "{square} n’est à portée qu’avec une échelle."],
  here: ["The pawn is on {square}, and may stay there.", "Le pion est en {square} et peut y rester."],
  must_leave: [
    "The pawn must leave {square}: a rival’s key may lie there.",
    "Le pion doit quitter {square} : la clé d’un rival y est peut-être.",
  ],
  occupied: ["{who} is on {square}: pass through, but don’t stop.", "{who} est en {square} : on passe, sans s’y arrêter."],
  too_far: [
    "{square} costs {cost} points, and this move has {points}.",
    "{square} coûte {cost} points, et ce déplacement en a {points}.",
  ],
  needs_even: [
    "{square}: climbing from the street takes an even die, not a {die}.",
    "{square} : il faut un dé pair pour monter depuis la rue, pas un {die}.",
  ],
  needs_odd: [
    "{square}: coming down to the street takes an odd die, not a {die}.",
    "{square} : il faut un dé impair pour descendre dans la rue, pas un {die}.",
  ],
  needs_key: ["The centre opens only with the key.", "Le centre ne s’ouvre qu’avec la clé."],
  needs_door: ["To enter {square}, start the move next to it.", "Pour entrer en {square}, il faut partir d’à côté."],
  needs_six: ["The door opens on a 6, not a {die}.", "La porte s’ouvre sur un 6, pas sur un {die}."],
  roll_first: ["{square}: that depends on the roll.", "{square} : cela dépend du dé."],
  free: ["{square} can take a block.", "{square} peut recevoir un étage."],
  not_white: ["{square} is not a white building.", "{square} n’est pas un immeuble blanc."],
  mystery: ["{square} is a mystery square: it takes no block.", "{square} est une case mystère : pas d’étage ici."],
  has_block: ["{square} already has a block of height {height}.", "{square} a déjà un étage de hauteur {height}."],
  not_now: ["{square}: nobody is to move just now.", "{square} : personne ne se déplace pour l’instant."],
});
