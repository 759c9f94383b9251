// The rules as players need them. The deck and the box are the ones in play.

import { chapter, el, icon, t } from "./lumiboard.js";
import { cardEffect, cardName } from "./wording.js";
import { CARD_ICONS } from "./hand.js";
import { legend } from "./legend.js";

export function rules({ setup }) {
  const { deck, box } = setup.data;
  const card = ([name, count]) =>
    count > 0 && el("li.row", icon(CARD_ICONS[name]), el("span", el("strong", `${cardName(name)} × ${count}`), " ", cardEffect(name)));
  return [
    el("p.lead", t("rules.goal")),
    chapter("rules.legend", {}, legend()),
    chapter("rules.setup", { blocks: box.blocks, ladders: box.ladders }),
    chapter("rules.turn"),
    chapter("rules.key"),
    chapter("rules.door"),
    chapter("rules.cards", {}, el("ul.stack", Object.entries(deck).map(card))),
    el("p.small-print", t("rules.ours")),
  ];
}
