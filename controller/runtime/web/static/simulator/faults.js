// Buttons that break the simulated board. The simulator says which faults its sensors can have.

import { el } from "../common/dom.js";
import { has, language, t } from "../common/i18n.js";
import { redraw } from "../common/redraw.js";
import { hasPieces, rig, send } from "./rig.js";

const WEAK_MS = 3000;
const WIRING = ["wiring", "cross"];
const CROSSED_WIRES = { rows: "9 10", columns: "B D" };

/** @type {string | null} The fault that waits for a click on a square. */
let armed = null;

export const isArmed = () => armed !== null;

addEventListener("keydown", (event) => event.key === "Escape" && arm(null));

function arm(text) {
  armed = text;
  redraw();
}

export function injectOn(square) {
  send("fault", { fault: armed?.replace("SQUARE", square) });
  arm(null);
}

export const faultsOn = (square) => rig.table.faults.filter((fault) => fault.split(" ")[1] === square);

export function faultDrawer() {
  const { board, table } = rig;
  if (!board) return null;
  const all = Object.entries(board.faults)
    .flatMap(([name, { parameters, summary }]) => variants(name, parameters).map((variant) => ({ ...variant, name, summary })))
    .filter(({ choices }) => hasPieces() || !choices.includes("sensors"));
  const group = (title, buttons) =>
    buttons.length > 0 && [el("h3", t(title, { sensors: board.sensors })), el("div.chips", buttons)];
  const buttons = (wanted) => all.filter(wanted).map(faultButton);
  const powerCut = { type: "button", "data-fault": "power cut", onclick: () => send("power_cut") };
  return [
    table.faults.length > 0 && el("p.in-force", t("sim.faults.in_force", { faults: table.faults })),
    group("sim.faults.square", buttons(({ text }) => text.includes("SQUARE"))),
    group(hasPieces() ? "sim.faults.board" : "sim.faults.panel", [
      el("button", powerCut, t("sim.fault.power_cut")),
      buttons(({ name, text }) => !text.includes("SQUARE") && !WIRING.includes(name)),
    ]),
    group("sim.faults.wiring", buttons(({ name }) => WIRING.includes(name))),
  ];
}

function faultButton({ name, text, choices, summary, toggles }) {
  const on = toggles && rig.table.faults.includes(`${name} on`);
  const needsSquare = text.includes("SQUARE");
  const fault = toggles ? `${name} ${on ? "off" : "on"}` : text;
  const key = ["sim.fault", name, ...choices].join(".");
  const props = {
    type: "button",
    title: language() === "en" && summary,
    "data-fault": [name, ...choices].join(" "),
    "aria-pressed": toggles ? on : needsSquare ? armed === text : null,
    onclick: () => (needsSquare ? arm(armed === text ? null : text) : send("fault", { fault })),
  };
  return el("button", props, has(key) ? t(key) : text);
}

/** One button for each combination of a fault's choices, or one switch for a fault that is just on or off. */
function variants(name, parameters) {
  if (`${parameters}` === "on|off") return [{ text: name, choices: [], toggles: true }];
  if (name === "cross") return Object.entries(CROSSED_WIRES).map(([wires, pair]) => ({ text: `cross ${wires} ${pair}`, choices: [wires] }));
  let found = [{ text: name, choices: [] }];
  for (const parameter of parameters) {
    const words = parameter === "MS" ? [WEAK_MS] : parameter.split("|");
    found = found.flatMap(({ text, choices }) =>
      words.map((word) => ({ text: `${text} ${word}`, choices: words.length > 1 ? [...choices, word] : choices })),
    );
  }
  return found;
}
