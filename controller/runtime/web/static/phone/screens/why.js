// The board's own reason why a piece can or cannot go on a square.

import { t } from "../../common/i18n.js";
import { seatName } from "../../common/seats.js";
import { errorSentence, reasonSentence } from "../../common/sentences.js";

export function whySentence(scene, square) {
  const { result, error, fresh } = scene.answer("why", { square }, scene.state.seq);
  if (!fresh) return "…";
  if (error) return errorSentence(error);
  const { turn } = scene.state;
  const reason = reasonSentence(result, scene);
  // The board answers for the player to move, who may be a rival.
  return turn && turn !== scene.seat ? t("turn.why_for", { who: seatName(turn, scene.state), reason }) : reason;
}
