// Quartier Central in words.

import { SEATS, has, seatName, t } from "./lumiboard.js";

export const cardName = (card) => t(`card.${card}`);
export const cardEffect = (card) => t(`effect.${card}`);

export function actionWords([verb, first, second], link) {
  if (verb === "play") {
    const args = { card: cardName(first), target: second ? seatName(second, link.state) : "" };
    return t(second ? "action.play_on" : "action.play", args);
  }
  const ladder = verb === "move" && link.state.ladder_moves?.includes(first);
  return t(`action.${ladder ? "climb" : verb}`, { first, second });
}

export function decisionSentence(who, { state }) {
  const key = state.phase === "move" && state.tailwind ? "tailwind" : state.phase;
  return t(has(`decide.${key}`) ? `decide.${key}` : "decide.other", { who, points: state.points });
}

export function menuWord(word, path) {
  if (has(`card.${word}`)) return cardName(word);
  if (has(`menu.${word}`)) return t(`menu.${word}`);
  if (/^[A-P]$/.test(word)) return t("menu.column", { word });
  return path[0] === "block" && /^\d$/.test(word) ? t("menu.height", { word }) : word;
}

// No sensor reads a height, so this question follows every block and is no sign of trouble.
export function questionSentence(answers) {
  const squares = new Set(answers.map((answer) => answer.match(/^block \d (\w+)$/)?.[1]));
  const [square] = squares;
  return square && squares.size === 1 ? t("prompt.height", { square }) : t("prompt.question");
}

export function reasonSentence({ code, args }, { state }) {
  // Only the centre is entered without spending points.
  const key = code === "reachable" && args.cost === 0 ? "wins" : code;
  const seat = args.seat ?? state.turn;
  return t(`reason.${key}`, { ...args, who: seat ? seatName(seat, state) : "" });
}

export function eventSentence(code, args, link) {
  const variant =
    (code === "rolled" && args.points !== args.die && "rolled_slowed") ||
    (code === "moved" && args.ladder && "climbed") ||
    (code === "card_played" && args.target && "card_played_on");
  return t(`event.${variant || code}`, {
    ...args,
    card: args.card && cardName(args.card),
    effect: args.card && cardEffect(args.card),
    target: SEATS.includes(args.target) ? seatName(args.target, link.state) : "",
  });
}
