// The board's three buttons. They stay down for as long as the pointer or the key does.

import { el } from "../common/dom.js";
import { t } from "../common/i18n.js";

const BUTTONS = { back: "Back", next: "Next", ok: "OK" };
const SHORTCUTS = { b: "back", n: "next", o: "ok" };

export class Buttons {
  #rig;
  #onChange;
  #down = new Set();

  constructor(rig, onChange) {
    this.#rig = rig;
    this.#onChange = onChange;
    addEventListener("keydown", (event) => this.#key(event, true));
    addEventListener("keyup", (event) => this.#key(event, false));
    addEventListener("blur", () => [...this.#down].forEach((name) => this.#set(name, false)));
  }

  render() {
    return Object.entries(BUTTONS).map(([name, word]) =>
      el(
        "div.push",
        el(
          "button",
          {
            type: "button",
            class: this.#down.has(name) && "down",
            "data-button": name,
            "aria-keyshortcuts": word[0],
            onpointerdown: (event) => this.#point(event, name),
            onlostpointercapture: () => this.#set(name, false),
            onclick: (event) => event.detail === 0 && [true, false].forEach((down) => this.#set(name, down)),
            oncontextmenu: (event) => event.preventDefault(),
          },
          word,
        ),
        el("small.muted", el("kbd", word[0]), t(`sim.hold.${name}`)),
      ),
    );
  }

  #point(event, name) {
    if (event.button !== 0) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    this.#set(name, true);
  }

  #key(event, down) {
    const focused = [" ", "Enter"].includes(event.key) && event.target.dataset?.button;
    const name = focused || SHORTCUTS[event.key?.toLowerCase()];
    if (!name || (down && (event.ctrlKey || event.metaKey || event.altKey))) return;
    event.preventDefault();
    this.#set(name, down);
  }

  #set(name, down) {
    if (this.#down.has(name) === down) return;
    this.#down[down ? "add" : "delete"](name);
    this.#rig.send("press", { name, down });
    this.#onChange();
  }
}
