// Before a match: the game, its options, the seats and the shelved matches. Only a seated phone can change them.

import { el } from "../../common/dom.js";
import { language, t } from "../../common/i18n.js";
import { nameTag } from "../../common/seats.js";
import { gameBlurb, gameName, levelName } from "../../common/sentences.js";
import { awaitedNames, needsPhones, settings, starts } from "../../common/starts.js";
import { gamePage } from "../../common/games.js";
import { icon } from "../icons.js";
import { button, field, section, segments, settingField } from "../widgets.js";
import { matchSummary } from "./history.js";
import { lastMatchNote, resumableRow } from "./resuming.js";
import { firstSeatHeldBy, nameForm, seatList, seatNamed, sitButton, toBotButton, wayBack } from "./seats.js";
import { addPlayer } from "./sharing.js";
import { faults } from "./status.js";
import { invitation } from "./table.js";

export function lobbyScreen(scene) {
  const { state, setup } = scene;
  const configure = (change) => scene.seats.length > 0 && ((value) => scene.ask("configure", change(value)));
  const counts = setup.games[state.game].players.map((count) => [count, String(count)]);
  const players = Object.keys(state.seats).length;
  const options = settings(scene).map((setting) => settingField(setting, configure(setting.fieldsOf)));
  return [
    faults(scene),
    lastMatchNote(scene),
    state.shelved.length > 0 && section(t("shelf.title"), el("ol.matches", state.shelved.map((match) => shelvedRow(scene, match)))),
    segments(t("menu.game"), Object.keys(setup.games).map((game) => poster(game, scene)), state.game, configure((game) => ({ game })), ".posters"),
    needsPhonesNote(scene),
    section(
      t("seats.title"),
      counts.length > 1 && field(t("menu.players"), counts, players, configure((players) => ({ players }))),
      seatList(scene, (seat, info) => seatControl(scene, seat, info)),
      addPlayer(scene),
    ),
    options.length > 0 && section(t("lobby.options"), options),
    invitation(),
  ];
}

export const needsPhonesNote = ({ state, setup }) =>
  setup.games[state.game].needs_phones && el("p.note", icon("phone"), t("lobby.needs_phones"));

const poster = (game, scene) => [
  game,
  gamePage(game).poster(game),
  el("strong", gameName(game)),
  el("small", gameBlurb(game, scene)),
];

function seatControl(scene, seat, info) {
  if (!scene.seats.length) return sitButton(scene, seat);
  if (scene.seats.includes(seat)) return button("", () => scene.ask("leave", { seat }), t("seats.stand"));
  if (info.holder === "phone") return toBotButton(scene, seat);
  const current = info.level ?? info.holder;
  const people = needsPhones(scene) && current !== "buttons" ? ["open"] : ["open", "buttons"];
  const option = (value, words) => el("option", { key: value, value, selected: value === current }, words);
  const onchange = async ({ target }) => {
    if (!(await scene.ask("configure", { seats: { [seat]: target.value } }))) target.value = current;
  };
  return el(
    "select",
    { "aria-label": t("lobby.who_plays", { colour: t(`seat.${seat}`) }), onchange },
    people.map((holder) => option(holder, t(`holder.${holder}`))),
    [...new Set([...scene.setup.bot_levels, info.level])].filter(Boolean).map((level) => option(level, levelName(level))),
  );
}

export function lobbyDock(scene) {
  const { state, setup } = scene;
  if (!scene.seats.length) {
    if (scene.claimNews?.status === "waiting") return null;
    const own = seatNamed(state, scene.kept.name);
    if (own) return [el("p.hint", t("claim.name_is_seated")), nameForm(scene, own, t("claim.ask_as", { colour: t(`seat.${own}`) }))];
    const seat = ["open", "bot", "buttons"].map((holder) => firstSeatHeldBy(state, holder)).find(Boolean);
    if (!seat) return [el("p.hint", t("lobby.full")), wayBack(scene)];
    return [el("p.hint", t("lobby.join_hint")), nameForm(scene, seat, t("seats.join_as", { colour: t(`seat.${seat}`) }))];
  }
  const awaited = awaitedNames(scene);
  const start = (fields) => scene.steady && (setup.has_buttons || !awaited.length) && (() => scene.ask("start", fields));
  const shortcuts = starts(scene).slice(0, -1);
  const shortcut = ({ word, fields, title }) => button(`.grow.${word}`, start(fields), { key: word }, word === "guide" ? t("lobby.first_time", { title }) : title);
  return [
    awaited.length > 0 && el("p.hint", t("lobby.awaited", { who: awaited })),
    shortcuts.length > 0 && el("div.row.shortcuts", { key: "shortcuts" }, shortcuts.map(shortcut)),
    button(".primary.confirm", start({}), { key: "start" }, t("lobby.start")),
  ];
}

function shelvedRow(scene, { match, game, started, names }) {
  const day = new Date(started).toLocaleDateString(language(), { month: "short", day: "numeric" });
  const summary = matchSummary(game, [t("menu.match", { n: match }), day], Object.keys(names).map((seat) => nameTag(seat, names[seat])));
  return resumableRow(scene, match, summary);
}
