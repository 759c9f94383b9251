// Where squares lie in the city's drawing, which legal actions it shows, and what a tap on a square chooses.

import { positionOf, squareAt } from "./lumiboard.js";

export const withVerb = (actions, verb) => actions.filter((action) => action.split(" ")[0] === verb);

export const blockHeights = ({ actions }) => [...new Set(withVerb(actions, "block").map((action) => action.split(" ")[1]))];
export const blockHeight = (scene) => scene.draft.height ?? blockHeights(scene)[0];

/** The actions that can be chosen on the city. */
export function candidates(scene) {
  if (scene.draft.zipline) return withVerb(scene.actions, "zipline");
  const height = blockHeight(scene);
  if (height) return scene.actions.filter((action) => action.startsWith(`block ${height} `));
  return withVerb(scene.actions, "move");
}

/** The squares that an action concerns: for a zipline, the street that it crosses and then its ends. */
export function squaresOf(action, { state, seat }) {
  const [verb, first, second] = action.split(" ");
  if (verb === "zipline") {
    const [from, to] = [first, second].map(positionOf);
    return [squareAt((from.x + to.x) / 2, (from.y + to.y) / 2), first, second];
  }
  return { move: [first], block: [second], stay: [state.pawns[seat]] }[verb] ?? [];
}

export function choose(scene, action) {
  const [verb, height] = action.split(" ");
  const [square = null] = squaresOf(action, scene);
  scene.setDraft({ action, square, zipline: verb === "zipline", height: verb === "block" ? height : null });
}

/** Where several ziplines meet, each further tap chooses the next. */
export function tap(scene, square) {
  const offered = scene.draft.zipline ? candidates(scene) : [...candidates(scene), ...withVerb(scene.actions, "stay")];
  const here = offered.filter((action) => squaresOf(action, scene).includes(square));
  scene.setDraft({ square, action: here[(here.indexOf(scene.draft.action) + 1) % here.length] ?? null });
}

export const CELL = 20;

export const centreOf = (square) => Object.values(positionOf(square)).map((line) => (line + 0.5) * CELL);
export const at = (square) => `translate(${centreOf(square).join(" ")})`;

/** One path for many squares, each drawn `inset` from its edges. */
export function tiles(squares, inset) {
  const side = CELL - 2 * inset;
  const tile = ({ x, y }) => `M${x * CELL + inset} ${y * CELL + inset}h${side}v${side}h${-side}Z`;
  return squares.map(positionOf).map(tile).join("");
}
