// Ludo's page. It draws the cross, and leaves the pawns, the taps and the dock to the default page.

import { el, svg, t } from "./lumiboard.js";

const SEATS = ["red", "green", "blue", "yellow"];

// Red's quarter, as columns and rows from 0. Each next seat has the same, a quarter turn clockwise.
const LINE = [1, 2, 3, 4, 5];
const ARM = [...LINE.map((x) => [x, 6]), ...[0, ...LINE].map((y) => [6, y]), [7, 0], [8, 0]];
const HOME = LINE.map((x) => [x, 7]);

/** @param {number[]} place */
const square = ([x, y]) => svg("rect", { x: x * 10 + 0.5, y: y * 10 + 0.5, width: 9, height: 9, rx: 1.2 });

/** @type {GamePage["sheet"]} */
export function sheet() {
  const quarter = (seat, turns) =>
    svg(
      "g.quarter",
      { "data-seat": seat, transform: `rotate(${90 * turns} 75 75)` },
      svg("rect.yard", { x: 14, y: 14, width: 32, height: 32, rx: 6 }),
      svg("g.arm", ARM.map(square)),
      svg("g.own", [ARM[0], ...HOME].map(square)),
      svg("path.own", { d: "M61 62 74 75 61 88Z" }),
    );
  return [svg("rect.cloth", { width: 160, height: 160 }), SEATS.map(quarter)];
}

/** @type {GamePage["summary"]} */
export const summary = ({ state }, seat) => t("page.home", { n: state.scores[seat], all: state.steps[seat].length });

/** @type {GamePage["bannerExtra"]} */
export const bannerExtra = ({ state }) =>
  state.die ? el("span.ludo-die", { role: "img", "aria-label": t("page.die", { die: state.die }) }, String(state.die)) : null;

/** @type {GamePage["headlineIcon"]} */
export const headlineIcon = ({ code }) => (code === "captured" ? "bolt" : null);
