// The live city. Whatever colour says, a figure, a shape or brightness says too.

import { ICONS, SHAPES, SIZE, coordinates, el, layer, seatName, squareAt, squareInput, svg, t } from "./lumiboard.js";
import { CELL, at, candidates, centreOf, squaresOf, tap, tiles } from "./choices.js";
import { adviceMarks } from "./coach.js";

const MARGIN = 11;
const SPAN = SIZE * CELL;
const WIDTH = MARGIN + SPAN + 2;

/** The city to look at. */
export const picture = (scene) => el("div.city", { key: "city", role: "img", "aria-label": summary(scene) }, drawing(scene));

/** The city to play on: by tap, or by the arrow keys and Enter. */
export function city(scene) {
  const { state, seat } = scene;
  const input = squareInput(scene, (square) => tap(scene, square), state.pawns[seat ?? state.turn] ?? "A1");
  return el("div.city", { key: "city", "aria-label": `${summary(scene)} ${t("plain.keyboard")}`, ...input }, drawing(scene));
}

function summary({ state }) {
  const pawns = Object.entries(state.pawns).map(([seat, square]) => t("pawn_on", { who: seatName(seat, state), square }));
  return t("city", { pawns });
}

function drawing(scene) {
  const { state, setup } = scene;
  return svg(
    "svg",
    { viewBox: `${-MARGIN} ${-MARGIN} ${WIDTH} ${WIDTH}`, "aria-hidden": true },
    layer("coordinates", coordinates(scene, CELL, 5.5, 5.5)),
    layer("printed", printed(setup.data.map)),
    layer("blocks", Object.entries(state.blocks).map(([square, height]) => block(square, height))),
    layer("targets", targets(scene)),
    layer("key-sites", keySites(scene)),
    layer("ziplines", state.ziplines.map((ends) => zipline(ends))),
    layer("pawns", Object.entries(state.pawns).map(([seat, square]) => pawn(seat, square, scene))),
    layer("advice", adviceMarks(scene)),
    layer("fixes", fixMarks(scene.prompt)),
    layer("mission", scene.secretsShown && scene.view?.key && missionMark(scene.view.key)),
    layer("chosen", chosenMarks(scene)),
  );
}

function printed(rows) {
  const cells = rows.flatMap((cells, row) => cells.map((cell, column) => [squareAt(column, row), cell]));
  const of = (kind) => cells.filter(([, cell]) => cell[0] === kind).map(([square]) => square);
  const text = (selector, square, words, shift = 0) => {
    const [x, y] = centreOf(square);
    return svg(selector, { x: x + shift, y }, words);
  };
  const figures = cells.map(([square, [kind, mystery]]) => {
    const tall = /\d/.test(kind);
    return [
      tall && text(`text.height.h${kind}`, square, kind, mystery ? -4 : 0),
      mystery && text(`text.mystery.on-${kind}`, square, "?", tall ? 4 : 0),
    ];
  });
  const middle = SPAN / 2;
  return [
    svg("rect.ground", { width: SPAN, height: SPAN, rx: 4 }),
    [..."SW23456"].map((kind) => svg(`path.kind-${kind}`, { d: tiles(of(kind), kind === "S" ? 1 : 2) })),
    svg("rect.centre", { x: middle - CELL + 2, y: middle - CELL + 2, width: 2 * CELL - 4, height: 2 * CELL - 4, rx: 8 }),
    svg("path.keyhole", { transform: `translate(${middle} ${middle})`, d: "M-2.5 0a5.5 5.5 0 1 1 5 0l2.500 10h-10Z" }),
    figures,
  ];
}

export const block = (square, height, classes = "") =>
  svg(
    "g.block",
    { key: square, transform: at(square), class: classes },
    svg("path", { d: "M-5-9h10l4 4v10l-4 4h-10l-4-4v-10Z" }),
    svg("text", String(height)),
  );

// Every square of a mission deck is public; which one holds the key is not.
function keySites({ state, setup }) {
  return Object.entries(state.players).map(([seat, { found, ruled_out: ruledOut }]) => {
    const sites = found ? [] : setup.data.missions[seat].filter((square) => !ruledOut.includes(square));
    return sites.map((square) =>
      svg("path", { "data-seat": seat, d: SHAPES[seat], transform: `${at(square)} translate(2.500 -10) scale(.31)` }),
    );
  });
}

