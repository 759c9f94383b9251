// How the board is doing: its troubles, the live map on which to mask a square, the findings and the log.

import { el } from "../common/dom.js";
import { SQUARES } from "../common/grid.js";
import { has, t } from "../common/i18n.js";
import { redraw } from "../common/redraw.js";
import { ask, board, fetchAgain } from "./board.js";
import { pilesOf, sensorMap } from "./map.js";
import { act, button, english, findingsList, outcomeAt, panel, withAnswer } from "./widgets.js";

let chosen = "";

export const healthTab = () => [
  panel("now", troubles()),
  board.state.sensors !== "none" && panel("sensors", liveMap()),
  panel("findings", withAnswer("findings", findingsList), el("p.muted", t("owner.about.findings")), lookAgain("findings")),
  panel("log", withAnswer("log", log), lookAgain("log")),
];

const lookAgain = (path) => [button(t("owner.look_again"), () => act(path, () => fetchAgain(path))), outcomeAt(path)];

function troubles() {
  const note = ({ ok, code, detail }) =>
    el("p.note", { class: ok ? "warning" : "failed" }, has(`health.${code}`) && t(`health.${code}`), el("small", english(detail)));
  const notes = Object.values(board.state.health).filter(({ ok, code }) => !ok || code).map(note);
  const failures = board.state.check?.findings.filter(({ result }) => result === "failed") ?? [];
  if (failures.length) notes.push(el("p", t("owner.last_test")), findingsList(failures));
  return notes.length || board.isAway ? notes : el("p.note.ok", t("owner.all_well"));
}

function liveMap() {
  const { piles, masked, sensors, check } = board.state;
  const unmasked = (index) => (check?.faulty?.includes(index) ? "faulty" : piles?.[index] ?? "empty");
  const looks = SQUARES.map((square, index) => (masked.includes(square) ? "masked" : unmasked(index)));
  const choose = (square) => ((chosen = square.trim().toUpperCase()), redraw());
  const square = SQUARES.includes(chosen) ? chosen : undefined;
  const isMasked = masked.includes(square);
  const toggle = () => act("mask", () => ask("POST", "mask", { square, is_masked: !isMasked }));
  return [
    sensorMap(looks, [...pilesOf(sensors), "faulty", "masked"], { marked: square, onTap: choose }),
    el("p.muted", t("owner.about.mask")),
    el("label.field", t("owner.square"), el("input.short", { type: "text", maxlength: 3, value: chosen, oninput: ({ target }) => choose(target.value) })),
    square && button(t(isMasked ? "owner.unmask" : "owner.mask", { square }), toggle, "primary"),
    outcomeAt("mask"),
  ];
}

function log(text) {
  const newestFirst = text.trim().split(/\n(?=\d{4}-)/).reverse().join("\n\n");
  return text ? el("pre", { lang: "en", tabindex: 0 }, newestFirst) : el("p.muted", t("owner.empty_log"));
}
