// What has just happened, for those who are not reading the log.

import { el } from "../../common/dom.js";
import { eventSentence } from "../../common/sentences.js";
import { gamePage } from "../../common/games.js";
import { icon } from "../icons.js";

const TABLE_ICONS = { abandon_voted: "flag", abandoned: "flag", shelve_voted: "pause", shelved: "pause" };

/** The latest of the recent events that are worth announcing. */
export function headline(scene) {
  const { game, stage } = scene.state;
  const headlineIcon = (event) => TABLE_ICONS[event.code] ?? (stage === "playing" && gamePage(game).headlineIcon(event, scene));
  const event = scene.recent.filter(headlineIcon).pop();
  const sentence = event && eventSentence(event, scene);
  return el(
    "div.headline",
    { key: "headline", role: "status" },
    event && el("p", { key: `${event.seq} ${event.code}`, "data-seat": event.args.seat }, icon(headlineIcon(event)), sentence),
  );
}
