// Caylus Magna Carta on the companion page. See games.js for what each export is for.

import { castle } from "./castle.js";
import { buildableCards, hand, ownCards } from "./hand.js";
import "./phrases.js";
import { holdings, players } from "./players.js";
import { road } from "./road.js";

export { bannerExtra, controls, myTurn, remark } from "./controls.js";
export { outcome, players, tally } from "./players.js";
export { poster } from "./poster.js";
export { board } from "./road.js";
export { rules } from "./rules.js";

export const usesDie = false;

export const headlineIcon = ({ code }) => ({ prestige_built: "trophy", castle_gold: "castle", tokens_discarded: "castle" })[code];

const roadScreen = (scene) => [
  scene.state.phase === "mulligan" && scene.actions.length > 0 && ownCards(scene),
  castle(scene),
  road(scene),
  players(scene),
  holdings(scene),
];

export const tabs = [
  { id: "road", icon: "road", render: roadScreen },
  { id: "hand", icon: "cards", render: hand, forPlayers: true, badge: buildableCards },
];
