// The rules as players need them. The deck and the box are the ones in play.

import { chapter, el, icon, legendList, seatSymbol, svg, t } from "./lumiboard.js";
import { cardArt, cardEffect, cardName, cardOf, cardTiming } from "./cards.js";
import { block, target, zipline } from "./city.js";
import { CELL, tiles } from "./choices.js";

export function rules(scene) {
  const { deck, box } = scene.setup.data;
  const entry = ([id, count]) => {
    const card = cardOf(id, scene);
    const words = el("span", el("strong", `${cardName(card)} × ${count}`), " ", cardTiming(card), " ", cardEffect(card));
    return count > 0 && el("li.row.listed-card", cardArt(card), words);
  };
  return [
    el("p.lead", t("rules.goal")),
    chapter("rules.legend", {}, legend()),
    chapter("rules.setup", { blocks: box.blocks, ladders: box.ladders }),
    chapter("rules.turn"),
    chapter("rules.key"),
    chapter("rules.door"),
    chapter("rules.cards", {}, el("ul.stack", Object.entries(deck).map(entry))),
    el("p.small-print", t("rules.ours")),
  ];
}

const sample = (kind, ...marks) =>
  svg(
    "svg.sample.printed",
    { viewBox: `0 0 ${CELL} ${CELL}`, "aria-hidden": true },
    svg("rect.ground", { width: CELL, height: CELL, rx: 3 }),
    svg(`path.kind-${kind}`, { d: tiles(["A1"], 2) }),
    marks,
  );

const figure = (selector, text) => svg(selector, { x: CELL / 2, y: CELL / 2 }, text);

/** The city's marks and the players' icons, each beside its meaning. */
function legend() {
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
