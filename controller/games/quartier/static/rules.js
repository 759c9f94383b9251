// The rules as players need them. The deck and the box are the ones in play.

import { chapter, el, t } from "./lumiboard.js";
import { cardArt, cardEffect, cardName, cardOf, cardTiming } from "./cards.js";
import { legend } from "./legend.js";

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
