// The table and this phone: seats, leaving, voting, the buzz, and how others join.

import { el } from "../../common/dom.js";
import { t } from "../../common/i18n.js";
import { redraw } from "../../common/redraw.js";
import { levelName } from "../../common/sentences.js";
import { fetchJson, urlOf } from "../../common/server.js";
import { silenceNote, voice } from "../../common/voice.js";
import { awake } from "../awake.js";
import { buzz } from "../buzz.js";
import { icon } from "../icons.js";
import { button, field, section, segments } from "../widgets.js";
import { nameForm, nameInput, seatList, sitButton } from "./seats.js";
import { faults } from "./status.js";
import { voteControls } from "./votes.js";

let address = "";

export function tableScreen(scene) {
  const playing = scene.state.stage === "playing";
  return [
    faults(scene),
    scene.state.stage !== "lobby" && seats(scene),
    thisPhone(scene),
    playing && scene.seat && leaving(scene),
    playing && el("a.button", { href: "#history" }, icon("history"), t("history.title")),
    invitation(),
  ];
}

function seats(scene) {
  if (scene.seat) return section(t("seats.title"), seatList(scene));
  return section(
    t("seats.title"),
    el("div.row", nameInput(scene)),
    seatList(scene, (seat) => sitButton(scene, seat)),
  );
}

function thisPhone(scene) {
  const options = [
    [false, t("table.no")],
    [true, t("table.yes")],
  ];
  const toggle = (label, setting) => field(label, segments(label, options, setting.isOn, (on) => setting.turn(on)));
  return section(
    t("table.this_phone"),
    scene.seat && nameForm(scene, scene.seat, t("seats.rename")),
    toggle(t("table.buzz"), buzz),
    toggle(t("table.awake"), awake),
    toggle(t("voice.speak"), voice),
    silenceNote(),
  );
}

function leaving(scene) {
  const isOpen = scene.kept.leaving === "seat";
  const toggle = () => scene.keep({ leaving: isOpen ? null : "seat" });
  const leaveTo = (level) => () => {
    scene.keep({ leaving: null });
    scene.ask("leave", { bot: level });
  };
  const handOver = (level) => button("", leaveTo(level), { key: level }, levelName(level));
  return section(
    t("table.leaving"),
    button("", toggle, { key: "seat", "aria-expanded": isOpen }, t("table.hand_over")),
    isOpen && el("div.stack.inset", el("p", t("table.hand_over_to")), scene.setup.bot_levels.map(handOver)),
    voteControls(scene),
  );
}

export const qrCode = () => el("img.qr", { src: urlOf("qr.svg"), alt: t("table.qr"), width: 132, height: 132 });

export const invitation = () =>
  el(
    "section.panel.invitation",
    qrCode(),
    el("div.stack", el("h2", t("table.invite")), el("p.muted", t("table.invite_how")), el("a", { href: urlOf("tv") }, t("table.tv"))),
    addressLine(),
  );

/** The page's own address may be a loopback one, so the board is asked. The code works without it. */
export async function learnAddress() {
  address = (await fetchJson("address")).phone_url.replace("http://", "");
  redraw();
}

export const addressLine = () => el("p.address", address.split(/(?=\/)/).map((part) => el("span", part)));
