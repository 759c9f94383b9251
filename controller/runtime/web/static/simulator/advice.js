// What the board waits for, what to click or drag for it, and why something was refused.

import { el } from "../common/dom.js";
import { gamePage, isSetAside } from "../common/games.js";
import { capitalised, has, t } from "../common/i18n.js";
import * as words from "../common/sentences.js";
import { caption, lessons } from "../common/voice.js";
import { isArmed } from "./faults.js";
import { phoneLink } from "./offers.js";
import { hasPieces, rig } from "./rig.js";

const OPTIONS_AROUND = 3;
const LESSONS_SHOWN = 3;

const isLive = (link) => Boolean(link.online && link.state && link.setup && link.prompt);
const isChoosing = ({ menu }) => Boolean(menu) && menu.cursor !== null;

export function advice(link) {
  if (!isLive(link)) return el("div.advice", { "data-code": "offline" }, el("p.sentence", { role: "status" }, t("sim.offline")), alerts([]));
  const { prompt } = link;
  const isAsleep = rig.hints.is_asleep;
  // Between matches, the offers above say all this.
  const isPlain = ["lobby", "over"].includes(prompt.code) && !isAsleep;
  return [
    lesson(link.state),
    el(
      "div.advice",
      { key: "advice", "data-code": isAsleep ? "asleep" : prompt.code, "data-seat": prompt.seat },
      el("p.sentence", { role: "status", class: isPlain && "visually-hidden" }, isAsleep ? t("sim.asleep") : headline(link)),
      alerts([...refusals(link), ...troubles(link)]),
      el("p.hint", isAsleep ? t("sim.do.wake") : [prompt.detail, prompt.detail && " ", instruction(link)]),
      !isAsleep && (menu(link) || tips(link)),
    ),
  ];
}

/** The button that most likely comes next. */
export function wantedButton(link) {
  if (!isLive(link) || link.state.stage !== "playing") return null;
  if (link.prompt.default || isChoosing(link.prompt)) return "ok";
  return link.prompt.code === "question" ? "next" : null;
}

/** The pieces that a hand should now take from the box, and those that it should move. */
export function wantedPieces(link) {
  const isWanted = isLive(link) && link.prompt.code === "decide" && !link.prompt.default && !link.prompt.answers.length;
  return isWanted ? { toPlace: rig.hints.to_place, toMove: rig.hints.to_move } : { toPlace: [], toMove: [] };
}

function lesson(state) {
  const earlier = lessons(state).slice(-LESSONS_SHOWN, -1).map(({ text, language }) => el("p.muted", { lang: language }, text));
  return state.guided && state.stage === "playing" && el("div.lesson", { key: "lesson" }, earlier, caption(state));
}

function headline({ state, setup, prompt }) {
  const code = prompt.code === "decide" && prompt.answers.length && rig.table.held.length === 0 ? "question" : prompt.code;
  return words.promptSentence({ state, setup, prompt: { ...prompt, code, detail: "" } });
}

function instruction(link) {
  const { prompt, setup } = link;
  const { toPlace, toMove } = wantedPieces(link);
  const named = (pieces) => words.pieceWords(pieces[0][0], pieces.length > 1 ? "" : pieces[0][1], link);
  if (prompt.code === "peek") return rig.hints.is_peek_open ? `${words.buttonHint(link)} ${t("sim.do.let_go")}` : t("sim.do.keep_holding");
  if (isChoosing(prompt)) return words.buttonHint(link);
  if (rig.table.held.length && !["fix", "carry"].includes(prompt.code)) return t("sim.do.drop");
  if (prompt.code === "lobby") return setup.has_buttons && el("span.about-buttons", t("sim.do.lobby"));
  if (prompt.code === "carry" && rig.table.helper) return t("sim.do.carried");
  if (["carry", "fix"].includes(prompt.code) && prompt.default !== "done") return t(`sim.do.${fixKind(prompt.fixes[0])}`);
  const orPhone = link.state.seats[prompt.seat]?.holder === "phone" && [" ", t("sim.do.or_phone")];
  if (toMove.length) return [t("sim.do.move", { piece: named(toMove) }), orPhone];
  if (toPlace.length) return [t("sim.do.place"), orPhone];
  if (["decide", "phone"].includes(prompt.code) && hasPieces() && rig.hints.light_to_move.length) {
    return capitalised(t(prompt.code === "phone" ? "sim.do.light_by_phone" : "sim.do.light", { piece: named(rig.hints.light_to_move) }));
  }
  if (prompt.code === "phone") return phoneLink("a", t("sim.phones.open"));
  if (prompt.code === "decide" && prompt.default && !prompt.answers.length) return t("sim.do.ok", { word: words.menuWord(prompt.default, [], link) });
  return words.buttonHint(link);
}

const fixKind = (fix) => (fix && !fix.source.length ? "fix_put" : fix && !fix.target.length ? "fix_take" : "fix_carry");

function tips(link) {
  const lines = hasPieces() ? [gamePage(link.state.game).tip({ ...link, hints: rig.hints })].flat().filter(Boolean) : [];
  return lines.length > 0 && el("ul.tips.muted", lines.map((line) => el("li", line)));
}

const alerts = (lines) => el("div", { role: "alert" }, lines.filter(Boolean).map((text) => el("p.aside", text)));

function refusals(link) {
  const gesture = rig.refusal.value;
  const key = `sim.refused.${gesture?.code}`;
  return [
    link.prompt.refusal && words.refusalSentence(link.prompt.refusal, link, hasPieces()),
    isArmed() ? t("sim.faults.aim") : gesture && t(has(key) ? key : "sim.refused.other", gesture),
  ];
}

function troubles(link) {
  const { prompt, status } = link;
  const broken = ["lights", "broker"].filter((part) => status?.[part]?.ok === false);
  return [
    prompt.claim && words.claimSentence(prompt.claim),
    status?.buttons?.ok === false && words.healthSentence("buttons", status),
    prompt.fixes?.length && !["carry", "fix"].includes(prompt.code) && words.fixSentence(prompt.fixes[0], link),
    ...broken.map((part) => t(`sim.trouble.${part}`, { detail: status[part].detail ?? "" })),
    isSetAside(link.state.game) && t("plain.set_aside"),
  ];
}

function menu(link) {
  const { menu, answers } = link.prompt;
  // An answer is a whole sentence, and the hint already has the one that is lit.
  if (!isChoosing(link.prompt) || answers.length) return null;
  const first = Math.max(0, Math.min(menu.cursor - OPTIONS_AROUND, menu.options.length - 2 * OPTIONS_AROUND - 1));
  const shown = menu.options.slice(first, first + 2 * OPTIONS_AROUND + 1);
  const option = (word, order) =>
    el("li", { "aria-current": first + order === menu.cursor, "data-word": word }, words.optionWord(word, link));
  return el(
    "ol.menu",
    words.menuTrail(menu, link).map((word) => el("li.trail", `${word} ›`)),
    first > 0 && el("li.trail", "…"),
    shown.map(option),
    first + shown.length < menu.options.length && el("li.trail", "…"),
  );
}
