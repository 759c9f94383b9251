// Controls and containers that several screens share.

import { el } from "../common/dom.js";
import { capitalised, t } from "../common/i18n.js";
import { SEATS, seatName, seatSymbol, seatTag } from "../common/seats.js";
import { actionWords, errorSentence, eventSentence, reasonSentence } from "../common/sentences.js";
import { icon } from "./icons.js";

export const section = (title, ...children) => el("section.panel.stack", el("h2", title), children);

/** Without `onclick` it is shown as unavailable, but unlike a disabled button it keeps the focus. */
export const button = (selector, onclick, ...rest) => {
  const props = rest[0]?.constructor === Object ? rest.shift() : {};
  return el(`button${selector}`, { type: "button", "aria-disabled": !onclick, onclick: onclick || null, ...props }, rest);
};

export const iconButton = (name, label, onclick, props = {}) =>
  button(".square", onclick, { key: name, "aria-label": label, title: label, ...props }, icon(name));

/** Goes one step through a list, so each of several quick taps counts. */
export const stepButton = (name, label, onclick) => iconButton(name, label, onclick, { "data-repeats": true });

/** The confirming button, between arrows that `choose` the options on either side of the one at `index`, which may be -1. */
export function stepRow(options, index, choose, confirm, more = null) {
  const step = (name, to) => options.length > 0 && stepButton(name, t(`plain.${name}`), () => choose(options[to % options.length]));
  return el("div.row", { key: "main" }, step("previous", (index > 0 ? index : options.length) - 1), confirm, step("next", index + 1), more);
}

/** An icon and a figure, read out as `label`. */
export const stat = (picture, figure, label, classes = "") =>
  el("span.stat", { role: "img", "aria-label": label, title: label, class: classes }, picture, figure);

/** One of a few `options`, each `[value, ...content]`. Without `choose` it only shows the choice. */
export function segments(label, options, chosen, choose, selector = ".segments") {
  const option = ([value, ...content]) =>
    button("", choose && (() => choose(value)), { key: value, "aria-pressed": value === chosen }, content);
  return el(`div${selector}`, { role: "group", "aria-label": label }, options.map(option));
}

/** `segments` beside their label. */
export const field = (label, options, chosen, choose) => el("div.field", el("span.label", label), segments(label, options, chosen, choose));

/** One of `settings`. `choose` gets the word that was tapped. */
export const settingField = ({ label, words, chosen, note }, choose) =>
  el("div.setting", field(label, words, chosen, choose), note && el("small.muted", note));

/** The players of a finished match from first to last, each with their wins this evening and `more(seat)`. */
export function finishingOrder({ seats, winners, tabletop }, more = (_seat) => null) {
  const { places } = tabletop;
  const ranked = Object.keys(places).sort((one, other) => places[one] - places[other]);
  const row = (seat) =>
    el(
      "li",
      { "data-seat": seat },
      el("strong", t(`result.place.${places[seat]}`)),
      seatTag(seat, { seats, winners }),
      el("small.muted", t("result.wins", { n: seats[seat].wins })),
      more(seat),
    );
  return el("ol.finishers", { "aria-label": t("result.order") }, ranked.map(row));
}

/** A row for each player, with `holdings(player, seat)` after the name. */
export function playerList(selector, state, holdings) {
  const row = (seat) =>
    el("li", { key: seat, "data-seat": seat, "aria-current": seat === state.turn }, seatTag(seat, state), holdings(state.players?.[seat], seat));
  return el(`ul${selector}`, { key: "players" }, Object.keys(state.seats).map(row));
}

/** Chooses an action, which the confirming button then plays. */
export function choice(scene, action, ...content) {
  const chosen = scene.draft.action === action;
  const props = { key: action, "aria-pressed": chosen, "data-action": action };
  return button(".choice", () => scene.setDraft({ action: chosen ? null : action, square: null, from: null }), props, content);
}

/** Every action but the usual one takes a choice and then this button, so that a slip of the thumb plays nothing. */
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

/** Makes chapters of the rules from a game's phrases. The paragraphs are the lines of a phrase. */
export const chapterOf = (say) => (key, args = {}, ...more) =>
  folded(say(`${key}.title`), say(key, args).split("\n").map((line) => el("p", line)), more);

/** Each entry is `[picture, meaning]`. */
export const legendList = (entries) => el("ul.legend", entries.map(([picture, meaning]) => el("li", el("span", picture), meaning)));

/** Lists events as sentences, the latest first. */
export function eventList(scene, events, limit = Infinity, otherwise = () => t("log.empty")) {
  const lines = [];
  for (let index = events.length - 1; index >= 0 && lines.length < limit; index--) {
    const event = events[index];
    const sentence = eventSentence(event, scene);
    if (!sentence) continue;
    const seat = SEATS.includes(event.args.seat) && event.args.seat;
    lines.push(el("li", { class: !seat && "heading" }, seat && seatSymbol(seat), el("span", sentence)));
  }
  return lines.length ? el("ol.log", lines) : el("p.muted", otherwise());
}

/** Returns the board's own reason why a piece can or cannot go on a square. */
export function whySentence(scene, square) {
  const { result, error, fresh } = scene.answer("why", { square }, scene.state.seq);
  if (!fresh) return "…";
  if (error) return errorSentence(error);
  const { turn } = scene.state;
  const reason = reasonSentence(result, scene);
  // The board answers for the player to move, who may be a rival.
  return turn && turn !== scene.seat ? t("turn.why_for", { who: seatName(turn, scene.state), reason }) : reason;
}
