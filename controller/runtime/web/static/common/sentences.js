// The board's codes as sentences in the page's language. Each function returns plain text.
// `link` is a Connection, or anything else with its `state`, `setup` and `prompt`.

import { squareNames, squareWords } from "./cells.js";
import { gamePage } from "./games.js";
import { SQUARES } from "./grid.js";
import { capitalised, has, phrasesOf, plainWords, t } from "./i18n.js";
import { SEATS, seatName } from "./seats.js";

const PARTS = ["sensors", "lights", "buttons", "storage", "broker"];
const TABLE_EVENTS = [
  "match_started", "shelved", "resumed", "abandoned", "shelve_voted", "abandon_voted", "undone", "log_cut",
  "joined", "renamed", "seat_changed", "bot_failed", "masked", "unmasked",
];

const gameOf = (link) => gamePage(link.state.game);

export const gameName = (game) => phrasesOf(game).first(["name"], capitalised(plainWords(game)));
export const gameBlurb = (game, { setup }) => phrasesOf(game).first(["blurb"], setup.games?.[game]?.about ?? "");
export const levelName = (level) => (has(`menu.seat.${level}`) ? t(`menu.seat.${level}`) : level.split(":").pop());
export const actionWords = (action, link) => gameOf(link).actionWords(action.split(" "), link);
export const rankWords = (rank, link) => phrasesOf(link.state.game).first([`rank.${rank}`], plainWords(rank));
export const reasonSentence = (reason, link) => gameOf(link).reasonSentence(reason, link);

/** An action that was played earlier, worded for the phase that the game was in then. */
export const pastActionWords = ({ action, then }, link) => actionWords(action, { ...link, state: { ...link.state, ...then }, isPast: true });

export function errorSentence({ code, reason, message }) {
  const key = `error.${reason ?? code}`;
  return has(key) ? t(key) : message;
}

/** Why the board has not taken a press or a piece, in the voice's words. */
export function refusalSentence({ code, args }, link, hasPieces = true) {
  if (code.startsWith("reason.")) return reasonSentence({ code: code.slice("reason.".length), args }, link);
  const keys = [`speech.no_pieces.${code}`, `speech.${code}`, code.replace(/^refused/, "error")].slice(hasPieces ? 1 : 0);
  return phrasesOf(link.state.game).first(keys, t("speech.refused.nothing"), { who: args.seat && seatName(args.seat, link.state) });
}

/** A name is only what the phone says of itself, so the sentence never takes it for that person. */
export const askerWords = ({ name }) => (name ? t("claim.named", { name }) : t("prompt.someone"));

export function claimSentence(claim) {
  const values = { asker: askerWords(claim), colour: claim.seat && t(`seat.${claim.seat}`), match: claim.match };
  const what = [claim.match && "match", claim.seat && "seat"].filter(Boolean).join("_and_");
  return `${t(`claim.${what}`, values)} ${t(claim.needs_code ? "claim.by_code" : "claim.by_ok")}`;
}

/** Such as "Ada, then Expert bot". */
export const holdersWords = (holders) =>
  holders
    .map(({ name, bot }) => (bot ? levelName(bot) : name || t("holders.nameless")))
    .reduce((first, last) => t("holders.then", { first, last }));

export function promptSentence(link) {
  const { prompt, state } = link;
  const who = prompt.seat ? seatName(prompt.seat, state) : "";
  switch (prompt.code) {
    case "decide":
      return gameOf(link).decisionSentence(who, link);
    case "carry":
    case "fix":
      return prompt.fixes?.length ? fixSentence(prompt.fixes[0], link) : t("prompt.fix");
    case "countdown":
      if (!prompt.countdown.action) return t("prompt.taking_back");
      return t("prompt.countdown", { action: actionWords(prompt.countdown.action, link) });
    case "question":
      return gameOf(link).questionSentence(prompt.menu?.options ?? [], link);
    case "phone":
      return t(state.seats[prompt.seat]?.holder === "phone" ? "prompt.phone" : "prompt.no_phone", { who });
    case "over":
      return resultSentence(state);
    default:
      return t(`prompt.${prompt.code}`, { who, detail: prompt.detail ?? "" }).trim();
  }
}

export function resultSentence(state) {
  // A rematch's state comes an instant before its prompt.
  if (!state.winners) return "";
  if ([0, Object.keys(state.seats).length].includes(state.winners.length)) return t("prompt.draw");
  return t("prompt.over", { who: state.winners.map((seat) => seatName(seat, state)) });
}

