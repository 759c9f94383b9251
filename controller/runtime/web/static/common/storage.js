// What this browser keeps between visits. A browser that refuses storage simply forgets.

import { redraw } from "./redraw.js";

export function recall(name) {
  try {
    return localStorage.getItem(`lumiboard.${name}`);
  } catch {
    return null;
  }
}

export function store(name, value) {
  try {
    localStorage.setItem(`lumiboard.${name}`, value);
  } catch {
    // The value still serves for this visit.
  }
  return value;
}

/** A setting of this browser that is on or off. */
export class Switch {
  constructor(name, isOnAtFirst) {
    this._name = name;
    this.isOn = isOnAtFirst ? recall(name) !== "off" : recall(name) === "on";
  }

  /** @param {boolean} on */
  turn(on) {
    this.isOn = on;
    store(this._name, on ? "on" : "off");
    redraw();
  }
}