function targets(scene) {
  const { state, draft } = scene;
  const offered = candidates(scene);
  if (draft.zipline) return [veil([]), offered.map((action) => zipline(action.split(" ").slice(1), "site"))];
  const placing = offered[0]?.startsWith("block");
  const squares = placing ? offered.map((action) => squaresOf(action, scene)[0]) : [...state.moves, ...state.ladder_moves];
  // At a door that has stayed shut, every lit square would lead away from it.
  if (!squares.length || state.ready === false || (state.door_shut && !draft.square)) return null;
  return [offered.length > 0 && veil(squares), squares.map((square) => target(square, state.ladder_moves.includes(square)))];
}

export function target(square, byLadder) {
  const ring = { x: -9, y: -9, width: 18, height: 18, rx: 4 };
  return svg(
    "g.target",
    { key: square, transform: at(square), class: byLadder && "ladder", "data-square": square },
    svg("rect.casing", ring),
    svg("rect", ring),
    byLadder && svg("path", { d: "M-8 1v8M-4 1v8M-8 3.500h4M-8 6.500h4" }),
  );
}

const veil = (open) => svg("path.veil", { d: `M0 0H${SPAN}V${SPAN}H0Z${tiles(open, 1)}` });

export function zipline(ends, classes = "") {
  const [[x1, y1], [x2, y2]] = ends.map(centreOf);
  // Short of each end's middle, where its height is written.
  const [dx, dy] = [(x2 - x1) / 6, (y2 - y1) / 6];
  const d = `M${x1 + dx} ${y1 + dy}L${x2 - dx} ${y2 - dy}`;
  const anchors = [svg("circle", { cx: x1 + dx, cy: y1 + dy, r: 2.4 }), svg("circle", { cx: x2 - dx, cy: y2 - dy, r: 2.4 })];
  return svg("g.zipline", { class: classes }, svg("path.casing", { d }), svg("path", { d }), anchors);
}

function pawn(seat, square, { state, actions, draft }) {
  const [x, y] = centreOf(square);
  const toMove = seat === state.turn && state.phase === "move" && actions.length > 0 && !draft.square;
  return svg(
    "g.pawn",
    { key: seat, "data-seat": seat, "data-square": square, style: { transform: `translate(${x}px, ${y}px)` } },
    svg("circle.halo", { r: 11.5, class: seat === state.turn && "on", "data-reveal": toMove && `pawn ${state.seq}` }),
    svg("path", { d: SHAPES[seat], transform: "translate(-7.800 -8.100) scale(.65)" }),
  );
}

function fixMarks({ fixes, countdown }) {
  const mark = (selector, square, d) => svg(selector, { transform: at(square), d });
  const ring = "M-11 0a11 11 0 1 0 22 0a11 11 0 1 0-22 0";
  return [
    fixes.map(({ source, target }, index) =>
      svg(
        "g",
        { class: index > 0 && "later", "data-reveal": index === 0 && `fix ${source} ${target}` },
        source.map((square) => mark("path.empty", square, "M-9-9 9 9M9-9-9 9")),
        target.map((square) => mark("path.fill", square, ring)),
      ),
    ),
    countdown?.squares.map((square) => mark("path.fill", square, ring)),
  ];
}

const missionMark = (square) =>
  svg(
    "g",
    { transform: at(square), "data-square": square },
    svg("circle.ripple", { r: 20 }),
    svg("circle", { r: 11 }),
    svg("path", { d: ICONS.key, transform: "translate(-8.700 -8.400) scale(.7)" }),
  );

function chosenMarks(scene) {
  const { square, action } = scene.draft;
  if (!square) return null;
  const [verb, ...words] = action?.split(" ") ?? [];
  if (verb === "zipline") return svg("g", { "data-reveal": action }, zipline(words, "picked"));
  return [
    verb === "block" && block(square, words[0]),
    svg("path.cursor", {
      class: !action && "refused",
      "data-reveal": square,
      transform: at(square),
      d: "M-12-5v-7h7M5-12h7v7M12 5v7h-7M-5 12h-7v-7",
    }),
  ];
}
