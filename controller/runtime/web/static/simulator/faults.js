// Buttons that break the simulated board. The simulator says which faults its sensors can have.

import { el } from "../common/dom.js";
import { has, t } from "../common/i18n.js";

const WEAK_MS = 3000;
const WIRING = ["wiring", "cross"];
const CROSSED_WIRES = { rows: "9 10", columns: "B D" };

/** Draws the drawer of faults, and injects the chosen one. */
export class Faults {
  _rig;
  _fingers;
  _onChange;
  _armed = null;

  constructor(rig, fingers, onChange) {
    this._rig = rig;
    this._fingers = fingers;
    this._onChange = onChange;
    addEventListener("keydown", (event) => event.key === "Escape" && this._armed && this._arm(null));
  }

  get aiming() {
    return this._armed !== null;
  }

  /** The faults in force on each square. */
  bySquare() {
    const found = new Map();
    for (const fault of this._rig.table.faults) {
      const [, square] = fault.split(" ");
      found.set(square, [...(found.get(square) ?? []), fault]);
    }
    return found;
  }

  render() {
    const { board, table } = this._rig;
    if (!board) return null;
    const hasSensors = board.sensors !== "none";
    const all = Object.entries(board.faults)
      .flatMap(([name, fault]) => variants(name, fault))
      .filter(({ choices }) => hasSensors || !choices.includes("sensors"));
    const group = (title, buttons) =>
      buttons.length > 0 && [el("h3", t(title, { sensors: board.sensors })), el("div.chips", buttons)];
    const buttons = (wanted) => all.filter(wanted).map((fault) => this._button(fault));
    const powerCut = { type: "button", "data-fault": "power cut", onclick: () => this._rig.send("power_cut") };
    return [
      table.faults.length > 0 && el("p.in-force", t("sim.faults.in_force", { faults: table.faults })),
      group("sim.faults.square", buttons(({ text }) => text.includes("SQUARE"))),
      group(hasSensors ? "sim.faults.board" : "sim.faults.panel", [
        el("button", powerCut, t("sim.fault.power_cut")),
        buttons(({ name, text }) => !text.includes("SQUARE") && !WIRING.includes(name)),
      ]),
      group("sim.faults.wiring", buttons(({ name }) => WIRING.includes(name))),
    ];
  }

  _button({ name, text, choices, summary, toggles }) {
    const on = toggles && this._rig.table.faults.includes(`${name} on`);
    const needsSquare = text.includes("SQUARE");
    const fault = toggles ? `${name} ${on ? "off" : "on"}` : text;
    const key = ["sim.fault", name, ...choices].join(".");
    return el(
      "button",
      {
        type: "button",
        title: summary,
        "data-fault": [name, ...choices].join(" "),
        "aria-pressed": toggles ? on : needsSquare ? this._armed === text : null,
        onclick: () => (needsSquare ? this._arm(this._armed === text ? null : text) : this._inject(fault)),
      },
      has(key) ? t(key) : text,
    );
  }

  _arm(text) {
    this._armed = text;
    this._fingers.aim = text && ((square) => (this._inject(text.replace("SQUARE", square)), this._arm(null)));
    this._onChange();
  }

  _inject(fault) {
    this._rig.send("fault", { fault });
  }
}

/** One button for each combination of a fault's choices, or one switch for a fault that is just on or off. */
function variants(name, { parameters, summary }) {
  if (`${parameters}` === "on|off") return [{ name, text: name, choices: [], summary, toggles: true }];
  if (name === "cross") {
    const crossing = ([wires, pair]) => ({ name, text: `${name} ${wires} ${pair}`, choices: [wires], summary, toggles: false });
    return Object.entries(CROSSED_WIRES).map(crossing);
  }
  let found = [{ name, text: name, choices: [], summary, toggles: false }];
  for (const parameter of parameters) {
    const words = parameter === "MS" ? [WEAK_MS] : parameter.split("|");
    found = found.flatMap((start) =>
      words.map((word) => ({
        ...start,
        text: `${start.text} ${word}`,
        choices: words.length > 1 ? [...start.choices, word] : start.choices,
      })),
    );
  }
  return found;
}
