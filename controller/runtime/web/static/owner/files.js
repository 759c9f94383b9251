// The owner's own city and cards, and the printables.

import { el } from "../common/dom.js";
import { t } from "../common/i18n.js";
import { redraw } from "../common/redraw.js";
import { ask, board, fetchAgain } from "./board.js";
import { squares } from "./map.js";
import { act, button, carefulButton, checkSize, downloadButton, english, filePicker, outcomeAt, panel, withAnswer } from "./widgets.js";

/** @type {{ key: string, name: string, content: Blob, preview: any } | null} The file that was checked last. */
let checked = null;

export const filesTab = () => [
  withAnswer("files", (files) => [...new Set(files.map(({ game }) => game))].map((game) => gamePanel(game, files))),
  panel("kit", el("p.muted", t("owner.about.kit")), downloadButton("kit", t("owner.download_kit"), "kit"), outcomeAt("kit")),
];

const gamePanel = (name, files) => el("section.panel", { key: name }, el("h2", name), files.filter(({ game }) => game === name).map(fileRow));

function fileRow({ key, title, hint, own }) {
  const revert = () => keep("DELETE", key);
  return el(
    "div.stack.file",
    { id: `file-${key}` },
    el("h3", title, el("small", own ? t("owner.file.own", { name: own }) : t("owner.file.built_in")), el("small", hint || t("owner.file.toml"))),
    el("div.row", filePicker(t("owner.file.choose"), (file) => act(key, () => check(key, file))), downloadButton(key, t("owner.file.template"), "file", { key })),
    checked && checked.key === key ? preview(checked) : own && carefulButton(key, t("owner.file.revert"), t("owner.file.revert_question", { name: own }), revert),
    outcomeAt(key),
  );
}

async function check(key, file) {
  checked = null;
  checkSize(file, board.state.most_bytes.file);
  // A copy, so that what is kept is what was shown, even if the file is saved again meanwhile.
  const [name, content] = [file.name, new Blob([await file.arrayBuffer()])];
  checked = { key, name, content, preview: await ask("POST", "preview", content, { key, name }) };
}

function preview({ key, name, content, preview: { squares: cells, lines, warnings } }) {
  const cancel = () => ((checked = null), redraw());
  return el(
    "div.stack.preview",
    el("p.note.ok", { role: "status" }, t("owner.file.sound", { name })),
    cells.length > 0 && squares(name, cells),
    el("ul.lines", lines.map((line) => el("li", line))),
    warnings.map((warning) => el("p.note.warning", english(warning))),
    el("div.row", button(t("owner.file.use"), () => act(key, () => keep("PUT", key, content, name)), "primary"), button(t("owner.cancel"), cancel)),
  );
}

async function keep(method, key, content, name = "") {
  await ask(method, "file", content, { key, name });
  await fetchAgain("files");
  checked = null;
  return t("owner.file.kept");
}
