// Each seat's colour comes with a shape, so that nobody has to tell hues apart.
//
//   SEATS                   the four seats, clockwise
//   SHAPES[seat]            an SVG path in a 24 × 24 box
//   seatSymbol(seat)        that shape in its colour, as an inline SVG one line high
//   seatName(seat, state)   the player's name, or else the colour in the page's language;
//                           after a match, that of whoever finished it, who may since have left
//   seatTag(seat, state)    the symbol and the name together
//
// An element with `data-seat="red"` gets that colour in the CSS variable `--seat` (see theme.css).

import { el, svg } from "./dom.js";
import { phrasesOf, t } from "./i18n.js";

export const SEATS = ["red", "green", "blue", "yellow"];

export const SHAPES = {
  red: "M12 2 23 21H1Z",
  green: "M3 3H21V21H3Z",
  blue: "M12 2a10 10 0 1 0 0 20 10 10 0 0 0 0-20Z",
  yellow: "M12 0 23 12 12 24 1 12Z",
};

export function seatName(seat, state) {
  const info = state?.seats?.[seat];
  const finisher = state?.winners && info?.played_by?.slice(-1)[0];
  return (finisher || info)?.name || phrasesOf(state?.game).t(`seat.${seat}`);
}

export const seatSymbol = (seat) =>
  svg(
    "svg.seat-symbol",
    { viewBox: "-1 -1 26 26", "data-seat": seat, "aria-hidden": true },
    svg("path", { d: SHAPES[seat] }),
  );

export const nameTag = (seat, name) => el("span.seat-tag", seatSymbol(seat), el("bdi", name || t(`seat.${seat}`)));

export const seatTag = (seat, state) => nameTag(seat, seatName(seat, state));
