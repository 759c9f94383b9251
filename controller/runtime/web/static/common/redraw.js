// Whatever changes what a page shows calls `redraw()`, and the page is then drawn whole.

let drawSoon = () => {};

export const redraw = () => drawSoon();

/** Starts to draw the page. `schedule` is `setTimeout` or `requestAnimationFrame`. */
export function startDrawing(draw, schedule) {
  drawSoon = batched(draw, schedule);
  redraw();
}

/** Returns a function that has `schedule` run `work` once, however often it is called in the meantime. */
export function batched(work, schedule) {
  let isDue = false;
  const run = () => {
    isDue = false;
    work();
  };
  return () => {
    if (!isDue) schedule(run);
    isDue = true;
  };
}

/** A value that the page shows for `ms` after it is set. */
export class Fleeting {
  /** @type {any} */ value = null;

  constructor(ms) {
    this._ms = ms;
  }

  set(value) {
    this.value = value;
    clearTimeout(this._timer);
    if (value) this._timer = setTimeout(() => this.set(null), this._ms);
    redraw();
  }
}
