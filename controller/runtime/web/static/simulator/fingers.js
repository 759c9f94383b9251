// Moving pieces: drag one, or click it and then a square. The arrow keys and Enter do the same.

import { cellOf } from "../common/cells.js";
import { byId } from "../common/dom.js";
import { SIZE, SQUARES } from "../common/grid.js";
import { injectOn, isArmed } from "./faults.js";
import { rig, send } from "./rig.js";

const DRAG_PIXELS = 8;
const ARROWS = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -SIZE, ArrowDown: SIZE };

/** The square from which the piece in hand was lifted. */
let origin = null;
/** @type {{ x: number, y: number, picked: boolean } | null} */
let lastGrip = null;
/** @type {Link} */
let link;
let queue = Promise.resolve();

/** Turns the pointer and the keys into lifts and drops. */
export function watchFingers(topics) {
  link = topics;
  for (const area of [byId("squares"), byId("box")]) {
    area.addEventListener("pointerdown", press);
    // With the focus on it, the next key would frame a square as if the board were pointing at it.
    area.addEventListener("mousedown", (event) => event.preventDefault());
    // A click with no pointer comes from the keyboard or a screen reader.
    area.addEventListener("click", (event) => event.detail === 0 && activate(event.target));
  }
  byId("squares").addEventListener("keydown", walk);
  addEventListener("pointermove", (event) => follow(event.clientX, event.clientY));
  addEventListener("pointerup", release);
  addEventListener("pointercancel", () => (lastGrip = null));
  addEventListener("keydown", (event) => event.key === "Escape" && inTurn(() => letGo(origin)));
}

export const isHolding = () => rig.table.held.length > 0;

/** A piece is drawn as large as its cell, so any square of the cell stands for the piece's own. */
const aimedAt = (square) => (!square || square in rig.table.pieces ? square : cellOf(square, link).find((each) => each in rig.table.pieces) ?? square);

const letGo = (square) => isHolding() && (square ? send("drop", { square: aimedAt(square) }) : send("put_away"));

// What a gesture means depends on what the one before it left in the hand.
function inTurn(gesture) {
  queue = queue.then(gesture);
}

function press(event) {
  if (event.button !== 0) return;
  lastGrip = { x: event.clientX, y: event.clientY, picked: false };
  follow(lastGrip.x, lastGrip.y);
  touch(event.target, lastGrip);
}

function release({ clientX, clientY }) {
  const grip = lastGrip;
  lastGrip = null;
  if (!grip || Math.hypot(clientX - grip.x, clientY - grip.y) < DRAG_PIXELS) return;
  const square = document.elementFromPoint(clientX, clientY)?.getAttribute("data-square");
  inTurn(() => grip.picked && endDrag(square));
}

/** A piece that cannot land goes back, so that nobody is left holding it unawares. */
async function endDrag(square) {
  const before = rig.table.held.length;
  await letGo(square);
  if (rig.table.held.length === before) await letGo(origin);
}

function activate(target) {
  hover(target);
  touch(target, {});
}

function touch(target, grip) {
  const { square, kind, label } = target.closest("button")?.dataset ?? {};
  if (isArmed() && square) return injectOn(square);
  inTurn(() => {
    if (isHolding()) return letGo(square);
    origin = aimedAt(square);
    grip.picked = Boolean(kind || rig.table.pieces[origin]);
    return grip.picked && (kind ? send("take", { kind, label }) : send("lift", { square: origin }));
  });
}

function walk(event) {
  const next = SQUARES[SQUARES.indexOf(event.target.dataset.square) + ARROWS[event.key]];
  if (!next) return;
  event.preventDefault();
  const button = event.currentTarget.querySelector(`[data-square="${next}"]`);
  [event.target.tabIndex, button.tabIndex] = [-1, 0];
  button.focus();
  hover(button);
}

function hover(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  follow(x + width / 2, y + height / 2);
}

function follow(x, y) {
  byId("held").style.transform = `translate(${x}px, ${y}px)`;
}
