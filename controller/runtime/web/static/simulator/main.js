// The virtual table. It shows what the strip and the topics say, and holds no rules.

import { cellOf, squareWords } from "../common/cells.js";
import { Connection } from "../common/connection.js";
import { byId, el, patch } from "../common/dom.js";
import { gamePage, hostGames, isLoading, useStylesOf } from "../common/games.js";
import { SQUARES } from "../common/grid.js";
import { t } from "../common/i18n.js";
import { redraw, startDrawing } from "../common/redraw.js";
import { silenceNote, transcript } from "../common/voice.js";
import { DEFAULT_PAGE } from "../default/page.js";
import { advice, wantedButton, wantedPieces } from "./advice.js";
import { buttons } from "./buttons.js";
import { faultDrawer, faultsOn, isArmed } from "./faults.js";
import { isHolding, watchFingers } from "./fingers.js";
import { offers, settingsDrawer } from "./offers.js";
import { plainSheet, rulers } from "./overlay.js";
import * as panels from "./panels.js";
import { followPieces, lightLabel, lightPieces, pieceName, piecesInHand, piecesOnBoard, pileOn } from "./pieces.js";
import { connect, hasPieces, pick, rig } from "./rig.js";

const link = new Connection();
/** The drawer that was opened or shut by hand, and during which stage of the table. */
let chosenDrawer = { name: "", stage: "" };

function render() {
  const { state, setup } = link;
  followPieces(rig.table, link);
  if (state && setup) {
    // A change of game comes as two messages; between them the data belongs to the other game.
    if (setup.game !== state.game || isLoading(state.game)) return;
    renderBoard(state.game);
  }
  const { toPlace, toMove } = wantedPieces(link);
  Object.assign(document.body.dataset, { stage: state?.stage ?? "", open: openDrawer() });
  document.body.classList.toggle("browsing", state?.stage === "lobby" && openDrawer() !== "");
  document.body.classList.toggle("holding", isHolding());
  document.body.classList.toggle("aiming", isArmed());
  patch(byId("pieces"), piecesOnBoard(link, toMove));
  patch(byId("held"), piecesInHand(link));
  patch(byId("labels"), rulers(link));
  patch(byId("heading"), panels.heading(link));
  patch(byId("offers"), state && setup && link.prompt && offers(link));
  patch(byId("seats"), panels.seats(link));
  patch(byId("prompt"), advice(link));
  // Only during a match can it scroll, which a keyboard must be able to do.
  byId("prompt").tabIndex = state?.stage === "playing" ? 0 : -1;
  patch(byId("buttons"), buttons(link, wantedButton(link)));
  patch(byId("box"), panels.box(link, toPlace));
  patch(byId("drawers"), drawers());
}

function renderBoard(game) {
  useStylesOf(game);
  patch(byId("print"), (hasPieces() && gamePage(game).sheet({ ...link, levels: rig.levels })) || plainSheet(link));
  const light = hasPieces() ? lightPieces(link) : [];
  patch(byId("light"), light.map((piece) => lightLabel(piece, link)));
  byId("squares").setAttribute("aria-label", t("sim.board"));
  patch(byId("squares"), SQUARES.map((square) => squareButton(square, game, light)));
}

function squareButton(square, game, light) {
  const cell = cellOf(square, link);
  const [pile, faults] = [cell.flatMap(pileOn), faultsOn(square)];
  const drawn = light.filter(({ spot }) => cell.includes(spot)).map(({ kind, label, rank }) => t("sim.piece.of_light", { piece: pieceName([kind, label, rank], link) }));
  const things = [squareWords(square, link), gamePage(game).describeSquare(link, square), drawn, pile.map((piece) => pieceName(piece, link)), faults];
  const classes = [pile.length > 0 && "occupied", faults.length > 0 && "broken"];
  return el("button", { type: "button", "data-square": square, title: things.flat().join(", "), tabindex: square === "A1" ? 0 : -1, class: classes });
}

/** The log is open during a match, unless the guide's lessons need its room. */
function openDrawer() {
  const { stage, guided } = link.state ?? {};
  if (chosenDrawer.stage === stage) return chosenDrawer.name;
  return stage === "over" || (stage === "playing" && !guided) ? "log" : "";
}

function drawers() {
  const { state, setup, prompt } = link;
  const first = state?.stage === "lobby" && setup && prompt ? { settings: () => settingsDrawer(link) } : { log: () => panels.log(link) };
  const contents = { ...first, voice: () => [silenceNote(), transcript()], phones: () => [panels.phones(), panels.helperSwitch()], faults: faultDrawer };
  const open = openDrawer();
  const tab = (name) => {
    const onclick = () => ((chosenDrawer = { name: name === open ? "" : name, stage: state?.stage }), redraw());
    return el("button", { type: "button", "data-drawer": name, "aria-expanded": name === open, onclick }, t(`sim.${name}`));
  };
  const drawer = open in contents && el("div.drawer", { key: open, tabindex: 0, role: "region", "aria-label": t(`sim.${open}`) }, contents[open]());
  const onclick = () => pick(["shelve"]);
  const wayOut = state?.stage === "playing" && el("button", { id: "shelve", type: "button", title: t("menu.shelve"), onclick }, t("sim.shelve"));
  return [el("div.tabs", Object.keys(contents).map(tab), wayOut), drawer];
}

document.documentElement.dataset.started = "";
link.start();
connect();
watchFingers(link);
hostGames({ defaults: DEFAULT_PAGE, styleSheet: "simulator.css" });
startDrawing(render, requestAnimationFrame);
