// The board's three buttons, if it has them. They stay down for as long as the pointer or the key does.

import { el } from "../common/dom.js";
import { t } from "../common/i18n.js";
import { redraw } from "../common/redraw.js";
import { send } from "./rig.js";

const BUTTONS = { back: "Back", next: "Next", ok: "OK" };
const SHORTCUTS = { b: "back", n: "next", o: "ok" };

const pressed = new Set();

addEventListener("keydown", (event) => onKey(event, true));
addEventListener("keyup", (event) => onKey(event, false));
addEventListener("blur", () => [...pressed].forEach((name) => press(name, false)));

export const buttons = ({ setup }, wanted) => setup?.has_buttons && Object.entries(BUTTONS).map(([name, word]) => pushButton(name, word, name === wanted));

/** A short press. */
export const tap = (name) => [true, false].forEach((down) => press(name, down));

function pushButton(name, word, isWanted) {
  const props = {
    type: "button",
    class: [pressed.has(name) && "down", isWanted && "invites"],
    "data-button": name,
    "aria-keyshortcuts": word[0],
    onpointerdown: (event) => onPointer(event, name),
    onlostpointercapture: () => press(name, false),
    onclick: (event) => event.detail === 0 && tap(name),
    oncontextmenu: (event) => event.preventDefault(),
  };
  return el("div.push", el("button", props, word), el("small.muted", el("kbd", word[0]), t(`sim.hold.${name}`)));
}

function onPointer(event, name) {
  if (event.button !== 0) return;
  event.currentTarget.setPointerCapture(event.pointerId);
  press(name, true);
}

function onKey(event, down) {
  const focused = [" ", "Enter"].includes(event.key) && event.target.dataset?.button;
  const name = focused || SHORTCUTS[event.key?.toLowerCase()];
  const isFitted = document.querySelector(`[data-button="${name}"]`);
  if (!isFitted || (down && (event.ctrlKey || event.metaKey || event.altKey))) return;
  event.preventDefault();
  press(name, down);
}

function press(name, down) {
  if (pressed.has(name) === down) return;
  pressed[down ? "add" : "delete"](name);
  send("press", { name, down });
  redraw();
}
