// The 16 × 16 squares as a picture: the sensors, the simulated lights, or a city.

import { el, svg } from "../common/dom.js";
import { SIZE, SQUARES, positionOf, squareAt } from "../common/grid.js";
import { t } from "../common/i18n.js";
import { SCREEN_LEVELS } from "../common/light.js";

const MARGIN = 8;
const SPAN = MARGIN + SIZE * 10;
/** The sign and the colour of each look, so that the map reads without colour too. */
const LOOKS = {
  not_built: ["", "transparent"],
  empty: ["", "var(--faint-line)"],
  untested: ["", "#2b4aa0"],
  answered: ["✓", "var(--good)"],
  pawn: ["●", "var(--accent)"],
  block: ["■", "var(--yellow)"],
  stack: ["▲", "#e79be0"],
  faulty: ["×", "var(--danger)"],
  masked: ["M", "var(--warn)"],
};

/**
 * @param {string} label
 * @param {string[][]} cells The text and the colour of each square.
 * @param {{ marked?: string, onTap?: (square: string) => void }} options
 */
export function squares(label, cells, { marked, onTap } = {}) {
  const place = (square) => {
    const { x, y } = positionOf(square);
    return { x: x * 10 + 0.5, y: y * 10 + 0.5, width: 9, height: 9, rx: 1.5 };
  };
  const cell = (square, index) => {
    const [[text, fill], box] = [cells[index], place(square)];
    const letters = text && svg("text", { x: box.x + 4.5, y: box.y + 4.5 }, text);
    return svg("g", { "data-square": square, onclick: onTap && (() => onTap(square)) }, svg("rect", { ...box, style: { fill } }), letters);
  };
  const ruler = (n) => [
    svg("text", { x: n * 10 + 5, y: -MARGIN / 2 }, squareAt(n, 0)[0]),
    svg("text", { x: -MARGIN / 2, y: n * 10 + 5 }, n + 1),
  ];
  return svg(
    "svg.map",
    { key: label, viewBox: `${-MARGIN} ${-MARGIN} ${SPAN} ${SPAN}`, role: "img", "aria-label": label },
    svg("g.rulers", Array.from({ length: SIZE }, (_, n) => ruler(n))),
    svg("g", SQUARES.map(cell)),
    marked && svg("rect.marked", place(marked)),
  );
}

/** The live map, with a key to the looks in `keyed`. */
export function sensorMap(looks, keyed, options) {
  const meaning = (look) => el("li", el("b", { style: { background: LOOKS[look][1] } }, LOOKS[look][0] || "\u00a0"), t(`owner.look.${look}`));
  return [squares(t("owner.title.sensors"), looks.map((look) => LOOKS[look]), options), keyed.length > 0 && el("ul.key", keyed.map(meaning))];
}

/** What a board of this kind can feel on a square. */
export const pilesOf = (sensors) => (sensors === "hall" ? ["pawn", "block", "stack"] : ["pawn"]);

/** A simulated board's LEDs, which stand in for the board that its owner would look at. */
export function simulatedLights(frame) {
  const levels = Array.from(atob(frame), (byte) => SCREEN_LEVELS[byte.charCodeAt(0)]);
  const cells = SQUARES.map((_, led) => ["", `rgb(${levels.slice(led * 3, led * 3 + 3)})`]);
  return [el("small", t("owner.simulated_lights")), squares(t("owner.simulated_lights"), cells)];
}
