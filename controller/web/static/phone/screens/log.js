// What has happened, under the game's own tally.

import { t } from "../../common/i18n.js";
import { eventList } from "../events.js";
import { GAMES } from "../games.js";
import { section } from "../widgets.js";

export function logScreen(scene) {
  return [GAMES[scene.state.game].tally(scene), section(t("tab.log"), eventList(scene, scene.log))];
}
