// What one click can choose between matches: a way to start, a game, the seats, the settings and a rematch.

import { el } from "../common/dom.js";
import { gamePage } from "../common/games.js";
import { language, t } from "../common/i18n.js";
import { gameBlurb, gameName, levelName } from "../common/sentences.js";
import { urlOf } from "../common/server.js";
import { awaitedNames, rematches, settings, starts } from "../common/starts.js";
import { voice } from "../common/voice.js";
import { icon } from "../phone/icons.js";
import { button, field, settingField } from "../phone/widgets.js";
import { tap } from "./buttons.js";
import { pick, rig } from "./rig.js";

const MATCHES_TO_RESUME = 2;
const PHONE_WINDOW = "width=400,height=740";

export function offers(link) {
  if (!link.online || link.state.stage === "playing") return null;
  return link.state.stage === "lobby" ? invitation(link) : waysOn(link);
}

function invitation(link) {
  const { state, setup } = link;
  const awaited = awaitedNames(link);
  const start = ({ word, icon: picture, path, title, note }, order) =>
    button(order || awaited.length ? ".offer" : ".offer.primary", !awaited.length && (() => begin(path)), { key: word, "data-pick": word }, offerWords(picture, title, note));
  const other = (game) =>
    button(".other", () => pick(["game", game]), { key: game, "data-pick": game }, gamePage(game).poster(game), el("span", gameName(game)));
  const resume = ({ match, game }) =>
    button(".other", () => pick(["resume", `${match}`]), { key: match }, icon("history"), t("sim.resume", { match, game: gameName(game) }));
  const others = [...Object.keys(setup.games).filter((game) => game !== state.game).map(other), ...state.shelved.slice(0, MATCHES_TO_RESUME).map(resume)];
  return [
    el("p.blurb", gameBlurb(state.game, link)),
    awaited.length > 0 && phoneLink("a.offer.primary", offerWords("phone", t("sim.phone_first"), t("sim.phone_first.note", { who: awaited }))),
    starts(link).map(start),
    others.length > 0 && el("div.others", { key: "others" }, el("span.muted", t("sim.others")), others),
  ];
}

const offerWords = (picture, title, note) => [icon(picture), el("span", el("strong", title), el("small", note))];

function begin(path) {
  // English is what a board speaks when nobody has chosen, so it gives way to the browser's language.
  if (rig.hints.language === "en" && language() !== "en") pick(["language", language()]);
  if (path[0] === "guide") voice.turnOnUnlessRefused();
  pick(path);
}

/** Opens the phone's page in a small window, so that the board stays in view and no secret is on its page. */
export function phoneLink(selector, content) {
  const onclick = (event) => open(urlOf("phone"), "phone", PHONE_WINDOW) && event.preventDefault();
  return el(selector, { key: "phone", href: urlOf("phone"), target: "_blank", onclick }, content);
}

function waysOn(link) {
  const rematch = ({ word, path, title }, order) => button(order ? "" : ".primary", () => pick(path), { key: word, "data-pick": word }, title);
  // The empty path puts the menu's cursor at rest, where Back opens the lobby.
  const toLobby = () => pick([]).then(() => tap("back"));
  return el("div.ways-on", rematches(link).map(rematch), link.setup.has_buttons && button("", toLobby, { "data-pick": "lobby" }, t("sim.to_lobby")));
}

/** Chooses who plays a seat. Only a phone can give it to a phone. */
export function holderSelect({ setup, state }, seat) {
  const { holder, level } = state.seats[seat];
  const present = holder === "phone" ? holder : (level ?? "person");
  const option = (word) => el("option", { key: word, value: word, selected: word === present }, word === "phone" ? t("holder.phone") : levelName(word));
  const props = { "aria-label": t("lobby.who_plays", { colour: t(`seat.${seat}`) }), onchange: ({ target }) => pick(["seat", seat, target.value]) };
  return el("select", props, [...new Set(["person", ...setup.bot_levels, present])].map(option));
}

export function settingsDrawer(link) {
  const { state, setup } = link;
  const counts = setup.games[state.game].players.map((count) => [count, `${count}`]);
  return [
    counts.length > 1 && field(t("menu.players"), counts, Object.keys(state.seats).length, (count) => pick(["players", `${count}`])),
    settings(link).map((setting) => settingField(setting, (word) => pick([...setting.path, word]))),
  ];
}
