// The Pi itself: backups, Wi-Fi, the password, and switching off.

import { el } from "../common/dom.js";
import { t } from "../common/i18n.js";
import { redraw } from "../common/redraw.js";
import { ask, board, fetchAgain } from "./board.js";
import { newPassword } from "./login.js";
import { act, button, carefulButton, checkSize, downloadButton, english, entry, filePicker, forgetActions, form, outcomeAt, panel, withAnswer } from "./widgets.js";

/** @type {File | null} */
let chosenBackup = null;
let restoreWarnings = [];
let chosenNetwork = "";

export function systemTab() {
  const { has_password: hasPassword, simulated_leds: isSimulated, version } = board.state;
  const power = (action) => async () => {
    await ask("POST", "power", { action });
    return t(isSimulated && action === "restart" ? "owner.power.restarted" : `owner.power.${action}_begun`);
  };
  return [
    panel("backup", backups()),
    panel("wifi", isSimulated ? el("p.muted", t("owner.error.simulated")) : withAnswer("wifi", wifi)),
    hasPassword && panel("password", passwords()),
    panel(
      "power",
      el("p", t("owner.version", { version })),
      ["restart", "off"].map((action) => carefulButton("power", t(`owner.power.${action}`), t(`owner.power.${action}_question`), power(action))),
      outcomeAt("power"),
    ),
  ];
}

function backups() {
  const choose = (file) => (([chosenBackup, restoreWarnings] = [file, []]), forgetActions());
  const question = chosenBackup && [
    el("p.note.warning", { role: "alert" }, t("owner.backup.question", { name: chosenBackup.name })),
    el("div.row", button(t("owner.backup.restore"), () => act("backup", restore), "primary"), button(t("owner.cancel"), () => choose(null))),
  ];
  return [
    el("p.muted", t("owner.about.backup")),
    question || [downloadButton("backup", t("owner.backup.download"), "backup"), filePicker(t("owner.backup.choose"), choose)],
    outcomeAt("backup"),
    restoreWarnings.map((warning) => el("p.note.warning", english(warning))),
  ];
}

async function restore() {
  const file = chosenBackup;
  chosenBackup = null;
  checkSize(file, board.state.most_bytes.backup);
  const { matches, warnings } = await ask("PUT", "backup", file);
  [restoreWarnings, board.answers] = [warnings, {}];
  return t("owner.backup.restored", { n: matches });
}

function wifi({ connected_to: name, is_hotspot: isHotspot, networks }) {
  const { joining, address } = board.state;
  const choose = (chosen) => ((chosenNetwork = chosen), redraw());
  const network = ({ name, strength }) => el("li", button([el("bdi", name), el("small", t("owner.wifi.strength", { n: strength }))], () => choose(name)));
  const look = { trying: "warning", joined: "ok" }[joining?.outcome];
  return [
    el("p", t(isHotspot ? "owner.wifi.on_hotspot" : name ? "owner.wifi.on" : "owner.wifi.off", { name })),
    networks.length ? el("ul.lines.networks", networks.map(network)) : el("p.muted", t("owner.wifi.none")),
    button(t("owner.look_again"), () => act("wifi", () => fetchAgain("wifi"))),
    form(
      "wifi",
      t("owner.wifi.join"),
      (typed) => ask("PUT", "wifi", typed),
      entry(t("owner.wifi.name"), { name: "name", required: true, autocorrect: "off", value: chosenNetwork, oninput: ({ target }) => choose(target.value) }),
      entry(t("owner.wifi.password"), { name: "password", type: "password", autocomplete: "off" }),
      el("small", t("owner.about.wifi", { address })),
    ),
    joining && el("p.note", { class: look ?? "failed", role: "status" }, t(`owner.joining.${joining.outcome}`, { name: joining.name, address })),
  ];
}

const passwords = () => [
  newPassword(entry(t("owner.password.old"), { name: "old", type: "password", required: true, autocomplete: "current-password" })),
  button(t("owner.log_out"), () => act("logout", () => ask("POST", "logout"))),
];
