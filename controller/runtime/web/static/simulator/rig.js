// The link to the simulated hardware: frames and pieces come in, gestures go out.

import { SQUARES } from "../common/grid.js";
import { Line } from "../common/line.js";
import { Fleeting, batched, redraw } from "../common/redraw.js";
import { levelsOf, paintLeds } from "./leds.js";

const REFUSAL_MS = 5000;
const DARK = new Uint8Array(SQUARES.length * 3);

/** What the simulator last said. */
export const rig = {
  /** @type {{ sensors: string, faults: Record<string, any> } | null} The kind of sensors, and their faults. */
  board: null,
  /** Where the pieces are, as of the number of `gestures` that the simulator has dealt with. */
  table: { pieces: {}, held: [], carried: [], faults: /** @type {string[]} */ ([]), helper: true, gestures: 0 },
  /** What controller/simulator/hints.py describes. */
  hints: { language: "en", is_asleep: false, is_peek_open: false, looked: [], turn: null, to_place: [], to_move: [], movable: /** @type {string[]} */ ([]), light_to_move: [], to_tap: /** @type {string[]} */ ([]) },
  /** For each LED, whether it is "off", "dim" or "bright". */
  levels: /** @type {string[]} */ ([]),
  /** The `code` and the `square` of a gesture that could not be made. */
  refusal: new Fleeting(REFUSAL_MS),
};

/** A board with no sensors is a bare panel, with no pieces and no printed sheet. */
export const hasPieces = () => rig.board?.sensors !== "none";

const line = new Line("sim/ws", { onFrame: receive, onClose: goDark });
let frame = DARK;
const paintSoon = batched(paint, requestAnimationFrame);
/** What resolves each gesture that the simulator has yet to deal with, the oldest first. */
const waiting = [];

/** Sends a gesture, and resolves once `rig.table` shows what came of it. */
export async function send(op, fields = {}) {
  if (!line.isOpen) return;
  line.send({ op, ...fields });
  await new Promise((resolve) => waiting.push(resolve));
}

/**
 * Chooses an entry of the buttons' menu.
 * @param {string[]} path
 */
export const pick = (path) => send("pick", { path });

/** Whether a piece is in one of the hints' lists. */
export const isAmong = (piece, pieces) => pieces.some((other) => `${other}` === `${piece}`);

export const connect = () => line.open();

function paint() {
  paintLeds(frame, rig.table.pieces);
  const levels = levelsOf(frame);
  if (`${levels}` !== `${rig.levels}`) redraw();
  rig.levels = levels;
}

function goDark() {
  showTable({ ...rig.table, held: [], gestures: 0 }, waiting.length);
  frame = DARK;
  paintSoon();
}

function receive({ board, table, hints, leds, error, code, square }) {
  if (leds) frame = Uint8Array.from(atob(leds), (byte) => byte.charCodeAt(0));
  if (error) rig.refusal.set({ code, square });
  if (board) rig.board = board;
  if (hints) rig.hints = hints;
  if (hints) redraw();
  if (table) showTable(table, table.gestures - rig.table.gestures);
  paintSoon();
}

function showTable(table, gesturesDone) {
  rig.table = table;
  for (const resolve of waiting.splice(0, gesturesDone)) resolve();
  redraw();
}
