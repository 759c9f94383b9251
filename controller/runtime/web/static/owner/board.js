// What the board last said, and how the page asks it for things. controller/owner/routes.py answers.

import { language } from "../common/i18n.js";
import { redraw } from "../common/redraw.js";
import { urlOf } from "../common/server.js";

export const board = {
  /** @type {any} */ state: null,
  isLoggedOut: false,
  isAway: false,
  /** @type {Record<string, any>} The answers that `fetched` has asked for, by path. */
  answers: {},
};

/** A request that the board has refused, or has not answered. */
export class Refusal extends Error {
  constructor(code, detail = "") {
    super(detail);
    this.code = code;
  }
}

export const addressOf = (path, query = {}) => urlOf(`owner/${path}?${new URLSearchParams({ language: language(), ...query })}`);

/** Sends a file as it is, and anything else as JSON. Resolves to the response. */
export async function send(method, path, content, query) {
  const body = content instanceof Blob ? content : JSON.stringify(content);
  const response = await fetch(addressOf(path, query), { method, body }).catch(() => null);
  if (response?.ok) return response;
  if (!response) throw new Refusal("away");
  const { error, detail } = await response.json().catch(() => ({ error: "refused", detail: response.statusText }));
  if (error === "logged_out") board.isLoggedOut = true;
  throw new Refusal(error, detail);
}

export const ask = async (method, path, content, query) => (await send(method, path, content, query)).json();

/** Returns the answer to a GET, or null until it has come. A refusal is an answer too. */
export function fetched(path) {
  if (!(path in board.answers)) {
    board.answers[path] = null;
    fetchAgain(path);
  }
  return board.answers[path];
}

export async function fetchAgain(path) {
  board.answers[path] = await ask("GET", path).catch((refusal) => refusal);
  redraw();
}

export async function refresh() {
  try {
    const state = await ask("GET", "state");
    if (board.isAway || board.isLoggedOut) board.answers = {};
    else if (state.joining?.outcome !== board.state?.joining?.outcome && "wifi" in board.answers) fetchAgain("wifi");
    Object.assign(board, { state, isAway: false, isLoggedOut: false });
  } catch (refusal) {
    board.isAway = refusal.code === "away";
    board.isLoggedOut = !board.isAway;
  }
  redraw();
}
