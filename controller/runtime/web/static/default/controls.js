// The dock of any game: the actions that have no square, and the button that confirms.

import { squareWords } from "../common/cells.js";
import { el, svg } from "../common/dom.js";
import { capitalised, t } from "../common/i18n.js";
import { actionWords, menuWord, rankWords } from "../common/sentences.js";
import { button, choice, confirmButton, iconButton, stepRow, whySentence } from "../phone/widgets.js";
import { choose, isOnBoard, offersOf, rivalsOf } from "./choices.js";
import { token } from "./pieces.js";

const LISTED_AT_ONCE = 8;

/** @type {GamePage["myTurn"]} */
export function myTurn(scene) {
  const offers = offersOf(scene);
  if (scene.draft.action) return "";
  if (offers.some((offer) => offer.lift)) return t("plain.tap_piece");
  return offers.some(isOnBoard) ? t("plain.tap_square") : "";
}

/** @type {GamePage["remark"]} */
export function remark(scene) {
  const { square, action, from } = scene.draft;
  if (rivalsOf(scene).length > 1) return t("plain.several");
  if (!square || action) return null;
  return from ? t("plain.tap_target") : whySentence(scene, square);
}

/** @type {GamePage["controls"]} */
export function controls(scene) {
  const offers = offersOf(scene);
  const onBoard = offers.filter(isOnBoard);
  const usual = scene.draft.square ? undefined : offers.find((offer) => offer.default)?.action;
  const offBoard = offers.length === 1 && usual ? [] : offers.filter((offer) => !isOnBoard(offer));
  const index = onBoard.findIndex((offer) => offer.action === scene.draft.action);
  const confirm = confirmButton(scene, t(offers.length ? "plain.choose" : "plain.wait"), scene.draft.action ?? usual);
  // Beside moves on the board, actions such as resigning stay out of the thumb's way until they are asked for.
  const isFolded = onBoard.length > 0 && offBoard.length > 0;
  const isOpen = !isFolded || Boolean(scene.draft.path && !scene.draft.square);
  const toggle = () => scene.setDraft({ path: isOpen ? null : [], action: null, square: null, from: null });
  const buttons = isOpen && offBoard.length ? menu(scene, offBoard) : waysToOneEnd(scene);
  return [
    buttons.length > 0 && el("div.choices", { key: "choices" }, buttons),
    stepRow(onBoard, index, (offer) => choose(scene, offer), confirm, isFolded && iconButton("more", t("plain.more"), toggle, { "aria-expanded": isOpen })),
  ];
}

/**
 * A button for each action that ends where the chosen one does, if there are several. It says how they differ.
 * @param {Scene} scene
 */
function waysToOneEnd(scene) {
  const rivals = rivalsOf(scene);
  const isOnePiece = new Set(rivals.map(({ lift }) => lift?.spot)).size === 1;
  const differBy = (part) => isOnePiece && rivals.every(part) && new Set(rivals.map(part)).size === rivals.length;
  /** @param {Offer} offer */
  const words = ({ action, drop, route = [] }) => {
    if (drop && differBy((offer) => offer.drop?.rank)) {
      return [svg("svg.piece-icon", { viewBox: "-5 -5 10 10", "aria-hidden": true }, token(drop, scene)), capitalised(rankWords(drop.rank, scene))];
    }
    if (differBy((offer) => offer.route?.join())) return t("plain.via", { stops: route.map((spot) => squareWords(spot, scene)) });
    return capitalised(actionWords(action, scene));
  };
  const option = (offer) => {
    const { action } = offer;
    return button(".way", () => scene.setDraft({ action }), { key: action, "data-action": action, "aria-pressed": action === scene.draft.action }, words(offer));
  };
  return rivals.length > 1 ? rivals.map(option) : [];
}

/**
 * A few actions are listed whole. More are reached word by word, as with the board's buttons.
 * @param {Scene} scene
 * @param {Offer[]} offers
 */
function menu(scene, offers) {
  /** @type {string[]} */
  const path = scene.draft.path ?? [];
  const below = offers.filter((offer) => path.every((word, depth) => offer.path[depth] === word));
  const go = (to) => () => scene.setDraft({ path: to, action: null });
  const whole = ({ action }) => choice(scene, action, capitalised(actionWords(action, scene)));
  const branch = (word) => {
    const under = below.filter((offer) => offer.path[path.length] === word);
    return under.length === 1 ? whole(under[0]) : button("", go([...path, word]), { key: word }, `${menuWord(word, path, scene)}…`);
  };
  const options = below.length <= LISTED_AT_ONCE ? below.map(whole) : [...new Set(below.map((offer) => offer.path[path.length]))].map(branch);
  return path.length ? [iconButton("previous", t("plain.back"), go(path.slice(0, -1))), ...options] : options;
}
