// Caylus Magna Carta on the companion page. See games.js for what each export is for.

import { hand } from "./hand.js";
import "./phrases.js";
import { players } from "./players.js";
import { castle, road } from "./road.js";

export { bannerExtra, controls, myTurn, remark } from "./controls.js";
export { outcome, players, tally } from "./players.js";
export { poster } from "./poster.js";
export { board } from "./road.js";
export { rules } from "./rules.js";

export const usesDie = false;

export const tabs = [
  { id: "road", icon: "road", render: (scene) => [players(scene), castle(scene), road(scene)] },
  { id: "hand", icon: "cards", render: hand, forPlayers: true },
];
