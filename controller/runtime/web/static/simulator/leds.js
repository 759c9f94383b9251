// The frame that the strip was sent, one canvas pixel an LED, and the glow that it throws.

import { byId, el } from "../common/dom.js";
import { SIZE, SQUARES } from "../common/grid.js";
import { SCREEN_LEVELS } from "../common/light.js";

const GLOW_UNDER_A_PIECE = 0.35;

const leds = byId("leds").getContext("2d", { alpha: false });
const glow = byId("glow").getContext("2d");
glow.filter = "blur(3px)";
const spill = el("canvas", { width: SIZE, height: SIZE }).getContext("2d");

/** Sorts the LEDs into "off", "dim" and "bright", the last as compared with the frame's brightest. */
export function levelsOf(frame) {
  const peaks = SQUARES.map((_, led) => Math.max(...frame.subarray(led * 3, led * 3 + 3)));
  const bright = Math.max(...peaks) / 2;
  return peaks.map((peak) => (peak === 0 ? "off" : peak > bright ? "bright" : "dim"));
}

export function paintLeds(frame, pieces) {
  const [lit, spilt] = [new ImageData(SIZE, SIZE), new ImageData(SIZE, SIZE)];
  for (let led = 0; led < SIZE * SIZE; led++) {
    const colour = Array.from(frame.subarray(led * 3, led * 3 + 3), (level) => SCREEN_LEVELS[level]);
    const strength = (Math.max(...colour) / 255) ** 3 * (SQUARES[led] in pieces ? GLOW_UNDER_A_PIECE : 1);
    lit.data.set([...colour, 255], led * 4);
    spilt.data.set([...colour, 255 * strength], led * 4);
  }
  leds.putImageData(lit, 0, 0);
  spill.putImageData(spilt, 0, 0);
  const { width, height } = glow.canvas;
  glow.clearRect(0, 0, width, height);
  glow.drawImage(spill.canvas, 0, 0, width, height);
}
