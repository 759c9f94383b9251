// The board's three buttons. They stay down for as long as the pointer or the key does.

import { el } from "../common/dom.js";
import { t } from "../common/i18n.js";

const BUTTONS = { back: "Back", next: "Next", ok: "OK" };
const SHORTCUTS = { b: "back", n: "next", o: "ok" };

/** Draws the buttons, and tells the simulator when each goes down and up. */
export class Buttons {
  _rig;
  _onChange;
  _down = new Set();

  constructor(rig, onChange) {
    this._rig = rig;
    this._onChange = onChange;
    addEventListener("keydown", (event) => this._key(event, true));
    addEventListener("keyup", (event) => this._key(event, false));
    addEventListener("blur", () => [...this._down].forEach((name) => this._set(name, false)));
  }

  render() {
    return Object.entries(BUTTONS).map(([name, word]) =>
      el(
        "div.push",
        el(
          "button",
          {
            type: "button",
            class: this._down.has(name) && "down",
            "data-button": name,
            "aria-keyshortcuts": word[0],
            onpointerdown: (event) => this._point(event, name),
            onlostpointercapture: () => this._set(name, false),
            onclick: (event) => event.detail === 0 && [true, false].forEach((down) => this._set(name, down)),
            oncontextmenu: (event) => event.preventDefault(),
          },
          word,
        ),
        el("small.muted", el("kbd", word[0]), t(`sim.hold.${name}`)),
      ),
    );
  }

  _point(event, name) {
    if (event.button !== 0) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    this._set(name, true);
  }

  _key(event, down) {
    const focused = [" ", "Enter"].includes(event.key) && event.target.dataset?.button;
    const name = focused || SHORTCUTS[event.key?.toLowerCase()];
    if (!name || (down && (event.ctrlKey || event.metaKey || event.altKey))) return;
    event.preventDefault();
    this._set(name, down);
  }

  _set(name, down) {
    if (this._down.has(name) === down) return;
    this._down[down ? "add" : "delete"](name);
    this._rig.send("press", { name, down });
    this._onChange();
  }
}
