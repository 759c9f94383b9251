// The city's marks and the players' icons, each beside its meaning.

import { icon, legendList, seatSymbol, svg, t } from "./lumiboard.js";
import { block, target, zipline } from "./city.js";
import { CELL, tiles } from "./geometry.js";

const sample = (kind, ...marks) =>
  svg(
    "svg.sample.printed",
    { viewBox: `0 0 ${CELL} ${CELL}`, "aria-hidden": true },
    svg("rect.ground", { width: CELL, height: CELL, rx: 3 }),
    svg(`path.kind-${kind}`, { d: tiles(["A1"], 2) }),
    marks,
  );

const figure = (selector, text) => svg(selector, { x: CELL / 2, y: CELL / 2 }, text);

export function legend() {
  const pictures = {
    street: sample("S"),
    white: sample("W"),
    tall: sample("4", figure("text.height", "4")),
    block: sample("W", block("A1", 3)),
    mystery: sample("S", figure("text.mystery", "?")),
    reach: sample("S", target("A1", false)),
    by_ladder: sample("S", target("A1", true)),
    line: svg("svg.sample", { viewBox: `${CELL / 2} ${-CELL / 2} ${2 * CELL} ${2 * CELL}`, "aria-hidden": true }, zipline(["A1", "C1"])),
    site: seatSymbol("red"),
    ...Object.fromEntries(["ladder", "cards", "key", "zipline", "slowed", "pause"].map((name) => [name, icon(name)])),
  };
  return legendList(Object.entries(pictures).map(([name, picture]) => [picture, t(`legend.${name}`)]));
}
