// The catalogues of words, in the browser's language unless the person has chosen another.
// controller/words/phrases.py fills phrases in the same way, and a test compares the two.
//
//   t("result.rounds", { n: 2 })    one of the table's phrases
//   phrasesOf(game).t(key, values)  a game's own phrase, or else the table's

/* global lumiboard */

import { el } from "./dom.js";
import { redraw } from "./redraw.js";
import { recall, store } from "./storage.js";

const PLACEHOLDER = /\{(\w+)((?:\|[^|{}]*)*)\}/g;

/** @type {Catalogue} */
let catalogue;
chooseLanguage(recall("language"));

export const language = () => catalogue.language;

/** @param {string | null} chosen It comes before the browser's own languages. */
function chooseLanguage(chosen) {
  const { catalogues } = lumiboard;
  const codes = [chosen ?? "", ...navigator.languages].flatMap((tag) => [tag, tag.split("-")[0]]);
  const found = codes.map((code) => catalogues.find(({ language }) => language.toLowerCase() === code.toLowerCase()));
  catalogue = found.find(Boolean) ?? catalogues[0];
  document.documentElement.lang = catalogue.language;
  redraw();
}

/**
 * @param {string | null} game
 * @returns {Phrases}
 */
export function phrasesOf(game) {
  /** @param {string} key */
  const find = (key) => [game && catalogue.games[game]?.[key], catalogue.table[key]].find((text) => typeof text === "string");
  return {
    has: (key) => find(key) !== undefined,
    t(key, values = {}) {
      const phrase = find(key);
      if (typeof phrase === "string") return fill(key, phrase, values);
      console.error(`No phrase for ${key}`);
      return plainWords(key.slice(key.lastIndexOf(".") + 1));
    },
    first(keys, otherwise, values = {}) {
      const key = keys.find((each) => find(each) !== undefined);
      return key ? phrasesOf(game).t(key, values) : otherwise;
    },
  };
}

export const { has, t } = phrasesOf(null);

/**
 * One pass, so that braces in a player's name are never read as a placeholder.
 * @param {string} key
 * @param {string} phrase
 * @param {Values} values
 */
function fill(key, phrase, values) {
  return typeset(phrase).replace(PLACEHOLDER, (_, name, choices) => {
    const value = values[name];
    if (value === undefined) console.error(`No ${name} for ${key}`);
    const forms = choices.split("|").slice(1);
    return forms.length ? forms[Math.min(pluralForm(value), forms.length - 1)] : format(value);
  });
}

/**
 * The board sends the form of each count below 200. Larger ones go by their last two digits.
 * @param {unknown} value
 */
function pluralForm(value) {
  const number = Array.isArray(value) ? value.length : typeof value === "number" ? Math.abs(value) : 1;
  const count = Number.isInteger(number) ? number : 2;
  return catalogue.plural_forms[count < 100 ? count : 100 + (count % 100)];
}

/**
 * A number to one decimal at most, a list as "a, b and c", and null as nothing.
 * @param {unknown} value
 * @returns {string}
 */
export function format(value) {
  if (Array.isArray(value)) return joinWords(value);
  if (typeof value === "number") return String(Math.round(value * 10) / 10).replace(".", t("language.decimal_mark"));
  return String(value ?? "");
}

/**
 * Any JSON value, for a person to read.
 * @param {unknown} value
 * @returns {string}
 */
export function valueWords(value) {
  if (typeof value === "boolean") return t(value ? "plain.yes" : "plain.no");
  if (Array.isArray(value)) return value.map(valueWords).join(", ");
  if (value === null || typeof value !== "object") return format(value);
  return Object.entries(value)
    .map(([name, each]) => `${plainWords(name)} ${valueWords(each)}`)
    .join(" · ");
}

/**
 * @param {unknown[]} items
 * @param {"and" | "or"} conjunction
 */
export function joinWords(items, conjunction = "and") {
  const link = (first, last, index) => t(`list.${index === items.length - 1 ? conjunction : "comma"}`, { first, last });
  return items.length ? items.map(format).reduce(link) : "";
}

/**
 * What is shown for a code that has no phrase.
 * @param {string} code
 */
export const plainWords = (code) => code.replace(/_/g, " ");

/**
 * A cell's name, such as e4, stays as it is.
 * @param {string} text
 */
export const capitalised = (text) => (/^.\d/.test(text) ? text : text.charAt(0).toUpperCase() + text.slice(1));

/**
 * A button that goes on to the next language.
 * @param {(code: string) => void} [onChoice]
 */
export function languageSwitch(onChoice) {
  const codes = Object.keys(catalogue.languages);
  const next = codes[(codes.indexOf(language()) + 1) % codes.length];
  const onclick = () => {
    chooseLanguage(store("language", next));
    onChoice?.(next);
  };
  return el("button.language", { type: "button", lang: next, onclick }, catalogue.languages[next]);
}

/**
 * French sets a space before these marks, where a line must not break.
 * @param {string} text
 */
const typeset = (text) => text.replace(/ ([:;?!»])/g, "\u00a0$1").replace(/« /g, "«\u00a0");
