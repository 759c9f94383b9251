// The city's marks and the players' icons, each beside its meaning.

import { svg } from "../../common/dom.js";
import { addPairs, t } from "../../common/i18n.js";
import { seatSymbol } from "../../common/seats.js";
import { icon } from "../icons.js";
import { legendList } from "../widgets.js";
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
  return legendList(Object.entries(pictures).map(([name, picture]) => [picture, t(`race.legend.${name}`)]));
}

addPairs("race.legend", {
  street: ["A street: 1 point", "Une rue : 1 point"],
  white: ["A white building: 1 point", "Un immeuble blanc : 1 point"],
  tall: ["A building, which costs its height", "Un immeuble, qui coûte sa hauteur"],
  block: ["A floor block, which costs its height", "Un étage posé, qui coûte sa hauteur"],
  mystery: ["A mystery square", "Une case mystère"],
  reach: ["In reach", "À portée"],
  by_ladder: ["In reach with a ladder", "À portée avec une échelle"],
  line: ["A zipline", "Une tyrolienne"],
  site: ["In a square’s corner: this player’s key may lie there", "Au coin d’une case : la clé de ce joueur y est peut-être"],
  ladder: ["Ladders left", "Échelles restantes"],
  cards: ["Kept cards", "Cartes gardées"],
  key: ["Has the key", "A trouvé sa clé"],
  zipline: ["Has a zipline to place", "A une tyrolienne à poser"],
  slowed: ["Is slowed", "Est au ralenti"],
  pause: ["Misses the next turn", "Passe le prochain tour"],
});
