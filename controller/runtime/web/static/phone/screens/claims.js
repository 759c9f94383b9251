// Asking for a seat that is taken: the way back to one's own, and how the request stands.

import { el } from "../../common/dom.js";
import { t } from "../../common/i18n.js";
import { seatSymbol } from "../../common/seats.js";
import { claimSentence } from "../../common/sentences.js";
import { button, iconButton } from "../widgets.js";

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
