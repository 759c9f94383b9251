// What is wrong with a part of the board, in the reader's language.

import { has, t } from "./i18n.js";

const PARTS = ["sensors", "lights", "storage", "broker"];

/** The parts that are out of order, or that work but have something to tell. */
export const troubledParts = (status) => PARTS.filter((part) => status?.[part]?.ok === false || status?.[part]?.code);

/** A code that this page has no words for gives the part's general sentence. */
export function healthSentence(part, status) {
  const key = `health.${status?.[part]?.code}`;
  return t(has(key) ? key : `fault.${part}`);
}
