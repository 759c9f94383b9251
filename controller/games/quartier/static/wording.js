// Quartier Central in words.

import { SEATS, has, positionOf, seatName, t } from "./lumiboard.js";
import { cardEffect, cardName, cardOf } from "./cards.js";

export function actionWords([verb, first, second], link) {
  if (verb === "play") {
    const args = { card: cardName(cardOf(first, link)), target: second ? seatName(second, link.state) : "" };
    return t(second ? "action.play_on" : "action.play", args);
  }
  // A draw that is taken back does not say which card it was.
  if (!first && ["draw", "mission"].includes(verb)) return t("action.any_draw");
  if (verb === "draw") return t("action.draw", { card: cardName(cardOf(first, link)) });
  const ladder = verb === "move" && !link.isPast && link.state.ladder_moves?.includes(first);
  return t(`action.${ladder ? "climb" : verb}`, { first, second });
}

/** The key of the phrases for what the seat to decide is doing. */
export function taskOf({ phase, moves, ladder_moves: ladderMoves, tailwind, door_shut: isDoorShut }, { map }) {
  if (phase !== "move") return phase;
  if (isDoorShut) return "door_shut";
  if (moves.map(positionOf).some(({ x, y }) => map[y][x] === "C")) return "door_open";
  if (!moves.length) return ladderMoves.length ? "ladder_only" : "stuck";
  return tailwind ? "card_move" : "move";
}

/** What a seat's next roll must be to open the door, such as "a 5 or more". */
export function doorWords({ players }, seat) {
  const n = players[seat].door;
  return t(n === 6 ? "door_needs.six" : "door_needs.less", { n });
}

export const taskValues = (link) => ({
  die: link.state.roll,
  needs: link.state.turn && doorWords(link.state, link.state.turn),
  points: link.state.points,
  card: link.state.aiming ? cardName(cardOf(link.state.aiming, link)) : "",
});

export function decisionSentence(who, link) {
  const task = link.prompt?.menu?.path[0] === "zipline" ? "zipline" : taskOf(link.state, link.setup.data);
  return t([`waiting.${task}`, `decide.${task}`].find(has) ?? "decide.other", { who, ...taskValues(link) });
}

export function menuWord(word, path, link) {
  if (path[0] === "play") return cardName(cardOf(word, link));
  if (has(`menu.${path[0]}.${word}`)) return t(`menu.${path[0]}.${word}`);
  if (has(`menu.${word}`)) return t(`menu.${word}`);
  if (/^[A-P]$/.test(word)) return t("menu.column", { word });
  return path[0] === "block" && /^\d$/.test(word) ? t("menu.height", { word }) : word;
}

// No sensor reads a height, so this question follows every block and is no sign of trouble.
export function questionSentence(answers, { prompt }) {
  const squares = new Set(answers.map((answer) => answer.match(/^block \d (\w+)$/)?.[1]));
  const [square] = squares;
  if (!square || squares.size > 1) return t("prompt.question");
  return t(prompt.menu.cursor === null ? "prompt.height" : "waiting.height", { square });
}

export function reasonSentence({ code, args }, { state }) {
  // Only the centre is entered without spending points.
  const key = code === "reachable" && args.cost === 0 ? "wins" : code;
  const seat = args.seat ?? state.turn;
  return t(`reason.${key}`, { ...args, who: seat ? seatName(seat, state) : "" });
}

export function eventSentence(code, args, link) {
  const variant =
    (code === "rolled" && args.points < args.die && "rolled_slowed") ||
    (code === "rolled" && args.points > args.die && "rolled_boosted") ||
    (code === "moved" && args.ladder && "climbed") ||
    (code === "card_played" && args.target && "card_played_on");
  const card = args.card && cardOf(args.card, link);
  return t(`event.${variant || code}`, {
    ...args,
    card: card && cardName(card),
    effect: card && cardEffect(card),
    target: SEATS.includes(args.target) ? seatName(args.target, link.state) : "",
  });
}
