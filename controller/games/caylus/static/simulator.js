// The workers and the provost as the simulator draws them, and each player's points beside the board.

import { t } from "./lumiboard.js";

const WORKER =
  "M20 4a6 6 0 0 1 5.5 8.4c5 1.6 10 3.6 10 6.6 0 2.4-4 2.4-7 2.4 1 4 5.5 9 5.5 14.6h-9l-5-7-5 7h-9c0-5.6 4.5-10.6 5.5-14.6-3 0-7 0-7-2.4 0-3 5-5 10-6.6A6 6 0 0 1 20 4z";
const PROVOST = "M20 1l7 9-2.6 2.6a5 5 0 0 1-1.4 4c3 4 7 10 8.5 17 0 2-5 3.2-11.5 3.2S8.5 35.6 8.5 33.6c1.5-7 5.5-13 8.5-17a5 5 0 0 1-1.4-4L13 10z";

/** @type {GamePage["pieceShape"]} */
export const pieceShape = (label) => ({ outline: label === "provost" ? PROVOST : WORKER, badgeTop: 15.5 });

/** @type {GamePage["summary"]} */
export const summary = ({ state }, seat) => t("page.points", { n: state.scores[seat].total });
