// Any game's board, drawn from its grid, its pieces and its offers. A square is 10 units wide.

import { boxOf, cellsOf, gridOf, spotOf, squaresOf } from "../common/cells.js";
import { el, svg } from "../common/dom.js";
import { gamePage } from "../common/games.js";
import { positionOf, rounded, squareAt } from "../common/grid.js";
import { t } from "../common/i18n.js";
import { layer, squareInput } from "../phone/squares.js";
import { boardOffers, chosenOffer, offersOf, rivalsOf, tap, targetsOf } from "./choices.js";
import { token } from "./pieces.js";

/** With more moves than this, by several pieces, their ends are marked only once a piece is picked. */
const FEW_MOVES = 4;
/** The room for the names of the rows and the columns, as a part of the board's longer side. */
const MARGIN = 0.045;

/** @typedef {ReturnType<typeof layOut>} Layout */

/** @type {GamePage["board"]} */
export function board(scene) {
  const { pieces = [], last_move: lastMove = [], winning_spots: winning = [] } = scene.state.tabletop ?? {};
  const layout = layOut(scene, pieces);
  const { area, isTurned } = layout;
  const [x, y, width, height] = [area.x, area.y, area.width, area.height].map((squares) => squares * 10);
  const margin = MARGIN * Math.max(width, height);
  const label = t("plain.board", { n: pieces.length });
  const middle = squareAt(area.x + Math.floor(area.width / 2), area.y + Math.floor(area.height / 2));
  const role = scene.seat ? squareInput(scene, (square) => tap(scene, square), middle, { ...area, step: gridOf(scene).cell_size, isTurned }) : { role: "img" };
  const style = { "--shape": Math.min(1, (width + margin) / (height + margin)), "--line-width": Math.sqrt(layout.pieceSize) };
  return el(
    "div.plain-board",
    { key: "board", class: gridOf(scene).is_chequered && "chequered", style, "aria-label": scene.seat ? `${label} ${t("plain.keyboard")}` : label, ...role },
    svg(
      "svg",
      { viewBox: `${x - margin} ${y - margin} ${width + margin + 1} ${height + margin + 1}`, "aria-hidden": true },
      svg("g.rulers", { "font-size": margin * 0.7 }, rulers(scene, layout, margin / 2)),
      svg(
        "g",
        { transform: isTurned && `rotate(180 ${x + width / 2} ${y + height / 2})` },
        svg("rect.ground", { x, y, width, height, rx: 2 }),
        layer("spots", ground(scene, layout)),
        // An inner drawing cuts off whatever lies beyond it.
        svg("svg.sheet", { x, y, width, height, viewBox: `${x} ${y} ${width} ${height}` }, gamePage(scene.state.game).sheet(scene)),
        layer("last-move", marks(scene, "path", lastMove)),
        layer("winning", marks(scene, "path", winning)),
        layer("offered", offered(scene)),
        layer("routes", routes(scene)),
        layer("standing", standing(scene, layout, pieces)),
        layer("to-fix", toFix(scene)),
        layer("picked", picked(scene, layout)),
      ),
    ),
  );
}

/**
 * What is drawn, which way up, and how large: the grid, and any spot beyond it that is in use.
 * @param {Scene} scene
 * @param {Piece[]} pieces
 */
function layOut(scene, pieces) {
  const grid = gridOf(scene);
  const cells = cellsOf(grid);
  const inUse = [...pieces.map(({ spot }) => spot), ...offersOf(scene).flatMap(targetsOf)];
  const spots = [...new Set([...cells.map(({ spot }) => spotOf(spot, scene)), ...inUse])];
  const sides = cells.map(({ spot }) => sideOf(spotOf(spot, scene), scene));
  const reader = scene.seat ?? scene.passTo ?? scene.seats[0];
  return {
    cells,
    spots,
    area: boxOf(spots.flatMap((spot) => squaresOf(spot, scene))),
    isTurned: Boolean(grid.bottom && reader && reader !== grid.bottom),
    pieceSize: Math.min(...sides),
  };
}

/**
 * @param {string} spot
 * @param {Scene} scene
 */
function sideOf(spot, scene) {
  const { width, height } = boxOf(squaresOf(spot, scene));
  return Math.min(width, height);
}

/** @param {string[]} squares */
function middleOf(squares) {
  const { x, y, width, height } = boxOf(squares);
  return [(x + width / 2) * 10, (y + height / 2) * 10];
}

/**
 * The names of the columns above the board, and of the rows on its left. Those of the chosen square are marked.
 * @param {Scene} scene
 * @param {Layout} layout
 * @param {number} away
 */
function rulers(scene, { area, isTurned }, away) {
  const { columns, rows, corner, cell_size: size } = gridOf(scene);
  const [origin, chosen] = [positionOf(corner), scene.draft.square && positionOf(scene.draft.square)];
  const names = (words, axis, length) =>
    words.map((word, line) => {
      const middle = origin[axis] + (line + 0.5) * size;
      const place = { x: area.x * 10 - away, y: area.y * 10 - away, [axis]: (isTurned ? 2 * area[axis] + length - middle : middle) * 10 };
      return svg("text", { ...place, class: chosen && Math.floor((chosen[axis] - origin[axis]) / size) === line && "on" }, word);
    });
  return [names(columns, "x", area.width), names(rows, "y", area.height)];
}

/**
 * @param {Scene} scene
 * @param {Layout} layout
 */
