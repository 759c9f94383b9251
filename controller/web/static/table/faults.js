// Buttons that break the simulated board. The simulator says which faults its sensors can have.

import { el } from "../common/dom.js";
import { has, t } from "../common/i18n.js";

const WEAK_MS = 3000;

export class Faults {
  #rig;
  #fingers;
  #onChange;
  #armed = null;

  constructor(rig, fingers, onChange) {
    this.#rig = rig;
    this.#fingers = fingers;
    this.#onChange = onChange;
    addEventListener("keydown", (event) => event.key === "Escape" && this.#armed && this.#arm(null));
  }

  get aiming() {
    return this.#armed !== null;
  }

  /** The faults in force on each square. */
  bySquare() {
    return Map.groupBy(this.#rig.table.faults, (fault) => fault.split(" ")[1]);
  }

  render() {
    const { board, table } = this.#rig;
    if (!board) return null;
    const all = Object.entries(board.faults).flatMap(([name, fault]) => variants(name, fault));
    const group = (title, buttons) => [el("h3", t(title, { sensors: board.sensors })), el("div.chips", buttons)];
    const buttons = (wanted) => all.filter(wanted).map((fault) => this.#button(fault));
    const powerCut = { type: "button", "data-fault": "power cut", onclick: () => this.#rig.send("power_cut") };
    return [
      table.faults.length > 0 && el("p.in-force", t("sim.faults.in_force", { faults: table.faults })),
      group("sim.faults.square", buttons(({ text }) => text.includes("SQUARE"))),
      group("sim.faults.board", [
        el("button", powerCut, t("sim.fault.power_cut")),
        buttons(({ name, text }) => !text.includes("SQUARE") && name !== "wiring"),
      ]),
      group("sim.faults.wiring", buttons(({ name }) => name === "wiring")),
    ];
  }

  #button({ name, text, choices, summary, toggles }) {
    const on = toggles && this.#rig.table.faults.includes(`${name} on`);
    const needsSquare = text.includes("SQUARE");
    const fault = toggles ? `${name} ${on ? "off" : "on"}` : text;
    const key = ["sim.fault", name, ...choices].join(".");
    return el(
      "button",
      {
        type: "button",
        title: summary,
        "data-fault": [name, ...choices].join(" "),
        "aria-pressed": toggles ? on : needsSquare ? this.#armed === text : null,
        onclick: () => (needsSquare ? this.#arm(this.#armed === text ? null : text) : this.#inject(fault)),
      },
      has(key) ? t(key) : text,
    );
  }

  #arm(text) {
    this.#armed = text;
    this.#fingers.aim = text && ((square) => (this.#inject(text.replace("SQUARE", square)), this.#arm(null)));
    this.#onChange();
  }

  #inject(fault) {
    this.#rig.send("fault", { fault });
  }
}

/** One button for each combination of a fault's choices, or one switch for a fault that is just on or off. */
function variants(name, { parameters, summary }) {
  if (`${parameters}` === "on|off") return [{ name, text: name, choices: [], summary, toggles: true }];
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
