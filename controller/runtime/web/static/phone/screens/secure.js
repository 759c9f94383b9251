// What the plain page has in place of the ways to sit down.

import { el } from "../../common/dom.js";
import { t } from "../../common/i18n.js";
import { noteLinkTapped, secureLink, willWarn } from "../secure.js";

export const secureDock = () =>
  el(
    "div.secure",
    { key: "secure" },
    willWarn ? [el("p", t("secure.why")), el("p", t("secure.what_to_tap"))] : el("p", t("secure.plainly")),
    el("a.button.primary", { href: secureLink(), onclick: noteLinkTapped }, t("secure.link")),
  );
