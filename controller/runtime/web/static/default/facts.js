// What a game's views hold besides its pieces, field by field: a die, a phase, a hand of cards.

import { el } from "../common/dom.js";
import { capitalised, phrasesOf, plainWords, t } from "../common/i18n.js";
import { SEATS, seatName } from "../common/seats.js";
import { icon } from "../phone/icons.js";
import { button, section } from "../phone/widgets.js";
import { valueWords } from "./wording.js";

const TABLE_FIELDS = new Set("seq stage game match options seats real_die coach ready turn round winners tabletop".split(" "));
const SEAT_FIELDS = new Set(["seq", "seat", "actions", "offers"]);
const LONGEST_FACT = 60;

/**
 * @param {Scene} scene
 * @param {[string, unknown][]} fields
 */
function factList({ state }, fields) {
  const { first } = phrasesOf(state.game);
  const fact = ([name, value]) => [
    el("dt", first([`field.${name}`], capitalised(plainWords(name)))),
    el("dd", SEATS.includes(value) ? seatName(value, state) : valueWords(value) || "–"),
  ];
  return fields.length > 0 && el("dl.facts", fields.map(fact));
}

/**
 * A long or nested field is usually the position itself, which the board shows better. A game that has words
 * chooses its fields by naming them.
 * @param {Scene} scene
 */
export function publicFacts(scene) {
  const isBrief = (value) => value !== null && [value].flat().every((each) => typeof each !== "object") && valueWords(value).length <= LONGEST_FACT;
  const { has } = phrasesOf(scene.state.game);
  const isWanted = (name) => (has("name") ? has(`field.${name}`) : !TABLE_FIELDS.has(name) && !(name in scene.state.options));
  const fields = Object.entries(scene.state).filter(([name, value]) => isWanted(name) && isBrief(value) && valueWords(value));
  return factList(scene, fields);
}

/**
 * Shown only after a tap, in case a neighbour is looking.
 * @param {Scene} scene
 */
export function secrets(scene) {
  const fields = Object.entries(scene.view ?? {}).filter(([name]) => !SEAT_FIELDS.has(name));
  const shown = scene.secretsShown;
  const toggle = button("", scene.toggleSecrets, { "aria-expanded": shown }, icon("eye"), t(shown ? "plain.hide" : "plain.show"));
  return fields.length > 0 && section(t("plain.secrets"), toggle, shown && el("div", { "data-reveal": "secrets" }, factList(scene, fields)));
}
