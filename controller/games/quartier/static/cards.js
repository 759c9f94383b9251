// A mystery card in words and pictures, from its definition in the game's setup.

import { choice, el, icon, language, section, svg, t } from "./lumiboard.js";
import { withVerb } from "./choices.js";

const EFFECT_ICONS = {
  move: "wind",
  extra_turn: "history",
  reroll: "die",
  ladders: "ladder",
  lose_ladders: "warning",
  points: "bolt",
  slow: "slowed",
  skip: "pause",
};

// The colours of the lights. Any other letter, such as #, is white here.
const INKS = {
  "-": "#8c8c9a",
  g: "#ffcd46",
  o: "#ff8700",
  c: "#00ebff",
  v: "#a55fff",
  m: "#ff46e1",
  r: "#ff1e00",
  n: "#3cff78",
  R: "#ff373c",
  G: "#28e15f",
  B: "#3c82ff",
  Y: "#ffe11e",
};
const LIGHTS = 7;

// The setup of a new game can arrive just before the state and the view that go with it.
const unknown = (id) => ({ name: { en: id }, keep: null, effect: null, amount: 0, target: "self", picture: null });

export const cardOf = (id, { setup }) => setup.data.cards?.[id] ?? unknown(id);

const kindOf = (card) => (card.amount < 0 ? "lose_ladders" : card.effect);

export const cardName = (card) => card.name[language()] ?? card.name.en;
export const cardEffect = (card) => (card.effect ? t(`does.${card.target}.${kindOf(card)}`, { n: Math.abs(card.amount) }) : "");
export const cardTiming = (card) => t(`timing.${card.keep ?? "at_once"}`);
export const cardIcon = (card) => EFFECT_ICONS[kindOf(card)] ?? "cards";

/** Its picture as the lights and the printed card show it, or else an icon for its effect. */
export function cardArt(card) {
  const rows = card.picture;
  if (!rows) return el("span.art", icon(cardIcon(card)));
  const [left, top] = [(LIGHTS - rows[0].length) / 2, (LIGHTS - rows.length) / 2];
  const light = (ink, x, y) => ink !== "." && svg("rect", { x: left + x, y: top + y, width: 0.9, height: 0.9, fill: INKS[ink] ?? "#fff" });
  const lights = rows.flatMap((row, y) => [...row].map((ink, x) => light(ink, x, y)));
  return el("span.art", svg("svg.lights", { viewBox: `0 0 ${LIGHTS} ${LIGHTS}`, "aria-hidden": "true" }, lights));
}

export const drawChoices = ({ actions }) => [...withVerb(actions, "mission"), ...withVerb(actions, "draw")];

/** With printed decks, a player tells the board which mission or mystery card they have drawn. */
export function drawPicker(scene) {
  const option = (action) => {
    const [verb, word] = action.split(" ");
    const card = verb === "draw" && cardOf(word, scene);
    return choice(scene, action, card && cardArt(card), el("span", card ? cardName(card) : word));
  };
  const actions = drawChoices(scene);
  return actions.length > 0 && section(t("hand.hide_screen"), el("div.drawn-cards", actions.map(option)));
}
