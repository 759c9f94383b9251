// Moves in words, as a list, and as PGN. All of it comes from the events of the log.

import { el, section, t } from "./lumiboard.js";

const PROMOTIONS = { q: "queen", r: "rook", b: "bishop", n: "knight" };
const RESULTS = { red: "1-0", blue: "0-1", "red,blue": "1/2-1/2" };

const promoted = (move, rank) => (rank ? t("move.becomes", { move, rank: t(`rank.${rank}`) }) : move);
const movesIn = (log) => log.filter(({ code }) => code === "moved").map(({ args }) => args);

/** Such as "knight takes f3", from the arguments of the event `moved`. */
export function moveWords({ rank, from, to, takes, becomes, castles, has_twin: hasTwin }) {
  if (castles) return t(`move.${castles}`);
  const piece = hasTwin ? t("move.origin", { piece: t(`rank.${rank}`), from }) : t(`rank.${rank}`);
  return promoted(t(takes ? "move.takes" : "move.to", { piece, to }), becomes);
}

/** Words for a UCI move. `rankAt` gives what stands on a cell, if that is known. */
export function uciWords(move, rankAt) {
  const [from, to, becomes] = [move.slice(0, 2), move.slice(2, 4), PROMOTIONS[move[4]]];
  const rank = rankAt(from);
  if (!rank) return promoted(t("move.cells", { from, to }), becomes);
  const castles = rank === "king" && { eg: "kingside", ec: "queenside" }[from[0] + to[0]];
  const takes = rankAt(to) || (rank === "pawn" && from[0] !== to[0]);
  return moveWords({ rank, from, to, takes, becomes, castles, has_twin: true });
}

/** Returns lines such as "12. Nf3 Nc6". A letter of `letters` stands for each of K, Q, R, B and N. */
function numbered(moves, letters) {
  const lines = new Map();
  for (const { number, seat, san } of moves) {
    const start = lines.get(number) ?? `${number}${seat === "red" ? "." : "..."}`;
    lines.set(number, `${start} ${san.replace(/[KQRBN]/g, (letter) => letters["KQRBN".indexOf(letter)])}`);
  }
  return [...lines.values()];
}

export const moveLines = ({ log }) => numbered(movesIn(log), t("page.letters"));

/** @param {Scene} scene */
function pgn({ log, setup, state }) {
  const result = RESULTS[String(state.winners)] ?? "*";
  const player = ({ name, level }) => (level ? `${level} bot` : name || "?");
  const fen = setup.data.files.fen?.trim().split(/\s+/).join(" ");
  const tags = {
    ...{ Event: `Lumiboard match ${state.match}`, Site: "?", Date: "????.??.??", Round: "-" },
    ...{ White: player(state.seats.red), Black: player(state.seats.blue), Result: result },
    ...(fen && { SetUp: "1", FEN: fen }),
  };
  const head = Object.entries(tags).map(([tag, value]) => `[${tag} "${value.replace(/["\\]/g, "\\$&")}"]`);
  return [...head, "", ...numbered(movesIn(log), "KQRBN"), result, ""].join("\n");
}

/**
 * The log of a long game has lost its first moves, and then only the board's own command has them all.
 * @param {Scene} scene
 */
export function moveList(scene) {
  const lines = moveLines(scene);
  const save = scene.log.some(({ code }) => code === "log_cut")
    ? el("p.muted", t("page.too_long", { match: scene.state.match }))
    : el("a.button", { href: `data:application/x-chess-pgn,${encodeURIComponent(pgn(scene))}`, download: `chess-${scene.state.match}.pgn` }, t("page.save"));
  return lines.length > 0 && section(t("page.moves"), el("ol.chess-moves", lines.map((line) => el("li", line))), el("div.chess-save", save));
}
