// The six pieces. Each is drawn in a box of 40 × 40, as a body with lines on top, and stands on the same base.

import { svg } from "./lumiboard.js";

const BASE = "M9 36v-2a3 3 0 0 1 3-3h16a3 3 0 0 1 3 3v2Z";
const ball = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0Z`;

const SHAPES = {
  pawn: { body: ["M13.5 31c3-3 4-6 4-11h5c0 5 1 8 4 11Z", "M15.5 18h9a1.5 1.5 0 0 1 0 3h-9a1.5 1.5 0 0 1 0-3Z", ball(20, 13.5, 4.6)], lines: "M14 31h12" },
  rook: { body: ["M13 31l1.5-15-3.5-3V6.5h4v3h3v-3h4v3h3v-3h4V13l-3.5 3L27 31Z"], lines: "M15 16h10M14 31h12" },
  knight: {
    body: ["M13 31c0-6 5.5-7.5 6.5-12.5-2 2-4.5 1.5-6 3.5-1.5 2-3 2-4.5 1s-2.5-2.5-1.5-4.5l5.5-8.5 1-5 3.5 3 2-3 1.5 3.2c7 1 10 9 8 22.8Z"],
    lines: "M14.6 13.2l.6-.8M22.5 11.5c3 2.5 4 8 3.5 15M14 31h14",
  },
  bishop: {
    body: ["M14 31c2-2 2.5-4 2.5-6h7c0 2 .5 4 2.5 6Z", "M15.5 25C10 19 15 12 20 8c5 4 10 11 4.5 17Z", ball(20, 6.2, 2)],
    lines: "M22.8 13.5 19.5 19M16.5 25h7M14.5 31h11",
  },
  queen: {
    body: ["M12.5 31l-.5-5L6.5 12l6.5 8V8.5l4.7 10L20 7l2.3 11.5L27 8.5V20l6.5-8L28 26l-.5 5Z", [[6.2, 11], [13, 7.5], [20, 6], [27, 7.5], [33.8, 11]].map(([x, y]) => ball(x, y, 1.8)).join("")],
    lines: "M13 26.5q7-2 14 0M13.5 31h13",
  },
  king: {
    body: ["M18.7 2.5h2.6v2.7H24v2.6h-2.7V15h-2.6V7.8H16V5.2h2.7Z", "M12.5 31v-4.5C4 20 7 12.5 13 12.5c3 0 5.5 1.5 7 3.5 1.5-2 4-3.5 7-3.5 6 0 9 7.5.5 14V31Z"],
    lines: "M20 17v8M13.5 26.5q6.5-2 13 0M13.5 31h13",
  },
};
const INKS = { red: { fill: "#fffaf0", line: "#1b1b22" }, blue: { fill: "#2b2b35", line: "#e8e4da" } };

/** Returns a piece that is 10 units wide, around the origin. A pale rim shows a black one on a dark ground. */
export function figure(seat, rank, props = {}) {
  const { body, lines } = SHAPES[rank];
  const { fill, line } = INKS[seat];
  const parts = () => [...body, BASE].map((d) => svg("path", { d }));
  return svg(
    "g",
    props,
    svg(
      "g",
      { transform: "scale(.25) translate(-20 -19.5)", "stroke-linejoin": "round", "stroke-linecap": "round" },
      svg("g", { stroke: "#fffaf0", "stroke-width": 2.8, opacity: 0.6 }, seat === "blue" && parts()),
      svg("g", { fill, stroke: "#1b1b22", "stroke-width": 1.3 }, parts()),
      svg("path", { d: lines, fill: "none", stroke: line, "stroke-width": 1.2 }),
    ),
  );
}