function ground(scene, { cells, spots }) {
  const dark = new Set(cells.filter(({ isDark }) => isDark).map(({ spot }) => spot));
  const gap = dark.size ? 0 : undefined;
  const all = (isDark) => spots.filter((spot) => dark.has(spot) === isDark).map((spot) => outline(scene, spot, gap)).join("");
  return [svg("path", { d: all(false) }), dark.size > 0 && svg("path.dark", { d: all(true) })];
}

/**
 * The path around a spot. One that is no rectangle is drawn square by square.
 * @param {Scene} scene
 * @param {string} spot
 */
function outline(scene, spot, gap = 0.5) {
  const squares = squaresOf(spot, scene);
  const whole = boxOf(squares);
  const around = ({ x, y, width, height }) => rounded(x * 10 + gap, y * 10 + gap, width * 10 - 2 * gap, height * 10 - 2 * gap, gap * 2.4);
  return whole.width * whole.height === squares.length ? around(whole) : squares.map((square) => around(boxOf([square]))).join("");
}

/**
 * @param {Scene} scene
 * @param {string} selector
 * @param {string[]} spots
 */
const marks = (scene, selector, spots) => [...new Set(spots)].map((spot) => svg(selector, { key: `${selector} ${spot}`, "data-spot": spot, d: outline(scene, spot) }));

/** @param {Scene} scene */
function offered(scene) {
  const offers = boardOffers(scene);
  const starts = offers.flatMap(({ lift }) => (lift ? [lift.spot] : []));
  const isCrowded = starts.length > FEW_MOVES && new Set(starts).size > 1;
  return [marks(scene, "path.end", offers.filter(({ lift }) => !(lift && isCrowded)).flatMap(targetsOf)), marks(scene, "path.start", starts)];
}

/**
 * The way of each move that has a route: the chosen one in full, and the others dashed.
 * @param {Scene} scene
 */
function routes(scene) {
  const chosen = chosenOffer(scene);
  const others = (scene.draft.from ? boardOffers(scene) : rivalsOf(scene)).filter((offer) => offer.action !== chosen?.action);
  /** @param {Offer} offer */
  const line = ({ action, lift, route, drop }) => {
    if (!(lift && drop && route?.length)) return null;
    const points = [lift.spot, ...route, drop.spot].map((spot) => middleOf(squaresOf(spot, scene))).join(" ");
    return svg("polyline", { key: action, "data-action": action, class: action === chosen?.action && "chosen", points });
  };
  return [others.map(line), chosen && line(chosen)];
}

/**
 * A piece that is alone on its spot is as large as a cell. Others take a square each, and are stacked once it is full.
 * @param {Scene} scene
 * @param {Layout} layout
 * @param {Piece[]} pieces
 */
function standing(scene, layout, pieces) {
  const offer = chosenOffer(scene);
  const lifted = offer ? [offer, ...(offer.also ?? [])].map(({ lift }) => lift) : [];
  return pieces.map((piece) => {
    const together = pieces.filter(({ spot }) => spot === piece.spot);
    const [squares, order] = [squaresOf(piece.spot, scene), together.indexOf(piece)];
    const [square, level] = [squares[order % squares.length], Math.floor(order / squares.length)];
    const transform = together.length === 1 ? filling(piece.spot, scene, layout) : upright([square], 1, layout, level);
    const isLeaving = order === together.findIndex((each) => lifted.some((lift) => lift?.spot === each.spot && lift.label === each.label));
    return token(piece, scene, { key: `${square} ${level} ${piece.label}`, class: isLeaving && "leaving", "data-on": square, transform });
  });
}

/**
 * @param {string} spot
 * @param {Scene} scene
 * @param {Layout} layout
 */
function filling(spot, scene, layout) {
  const size = Math.min(layout.pieceSize, sideOf(spot, scene));
  return upright(size > 1 ? squaresOf(spot, scene) : [spot], size, layout);
}

/**
 * The transform that puts a drawing in the middle of some squares, the right way up for its reader.
 * @param {string[]} squares
 * @param {number} size
 * @param {Layout} layout
 */
const upright = (squares, size, { isTurned }, level = 0) => `translate(${middleOf(squares)}) scale(${isTurned ? -size : size}) translate(${level} ${-level})`;

/** @param {Scene} scene */
function toFix(scene) {
  const [fix] = scene.prompt.fixes;
  const spots = (squares) => squares.map((square) => spotOf(square, scene));
  return fix && [marks(scene, "path.source", spots(fix.source)), marks(scene, "path", spots(fix.target))];
}

/**
 * The chosen action: where its pieces would stand, its stops in order, and a cross on each piece that it takes.
 * @param {Scene} scene
 * @param {Layout} layout
 */
function picked(scene, layout) {
  const { square, from } = scene.draft;
  const offer = chosenOffer(scene);
  const frame = (spot) => svg("path.frame", { class: !offer && !from && "refused", "data-reveal": spot, d: outline(scene, spot) });
  if (!offer) return square && frame(spotOf(square, scene));
  const on = (spot) => ({ transform: filling(spot, scene, layout) });
  const changes = [...(offer.also ?? []), offer];
  const taken = changes.flatMap(({ lift, drop }) => (lift && !drop && lift.spot !== offer.drop?.spot ? [lift.spot] : []));
  return [
    (offer.route ?? []).map((spot, order) => svg("g.stop", on(spot), svg("circle", { r: 2.4 }), svg("text", `${order + 1}`))),
    taken.map((spot) => svg("path.taken", { ...on(spot), d: "M-3-3 3 3M3-3-3 3" })),
    changes.map(({ lift, drop }) => drop && token({ rank: lift?.rank, ...drop }, scene, on(drop.spot))),
    [...targetsOf(offer), ...(offer.lift ? [offer.lift.spot] : [])].map(frame),
  ];
}
