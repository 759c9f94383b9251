// Moving pieces: drag one, or click it and then a square. The arrow keys and Enter do the same.

import { SIZE, SQUARES } from "./grid.js";

const DRAG_PIXELS = 8;
const ARROWS = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -SIZE, ArrowDown: SIZE };

export class Fingers {
  /** When set, the next square clicked goes to it instead. */
  aim = null;

  #rig;
  #held;
  #origin = null;
  #grip = null;
  #queue = Promise.resolve();

  constructor(rig, { squares, box, held }) {
    this.#rig = rig;
    this.#held = held;
    for (const area of [squares, box]) {
      area.addEventListener("pointerdown", (event) => this.#press(event));
      // With the focus on it, the next key would frame a square as if the board were pointing at it.
      area.addEventListener("mousedown", (event) => event.preventDefault());
      // A click with no pointer comes from the keyboard or a screen reader.
      area.addEventListener("click", (event) => event.detail === 0 && this.#activate(event.target));
    }
    squares.addEventListener("keydown", (event) => this.#walk(event));
    addEventListener("pointermove", (event) => this.#follow(event.clientX, event.clientY));
    addEventListener("pointerup", (event) => this.#release(event));
    addEventListener("pointercancel", () => (this.#grip = null));
    addEventListener("keydown", (event) => event.key === "Escape" && this.#inTurn(() => this.#letGo(this.#origin)));
  }

  get #holding() {
    return this.#rig.table.held.length > 0;
  }

  // What a gesture means depends on what the one before it left in the hand.
  #inTurn(gesture) {
    this.#queue = this.#queue.then(gesture);
  }

  #press(event) {
    if (event.button !== 0) return;
    const grip = (this.#grip = { x: event.clientX, y: event.clientY, picked: false });
    this.#follow(grip.x, grip.y);
    this.#touch(event.target, grip);
  }

  #release({ clientX, clientY }) {
    const grip = this.#grip;
    this.#grip = null;
    if (!grip || Math.hypot(clientX - grip.x, clientY - grip.y) < DRAG_PIXELS) return;
    const square = document.elementFromPoint(clientX, clientY)?.dataset.square;
    this.#inTurn(() => grip.picked && this.#letGo(square));
  }

  #activate(target) {
    this.#hover(target);
    this.#touch(target, {});
  }

  #touch(target, grip) {
    const { square, kind, label } = target.closest("button")?.dataset ?? {};
    if (this.aim && square) return this.aim(square);
    this.#inTurn(() => {
      if (this.#holding) return this.#letGo(square);
      grip.picked = Boolean(kind || this.#rig.table.pieces[square]);
      this.#origin = square;
      return grip.picked && (kind ? this.#rig.send("take", { kind, label }) : this.#rig.send("lift", { square }));
    });
  }

  #letGo(square) {
    return this.#holding && (square ? this.#rig.send("drop", { square }) : this.#rig.send("put_away"));
  }

  #walk(event) {
    const next = SQUARES[SQUARES.indexOf(event.target.dataset.square) + ARROWS[event.key]];
    if (!next) return;
    event.preventDefault();
    const button = event.currentTarget.querySelector(`[data-square="${next}"]`);
    [event.target.tabIndex, button.tabIndex] = [-1, 0];
    button.focus();
    this.#hover(button);
  }

  #hover(element) {
    const { x, y, width, height } = element.getBoundingClientRect();
    this.#follow(x + width / 2, y + height / 2);
  }

  #follow(x, y) {
    this.#held.style.translate = `${x}px ${y}px`;
  }
}
