// A player's secrets: the mission, behind a tap, and the kept cards.

import { button, choice, el, icon, seatTag, section, t } from "./lumiboard.js";
import { cardArt, cardEffect, cardName, cardOf, cardTiming, drawPicker } from "./cards.js";
import { withVerb } from "./choices.js";
import { holdings } from "./players.js";

export const playableCards = ({ actions, state }) =>
  state.aiming ? 0 : new Set(withVerb(actions, "play").map((action) => action.split(" ")[1])).size;

export function hand(scene) {
  const cards = scene.view.cards ?? [];
  const held = holdings(scene.state.players[scene.seat]).filter(Boolean);
  const line = (mark) => el("li.row", mark.firstChild, el("span", mark.getAttribute("aria-label")));
  return [
    drawPicker(scene),
    mission(scene),
    section(t("hand.cards"), cards.length ? cards.map((id) => keptCard(scene, id)) : el("p.muted", t("hand.none"))),
    section(t("hand.public"), el("ul.stack", held.map(line))),
  ];
}

function mission({ view, state, seat, secretsShown, toggleSecrets }) {
  const shown = secretsShown && Boolean(view.key);
  const advice = state.players[seat].found ? "hand.go_centre" : "hand.go_key";
  return button(
    ".mission-card",
    toggleSecrets,
    { key: "mission", "aria-expanded": shown },
    icon(shown ? "key" : "eye"),
    el("strong", shown ? view.key : t("hand.mission")),
    el("span", t(shown ? advice : "hand.tap")),
  );
}

function keptCard(scene, id) {
  const card = cardOf(id, scene);
  const plays = withVerb(scene.actions, "play").filter((action) => action.split(" ")[1] === id);
  const play = (action) => {
    const target = action.split(" ")[2];
    return choice(scene, action, target ? seatTag(target, scene.state) : t("hand.choose"));
  };
  return el(
    "article.mystery-card",
    cardArt(card),
    el("div.grow", el("h3", cardName(card)), el("p", cardEffect(card)), el("small.muted", cardTiming(card))),
    plays.length > 0 && el("div.choices", plays.map(play)),
  );
}
