// With printed decks, a player tells the board which mission or mystery card they have drawn.

import { choice, el, section, t } from "./lumiboard.js";
import { cardArt, cardName, cardOf } from "./cards.js";
import { withVerb } from "./choices.js";

export const drawChoices = ({ actions }) => [...withVerb(actions, "mission"), ...withVerb(actions, "draw")];

export function drawPicker(scene) {
  const option = (action) => {
    const [verb, word] = action.split(" ");
    const card = verb === "draw" && cardOf(word, scene);
    return choice(scene, action, card && cardArt(card), el("span", card ? cardName(card) : word));
  };
  const actions = drawChoices(scene);
  return actions.length > 0 && section(t("hand.hide_screen"), el("div.drawn-cards", actions.map(option)));
}
