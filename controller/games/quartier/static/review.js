// After a race: each player's distance over time, and how much of it was luck and how much choice.

import { SHAPES, dataTable, el, seatTag, section, svg, t, whenAnswered } from "./lumiboard.js";
import { tenths } from "./coach.js";

const PLOT = { left: 24, right: 308, top: 10, bottom: 150 };
const DASHES = { red: null, green: "7 3", blue: "1.500 4", yellow: "9 3 1.500 3" };
const CAUSES = ["luck", "choice", "rivals"];
const MARKS_A_LINE = 5;

const last = (values) => values[values.length - 1];
const signed = (turns) => (Math.abs(turns) < 0.05 ? "" : turns < 0 ? "−" : "+") + tenths(Math.abs(turns));

export function outcome(scene) {
  return whenAnswered(scene.answer("review", { match: scene.state.match }), (review) => [
    section(t("review.distance"), distanceChart(review)),
    section(t("review.causes"), causes(review, scene.state), el("p.small-print", t("review.how"))),
  ]);
}

/** Round figures from 0 to about `most`. */
function ticks(most) {
  const rough = Math.max(most, 1) / 6;
  const power = 10 ** Math.max(0, Math.floor(Math.log10(rough)));
  const step = [1, 2, 5, 10].map((factor) => factor * power).find((each) => each >= rough) ?? rough;
  return Array.from({ length: Math.floor(most / step) + 1 }, (_, index) => index * step);
}

function distanceChart({ rounds, players }) {
  const furthest = Math.max(1, ...Object.values(players).flatMap(({ distance }) => distance)) * 1.04;
  const lastRound = Math.max(1, last(rounds));
  const x = (round) => PLOT.left + ((PLOT.right - PLOT.left) * round) / lastRound;
  const y = (turns) => PLOT.bottom - ((PLOT.bottom - PLOT.top) * turns) / furthest;
  const every = Math.ceil(rounds.length / MARKS_A_LINE);
  const journey = ([seat, { distance }], order) => {
    const points = distance.map((turns, index) => [x(rounds[index]), y(turns)]);
    const marked = points.filter((_, index) => (index + order) % every === 0 || index === points.length - 1);
    return svg(
      "g.journey",
      { "data-seat": seat },
      svg("polyline", { points: points.join(" "), "stroke-dasharray": DASHES[seat] }),
      marked.map(([left, top]) => svg("path", { d: SHAPES[seat], transform: `translate(${left - 5.4} ${top - 5.4}) scale(.45)` })),
    );
  };
  const spoken = Object.entries(players).map(([seat, { distance }]) =>
    t("review.spoken", { colour: t(`seat.${seat}`), first: distance[0], last: last(distance) }),
  );
  return svg(
    "svg.chart",
    { viewBox: "0 0 318 180", role: "img", "aria-label": spoken.join(" ") },
    ticks(furthest).map((turns) => [
      svg("path.grid", { d: `M${PLOT.left} ${y(turns)}H${PLOT.right}` }),
      svg("text.end", { x: PLOT.left - 7, y: y(turns) + 3.5 }, String(turns)),
    ]),
    ticks(lastRound).map((round) => svg("text", { x: x(round), y: PLOT.bottom + 16 }, String(round))),
    svg("text", { x: x(lastRound / 2), y: PLOT.bottom + 28 }, t("review.round")),
    Object.entries(players).map(journey),
  );
}

function causes({ players }, state) {
  const totals = (seat) => CAUSES.map((cause) => last(players[seat][cause]));
  const largest = Math.max(1, ...Object.keys(players).flatMap(totals).map(Math.abs));
  const bar = (turns) => [
    signed(turns),
    el("span.swing", el("span", { class: turns < 0 && "loss", style: { width: `${(50 * Math.abs(turns)) / largest}%` } })),
  ];
  const rows = Object.keys(players).map((seat) => [seatTag(seat, state), ...totals(seat).map(bar)]);
  return el("div.causes", dataTable(t("review.causes"), ["", ...CAUSES.map((cause) => t(`review.${cause}`))], rows));
}
