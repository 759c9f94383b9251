// In the lobby: the matches that were put aside, each with a button that takes it up again.

import { el } from "../../common/dom.js";
import { language, t } from "../../common/i18n.js";
import { seatsNamed, seatTag } from "../../common/seats.js";
import { gameName } from "../../common/sentences.js";
import { button, section } from "../widgets.js";

export function shelf(scene) {
  const matches = scene.state.shelved ?? [];
  return matches.length > 0 && section(t("shelf.title"), el("ol.matches", matches.map((match) => shelvedRow(scene, match))));
}

function shelvedRow(scene, { match, game, started, names }) {
  const table = { seats: seatsNamed(names) };
  const day = new Date(started).toLocaleDateString(language(), { month: "short", day: "numeric" });
  const summary = el(
    "span.grow",
    el("strong", gameName(game)),
    el("small.muted", `${t("shelf.match", { match })} · ${day}`),
    el("span.result", Object.keys(names).map((seat) => seatTag(seat, table))),
  );
  // The board also lets in a phone with no seat here, if it had one in that match.
  const resume = scene.steady && (() => scene.ask("resume", { match }));
  const label = { "aria-label": t("shelf.resume_match", { match }) };
  return el("li", { key: match }, el("div", summary, button("", resume, label, t("shelf.resume"))));
}
