// The coach's advice, on request: the best choice, and the turns that each choice leaves.

import { actionWords, button, capitalised, el, errorSentence, icon, language, section, svg, t } from "./lumiboard.js";
import { at, candidates, choose, squaresOf } from "./choices.js";

const LISTED = 30;

export const tenths = (turns) => turns.toLocaleString(language(), { minimumFractionDigits: 1, maximumFractionDigits: 1 });

// Blocks are ranked by their harm to rivals, so the player's own turns say nothing about them.
const isBlock = (action) => action.startsWith("block");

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
  const action = actionWords(best.action, scene);
  if (isBlock(best.action)) return t("coach.block", { action });
  if (!chosen || chosen === best) return t("coach.best", { action, turns: tenths(best.turns) });
  // A zipline may shorten the way, and still be better placed once the die is known.
  if (chosen.turns < best.turns) return t("coach.can_wait", { action, turns: tenths(chosen.turns) });
  return t("coach.other", { turns: tenths(chosen.turns), best: tenths(best.turns) });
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
      svg("text", isBlock(action) ? "★" : tenths(turns)),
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
      !isBlock(action) && t("coach.turns", { turns: tenths(turns) }),
    );
  const rows = advice(scene).slice(0, LISTED).map(row);
  return rows.length > 0 && section(t(isBlock(advice(scene)[0].action) ? "coach.block_title" : "coach.title"), rows);
}
