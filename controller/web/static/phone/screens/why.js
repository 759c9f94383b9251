// The board's own reason why a piece can or cannot go on a square.

import { errorSentence, reasonSentence } from "../../common/words.js";

export function whySentence(scene, square) {
  const { result, error, fresh } = scene.answer("why", { square }, scene.state.seq);
  if (!fresh) return "…";
  return error ? errorSentence(error) : reasonSentence(result, scene);
}
