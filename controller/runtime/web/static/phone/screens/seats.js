// Who sits where, taking a seat, and asking for one that is taken.

import { el } from "../../common/dom.js";
import { t } from "../../common/i18n.js";
import { seatSymbol } from "../../common/seats.js";
import { claimSentence, levelName } from "../../common/sentences.js";
import { store } from "../../common/storage.js";
import { button, iconButton } from "../widgets.js";

// The field counts half of an emoji as a character, so it is the board that shortens a name.
const MAX_TYPED = 120;

const holderWords = ({ holder, level }) => (holder === "bot" ? levelName(level) : t(`holder.${holder}`));

const isFree = (seat, { seats, stage }) => seats[seat].holder === "open" || (seats[seat].holder === "bot" && stage === "lobby");

/** A seat that looked free is never asked for: whoever was quicker keeps it in peace. */
function join(scene, seat) {
  const name = store("name", scene.kept.name.trim());
  return scene.ask("join", { seat, name, ask: seat !== scene.seat && !isFree(seat, scene.state) });
}

export function seatNamed({ seats }, name) {
  const wanted = name.trim().toLowerCase();
  return wanted && Object.keys(seats).find((seat) => seats[seat].name.toLowerCase() === wanted);
}

/**
 * @param {Scene} scene
 * @param {(seat: string, info: any) => Content} control What can be done with each seat.
 */
export function seatList(scene, control = () => null) {
  const row = ([seat, info]) => {
    const colour = t(`seat.${seat}`);
    const holder = seat === scene.seat ? t("seats.you") : holderWords(info);
    const action = control(seat, info);
    const detail = action?.tagName === "SELECT" ? null : info.name ? `${colour} · ${holder}` : holder;
    return el(
      "li.seat-row",
      { key: seat, "data-seat": seat, class: seat === scene.seat && "mine" },
      seatSymbol(seat),
      el("span.who", el("bdi", info.name || colour), detail && el("small.muted", detail)),
      action,
    );
  };
  return el("ul.seat-list", Object.entries(scene.state.seats).map(row));
}

export function sitButton(scene, seat) {
  const words = t(isFree(seat, scene.state) ? "seats.sit" : "seats.ask");
  return button("", () => join(scene, seat), { "aria-label": `${words} (${t(`seat.${seat}`)})` }, words);
}

export function nameForm(scene, seat, submit) {
  const onsubmit = (event) => {
    event.preventDefault();
    join(scene, seat);
  };
  return el("form.row", { key: "name", onsubmit }, nameInput(scene), el("button.primary", { type: "submit" }, submit));
}

export const nameInput = (scene) =>
  el("input.grow", {
    type: "text",
    value: scene.kept.name,
    maxlength: MAX_TYPED,
    autocomplete: "nickname",
    enterkeyhint: "go",
    placeholder: t("seats.name"),
    "aria-label": t("seats.name"),
    oninput: (event) => scene.keep({ name: event.target.value }),
  });

export const firstSeatHeldBy = ({ seats }, holder) => Object.keys(seats).find((seat) => seats[seat].holder === holder);

/** For a spectator during a match: the way in, while a seat is open. */
export function joinDock(scene) {
  const seat = firstSeatHeldBy(scene.state, "open");
  return seat && nameForm(scene, seat, t("seats.join_as", { colour: t(`seat.${seat}`) }));
}

/** The asker and the seat's holder are spoken to; everyone else reads what the table is asked. */
export function claimLine(scene) {
  const { claim } = scene.prompt;
  const news = scene.claimNews;
  if (!news || (claim && news.status !== "waiting")) return claim && claimSentence(claim, scene);
  const isWaiting = news.status === "waiting";
  const status = isWaiting && claim?.is_automatic ? "automatic" : news.status;
  const isOwnName = !news.is_mine && news.name === scene.kept.name;
  const values = { name: (!isOwnName && news.name) || t("claim.another_phone"), colour: t(`seat.${news.seat}`) };
  const sentence = t(`claim.${news.is_mine ? "asker" : "holder"}.${status}`, values);
  if (news.is_mine && status === "granted") return el("span.good-news", sentence);
  if (!isWaiting || !news.is_mine) return sentence;
  return el("span.row", el("span.grow", sentence), button(".quiet", () => scene.ask("withdraw"), t("claim.withdraw")));
}

/** For a browser with no seat at a match: it may be a player's, which has forgotten who it is. */
export function wayBack(scene) {
  const seats = Object.keys(scene.state.seats).filter((seat) => ownerOf(seat, scene.state) !== null);
  if (!seats.length || scene.kept.isOnlyWatching || scene.claimNews?.status === "waiting") return null;
  const choice = (seat) => {
    const name = ownerOf(seat, scene.state);
    const who = name || t(`seat.${seat}`);
    const ask = () => scene.ask("join", { seat, name: name || scene.kept.name });
    return button("", ask, { key: seat, "aria-label": t("claim.i_am", { who }) }, seatSymbol(seat), el("bdi", who));
  };
  return el(
    "div.way-back",
    { key: "way-back" },
    el("p.hint", t("claim.were_you_playing")),
    iconButton("close", t("claim.only_watching"), () => scene.keep({ isOnlyWatching: true })),
    el("div.choices", seats.map(choice)),
  );
}

/** The name of the person who has the seat or gave it up: empty if they have none, null if there is no such person. */
function ownerOf(seat, { seats }) {
  const { holder, name, played_by: holders } = seats[seat];
  if (holder === "phone") return name;
  const earlier = holders.filter((each) => each.name).pop()?.name;
  return earlier && !Object.values(seats).some((other) => other.name === earlier) ? earlier : null;
}
