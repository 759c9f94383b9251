// The virtual table. It shows what the strip and the topics say, and holds no rules.

import { Connection } from "../common/connection.js";
import { el, patch, svg } from "../common/dom.js";
import { expectGames, gamePage, isLoading, isSetAside, loadGames, useStylesOf } from "../common/games.js";
import { COLUMNS, SQUARES, baffle } from "../common/grid.js";
import { language, onLanguageChange, t } from "../common/i18n.js";
import { silenceNote, transcript } from "../common/voice.js";
import { DEFAULT_PAGE } from "../default/page.js";
import { Buttons } from "./buttons.js";
import { Faults } from "./faults.js";
import { Fingers } from "./fingers.js";
import { Leds } from "./leds.js";
import * as panels from "./panels.js";
import { Pieces, figure, pieceName } from "./pieces.js";
import { Rig } from "./rig.js";

const NOTICE_MS = 5000;

const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const shown = new Map();
let drawer = "log";
let notice = null;
let noticeTimer;
let renderDue = false;
let hasWords = false;

const leds = new Leds(part("leds"), part("glow"));
const link = new Connection({ onChange: renderSoon });
const rig = new Rig({ onFrame: (frame) => leds.show(frame), onChange: renderSoon, onError: notify });
const fingers = new Fingers(rig, { squares: part("squares"), box: part("box"), held: part("held") });
const buttons = new Buttons(rig, renderSoon);
const faults = new Faults(rig, fingers, renderSoon);
const pieces = new Pieces();

/** A board with no sensors is a bare panel, with no pieces and no printed sheet. */
const hasPieces = () => rig.board?.sensors !== "none";

function notify(text) {
  notice = text;
  clearTimeout(noticeTimer);
  if (text) noticeTimer = setTimeout(() => notify(null), NOTICE_MS);
  renderSoon();
}

function renderSoon() {
  if (renderDue) return;
  renderDue = true;
  requestAnimationFrame(() => {
    renderDue = false;
    render();
  });
}

function render() {
  const { state, setup } = link;
  const { table } = rig;
  if (!hasWords) return;
  if (state && setup) {
    expectGames(Object.keys(setup.games));
    // A change of game comes as two messages; between them the data belongs to the other game.
    if (setup.game !== state.game || isLoading(state.game)) return;
    renderBoard(state, setup);
  }
  document.body.classList.toggle("holding", table.held.length > 0);
  document.body.classList.toggle("aiming", faults.aiming);
  patch(part("pieces"), pieces.render(table, state));
  patch(part("held"), table.held.map((piece) => figure(piece, state?.game)));
  patch(part("heading"), panels.heading(link, renderSoon));
  patch(part("seats"), panels.seats(link));
  patch(part("prompt"), panels.sentence(link, faults.aiming ? t("sim.faults.aim") : notice, hasPieces()));
  patch(part("buttons"), buttons.render());
  patch(part("box"), panels.box(link, rig));
  patch(part("drawers"), drawers());
}

function renderBoard(state, setup) {
  const page = gamePage(state.game);
  useStylesOf(state.game);
  whenChanged("print", [state.game, state.seq, isSetAside(state.game), hasPieces()], () => {
    patch(part("print"), (hasPieces() && page.sheet(link)) || svg("path.baffle", { d: baffle(0.4, 1.3) }));
  });
  whenChanged("squares", [state.game, setup.data, rig.table.pieces, rig.table.faults], () => {
    const broken = faults.bySquare();
    part("squares").setAttribute("aria-label", t("sim.board"));
    for (const button of part("squares").querySelectorAll("button")) {
      const { square = "" } = button.dataset;
      const pile = rig.table.pieces[square] ?? [];
      const things = [page.describeSquare(link, square), ...pile.map((piece) => pieceName(piece, state.game))].flat();
      button.title = [square, ...things, ...(broken.get(square) ?? [])].join(", ");
      button.classList.toggle("occupied", pile.length > 0);
      button.classList.toggle("broken", broken.has(square));
    }
    leds.cover(Object.keys(rig.table.pieces).map((square) => SQUARES.indexOf(square)));
  });
}

function whenChanged(name, inputs, update) {
  const now = JSON.stringify([language(), inputs]);
  if (shown.get(name) !== now) update();
  shown.set(name, now);
}

function drawers() {
  const voice = () => [silenceNote(), transcript()];
  const contents = { log: () => panels.log(link), voice, phones: panels.phones, faults: () => faults.render() };
  const tab = (name) => {
    const onclick = () => ((drawer = name), renderSoon());
    return el("button", { type: "button", "data-drawer": name, "aria-pressed": name === drawer, onclick }, t(`sim.${name}`));
  };
  const props = { key: drawer, tabindex: 0, role: "region", "aria-label": t(`sim.${drawer}`) };
  return [el("div.tabs", Object.keys(contents).map(tab)), el("div.drawer", props, contents[drawer]())];
}

const squareButton = (square, index) =>
  el("button", { type: "button", "data-square": square, title: square, tabindex: index ? -1 : 0 });
const ruler = (side, names) => el("div", { class: side }, names.map((name) => el("span", name)));
const ROWS = COLUMNS.map((_, row) => `${row + 1}`);

patch(part("squares"), SQUARES.map(squareButton));
patch(part("labels"), ruler("top", COLUMNS), ruler("bottom", COLUMNS), ruler("left", ROWS), ruler("right", ROWS));
document.documentElement.dataset.started = "";
onLanguageChange(renderSoon);
loadGames({ defaults: DEFAULT_PAGE, styleSheet: "simulator.css", onChange: renderSoon }).then(() => (hasWords = true));
