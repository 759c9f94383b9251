// What the plain page has in place of the ways to sit down.

import { el } from "../../common/dom.js";
import { t } from "../../common/i18n.js";
import { noteLinkTapped, secureLink, willWarn } from "../secure.js";
import { iconButton } from "../widgets.js";

/** @param {Scene} scene */
export function secureDock(scene) {
  const isPlaying = scene.state.stage === "playing";
  if (isPlaying && scene.kept.isOnlyWatching) return null;
  return el(
    "div.secure",
    { key: "secure" },
    willWarn ? [el("p", t("secure.why")), el("p", t("secure.what_to_tap"))] : el("p", t("secure.plainly")),
    el(
      "div.row",
      el("a.button.primary.grow", { href: secureLink(), onclick: noteLinkTapped }, t("secure.link")),
      isPlaying && iconButton("close", t("secure.only_watching"), () => scene.keep({ isOnlyWatching: true })),
    ),
  );
}
