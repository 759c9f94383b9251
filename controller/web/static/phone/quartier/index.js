// Quartier Central on the companion page. See games.js for what each export is for.

import { el } from "../../common/dom.js";
import { eventList } from "../screens/log.js";
import { city } from "./city.js";
import { adviceList } from "./coach.js";
import { hand } from "./hand.js";
import "./phrases.js";
import { players } from "./players.js";

export { picture as board } from "./city.js";
export { bannerExtra, controls, myTurn, remark } from "./controls.js";
export { players, tally } from "./players.js";
export { poster } from "./poster.js";
export { outcome } from "./review.js";
export { rules } from "./rules.js";

export const usesDie = true;

const cityScreen = (scene) => [
  players(scene),
  city(scene),
  adviceList(scene) || el("div.latest", eventList(scene, scene.log, 3)),
];

export const tabs = [
  { id: "city", icon: "city", render: cityScreen },
  { id: "hand", icon: "cards", render: hand, forPlayers: true },
];
