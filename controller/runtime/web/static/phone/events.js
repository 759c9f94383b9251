// Events as sentences, the latest first.

import { el } from "../common/dom.js";
import { t } from "../common/i18n.js";
import { SEATS, seatSymbol } from "../common/seats.js";
import { eventSentence } from "../common/sentences.js";

export function eventList(scene, events, limit = Infinity, otherwise = () => t("log.empty")) {
  const lines = [];
  for (let index = events.length - 1; index >= 0 && lines.length < limit; index--) {
    const event = events[index];
    const sentence = eventSentence(event, scene);
    if (!sentence) continue;
    const seat = SEATS.includes(event.args.seat) && event.args.seat;
    lines.push(el("li", { class: !seat && "heading" }, seat && seatSymbol(seat), el("span", sentence)));
  }
  return lines.length ? el("ol.log", lines) : el("p.muted", otherwise());
}
