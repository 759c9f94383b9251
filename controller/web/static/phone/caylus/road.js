// The road and the castle.

import { el } from "../../common/dom.js";
import { t } from "../../common/i18n.js";
import { seatName, seatSymbol, seatTag } from "../../common/seats.js";
import { icon } from "../icons.js";
import { button, stat } from "../widgets.js";
import { face } from "./card.js";
import { good } from "./goods.js";

export function road(scene) {
  const card = (building, index) => {
    const number = index + 1;
    const action = ["worker", "provost"].map((verb) => `${verb} ${number}`).find((each) => scene.actions.includes(each));
    const square = action ? null : scene.setup.data.layout.road[index].spot;
    const tap = () => scene.setDraft({ action, square, card: null });
    const props = { ...looks(scene, building, number), "data-action": action, "aria-pressed": Boolean(action) && action === scene.draft.action };
    return el("li", { key: number }, button(".road-card", tap, props, contents(scene, building, number)));
  };
  return el("ol.road", { key: "road", "aria-label": t("tab.road") }, scene.state.road.map(card));
}

export function board(scene) {
  const card = (building, index) => el("li.road-card", looks(scene, building, index + 1), contents(scene, building, index + 1));
  const density = scene.state.road.length > 9 && (scene.state.road.length > 20 ? "packed" : "crowded");
  return el("div.stack.market", castle(scene), el("ol.road", { class: density }, scene.state.road.map(card)));
}

const looks = ({ state }, { kind, owner }, number) => ({
  "data-kind": kind,
  "data-seat": owner,
  class: [state.resolving === number && "resolving", state.provost && number > state.provost && "beyond"],
});

function contents(scene, { card, owner, stock, worker }, number) {
  const { state } = scene;
  const ownerMark = owner && stat(seatSymbol(owner), null, t("market.owned_by", { who: seatName(owner, state) }));
  const marks = [
    worker && el("span.mark", { "data-seat": worker }, good("worker"), seatTag(worker, state)),
    state.provost === number && el("span.mark", good("provost"), t("market.provost")),
    stock > 0 && el("span.mark", t("market.stock", { n: stock })),
  ].filter(Boolean);
  return [face(card, scene, [el("span.number", String(number)), ownerMark]), marks.length > 0 && el("span.marks", marks)];
}

export function castle({ state, setup }) {
  const part = ([name, left]) =>
    el("span.part", el("small", t(`market.${name}`)), el("span", el("b", String(left)), ` × ${setup.data.castle[name].points}`, good("points")));
  return el(
    "section.panel.castle",
    { key: "castle", "aria-label": t("market.castle") },
    el("div.row", icon("castle"), Object.entries(state.castle).map(part)),
    state.passed.length > 0 &&
      el("p.passing", el("small", t("market.passed")), state.passed.map((seat, order) => el("span", `${order + 1}. `, seatTag(seat, state)))),
  );
}
