// Controls and containers that several screens share.

import { el } from "../common/dom.js";
import { t } from "../common/i18n.js";
import { seatTag } from "../common/seats.js";
import { actionWords, errorSentence } from "../common/words.js";
import { eventList } from "./events.js";
import { icon } from "./icons.js";

export const section = (title, ...children) => el("section.panel.stack", el("h2", title), children);

export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** Without `onclick` it is shown as unavailable, but unlike a disabled button it keeps the focus. */
export const button = (selector, onclick, ...rest) => {
  const props = rest[0]?.constructor === Object ? rest.shift() : {};
  return el(`button${selector}`, { type: "button", "aria-disabled": !onclick, onclick: onclick || null, ...props }, rest);
};

export const iconButton = (name, label, onclick) =>
  button(".square", onclick, { key: name, "aria-label": label, title: label }, icon(name));

/** An icon and a figure, read out as `label`. */
export const stat = (picture, figure, label, classes = null) =>
  el("span.stat", { role: "img", "aria-label": label, title: label, class: classes }, picture, figure);

/** One of a few `options`, each `[value, ...content]`. Without `choose` it only shows the choice. */
export function segments(label, options, chosen, choose, selector = ".segments") {
  const option = ([value, ...content]) =>
    button("", choose && (() => choose(value)), { key: value, "aria-pressed": value === chosen }, content);
  return el(`div${selector}`, { role: "group", "aria-label": label }, options.map(option));
}

export const field = (label, ...control) => el("div.field", el("span.label", label), control);

/** A row for each player, with `holdings(player, seat)` after the name. */
export function playerList(selector, state, holdings) {
  const row = ([seat, player]) =>
    el("li", { key: seat, "data-seat": seat, "aria-current": seat === state.turn }, seatTag(seat, state), holdings(player, seat));
  return el(`ul${selector}`, { key: "players" }, Object.entries(state.players).map(row));
}

/** Chooses an action, which the confirming button then plays. */
export function choice(scene, action, ...content) {
  const chosen = scene.draft.action === action;
  const props = { key: action, "aria-pressed": chosen, "data-action": action };
  return button(".choice", () => scene.setDraft({ action: chosen ? null : action, square: null }), props, content);
}

/** Every action but a roll takes a choice and then this button, so that a slip of the thumb plays nothing. */
export function confirmButton(scene, waiting, action = scene.draft.action) {
  const legal = scene.actions.includes(action);
  const words = legal ? capitalised(actionWords(action, scene)) : waiting;
  return el(
    "div.thumb-rest",
    { key: "confirm" },
    button(".primary.confirm", legal && (() => scene.act(action)), words),
    // Over the button, which stays so as to keep the keyboard's focus until the next turn.
    !scene.actions.length && el("div.latest", eventList(scene, scene.log, 2)),
  );
}

/** Draws the answer to a question with `show`, once it has come. */
export function whenAnswered({ result, error, fresh }, show) {
  if (error) return el("p.muted", errorSentence(error));
  return fresh ? show(result) : el("p.muted", t("link.loading"));
}

export function dataTable(caption, head, rows) {
  const row = ([first, ...cells]) =>
    el(
      "tr",
      el("th", { scope: "row" }, first),
      cells.map((cell) => el("td", cell)),
    );
  const columns = head.map((cell) => (cell ? el("th", { scope: "col" }, cell) : el("td")));
  return el(
    "table.figures",
    el("caption.visually-hidden", caption),
    el("thead", el("tr", columns)),
    el("tbody", rows.map(row)),
  );
}

export const folded = (title, ...children) => el("details.panel.chapter", el("summary", el("h2", title)), children);

/** A chapter of the rules. Its paragraphs are the lines of a phrase. */
export function chapter(key, args, ...more) {
  const paragraphs = t(key, args).split("\n");
  return folded(t(`${key}.title`), paragraphs.map((line) => el("p", line)), more);
}

/** Each entry is `[picture, meaning]`. */
export const legendList = (entries) => el("ul.legend", entries.map(([picture, meaning]) => el("li", el("span", picture), meaning)));
