// Who sits where, and taking a seat.

import { el } from "../../common/dom.js";
import { t } from "../../common/i18n.js";
import { seatSymbol } from "../../common/seats.js";
import { levelName } from "../../common/sentences.js";
import { store } from "../../common/storage.js";
import { button } from "../widgets.js";

// The field counts half of an emoji as a character, so it is the board that shortens a name.
const MAX_TYPED = 120;

export const holderWords = ({ holder, level }) => (holder === "bot" ? levelName(level) : t(`holder.${holder}`));

const isFree = (seat, { seats, stage }) => seats[seat].holder === "open" || (seats[seat].holder === "bot" && stage === "lobby");

/** A seat that looked free is never asked for: whoever was quicker keeps it in peace. */
export function join(scene, seat) {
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
