// Quartier Central on the pages. docs/game-pages.md says what each export is for.

import { el, eventList } from "./lumiboard.js";
import { cardIcon, cardOf, drawPicker } from "./cards.js";
import { city } from "./city.js";
import { adviceList } from "./coach.js";
import { hand, playableCards } from "./hand.js";
import { players } from "./players.js";

export { picture as board } from "./city.js";
export { bannerExtra, controls, myTurn, remark } from "./controls.js";
export { players, tally } from "./players.js";
export { poster } from "./poster.js";
export { outcome } from "./review.js";
export { rules } from "./rules.js";
export { describeSquare, sheet, summary, tip } from "./sheet.js";
export { actionWords, decisionSentence, eventSentence, menuWord, questionSentence, reasonSentence } from "./wording.js";

export function headlineIcon({ code, args }, link) {
  if (code === "card_drawn" || code === "card_played") return cardIcon(cardOf(args.card, link));
  return { card_kept: "cards", key_found: "key" }[code];
}

// The dock then has the latest events.
const isWaiting = ({ seat, state, actions }) => seat && state.stage === "playing" && !actions.length;

const cityScreen = (scene) => [
  drawPicker(scene),
  players(scene),
  city(scene),
  adviceList(scene) || (!isWaiting(scene) && el("div.latest", eventList(scene, scene.log, 3))),
];

export const tabs = [
  { id: "city", icon: "city", render: cityScreen },
  { id: "hand", icon: "cards", render: hand, forPlayers: true, badge: playableCards },
];
