// A game in words, from the conventional keys of its catalogue. Where it has no phrase, its codes are shown.

import { gridOf, squareNames, withCellName } from "../common/cells.js";
import { capitalised, phrasesOf, plainWords, t, valueWords } from "../common/i18n.js";
import { SEATS, seatName } from "../common/seats.js";

/** @param {Link} link */
const phrases = (link) => phrasesOf(link.state.game);

/** @type {GamePage["actionWords"]} */
export function actionWords(words, link) {
  const named = words.map((word) => withCellName(word, link));
  const rest = named.slice(1);
  const [first = "", second = "", third = ""] = rest;
  const values = { ...named, first, second, third, rest, last: rest[rest.length - 1] ?? "" };
  return phrases(link).first([`action.${words[0]}`], plainWords(named.join(" ")), values);
}

/** @type {GamePage["decisionSentence"]} */
export const decisionSentence = (who, link) => phrases(link).t("prompt.decide", { who });

/** @type {GamePage["questionSentence"]} */
export const questionSentence = (_answers, link) => phrases(link).t("prompt.question");

/** @type {GamePage["menuWord"]} */
export function menuWord(word, path, link) {
  const plain = gridOf(link).columns.includes(word) ? word : capitalised(plainWords(withCellName(word, link)));
  return phrases(link).first([`menu.${path[0]}.${word}`, `menu.${word}`, `rank.${word}`], plain);
}

/** @type {GamePage["placeWords"]} */
export const placeWords = (squares, link) => squareNames(squares, link).join(" / ");

/** @type {GamePage["reasonSentence"]} */
export const reasonSentence = ({ code, args }, link) => sentence("reason", code, args, link);

/** @type {GamePage["eventSentence"]} */
export const eventSentence = (code, args, link) => sentence("event", code, args, link);

/**
 * @param {string} subject
 * @param {string} code
 * @param {Values} args
 * @param {Link} link
 */
function sentence(subject, code, { seat, who: _who, ...details }, link) {
  const who = SEATS.includes(seat) ? seatName(seat, link.state) : "";
  const named = Object.fromEntries(Object.entries(details).map(([name, value]) => [name, withNames(value, link)]));
  const shown = Object.values(named).map(valueWords).filter(Boolean).join(", ");
  const what = shown ? t("plain.with_details", { code: plainWords(code), details: shown }) : plainWords(code);
  const plain = who ? t("plain.by_player", { who, what }) : `${capitalised(what)}.`;
  return phrases(link).first([`${subject}.${code}`], plain, { ...named, seat, who });
}

/**
 * @param {unknown} value
 * @param {Link} link
 */
function withNames(value, link) {
  if (Array.isArray(value)) return value.map((each) => withNames(each, link));
  if (typeof value !== "string") return value;
  return SEATS.includes(value) ? seatName(value, link.state) : withCellName(value, link);
}
