// The forms of settings. The board describes each field from the setting's own type.

import { el } from "../common/dom.js";
import { has, t } from "../common/i18n.js";
import { redraw } from "../common/redraw.js";
import { ask, board } from "./board.js";
import { form, panel, withAnswer } from "./widgets.js";

/** Choices of more than this go in a list that drops down. */
const FEW = 3;
/** @type {Record<string, any>} What has been changed and not yet saved, by `section.key`. */
let drafts = {};

const idOf = ({ section, key }) => `${section}.${key}`;

export const hasDrafts = () => Object.keys(drafts).length > 0;

export function forgetDrafts() {
  drafts = {};
}

export const settingsTab = () => ["voice", "lights", "pace", "home"].map((name) => panel(name, settingsForm(name)));

export const settingsForm = (name) => withAnswer("forms", (forms) => withAnswer("settings", (saved) => formOf(name, forms[name], saved)));

function formOf(name, fields, saved) {
  const valueOf = (field) => drafts[idOf(field)] ?? saved[field.section][field.key];
  // Only a board with no sensors can do without buttons.
  const isMoot = (field) => idOf(field) === "buttons.fitted" && valueOf({ section: "sensors", key: "kind" }) !== "none";
  const save = async () => {
    const values = Object.fromEntries(fields.map(({ section }) => [section, {}]));
    for (const field of fields) values[field.section][field.key] = isMoot(field) || valueOf(field);
    board.answers.settings = await ask("PUT", "settings", values);
    for (const field of fields) delete drafts[idOf(field)];
    return t("owner.saved");
  };
  const reminder = fields.some((field) => idOf(field) in drafts) && el("p.note.warning", t("owner.unsaved"));
  return form(name, t("owner.save"), save, fields.map((field) => !isMoot(field) && control(field, valueOf(field), saved[field.section][field.key])), reminder);
}

function control(field, value, saved) {
  const name = idOf(field);
  const draft = (chosen) => {
    if (chosen === saved) delete drafts[name];
    else drafts[name] = chosen;
    redraw();
  };
  const labelled = (key, otherwise = "") =>
    el("span", has(`owner.setting.${key}`) ? t(`owner.setting.${key}`) : otherwise, has(`owner.hint.${key}`) && el("small", t(`owner.hint.${key}`)));
  const row = (input, more) => el("label.field", { key: name }, el("span", labelled(name), more), input);
  const { choices, min, max } = field;
  if (choices?.length <= FEW) {
    const radio = (choice) =>
      el("label.choice", { class: choice === value && "chosen" }, el("input", { type: "radio", name, checked: choice === value, onchange: () => draft(choice) }), labelled(`${name}.${choice}`, choice));
    return el("fieldset", { key: name }, el("legend", labelled(name)), choices.map(radio));
  }
  if (choices) {
    const option = (choice) => el("option", { value: choice, selected: choice === value }, labelled(`${name}.${choice}`, choice).textContent);
    return row(el("select", { name, onchange: ({ target }) => draft(target.value) }, choices.map(option)));
  }
  if (max === undefined) return row(el("input", { type: "checkbox", name, checked: value, onchange: ({ target }) => draft(target.checked) }));
  // People think in seconds and amperes.
  const scale = /_m[sa]$/.test(name) ? 1000 : 1;
  const range = { min: min / scale, max: max / scale };
  // The field keeps what is being typed, since its `value` stays the saved one. The browser refuses a wrong one.
  const oninput = ({ target }) => draft(Math.round(target.valueAsNumber * scale));
  return row(el("input", { type: "number", name, required: true, ...range, step: 1 / scale, value: saved / scale, oninput }), el("small", t("owner.range", range)));
}
