// The forms of settings. The board describes each field from the setting's own type.

import { el } from "../common/dom.js";
import { has, t } from "../common/i18n.js";
import { redraw } from "../common/redraw.js";
import { ask, board } from "./board.js";
import { form, panel, withAnswer } from "./widgets.js";

/** Choices of more than this go in a list that drops down. */
const FEW = 3;
/** @type {Record<string, any>} What has been changed and not yet saved, by `section.key`. */
const drafts = {};

const idOf = ({ section, key }) => `${section}.${key}`;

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
  return form(name, t("owner.save"), save, fields.map((field) => !isMoot(field) && control(field, valueOf(field))));
}

function control(field, value) {
  const name = idOf(field);
  const draft = (chosen) => ((drafts[name] = chosen), redraw());
  const labelled = (key, otherwise = "") =>
    el("span", has(`owner.setting.${key}`) ? t(`owner.setting.${key}`) : otherwise, has(`owner.hint.${key}`) && el("small", t(`owner.hint.${key}`)));
  const row = (input) => el("label.field", { key: name }, labelled(name), input);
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
  const onchange = ({ target }) => draft(Math.round(target.valueAsNumber * scale) || 0);
  return row(el("input", { type: "number", name, required: true, min: min / scale, max: max / scale, step: 1 / scale, value: value / scale, onchange }));
}
