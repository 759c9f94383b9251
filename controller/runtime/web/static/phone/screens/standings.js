// Who has won how often, by name and for each game.

import { el } from "../../common/dom.js";
import { t } from "../../common/i18n.js";
import { gameName } from "../../common/sentences.js";
import { icon } from "../icons.js";
import { dataTable, section } from "../widgets.js";

/** By game. They change only when a match ends. */
const standingsOf = (scene) => scene.answer("standings", {}, [scene.state.match, scene.state.stage]).result ?? {};

function standingsSection(title, standings) {
  const row = ({ name, won, played }) => [el("bdi", name), String(won), String(played)];
  const head = [t("standings.player"), t("standings.won"), t("standings.played")];
  return section(title, el("div.standings", dataTable(title, head, standings.map(row))));
}

export const allStandings = (scene) =>
  Object.entries(standingsOf(scene)).map(([game, standings]) => standingsSection(t("standings.of", { game: gameName(game) }), standings));

/** Those of the game on the table. */
export function gameStandings(scene) {
  const standings = standingsOf(scene)[scene.state.game];
  return standings && standingsSection(t("standings.title"), standings);
}

/** The leaders side by side, for a screen that cannot scroll. */
export function leaders(scene, limit) {
  const standings = standingsOf(scene)[scene.state.game];
  const entry = ({ name, won, played }) => el("li", el("bdi", name), el("small.muted", t("standings.score", { won, played })));
  return standings && el("section.leaders", el("h2", icon("trophy"), " ", t("standings.title")), el("ol", standings.slice(0, limit).map(entry)));
}
