// Whose turn it is, and whatever keeps the table from playing.

import { el } from "../../common/dom.js";
import { t } from "../../common/i18n.js";
import { seatSymbol } from "../../common/seats.js";
import { buttonHint, claimSentence, fixSentence, promptSentence } from "../../common/sentences.js";
import { gamePage, isSetAside } from "../../common/games.js";
import { icon } from "../icons.js";

const FIXES_LISTED = 3;
const FIXING = new Set(["carry", "fix"]);
const TROUBLES = { outage: "sensors", storage: "storage" };

export function turnBanner(scene) {
  const { state, prompt, actions } = scene;
  const game = gamePage(state.game);
  const mine = actions.length > 0 && ["decide", "phone", "die", "card", ...Object.keys(TROUBLES)].includes(prompt.code);
  const told = prompt.code in TROUBLES ? { ...scene, prompt: { code: "decide", seat: state.turn } } : scene;
  const remark = game.remark(scene);
  const toFix = !remark && FIXING.has(prompt.code) ? prompt.fixes.length : 0;
  return el(
    "div.banner",
    { key: "banner", class: toFix > 0 && "fixing", "data-seat": state.turn },
    el("span.banner-mark", toFix ? icon(prompt.code === "fix" ? "warning" : "block") : state.turn && seatSymbol(state.turn)),
    el(
      "p",
      { role: "status" },
      remark || (mine ? [el("strong", t("turn.mine")), " ", game.myTurn(scene)] : promptSentence(told)),
      !remark && needsButtons(prompt) && el("span.muted", " ", buttonHint(scene)),
      toFix > 1 && el("span.muted", " ", t("turn.more_fixes", { n: toFix - 1 })),
    ),
    game.bannerExtra(scene),
  );
}

/** The board waits for a press that no phone can make. */
const needsButtons = (prompt) => prompt.code === "question" || prompt.default === "done";

export function alerts(scene) {
  const lines = alertSentences(scene).filter(Boolean);
  return el(
    "div.alerts",
    { key: "alerts", role: "alert" },
    lines.map((line) => el("p", icon("warning"), line)),
  );
}

function alertSentences(scene) {
  const { online, notice, prompt, state } = scene;
  if (!online) return [t("link.lost")];
  const hasBanner = state.stage === "playing";
  const trouble = prompt.code in TROUBLES && t(`fault.${TROUBLES[prompt.code]}`);
  const inBanner = hasBanner && FIXING.has(prompt.code) && !gamePage(state.game).remark(scene);
  const fixes = inBanner ? [] : prompt.fixes.slice(0, FIXES_LISTED);
  return [
    notice,
    trouble,
    prompt.claim && claimSentence(prompt.claim, scene),
    ...fixes.map((fix) => fixSentence(fix, scene)),
  ];
}

/** The parts of the board that are out of order, each with the board's own account of why. */
export function faults({ state, setup, status }) {
  const broken = ["sensors", "lights", "storage", "broker"].filter((part) => status?.[part]?.ok === false);
  return [
    ...broken.map((part) => el("span", t(`fault.${part}`), " ", el("span", { lang: "en" }, status[part].detail))),
    ...(status?.masked?.length ? [t("event.masked", { squares: status.masked })] : []),
    ...setup.set_aside.map(({ name, part }) => t(["game", "bot"].includes(part) ? "fault.plug_in" : "fault.extra", { name, part })),
    ...(isSetAside(state.game) ? [t("plain.set_aside")] : []),
  ].map((line) => el("p.fault", icon("warning"), line));
}
