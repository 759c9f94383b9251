// The coach's advice, on request: the best choice, and the turns that each choice leaves.

import { el, svg } from "../../common/dom.js";
import { language, t } from "../../common/i18n.js";
import { actionWords, errorSentence } from "../../common/words.js";
import { icon } from "../icons.js";
import { button, capitalised, section } from "../widgets.js";
import { candidates, choose, squaresOf } from "./choices.js";
import { at } from "./geometry.js";

const LISTED = 30;

export const tenths = (turns, signDisplay = "auto") =>
  turns.toLocaleString(language(), { minimumFractionDigits: 1, maximumFractionDigits: 1, signDisplay });

const hint = (scene) => (scene.draft.coach && scene.actions.length ? scene.answer("hint", {}, scene.state.seq) : null);

/** The choices, best first. Empty unless the coach has been asked and has answered. */
export function advice(scene) {
  const answer = hint(scene);
  return (answer?.fresh && answer.result) || [];
}

export function coachRemark(scene) {
  const answer = hint(scene);
  if (!answer) return null;
  if (answer.error) return errorSentence(answer.error);
  const [best] = advice(scene);
  if (!best) return t("link.loading");
  const chosen = advice(scene).find(({ action }) => action === scene.draft.action);
  if (!chosen || chosen === best) {
    return t("race.coach.best", { action: actionWords(best.action, scene), turns: tenths(best.turns) });
  }
  return t("race.coach.other", { turns: tenths(chosen.turns), best: tenths(best.turns) });
}

export function adviceMarks(scene) {
  const shown = new Set([...candidates(scene), "stay"]);
  const mark = ({ action, turns }, rank) =>
    shown.has(action) &&
    (rank === 0 || !/^(block|zipline)/.test(action)) &&
    svg(
      "g",
      { transform: at(squaresOf(action, scene)[0]), class: [rank === 0 && "best", action === "stay" && "under-pawn"] },
      svg("rect", { x: -9.5, y: -5.5, width: 19, height: 11, rx: 3 }),
      svg("text", tenths(turns)),
    );
  return advice(scene).map(mark);
}

export function adviceList(scene) {
  const row = ({ action, turns }, rank) =>
    button(
      ".advice-row",
      () => choose(scene, action),
      { key: action, "aria-pressed": action === scene.draft.action, "data-action": action },
      rank === 0 && icon("coach"),
      el("span.grow", capitalised(actionWords(action, scene))),
      t("race.coach.turns", { turns: tenths(turns) }),
    );
  const rows = advice(scene).slice(0, LISTED).map(row);
  return rows.length > 0 && section(t("race.coach.title"), rows);
}
