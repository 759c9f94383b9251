// What has happened, under the game's own tally.

import { t } from "../../common/i18n.js";
import { eventList } from "../events.js";
import { gamePage } from "../../common/games.js";
import { section } from "../widgets.js";

export function logScreen(scene) {
  return [gamePage(scene.state.game).tally(scene), section(t("tab.log"), eventList(scene, scene.log))];
}
