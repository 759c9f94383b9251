// The phone's frame: a title, one screen, and within reach of the thumb the dock and the tabs.

import { el } from "../../common/dom.js";
import { capitalised, languageSwitch, phrasesOf, plainWords, t } from "../../common/i18n.js";
import { seatName, seatSymbol, seatTag } from "../../common/seats.js";
import { gameName, pastActionWords } from "../../common/sentences.js";
import { gamePage } from "../../common/games.js";
import { caption } from "../../common/voice.js";
import { icon } from "../icons.js";
import { isPlain } from "../secure.js";
import { secureDock } from "./secure.js";
import { joinDock, wayBack } from "./seats.js";
import { takePhoneButton } from "./sharing.js";
import { historyScreen, replayPage } from "./history.js";
import { lobbyDock, lobbyScreen } from "./lobby.js";
import { alerts, headline, takenBackLine, turnBanner } from "./status.js";
import { resultDock, resultScreen } from "./result.js";
import { tableScreen } from "./table.js";
import { button, eventList, section } from "../widgets.js";

const LOBBY = { id: "lobby", icon: "people", render: lobbyScreen };
const RESULT = { id: "result", icon: "trophy", render: resultScreen };
const LOG = { id: "log", icon: "log", render: logScreen };
const RULES = { id: "rules", icon: "rules", render: (scene) => gamePage(scene.state.game).rules(scene) };
const HISTORY = { id: "history", icon: "history", render: historyScreen };
const TABLE = { id: "table", icon: "table", render: tableScreen };

let lastStage = null;

export function phoneFrame(scene) {
  leaveScreenOfLastStage(scene.state.stage);
  const title = ({ id }) => phrasesOf(scene.state.game).first([`tab.${id}`], capitalised(plainWords(id)));
  const [route, match] = location.hash.slice(1).split("/");
  const tabs = tabsOf(scene);
  const tab = [...tabs, HISTORY, RULES].find(({ id }) => id === route) ?? tabs[0];
  const replay = tab === HISTORY && /^\d+$/.test(match) ? replayPage(scene, Number(match)) : null;
  const game = replay?.game ?? scene.state.game;
  const content = el(
    "div.phone",
    { key: "phone", class: hasTakeBack(scene, replay) && "with-take-back", "data-seq": scene.state.seq, "data-stage": scene.state.stage },
    header(scene, game, replay),
    headline(scene),
    el(
      "main.stack",
      { key: `${tab.id} ${match}`, tabindex: 0, "aria-label": title(tab) },
      replay?.screen ?? tab.render(scene),
    ),
    el(
      "section.dock",
      { "aria-label": t("dock.label"), class: (scene.actions.length > 0 || scene.passTo) && "my-turn", "data-seat": scene.seat ?? scene.passTo },
      alerts(scene),
      caption(scene.state),
      replay ? [backToMatch(scene), replay.dock] : dock(scene),
    ),
    el(
      "nav.tabs",
      { "aria-label": t("tab.label") },
      tabs.map((each) => tabLink(each, title(each), each === tab, each.badge?.(scene))),
    ),
  );
  return { game, content };
}

/** @returns {Tab[]} */
function tabsOf({ state, seat }) {
  if (state.stage === "lobby") return [LOBBY, RULES, HISTORY, TABLE];
  const own = gamePage(state.game).tabs;
  if (state.stage === "over") return [RESULT, own[0], LOG, HISTORY, TABLE];
  return [...own.filter(({ forPlayers }) => seat || !forPlayers), LOG, RULES, TABLE];
}

// The start and the end of a match bring every phone to the screen that matters, unless it is in a replay.
function leaveScreenOfLastStage(stage) {
  if (lastStage && stage !== lastStage && !location.hash.startsWith("#history/")) history.replaceState(null, "", location.pathname);
  lastStage = stage;
}

function header(scene, game, replay) {
  const { state, seat, seats } = scene;
  const holder = seat ? seatTag(seat, { seats: state.seats }) : seats.length ? sharedBy(seats, state) : t("seats.watching");
  const round = !replay && state.stage === "playing" && state.round > 0 && phrasesOf(state.game).t("turn.round", { n: state.round });
  return el(
    "header.top",
    el(
      "div.titles",
      el("h1", state.stage === "lobby" && !replay ? "Lumiboard" : gameName(game)),
      el("p.muted", holder, round && el("span", round)),
    ),
    languageSwitch(),
    hasTakeBack(scene, replay) && takeBackButton(scene),
  );
}

const hasTakeBack = ({ seats, state }, replay) => seats.length > 0 && state.stage !== "lobby" && !replay;

const sharedBy = (seats, state) =>
  el("span.shared-by", { role: "img", "aria-label": t("sharing.held_by", { who: seats.map((seat) => seatName(seat, state)) }) }, seats.map(seatSymbol));

/** It stays in its place when it is too late, and a tap then says why. */
function takeBackButton(scene) {
  const last = scene.lastDecision;
  const title = last && t("take_back.what", { action: pastActionWords(last, scene) });
  return button(".take-back", scene.takeBack, { "aria-disabled": !last, title }, icon("undo"), t("take_back.button"));
}

/** A replay takes the dock, so this says that a match is on, and when it waits for this phone. */
function backToMatch({ state, seats, actions, passTo }) {
  if (state.stage !== "playing" || !seats.length) return null;
  const isAwaited = actions.length > 0 || passTo;
  const words = isAwaited ? `${t("turn.mine")} ${t("history.back")}` : t("history.back");
  return el("a.button.back-to-match", { key: "back", href: "#", class: isAwaited && "primary" }, words);
}

function dock(scene) {
  if (isPlain) return [scene.state.stage === "playing" && turnBanner(scene), secureDock(scene)];
  if (scene.state.stage === "lobby") return lobbyDock(scene);
  if (scene.state.stage === "over") return [resultDock(scene), !scene.seats.length && wayBack(scene)];
  if (scene.seat) return [turnBanner(scene), gamePage(scene.state.game).controls(scene)];
  if (!scene.seats.length) return [turnBanner(scene), wayBack(scene), joinDock(scene)];
  const latest = !takenBackLine(scene) && el("div.latest.between-turns", { key: "latest" }, eventList(scene, scene.log, 2));
  return [turnBanner(scene), latest, takePhoneButton(scene)];
}

const tabLink = (tab, title, current, count) =>
  el(
    "a",
    { key: tab.id, href: `#${tab.id}`, "aria-current": current ? "page" : null },
    icon(tab.icon),
    title,
    count > 0 && el("span.badge", { role: "img", "aria-label": t("tab.playable", { n: count }) }, String(count)),
  );

function logScreen(scene) {
  return [gamePage(scene.state.game).tally(scene), section(t("tab.log"), eventList(scene, scene.log))];
}
