// Moving pieces: drag one, or click it and then a square. The arrow keys and Enter do the same.

import { SIZE, SQUARES } from "../common/grid.js";

const DRAG_PIXELS = 8;
const ARROWS = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -SIZE, ArrowDown: SIZE };

/** Turns the pointer and the keys into lifts and drops. */
export class Fingers {
  /** @type {((square: string) => void) | null} When set, the next square clicked goes to it instead. */
  aim = null;

  _rig;
  _held;
  _origin = null;
  /** @type {{ x: number, y: number, picked: boolean } | null} */
  _grip = null;
  _queue = Promise.resolve();

  constructor(rig, { squares, box, held }) {
    this._rig = rig;
    this._held = held;
    for (const area of [squares, box]) {
      area.addEventListener("pointerdown", (event) => this._press(event));
      // With the focus on it, the next key would frame a square as if the board were pointing at it.
      area.addEventListener("mousedown", (event) => event.preventDefault());
      // A click with no pointer comes from the keyboard or a screen reader.
      area.addEventListener("click", (event) => event.detail === 0 && this._activate(event.target));
    }
    squares.addEventListener("keydown", (event) => this._walk(event));
    addEventListener("pointermove", (event) => this._follow(event.clientX, event.clientY));
    addEventListener("pointerup", (event) => this._release(event));
    addEventListener("pointercancel", () => (this._grip = null));
    addEventListener("keydown", (event) => event.key === "Escape" && this._inTurn(() => this._letGo(this._origin)));
  }

  get _holding() {
    return this._rig.table.held.length > 0;
  }

  // What a gesture means depends on what the one before it left in the hand.
  _inTurn(gesture) {
    this._queue = this._queue.then(gesture);
  }

  _press(event) {
    if (event.button !== 0) return;
    const grip = (this._grip = { x: event.clientX, y: event.clientY, picked: false });
    this._follow(grip.x, grip.y);
    this._touch(event.target, grip);
  }

  _release({ clientX, clientY }) {
    const grip = this._grip;
    this._grip = null;
    if (!grip || Math.hypot(clientX - grip.x, clientY - grip.y) < DRAG_PIXELS) return;
    const square = document.elementFromPoint(clientX, clientY)?.getAttribute("data-square");
    this._inTurn(() => grip.picked && this._letGo(square));
  }

  _activate(target) {
    this._hover(target);
    this._touch(target, {});
  }

  _touch(target, grip) {
    const { square, kind, label } = target.closest("button")?.dataset ?? {};
    if (this.aim && square) return this.aim(square);
    this._inTurn(() => {
      if (this._holding) return this._letGo(square);
      grip.picked = Boolean(kind || this._rig.table.pieces[square]);
      this._origin = square;
      return grip.picked && (kind ? this._rig.send("take", { kind, label }) : this._rig.send("lift", { square }));
    });
  }

  _letGo(square) {
    return this._holding && (square ? this._rig.send("drop", { square }) : this._rig.send("put_away"));
  }

  _walk(event) {
    const next = SQUARES[SQUARES.indexOf(event.target.dataset.square) + ARROWS[event.key]];
    if (!next) return;
    event.preventDefault();
    const button = event.currentTarget.querySelector(`[data-square="${next}"]`);
    [event.target.tabIndex, button.tabIndex] = [-1, 0];
    button.focus();
    this._hover(button);
  }

  _hover(element) {
    const { x, y, width, height } = element.getBoundingClientRect();
    this._follow(x + width / 2, y + height / 2);
  }

  _follow(x, y) {
    this._held.style.transform = `translate(${x}px, ${y}px)`;
  }
}
