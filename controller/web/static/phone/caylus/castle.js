// The castle's tokens, and the passing order, in which players give to it.

import { el } from "../../common/dom.js";
import { t } from "../../common/i18n.js";
import { seatName, seatSymbol } from "../../common/seats.js";
import { icon } from "../icons.js";
import { stat } from "../widgets.js";
import { good } from "./goods.js";

export function castle({ state, setup }) {
  const part = ([name, left]) =>
    el(
      "span.part",
      { class: !left && "muted" },
      el("small", t(`market.${name}`)),
      el("span", el("b", String(left)), ` × ${setup.data.castle[name].points}`, good("points")),
    );
  const passer = (seat, order) => {
    const { batches } = state.players[seat];
    const given = batches > 0 && stat(icon("castle"), String(batches), t("market.batches", { n: batches }));
    return el("span", `${order + 1}. `, stat(seatSymbol(seat), null, seatName(seat, state)), " ", given);
  };
  return el(
    "section.panel.castle",
    { key: "castle", "aria-label": t("market.castle") },
    el("div.row", icon("castle"), Object.entries(state.castle).map(part)),
    el("p.passing", el("span.muted", t(state.passed.length ? "market.passed" : "market.nobody_passed")), state.passed.map(passer)),
  );
}
