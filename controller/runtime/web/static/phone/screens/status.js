// Whose turn it is, what has just happened, and whatever keeps the table from playing.

import { squareNames } from "../../common/cells.js";
import { el } from "../../common/dom.js";
import { buttonHint, eventSentence, fixSentence, healthSentence, promptSentence, troubledParts } from "../../common/sentences.js";
import { t } from "../../common/i18n.js";
import { seatName, seatSymbol } from "../../common/seats.js";
import { gamePage, isSetAside } from "../../common/games.js";
import { icon } from "../icons.js";
import { button } from "../widgets.js";
import { awayLine, claimLine } from "./seats.js";
import { voteLine } from "./leaving.js";
import { leftOutLine } from "./resuming.js";

const FIXES_LISTED = 3;
const FIXING = new Set(["carry", "fix"]);
const TROUBLES = { outage: "sensors", storage: "storage" };
const DECIDING = ["decide", "phone", "die", "card", ...Object.keys(TROUBLES)];

export function turnBanner(scene) {
  const { state, prompt, actions } = scene;
  const game = gamePage(state.game);
  const mine = actions.length > 0 && DECIDING.includes(prompt.code);
  const told = prompt.code in TROUBLES ? { ...scene, prompt: { code: "decide", seat: state.turn } } : scene;
  const addressed = ["look", "peek"].includes(prompt.code) ? prompt.seat : state.turn;
  const remark = game.remark(scene);
  const isPassing = scene.passTo && (scene.passTo !== state.turn || DECIDING.includes(prompt.code));
  const forOthers = () => (isPassing ? el("strong", t("sharing.pass_to", { who: seatName(scene.passTo, state) })) : promptSentence(told));
  const toFix = !remark && FIXING.has(prompt.code) ? prompt.fixes.length : 0;
  return el(
    "div.banner",
    { key: "banner", class: toFix > 0 && "fixing", "data-seat": addressed },
    el("span.banner-mark", toFix ? icon(prompt.code === "fix" ? "warning" : "block") : addressed && seatSymbol(addressed)),
    el(
      "p",
      { role: "status" },
      remark || (mine ? [el("strong", t("turn.mine")), " ", game.myTurn(scene)] : forOthers()),
      !remark && needsButtons(prompt) && el("span.muted", " ", buttonHint(scene)),
      toFix > 1 && el("span.muted", " ", t("turn.more_fixes", { n: toFix - 1 })),
    ),
    game.bannerExtra(scene),
  );
}

/** The board waits for a press that no phone can make. */
const needsButtons = (prompt) => ["question", "look"].includes(prompt.code) || prompt.default === "done";

export function alerts(scene) {
  const lines = scene.online ? alertSentences(scene).filter(Boolean) : [t("link.lost")];
  return el(
    "div.alerts",
    { key: "alerts", role: "alert" },
    lines.map((line) => (line.className === "good-news" ? el("p.note", icon("check"), line) : el("p", icon("warning"), line))),
  );
}

function alertSentences(scene) {
  const { notice, prompt, state, status } = scene;
  const hasBanner = state.stage === "playing";
  const trouble = prompt.code in TROUBLES && t(`fault.${TROUBLES[prompt.code]}`);
  const inBanner = hasBanner && FIXING.has(prompt.code) && !gamePage(state.game).remark(scene);
  const fixes = inBanner ? [] : prompt.fixes.slice(0, FIXES_LISTED);
  return [
    notice,
    trouble,
    status?.buttons?.ok === false && hasBanner && healthSentence("buttons", status),
    hasBanner && lossNotice(scene),
    takenBackLine(scene),
    claimLine(scene),
    voteLine(scene),
    awayLine(scene),
    leftOutLine(scene),
    ...fixes.map((fix) => fixSentence(fix, scene)),
  ];
}

/** Says what has just been taken back, until the table has moved on. */
export function takenBackLine(scene) {
  const last = scene.recent[scene.recent.length - 1];
  return last?.code === "undone" && el("span.good-news", eventSentence(last, scene));
}

/** The match may have gone back a few moves, so its players are told until they have read it. */
function lossNotice({ status, seats, kept, keep }) {
  const { code, detail } = status?.storage ?? {};
  if (code !== "record_incomplete" || !seats.length || kept.lossRead === detail) return null;
  return el("span", healthSentence("storage", status), " ", button("", () => keep({ lossRead: detail }), t("health.understood")));
}

const healthReport = (part, status) =>
  el(
    "div",
    healthSentence(part, status),
    status[part].detail && el("details", el("summary", t("health.details")), el("span", { lang: "en" }, status[part].detail)),
  );

/** The parts of the board that are out of order, each with the board's own account of why. */
export function faults(scene) {
  const { state, setup, status } = scene;
  return [
    ...troubledParts(status).map((part) => healthReport(part, status)),
    ...(status?.masked?.length ? [t("event.masked", { squares: squareNames(status.masked, scene) })] : []),
    ...setup.set_aside.map(({ name, part }) => t(["game", "bot"].includes(part) ? "fault.plug_in" : "fault.extra", { name, part })),
    ...(isSetAside(state.game) ? [t("plain.set_aside")] : []),
  ].map((line) => el("div.fault", icon("warning"), line));
}

/** The latest of the recent events that are worth announcing. */
export function headline(scene) {
  const { game, stage } = scene.state;
  const headlineIcon = (event) => stage === "playing" && gamePage(game).headlineIcon(event, scene);
  const latest = scene.recent.filter((event) => event.code === "undone" || headlineIcon(event)).pop();
  const event = latest?.code !== "undone" && latest;
  const sentence = event && eventSentence(event, scene);
  return el(
    "div.headline",
    { key: "headline", role: "status" },
    event && el("p", { key: `${event.seq} ${event.code}`, "data-seat": event.args.seat }, icon(headlineIcon(event)), sentence),
  );
}
