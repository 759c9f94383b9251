// What the simulator says of a race, beside the board.

import { t } from "./lumiboard.js";

/** @type {GamePage["summary"]} */
export function summary({ state }, seat) {
  const { ladders, cards, found } = state.players[seat];
  const parts = [t("sim.goods.ladders", { n: ladders }), cards && t("sim.goods.cards", { n: cards }), found && t("sim.goods.key")];
  return parts.filter(Boolean).join(" · ");
}

/**
 * What a newcomer cannot guess from the lights.
 * @type {GamePage["tip"]}
 */
export function tip({ state, prompt }) {
  if (prompt.code !== "decide" || state.stage !== "playing") return null;
  if (state.ladder_moves.length) return t("sim.tip.ladder");
  if (state.phase !== "roll") return null;
  if (state.players[state.turn].found) return t("sim.tip.door");
  return state.seats[state.turn].holder === "phone" ? null : t("sim.tip.peek");
}
