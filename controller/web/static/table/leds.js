// The frame that the strip was sent, one canvas pixel an LED, and the glow that it throws.

import { SIZE } from "./grid.js";

// An LED gives light in proportion to its byte, and a screen does not.
const SCREEN_LEVELS = Uint8Array.from({ length: 256 }, (_, level) => Math.round(255 * (level / 255) ** (1 / 2.2)));
const GLOW_UNDER_A_PIECE = 0.35;

export class Leds {
  #leds;
  #glow;
  #spill = new OffscreenCanvas(SIZE, SIZE).getContext("2d");
  #frame = new Uint8Array(SIZE * SIZE * 3);
  #covered = new Set();
  #due = false;

  constructor(leds, glow) {
    this.#leds = leds.getContext("2d", { alpha: false });
    this.#glow = glow.getContext("2d");
    this.#glow.filter = "blur(3px)";
  }

  show(frame) {
    this.#frame = frame;
    this.#drawSoon();
  }

  cover(indices) {
    this.#covered = new Set(indices);
    this.#drawSoon();
  }

  #drawSoon() {
    if (this.#due) return;
    this.#due = true;
    requestAnimationFrame(() => {
      this.#due = false;
      this.#draw();
    });
  }

  #draw() {
    const [lit, spilt] = [new ImageData(SIZE, SIZE), new ImageData(SIZE, SIZE)];
    for (let led = 0; led < SIZE * SIZE; led++) {
      const colour = Array.from(this.#frame.subarray(led * 3, led * 3 + 3), (level) => SCREEN_LEVELS[level]);
      const strength = (Math.max(...colour) / 255) ** 3 * (this.#covered.has(led) ? GLOW_UNDER_A_PIECE : 1);
      lit.data.set([...colour, 255], led * 4);
      spilt.data.set([...colour, 255 * strength], led * 4);
    }
    this.#leds.putImageData(lit, 0, 0);
    this.#spill.putImageData(spilt, 0, 0);
    const { width, height } = this.#glow.canvas;
    this.#glow.clearRect(0, 0, width, height);
    this.#glow.drawImage(this.#spill.canvas, 0, 0, width, height);
  }
}
