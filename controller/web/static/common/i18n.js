// French and English: the browser's language, unless the person has chosen the other.
//
//   addPhrases({ "cards": { en: "{n} {n|card|cards}", fr: "{n} {n|carte|cartes}" } });
//   addPairs("hand", { empty: ["No cards", "Aucune carte"] });      the same, for the key "hand.empty"
//   t("cards", { n: 2 })       "2 cards"; a list becomes "a, b and c", a number follows the language
//   has(key), language(), onLanguageChange(render), languageSwitch() (a button for the other language)

import { el } from "./dom.js";
import { recall, store } from "./storage.js";

export const LANGUAGES = { en: "English", fr: "Français" };
export const phrases = new Map();

const listeners = [];
let current = [recall("language"), ...navigator.languages.map((tag) => tag.slice(0, 2)), "en"].find((code) =>
  Object.hasOwn(LANGUAGES, code),
);
document.documentElement.lang = current;

export const language = () => current;
export const has = (key) => phrases.has(key);
export const onLanguageChange = (listener) => listeners.push(listener);

export function addPhrases(more) {
  for (const [key, phrase] of Object.entries(more)) phrases.set(key, phrase);
}

export function addPairs(prefix, pairs) {
  for (const [key, [en, fr]] of Object.entries(pairs)) phrases.set(`${prefix}.${key}`, { en, fr });
}

export function setLanguage(code) {
  current = document.documentElement.lang = store("language", code);
  for (const listener of listeners) listener();
}

export function t(key, args = {}) {
  if (!has(key)) {
    console.error(`No phrase for ${key}`);
    return key;
  }
  // One pass, so that braces in a player's name are never read as a placeholder.
  return typeset(phrases.get(key)[current]).replace(/\{(\w+)(?:\|([^|}]*)\|([^}]*))?\}/g, (_, name, one, many) => {
    const value = args[name];
    if (value === undefined) console.error(`No ${name} for ${key}`);
    if (one === undefined) return format(value);
    return isSingular(Array.isArray(value) ? value.length : value) ? one : many;
  });
}

export function format(value) {
  if (Array.isArray(value)) return new Intl.ListFormat(current).format(value.map(format));
  if (typeof value === "number") return value.toLocaleString(current, { maximumFractionDigits: 1 });
  return String(value ?? "");
}

export function languageSwitch() {
  const other = Object.keys(LANGUAGES).find((code) => code !== current);
  return el("button.language", { type: "button", lang: other, onclick: () => setLanguage(other) }, LANGUAGES[other]);
}

const isSingular = (count) => new Intl.PluralRules(current).select(count) === "one";

// French sets a space before these marks, where a line must not break.
const typeset = (text) => text.replace(/ ([:;?!»])/g, "\u00a0$1").replace(/« /g, "«\u00a0");