export function buttonHint(link) {
  const { code, menu, default: usual } = link.prompt;
  if (!link.setup.has_buttons) return "";
  if (menu && menu.cursor !== null) {
    return t("buttons.choosing", { word: optionWord(menu.options[menu.cursor], link) });
  }
  if (["over", "countdown", "look", "peek", "card"].includes(code)) return t(`buttons.${code}`);
  if (usual === "done") return t("buttons.done");
  if (usual) return t("buttons.default", { word: menuWord(usual, [], link) });
  return menu?.options.length ? t("buttons.browse") : "";
}

export function fixSentence({ kind, label, rank, source, target }, link) {
  const piece = pieceWords(kind, label, link, rank);
  const [from, to] = [source, target].map((squares) => squares.length && gameOf(link).placeWords(squares, link));
  if (from && to) return t("fix.carry", { piece, from, to });
  return to ? t("fix.put", { piece, to }) : t("fix.take", { piece, from });
}

export function pieceWords(kind, label, link, rank = "") {
  if (!kind) return t("piece.stray");
  const values = { label, colour: SEATS.includes(label) ? phrasesOf(link.state.game).t(`colour.${label}`) : label, rank: rank && rankWords(rank, link) };
  const isColourless = kind === "pawn" && !SEATS.includes(label);
  const keys = label ? [`piece.${kind}.${label}`, `piece.${isColourless ? "other" : kind}`] : [`piece.any_${kind}`];
  return phrasesOf(link.state.game).first(rank ? [`piece.${rank}.${label}`, "piece.ranked"] : keys, t("piece.stray"), values);
}

export const menuTrail = (menu, link) =>
  menu.path.map((word, depth) => menuWord(word, menu.path.slice(0, depth), link));

/** One of the options of the menu that is open at the board. */
export function optionWord(word, link) {
  const { path, phrases } = link.prompt.menu;
  const { key, n, game } = phrases?.[word] ?? {};
  if (game) return gameName(game);
  const words = phrasesOf(link.state.game);
  return key && words.has(key) ? words.t(key, { n }) : menuWord(word, path, link);
}

export function menuWord(word, path, link) {
  const answer = path.length === 0 && link.prompt?.answers?.find((each) => each.word === word && each.action);
  if (answer) return answerWords(answer, link);
  const key = [`menu.${path[0]}.${word}`, path.length === 0 && `menu.${word}`].find((each) => each && has(each));
  if (key) return phrasesOf(link.state.game).t(key);
  if (SEATS.includes(word)) return seatName(word, link.state);
  if (path[0] === "mask") return SQUARES.includes(word) ? squareWords(word, link) : word;
  // A move that the sensors cannot see is offered whole.
  if (path.length === 0 && word.includes(" ")) return actionWords(word, link);
  return gameOf(link).menuWord(word, path, link);
}

/** An answer to the board's question says whose move it would be, and what it would cost. */
function answerWords({ seat, action, amends, price }, link) {
  const words = t(amends ? "answer.amends" : "answer.new", { who: seatName(seat, link.state), action: actionWords(action, link) });
  if (!price) return words;
  const { amount: n, unit } = price;
  return t("answer.priced", { answer: words, price: phrasesOf(link.state.game).first([`price.${unit}`], `${n} ${plainWords(unit)}`, { n }) });
}

/** Null for an event that is not worth a line. */
export function eventSentence({ code, args, names }, present) {
  const link = names ? withNames(present, names) : present;
  const who = SEATS.includes(args.seat) ? seatName(args.seat, link.state) : "";
  if (!TABLE_EVENTS.includes(code)) return gameOf(link).eventSentence(code, { ...args, who }, link);
  const colour = who && t(`seat.${args.seat}`);
  return t(`event.${tableEventKey(code, args)}`, {
    ...args,
    who,
    colour,
    name: args.name || t("prompt.someone"),
    was: args.was || colour,
    game: args.game && gameName(args.game),
    squares: args.squares && squareNames(args.squares, link),
    level: args.level && levelName(args.level),
    action: args.action && pastActionWords(args, link),
  });
}

function tableEventKey(code, { holder, agree, is_reply: isReply }) {
  if (isReply) return "reply_undone";
  if (code === "seat_changed") return `seat.${holder}`;
  return agree ? code : code.replace("voted", "withdrawn");
}

/** An event keeps the names under which it happened, whoever holds the seats now. */
function withNames(link, names) {
  const named = ([seat, info]) => [seat, { ...info, name: names[seat] ?? "", played_by: [] }];
  return { ...link, state: { ...link.state, seats: Object.fromEntries(Object.entries(link.state.seats).map(named)) } };
}

/** The parts that are out of order, or that work but have something to tell. */
export const troubledParts = (status) => PARTS.filter((part) => status?.[part]?.ok === false || status?.[part]?.code);

/** A code that this page has no words for gives the part's general sentence. */
export function healthSentence(part, status) {
  const key = `health.${status?.[part]?.code}`;
  return t(has(key) ? key : `fault.${part}`);
}
