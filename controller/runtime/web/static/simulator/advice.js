// What the board waits for, what to click or drag for it, and why something was refused.

import { squareWords } from "../common/cells.js";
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
const areHintsFor = ({ seat }) => rig.hints.turn === seat;
const isOnPhone = ({ state, prompt }) => state.seats[prompt.seat]?.holder === "phone";

/** The square on which a piece from the box stands for a tap, if that is all that is out of place. */
function tappedSquare({ fixes = [] }) {
  const square = fixes.length === 1 && !fixes[0].target.length && fixes[0].source[0];
  return rig.hints.to_tap.includes(square) && square;
}

export function advice(link) {
  if (!isLive(link)) return el("div.advice", { "data-code": "offline" }, el("p.sentence", { role: "status" }, t("sim.offline")), alerts([]));
  const { prompt } = link;
  const isAsleep = rig.hints.is_asleep;
  // Between matches, the offers above say all this.
  const isPlain = ["lobby", "over"].includes(prompt.code) && !isAsleep;
  const told = hasPieces() ? [gamePage(link.state.game).tip({ ...link, hints: rig.hints })].flat().filter(Boolean) : [];
  const step = told.map((line) => typeof line === "object" && line?.step).find(Boolean);
  const toPhone = ["decide", "phone"].includes(prompt.code) && (prompt.code === "phone" || isOnPhone(link));
  return [
    lesson(link.state),
    el(
      "div.advice",
      { key: "advice", "data-code": isAsleep ? "asleep" : prompt.code, "data-seat": prompt.seat },
      el("p.sentence", { role: "status", class: isPlain && "visually-hidden" }, isAsleep ? t("sim.asleep") : headline(link)),
      alerts([...refusals(link), ...troubles(link)]),
      el("p.hint", isAsleep ? t("sim.do.wake") : [prompt.detail, prompt.detail && " ", instruction(link, step), toPhone && [" ", phoneLink("a", t("sim.phones.open"))]]),
      !isAsleep && (menu(link) || tips(told.filter((line) => typeof line === "string"))),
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
  const isWanted = isLive(link) && areHintsFor(link.prompt) && link.prompt.code === "decide" && !link.prompt.default && !link.prompt.answers.length;
  return isWanted ? { toPlace: rig.hints.to_place, toMove: rig.hints.to_move } : { toPlace: [], toMove: [] };
}

function lesson(state) {
  const earlier = lessons(state).slice(-LESSONS_SHOWN, -1).map(({ text, language }) => el("p.muted", { lang: language }, text));
  return state.guided && state.stage === "playing" && el("div.lesson", { key: "lesson" }, earlier, caption(state));
}

function headline(link) {
  const { state, setup, prompt } = link;
  if (tappedSquare(prompt)) return t("sim.tapping", { square: squareWords(tappedSquare(prompt), link) });
  const code = prompt.code === "decide" && prompt.answers.length && rig.table.held.length === 0 ? "question" : prompt.code;
  return words.promptSentence({ state, setup, prompt: { ...prompt, code, detail: "" } });
}

/** What to click or drag. A game may word that `step` itself. */
function instruction(link, step) {
  const { prompt, setup } = link;
  const { toPlace, toMove } = wantedPieces(link);
  const named = (pieces) => words.pieceWords(pieces[0][0], pieces.length > 1 ? "" : pieces[0][1], link);
  if (prompt.code === "peek") return rig.hints.is_peek_open ? step ?? `${words.buttonHint(link)} ${t("sim.do.let_go")}` : t("sim.do.keep_holding");
  if (tappedSquare(prompt)) return t("sim.do.tap");
  if (isChoosing(prompt)) return words.buttonHint(link);
  if (rig.table.held.length && !["fix", "carry"].includes(prompt.code)) return t("sim.do.drop");
  if (prompt.code === "lobby") return setup.has_buttons && el("span.about-buttons", t("sim.do.lobby"));
  if (prompt.code === "carry" && rig.table.helper) return t("sim.do.carried");
  if (["carry", "fix"].includes(prompt.code) && prompt.default !== "done") return fixInstruction(prompt.fixes[0], link);
  if (step) return step;
  const orPhone = isOnPhone(link) && [" ", t("sim.do.or_phone")];
  if (toMove.length) return [t("sim.do.move", { piece: named(toMove) }), orPhone];
  if (toPlace.length) return [t("sim.do.place"), orPhone];
  if (["decide", "phone"].includes(prompt.code) && hasPieces() && areHintsFor(prompt) && rig.hints.light_to_move.length) {
    return capitalised(t(prompt.code === "phone" ? "sim.do.light_by_phone" : "sim.do.light", { piece: named(rig.hints.light_to_move) }));
  }
  if (prompt.code === "phone") return "";
  if (prompt.code === "decide" && prompt.default && !prompt.answers.length) return t("sim.do.ok", { word: words.menuWord(prompt.default, [], link) });
  return prompt.code === "decide" && isOnPhone(link) && !prompt.answers.length ? t("sim.do.phone") : words.buttonHint(link);
}

function fixInstruction(fix, link) {
  if (!fix?.target.length) return fix && t("sim.do.fix_take");
  return t(fix.source.length ? "sim.do.fix_carry" : "sim.do.fix_put", { to: gamePage(link.state.game).placeWords(fix.target, link) });
}

const tips = (lines) => lines.length > 0 && el("ul.tips.muted", lines.map((line) => el("li", line)));

const alerts = (lines) => el("div", { role: "alert" }, lines.filter(Boolean).map((text) => el("p.aside", text)));

function refusals(link) {
  const gesture = rig.refusal.value;
  const key = `sim.refused.${gesture?.code}`;
  const { refusal } = link.prompt;
  const isOwnPeek = refusal?.code === "refused.cannot_peek" && isOnPhone(link);
  return [
    isOwnPeek ? t("sim.refused.peek") : refusal && words.refusalSentence(refusal, link, hasPieces()),
    isArmed() ? t("sim.faults.aim") : gesture && t(has(key) ? key : "sim.refused.other", { square: gesture.square && squareWords(gesture.square, link) }),
  ];
}

function troubles(link) {
  const { prompt, status } = link;
  const broken = ["lights", "broker"].filter((part) => status?.[part]?.ok === false);
  return [
    prompt.claim && words.claimSentence(prompt.claim),
    status?.buttons?.ok === false && words.healthSentence("buttons", status),
    prompt.fixes?.length && !["carry", "fix"].includes(prompt.code) && !tappedSquare(prompt) && words.fixSentence(prompt.fixes[0], link),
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
