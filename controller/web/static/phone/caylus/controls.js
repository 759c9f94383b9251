// The dock during the card game: the player's goods, the choices of the moment and the confirming button.

import { el } from "../../common/dom.js";
import { has, t } from "../../common/i18n.js";
import { actionWords } from "../../common/words.js";
import { cardName, effectWords, pendingEffect } from "../../common/words/caylus.js";
import { whySentence } from "../screens/why.js";
import { capitalised, choice, confirmButton } from "../widgets.js";
import { cubes, purse } from "./goods.js";
import { waysToBuild } from "./hand.js";

const ON_CARDS = /^(worker|build|prestige) /;

export const bannerExtra = () => null;

export const remark = (scene) => !scene.draft.action && scene.draft.square && whySentence(scene, scene.draft.square);

export function myTurn(scene) {
  const { state, view } = scene;
  if (state.resolving) {
    const { card, effect } = pendingEffect(scene);
    return t("market.mine.buildings", { card: cardName(card, scene), effect: effectWords(effect) });
  }
  const key = `market.mine.${state.phase}`;
  return has(key) ? t(key, { cards: view.hand.map((card) => cardName(card, scene)) }) : "";
}

export function controls(scene) {
  const { actions, draft, state } = scene;
  const payments = waysToBuild(scene, draft.card);
  const paying = payments.length > 1 && payments.includes(draft.action);
  const others = actions.filter((action) => !ON_CARDS.test(action));
  return [
    el("div.purse", { key: "purse" }, purse(state.players[scene.seat])),
    paying && el("div.choices", { key: "pay" }, el("p.hint", t("market.pay_with")), payments.map((action) => choice(scene, action, cubes(action.split(" ")[2])))),
    others.length > 0 && el("div.choices", { key: "others" }, others.map((action) => choice(scene, action, label(scene, action)))),
    confirmButton(scene, t(actions.length ? "market.choose" : "market.wait")),
  ];
}

function label(scene, action) {
  const [verb, what] = action.split(" ");
  if (["buy", "sell", "swap", "batch"].includes(verb)) return cubes(what);
  if (verb === "provost") return t("market.provost_to", { number: what });
  return ["draw", "replace", "pass"].includes(verb) ? t(`cards.menu.${verb}`) : capitalised(actionWords(action, scene));
}
