// What a game's page may import. The server offers this file in every game's folder, as "./lumiboard.js",
// so `t` and `has` know whose words to look in.

import { phrasesOf } from "../../static/common/i18n.js";
import { chapterOf } from "../../static/phone/widgets.js";

const game = decodeURIComponent(new URL(import.meta.url).pathname.split("/").slice(-2)[0]);

// These are documented in docs/game-pages.md, and stay as they are.
export const { has, t } = phrasesOf(game);
export const chapter = chapterOf(t);
export { cellName } from "../../static/common/cells.js";
export { el, svg } from "../../static/common/dom.js";
export { positionOf } from "../../static/common/grid.js";
export { language } from "../../static/common/i18n.js";
export { seatName, seatSymbol, seatTag } from "../../static/common/seats.js";
export { icon } from "../../static/phone/icons.js";
export { button, choice, confirmButton, playerList, section } from "../../static/phone/widgets.js";

// These serve the built-in games, and may change.
export { SIZE, SQUARES, baffle, rounded, squareAt } from "../../static/common/grid.js";
export { capitalised, format, joinWords } from "../../static/common/i18n.js";
export { SEATS, SHAPES } from "../../static/common/seats.js";
export { actionWords, errorSentence } from "../../static/common/sentences.js";
export { ICONS } from "../../static/phone/icons.js";
export { coordinates, layer, squareInput } from "../../static/phone/squares.js";
export { dataTable, eventList, folded, legendList, stat, stepRow, whenAnswered, whySentence } from "../../static/phone/widgets.js";
