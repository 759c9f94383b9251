// The parts that every tab is made of. Each action has a `place`, where its outcome is then shown.

import { el } from "../common/dom.js";
import { has, t } from "../common/i18n.js";
import { redraw } from "../common/redraw.js";
import { Refusal, fetched, refresh, send } from "./board.js";

/** @type {{ place: string, isBusy?: boolean, refusal?: Refusal, text?: string }} */
let latest = { place: "" };
/** The place of the button that has been tapped once, and now asks whether that was meant. */
let unconfirmed = "";

export function forgetActions() {
  if (!latest.isBusy) [latest, unconfirmed] = [{ place: "" }, ""];
  redraw();
}

/** Does one thing at a time. `work` may resolve to a sentence that says what came of it. */
export async function act(place, work) {
  if (latest.isBusy) return;
  [latest, unconfirmed] = [{ place, isBusy: true }, ""];
  redraw();
  let outcome;
  try {
    const text = await work();
    outcome = { text: typeof text === "string" ? text : "" };
  } catch (refusal) {
    outcome = { refusal };
  }
  await refresh();
  latest = { place, ...outcome };
  redraw();
}

export function outcomeAt(place) {
  if (latest.place !== place) return null;
  if (latest.isBusy) return el("p.note", { role: "status" }, t("owner.working"));
  return latest.refusal ? refusalNote(latest.refusal) : latest.text && el("p.note.ok", { role: "status" }, latest.text);
}

/** What has no phrase is shown as the board put it, which is in English. */
export function refusalNote({ code, message }) {
  const key = `owner.error.${code}`;
  return el("p.note.failed", { role: "alert" }, has(key) ? t(key) : [t("owner.error.other"), " ", english(message)]);
}

export const english = (text) => el("span", { lang: "en" }, text);

export const panel = (name, ...contents) => el("section.panel", { key: name, id: name }, el("h2", t(`owner.title.${name}`)), contents);

/** Draws the answer to a GET, once it has come. */
export function withAnswer(path, draw) {
  const answer = fetched(path);
  if (answer === null) return el("p.muted", t("owner.working"));
  return answer instanceof Refusal ? refusalNote(answer) : draw(answer);
}

export const button = (label, onclick, kind = "") => el("button", { type: "button", class: kind, onclick }, label);

/** A button for what cannot be undone: it first asks `question`. */
export function carefulButton(place, label, question, work) {
  const choose = (chosen) => () => ((unconfirmed = chosen), redraw());
  if (unconfirmed !== `${place} ${label}`) return button(label, choose(`${place} ${label}`));
  const answers = el("div.row", button(label, () => act(place, work), "primary"), button(t("owner.cancel"), choose("")));
  return el("div.stack", { role: "alert" }, el("p.note.warning", question), answers);
}

/** A form whose `work` gets what was typed, by name. */
export function form(place, label, work, ...fields) {
  const onsubmit = (event) => {
    event.preventDefault();
    const { target } = event;
    act(place, async () => {
      const text = await work(Object.fromEntries(new FormData(target)));
      for (const secret of target.querySelectorAll("[type=password]")) secret.value = "";
      return text;
    });
  };
  return el("form", { key: place, method: "post", onsubmit, oninput: forgetActions }, fields, el("button.primary", { type: "submit" }, label), outcomeAt(place));
}

export const entry = (label, props) => el("label.entry", { key: props.name }, label, el("input", { type: "text", autocapitalize: "none", ...props }));

export function filePicker(label, onFile) {
  const onchange = ({ target }) => {
    const [file] = target.files;
    // Or the same file, once mended, could not be chosen again.
    target.value = "";
    if (file) onFile(file);
  };
  return el("label.button", label, el("input.visually-hidden", { type: "file", onchange }));
}

/** Saves what the board sends. A plain link would leave the page for a refusal. */
export function downloadButton(place, label, path, query) {
  const download = async () => {
    const response = await send("GET", path, undefined, query);
    const name = decodeURIComponent(response.headers.get("Content-Disposition")?.split('"')[1] ?? "");
    el("a", { href: URL.createObjectURL(await response.blob()), download: name }).click();
    return t("owner.downloaded", { name });
  };
  return button(label, () => act(place, download));
}

/** Throws at once for a file over the limit, since a browser would send all of it before it heard the refusal. */
export function checkSize(file, limit) {
  if (file.size > limit) throw new Refusal("too_large");
}

/** The doctor's findings, the worst first. */
export function findingsList(findings) {
  const order = ["failed", "warning", "ok", "skipped"];
  const item = ({ check, result, detail, remedy }) => {
    const [name, ...rest] = check.split(" (");
    const title = [t(`owner.check.${name.toLowerCase().replace(/ /g, "_")}`), ...rest].join(" (");
    return el("li", { class: result }, el("strong", t(`owner.result.${result}`, { check: title })), " ", detail, " ", remedy);
  };
  return el("ul.findings", order.flatMap((result) => findings.filter((finding) => finding.result === result)).map(item));
}
