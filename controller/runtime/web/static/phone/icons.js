// Line icons, each one path in a 24 × 24 box.

import { svg } from "../common/dom.js";

export const ICONS = {
  city: "M3 21V10h5v11M8 21V3h8v18M16 21v-8h5v8M2 21h20M11 7h2M11 11h2M11 15h2",
  board: "M4 4h16v16H4ZM4 12h16M12 4v16",
  cards: "M9 3h10a1 1 0 0 1 1 1v13a1 1 0 0 1-1 1H9a1 1 0 0 1-1-1V4a1 1 0 0 1 1-1ZM4 7v13a1 1 0 0 0 1 1h10",
  log: "M8 6h13M8 12h13M8 18h13M3.5 6h.01M3.5 12h.01M3.5 18h.01",
  rules: "M12 6C10 4 6 4 3 5v14c3-1 7-1 9 1 2-2 6-2 9-1V5c-3-1-7-1-9 1ZM12 6v14",
  table: "M4 7h9M17 7h3M4 17h3M11 17h9M15 4v6M9 14v6",
  people: "M9 4a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7ZM2 20c0-8 14-8 14 0M16 4.5c3.5 1 3.5 5 0 6M19 15c2 1 3 3 3 5",
  history: "M4 12a8.5 8.5 0 1 0 3-6.5L3.5 8.5M3.5 3.5v5h5M12.5 8v4.5l3 2",
  undo: "M9 14 4 9l5-5M4 9h10.5a5.5 5.5 0 0 1 0 11H10",
  trophy: "M7 3h10v6a5 5 0 0 1-10 0ZM7 5H3c0 4 2 6 4.5 6M17 5h4c0 4-2 6-4.5 6M12 14v6M8 21h8",
  key: "M7 8a4 4 0 1 0 0 8 4 4 0 0 0 0-8ZM11 12h11M17 12v4M21 12v3",
  ladder: "M7 2v20M17 2v20M7 6h10M7 12h10M7 18h10",
  zipline: "M3 21V4M21 21V9M3 5l18 5M12 7.5V13M9.5 13h5",
  block: "M12 3 3 8l9 5 9-5ZM3 8v8l9 5 9-5V8M12 13v8",
  slowed: "M6 3h12M6 21h12M7 3c0 6 10 12 10 18M17 3C17 9 7 15 7 21",
  pause: "M8 5v14M16 5v14",
  bolt: "M13 2 4 14h7l-1 8 10-13h-7Z",
  die: "M6 3h12a3 3 0 0 1 3 3v12a3 3 0 0 1-3 3H6a3 3 0 0 1-3-3V6a3 3 0 0 1 3-3ZM8 8h.01M12 12h.01M16 16h.01",
  wind: "M3 8h11a3 3 0 1 0-3-3M3 12h16a3 3 0 1 1-3 3M3 16h6a2.5 2.5 0 1 1-2.5 2.5",
  coach: "M9 18h6M10 21.5h4M9 15C3 10 7 2.5 12 2.5S21 10 15 15Z",
  eye: "M2 12C7 3.5 17 3.5 22 12 17 20.5 7 20.5 2 12ZM12 9a3 3 0 1 0 0 6 3 3 0 0 0 0-6Z",
  bot: "M6 8h12a2 2 0 0 1 2 2v8a2 2 0 0 1-2 2H6a2 2 0 0 1-2-2v-8a2 2 0 0 1 2-2ZM12 8V4M9 13v2M15 13v2",
  phone: "M8 2h8a2 2 0 0 1 2 2v16a2 2 0 0 1-2 2H8a2 2 0 0 1-2-2V4a2 2 0 0 1 2-2ZM11 18h2",
  warning: "M12 3 2 21h20ZM12 10v5M12 18h.01",
  check: "m4 13 5 5L20 6",
  close: "M6 6l12 12M18 6 6 18",
  more: "M4 12a1 1 0 1 0 2 0 1 1 0 0 0-2 0M11 12a1 1 0 1 0 2 0 1 1 0 0 0-2 0M18 12a1 1 0 1 0 2 0 1 1 0 0 0-2 0",
  previous: "m15 5-7 7 7 7",
  next: "m9 5 7 7-7 7",
  first: "m18 5-7 7 7 7M6 5v14",
  last: "m6 5 7 7-7 7M18 5v14",
  road: "M4 21c0-9 16-2 16-10S6 8 6 3M4 21h.01",
  castle: "M3 21V5h3.5v3h3.5V5h4v3h3.5V5H21v16ZM9.5 21v-4a2.5 2.5 0 0 1 5 0v4",
  flag: "M5 22V3h14l-3.5 4.5L19 12H5",
};

/** `name` is one of `ICONS`, or a path of its own. */
export const icon = (name) =>
  svg("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d: ICONS[name] ?? name }));
