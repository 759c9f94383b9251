// The lobby's picture of the game: a road that climbs to a castle.

import { svg } from "./lumiboard.js";

const LAYERS = [
  ["#f6dfa4", "M0 0h160v84H0Z"],
  ["#f2b04e", "M34 10a13 13 0 1 0 .1 0Z"],
  ["#7d9b4e", "M0 58C40 40 60 62 100 42s50 0 60 4v38H0Z"],
  ["#6d6258", "M96 48V16h4v4h4v-4h4v14h4v-4h4v4h4v-4h4v4h4V10h4v4h4v-4h4v38Z"],
  ["#33210f", "M113 48v-8a5 5 0 0 1 10 0v8Z"],
  ["#55773a", "M0 70c50-16 100 6 160-12v26H0Z"],
  ["#e9d3a0", "M113 48h10C126 68 70 60 62 84H28C44 54 112 62 113 48Z"],
  ["#fbf3df", "M16 70v-9h14v9ZM98 80v-9h15v9Z"],
  ["#a5402a", "M13 61l10-9 10 9ZM95 71l10.500-9 10.500 9Z"],
];

export const poster = () =>
  svg("svg.poster", { viewBox: "0 0 160 84", "aria-hidden": true }, LAYERS.map(([fill, d]) => svg("path", { fill, d })));
