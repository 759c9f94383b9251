// What stands beside the board: the heading, the players, the box of pieces, the log and the way in for phones.

import { el } from "../common/dom.js";
import { gamePage } from "../common/games.js";
import { languageSwitch, t } from "../common/i18n.js";
import { seatTag } from "../common/seats.js";
import { gameName, levelName, resultSentence } from "../common/sentences.js";
import { urlOf } from "../common/server.js";
import { speakButton } from "../common/voice.js";
import { icon } from "../phone/icons.js";
import { eventList, finishingOrder } from "../phone/widgets.js";
import { holderSelect, phoneLink } from "./offers.js";
import { figure, pieceName } from "./pieces.js";
import { hasPieces, isAmong, pick, rig, send } from "./rig.js";

export const heading = ({ state }) => [
  el("p.brand", "Lumiboard"),
  el(
    "div.tools",
    el("a", { href: urlOf("phone#rules"), target: "_blank" }, t("voice.rules")),
    speakButton(),
    languageSwitch((code) => pick(["language", code])),
  ),
  el("h1", state ? gameName(state.game) : "…"),
];

export function seats(link) {
  const { state, prompt } = link;
  if (!state || !link.setup) return null;
  const goods = (seat) => el("small.goods", gamePage(state.game).summary(link, seat));
  if (state.winners) return [el("h2.winner", { "data-seat": state.winners[0] }, icon("trophy"), resultSentence(state)), finishingOrder(state, goods)];
  const playing = prompt?.seat ?? state.turn;
  // While the menu is on a match to resume, the list shows who would sit where.
  const shown = Object.keys(prompt?.seating ?? {}).length ? { seats: prompt.seating } : state;
  const isLobby = state.stage === "lobby";
  const card = ([seat, { holder, level }]) =>
    el(
      "li",
      { key: seat, "data-seat": seat, "aria-current": seat === playing },
      seatTag(seat, shown),
      isLobby && shown === state
        ? holderSelect(link, seat)
        : el("small.muted", holder === "phone" ? t("holder.phone") : levelName(level ?? "person")),
      !isLobby && goods(seat),
    );
  return el("ul.seats", Object.entries(shown.seats).map(card));
}

export function box(link, toPlace) {
  const { state, setup } = link;
  if (!state || !setup) return null;
  if (!hasPieces()) return el("p.muted", t(setup.has_buttons ? "sim.no_pieces" : "sim.phones_only"));
  const { pieces, held, carried } = rig.table;
  const out = [...Object.values(pieces).flat(), ...held, ...carried];
  const spare = ({ kind, label, count }) => {
    /** @type {[string, string]} */
    const piece = [kind, label];
    // No sensor reads a block's label, so one may stand in for another, and they must never run out.
    const left = (kind === "block" ? Infinity : count ?? Infinity) - out.filter((other) => `${other}` === `${piece}`).length;
    const isWanted = isAmong(piece, toPlace);
    // A block of a height that the player lacks would be recorded as another.
    const isWrongBlock = kind === "block" && !isWanted && toPlace.some(([wanted]) => wanted === kind);
    const props = { key: `${piece}`, type: "button", class: isWanted && "invites", "data-kind": kind, "data-label": label, disabled: left <= 0 || isWrongBlock };
    const name = pieceName(piece, link);
    const showCount = left > 1 && left < Infinity;
    return el("button", { ...props, title: name, "aria-label": showCount ? `${name}: ${left}` : name, "data-left": showCount && left }, figure(piece, link));
  };
  return [
    el("p.muted", t(held.length ? "sim.box.holding" : "sim.box.name")),
    el("div.spares", { role: "group", "aria-label": t("sim.box") }, setup.box.map(spare)),
  ];
}

export function helperSwitch() {
  const onchange = (event) => send("helper", { enabled: event.target.checked });
  return hasPieces() && el("label.helper", el("input", { id: "helper", type: "checkbox", checked: rig.table.helper, onchange }), t("sim.helper"));
}

export const log = (link) => link.state && link.setup && eventList(link, link.log, Infinity, () => t("sim.log.empty"));

export const phones = () =>
  el(
    "div.phones",
    el("img", { src: urlOf("qr.svg"), alt: t("sim.phones.qr"), width: 132, height: 132 }),
    el(
      "div",
      el("p", t("sim.phones.why")),
      el("p", phoneLink("a", t("sim.phones.open"))),
      el("p", el("a", { href: urlOf("tv"), target: "_blank" }, t("sim.phones.tv"))),
      el("p", el("a", { href: urlOf("owner"), target: "_blank" }, t("sim.owner"))),
      el("p.muted", t("sim.phones.host")),
    ),
  );
