// The dock of any game: the actions that have no square, and the button that confirms.

import { el } from "../common/dom.js";
import { capitalised, t } from "../common/i18n.js";
import { actionWords, menuWord } from "../common/sentences.js";
import { button, choice, confirmButton, iconButton, stepRow, whySentence } from "../phone/widgets.js";
import { boardOffers, choose, isOnBoard, offersOf, spotOf, targetsOf } from "./choices.js";

const LISTED_AT_ONCE = 8;

/** @type {GamePage["myTurn"]} */
export function myTurn(scene) {
  const offers = offersOf(scene);
  if (offers.some((offer) => offer.lift)) return t("plain.tap_piece");
  return offers.some(isOnBoard) ? t("plain.tap_square") : "";
}

/** @type {GamePage["remark"]} */
export function remark(scene) {
  const { square, action, from } = scene.draft;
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
  const buttons = [...sharingTheSquare(scene), ...menu(scene, offBoard)];
  return [
    buttons.length > 0 && el("div.choices", { key: "choices" }, buttons),
    stepRow(onBoard, index, (offer) => choose(scene, offer), confirm),
  ];
}

/**
 * A button for each action that ends on the tapped square, if there are several.
 * @param {Scene} scene
 */
function sharingTheSquare(scene) {
  const spot = scene.draft.square && spotOf(scene, scene.draft.square);
  const here = boardOffers(scene).filter((offer) => targetsOf(offer).includes(spot));
  const option = ({ action }) => {
    const props = { key: action, "data-action": action, "aria-pressed": action === scene.draft.action };
    return button("", () => scene.setDraft({ action }), props, capitalised(actionWords(action, scene)));
  };
  return here.length > 1 ? here.map(option) : [];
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
