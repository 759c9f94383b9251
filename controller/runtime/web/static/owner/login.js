// Logging in, and choosing a new password.

import { el } from "../common/dom.js";
import { t } from "../common/i18n.js";
import { ask } from "./board.js";
import { entry, form, panel } from "./widgets.js";

export function loginScreen() {
  const password = entry(t("owner.password.label"), { name: "password", type: "password", required: true, autocomplete: "current-password" });
  const code = entry(t("owner.password.code"), { name: "code", required: true, inputmode: "numeric", autocomplete: "off" });
  return panel(
    "login",
    el("p.muted", t("owner.about.login")),
    form("login", t("owner.log_in"), (typed) => ask("POST", "login", typed), password),
    el("details", el("summary", t("owner.password.forgotten")), el("div.stack", el("p.muted", t("owner.about.reset")), newPassword(code))),
  );
}

/** `proof` is the field for the old password, or for the code on the lights. */
export function newPassword(proof) {
  const change = async (typed) => (await ask("POST", "password", typed), t("owner.password.changed"));
  const field = entry(t("owner.password.new"), { name: "new", type: "password", required: true, autocomplete: "new-password" });
  return form("password", t("owner.password.change"), change, proof, field);
}
