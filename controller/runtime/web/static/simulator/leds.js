// The frame that the strip was sent, one canvas pixel an LED, and the glow that it throws.

import { el } from "../common/dom.js";
import { SIZE } from "../common/grid.js";

// An LED gives light in proportion to its byte, and a screen does not.
const SCREEN_LEVELS = Uint8Array.from({ length: 256 }, (_, level) => Math.round(255 * (level / 255) ** (1 / 2.2)));
const GLOW_UNDER_A_PIECE = 0.35;

/** Paints the latest frame, at most once for each frame of the screen. */
export class Leds {
  _leds;
  _glow;
  _spill = el("canvas", { width: SIZE, height: SIZE }).getContext("2d");
  _frame = new Uint8Array(SIZE * SIZE * 3);
  _covered = new Set();
  _due = false;

  constructor(leds, glow) {
    this._leds = leds.getContext("2d", { alpha: false });
    this._glow = glow.getContext("2d");
    this._glow.filter = "blur(3px)";
  }

  show(frame) {
    this._frame = frame;
    this._drawSoon();
  }

  cover(indices) {
    this._covered = new Set(indices);
    this._drawSoon();
  }

  _drawSoon() {
    if (this._due) return;
    this._due = true;
    requestAnimationFrame(() => {
      this._due = false;
      this._draw();
    });
  }

  _draw() {
    const [lit, spilt] = [new ImageData(SIZE, SIZE), new ImageData(SIZE, SIZE)];
    for (let led = 0; led < SIZE * SIZE; led++) {
      const colour = Array.from(this._frame.subarray(led * 3, led * 3 + 3), (level) => SCREEN_LEVELS[level]);
      const strength = (Math.max(...colour) / 255) ** 3 * (this._covered.has(led) ? GLOW_UNDER_A_PIECE : 1);
      lit.data.set([...colour, 255], led * 4);
      spilt.data.set([...colour, 255 * strength], led * 4);
    }
    this._leds.putImageData(lit, 0, 0);
    this._spill.putImageData(spilt, 0, 0);
    const { width, height } = this._glow.canvas;
    this._glow.clearRect(0, 0, width, height);
    this._glow.drawImage(this._spill.canvas, 0, 0, width, height);
  }
}
