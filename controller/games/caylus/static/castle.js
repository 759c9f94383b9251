// The castle's tokens, and the passing order, in which players give to it.

import { el, icon, seatName, seatSymbol, stat, t } from "./lumiboard.js";
import { good } from "./goods.js";

export function castle({ state, setup }) {
  const part = ([name, left]) =>
    el(
      "span.part",
      { class: !left && "muted" },
      el("small", t(`page.${name}`)),
      el("span", el("b", String(left)), ` × ${setup.data.castle[name].points}`, good("points")),
    );
  const passer = (seat, order) => {
    const { batches } = state.players[seat];
    const given = batches > 0 && stat(icon("castle"), String(batches), t("page.batches", { n: batches }));
    return el("span", `${order + 1}. `, stat(seatSymbol(seat), null, seatName(seat, state)), " ", given);
  };
  return el(
    "section.panel.castle",
    { key: "castle", "aria-label": t("page.castle") },
    el("div.row", icon("castle"), Object.entries(state.castle).map(part)),
    el("p.passing", el("span.muted", t(state.passed.length ? "page.passed" : "page.nobody_passed")), state.passed.map(passer)),
  );
}
