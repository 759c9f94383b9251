// Setting a board up: what was built, finding its wiring, and testing it.

import { el } from "../common/dom.js";
import { SIZE, SQUARES } from "../common/grid.js";
import { t } from "../common/i18n.js";
import { redraw } from "../common/redraw.js";
import { urlOf } from "../common/server.js";
import { ask, board, refresh } from "./board.js";
import { pilesOf, sensorMap, simulatedLights } from "./map.js";
import { hasDrafts, settingsForm } from "./settings.js";
import { act, button, english, findingsList, outcomeAt, panel } from "./widgets.js";

const options = { rows: SIZE, every_square: false };

export const isChecking = () => board.state?.check?.outcome === "running";

export function setupTab() {
  const { sensors, health, simulated_leds: isSimulated } = board.state;
  const kind = sensors === "none" ? "panel" : "sensors";
  const step = (name, more) =>
    panel(
      name,
      el("p.muted", t(`owner.about.${name}.${kind}`)),
      more,
      kind === "sensors" && options.rows < SIZE && el("p.note.warning", { key: "rows" }, t("owner.only_rows", { n: options.rows })),
      hasDrafts() ? el("p.note", t("owner.save_first")) : button(t(`owner.start.${name}`), () => start(name), "primary"),
      outcomeAt(name),
      result(name),
    );
  return [
    isSimulated && el("p.note", t("owner.about.simulated")),
    !health.lights.ok && el("p.note.failed", t("owner.about.dark"), el("small", english(health.lights.detail))),
    panel("build", settingsForm("build")),
    step("calibrate", sensors !== "none" && unusualBoards()),
    step("doctor"),
    panel("play", button(t("owner.start.play"), () => location.assign(urlOf("phone")))),
  ];
}

function start(name) {
  const isPanel = board.state.sensors === "none";
  act(name, () => ask("POST", "check", isPanel ? { name } : { name, ...options }));
}

function unusualBoards() {
  const set = (name, value) => ((options[name] = value), redraw());
  const rows = { type: "number", min: 1, max: SIZE, value: options.rows, onchange: ({ target }) => set("rows", target.valueAsNumber || SIZE) };
  const every = { type: "checkbox", checked: options.every_square, onchange: ({ target }) => set("every_square", target.checked) };
  return el("details", el("summary", t("owner.unusual")), el("label.field", t("owner.rows"), el("input", rows)), el("label.field", t("owner.every_square"), el("input", every)));
}

function result(name) {
  const { check } = board.state;
  if (check?.name !== name) return null;
  const hasFaults = check.outcome === "done" && (check.warnings.length > 0 || check.findings.some(({ result }) => result === "failed"));
  const look = { done: hasFaults ? "failed" : "ok", stopped: "warning", failed: "failed" }[check.outcome];
  return [
    el("p.note", { class: look, role: "status" }, check.error || t(`owner.outcome.${name}.${hasFaults ? "faults" : check.outcome}`)),
    check.warnings.map((warning) => el("p.note.warning", warning)),
    name === "calibrate" ? el("ul.lines", check.told.map((line) => el("li", line))) : findingsList(check.findings),
  ];
}

/** Takes the whole page while a check has the board. */
export function runningCheck() {
  const { check, sensors, simulated_leds: leds } = board.state;
  const { ask: placement, question, map } = check;
  const reply = (action, answer) => () => ask("POST", "reply", { action, step: check.step, answer }).finally(refresh).catch(() => {});
  const instruction = placement?.text ?? question?.text ?? t(map ? "owner.about.live_map" : "owner.working");
  const square = SQUARES[placement?.square];
  return panel(
    check.name,
    el("p.instruction", { role: "status" }, instruction),
    question && answers(question, reply),
    map && el("ul.lines", map.tasks.map(([text, isDone]) => el("li", isDone ? "✓ " : "○ ", text))),
    map && sensorMap(map.looks, ["untested", "answered", ...pilesOf(sensors), "faulty"]),
    square && sensorMap(SQUARES.map((each) => (each === square ? "pawn" : "empty")), []),
    leds && !map && !square && simulatedLights(leds),
    map && button(t("owner.end_map"), reply("skip_step"), "primary"),
    el(
      "div.row",
      { key: "ways on" },
      placement && button(t("owner.skip_square"), reply("skip_square")),
      placement && check.name === "doctor" && button(t("owner.skip_step"), reply("skip_step")),
      button(t("owner.stop"), reply("stop")),
    ),
  );
}

function answers({ name, answers: labels }, reply) {
  const choices = Object.entries(labels).map(([answer, label]) => button(label, reply("answer", answer), "primary"));
  if (name === "corner") return [el("div.corners", choices), button(t("owner.no_corner"), reply("answer", ""))];
  return el("div.row", choices.length ? choices : button(t("owner.done"), reply("answer", ""), "primary"));
}
