// The owner's page. It asks the board how it is doing only while someone is looking.

import { byId, el, patch } from "../common/dom.js";
import { languageSwitch, t } from "../common/i18n.js";
import { startDrawing } from "../common/redraw.js";
import { keepAwake } from "../phone/awake.js";
import { board, refresh } from "./board.js";
import { filesTab } from "./files.js";
import { healthTab } from "./health.js";
import { loginScreen } from "./login.js";
import { forgetDrafts, settingsTab } from "./settings.js";
import { isChecking, runningCheck, setupTab } from "./setup.js";
import { systemTab } from "./system.js";
import { forgetActions } from "./widgets.js";

const TABS = { setup: setupTab, settings: settingsTab, files: filesTab, health: healthTab, system: systemTab };
const LIVE_MS = 200;
const CALM_MS = 2000;

let wasChecking = false;

function openTab() {
  const named = location.hash.slice(1);
  if (Object.keys(TABS).includes(named)) return named;
  const first = board.state.is_set_up ? "health" : "setup";
  history.replaceState(null, "", `#${first}`);
  return first;
}

function content() {
  if (board.isLoggedOut) return el("main", { key: "login" }, loginScreen());
  if (!board.state) return null;
  if (isChecking()) {
    // That is where its result will be, whichever tab or phone began it.
    if (location.hash !== "#setup") history.replaceState(null, "", "#setup");
    return el("main", { key: "check" }, runningCheck());
  }
  const open = openTab();
  const tab = (name) => el("button", { type: "button", "aria-current": name === open, onclick: () => (location.hash = name) }, t(`owner.tab.${name}`));
  return [el("nav", Object.keys(TABS).map(tab)), el("main", { key: open }, TABS[open]())];
}

function draw() {
  const away = board.isAway && el("p.note.failed", { role: "alert" }, t("owner.error.away"));
  patch(byId("app"), el("header", el("h1", t("owner.heading")), languageSwitch(startAfresh)), away, content());
  if (wasChecking && !isChecking()) byId(board.state.check?.name)?.scrollIntoView({ block: "center" });
  wasChecking = isChecking();
  // The owner's hands are on the board, and not on the phone.
  keepAwake(wasChecking);
}

function startAfresh() {
  board.answers = {};
  forgetDrafts();
  forgetActions();
}

async function keepAsking() {
  if (!document.hidden && !board.isLoggedOut) await refresh();
  const isLive = isChecking() || (location.hash === "#health" && board.state?.sensors !== "none");
  setTimeout(keepAsking, isLive && !board.isAway ? LIVE_MS : CALM_MS);
}

document.documentElement.dataset.started = "";
addEventListener("hashchange", () => (startAfresh(), scrollTo(0, 0)));
startDrawing(draw, setTimeout);
keepAsking();
