// The lobby's picture of the game: towers at night, and a zipline.

import { svg } from "./lumiboard.js";

const TOWERS = [
  [0, 58, 18],
  [20, 42, 20],
  [43, 30, 18],
  [98, 38, 20],
  [121, 50, 17],
  [140, 34, 20],
];

/** @param {number[]} tower */
const windows = ([left, top, width]) =>
  svg("path", {
    d: `M${left + width / 3} ${top + 5}V84M${left + (2 * width) / 3} ${top + 5}V84`,
    stroke: "#ffd98a",
    "stroke-width": 2.5,
    "stroke-dasharray": "2.500 4 2.500 10",
  });

export const poster = () =>
  svg(
    "svg.poster",
    { viewBox: "0 0 160 84", "aria-hidden": true },
    svg("rect", { width: 160, height: 84, fill: "#171245" }),
    svg("circle", { cx: 80, cy: 62, r: 58, fill: "#38207a" }),
    svg("circle", { cx: 80, cy: 62, r: 38, fill: "#7a2f9e" }),
    TOWERS.map(([x, y, width]) => svg("rect", { x, y, width, height: 84, fill: "#0b0e26" })),
    TOWERS.map(windows),
    svg("path", { d: "M66 84V30l8-8V14h4V4h4v10h4v8l8 8v54Z", fill: "#4de8f4" }),
    svg("path", { d: "M77.500 52a5.500 5.500 0 1 1 5 0l2.500 12h-10Z", fill: "#0b0e26" }),
    svg("path", { d: "M108 38 150 34M30 42 52 30", stroke: "#ff7be5", "stroke-width": 1.2 }),
    svg("path", { d: "M40 37l5 9H35Z", fill: "#ff5468" }),
    svg("circle", { cx: 129, cy: 41, r: 4.5, fill: "#4f9dff" }),
  );
