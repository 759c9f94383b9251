// Loads each game's own page: `page.js` and a style sheet, from its `static` folder.
//
// Whatever a game leaves out comes from the default page. A game whose script fails to load or throws is set
// aside: it is then shown by the default page alone, and no other game is affected.

import { el } from "./dom.js";
import { loadWords } from "./i18n.js";
import { redraw } from "./redraw.js";
import { fetchJson, urlOf } from "./server.js";

const SCRIPT = "page.js";
const PATIENCE_MS = 15000;

/** @type {Map<string, GamePage>} */
const pages = new Map();
/** @type {Map<string, HTMLLinkElement>} */
const styleSheets = new Map();
const known = new Set();
const loading = new Set();
const failed = new Set();

/** @type {{ defaults: GamePage, styleSheet: string }} */
let host;

/**
 * Resolves once the words have come. Each game's page follows, with a redraw.
 * @param {typeof host} options `styleSheet` names the file of a game's folder that this page uses.
 */
export async function loadGames(options) {
  host = options;
  addEventListener("error", ({ error, filename }) => blame(error, filename));
  addEventListener("unhandledrejection", ({ reason }) => blame(reason));
  await fetchGames();
}

/** @param {string[]} expected Games to load even if the board lists no files for them. */
async function fetchGames(expected = []) {
  const [files] = await Promise.all([fetchJson("games.json"), loadWords()]);
  for (const game of [...Object.keys(files), ...expected]) if (!known.has(game)) load(game, files[game] ?? []);
}

/** @param {string} game */
export const gamePage = (game) => pages.get(game) ?? host.defaults;

/** @param {string} game */
export const isLoading = (game) => loading.has(game);

/** @param {string} game */
export const isSetAside = (game) => failed.has(game);

/**
 * The board may restart with a new game while this page is open.
 * @param {string[]} games
 */
export function expectGames(games) {
  const fresh = games.filter((game) => !known.has(game) && !loading.has(game));
  for (const game of fresh) loading.add(game);
  if (fresh.length) fetchGames(fresh);
}

/**
 * Only the styles of the game on show apply, so that games cannot restyle each other.
 * @param {string} game
 */
export function useStylesOf(game) {
  document.documentElement.dataset.game = game;
  for (const [name, sheet] of styleSheets) {
    const media = name === game && !failed.has(name) ? "all" : "not all";
    if (sheet.media !== media) sheet.media = media;
  }
}

/**
 * @param {string} game
 * @param {unknown} error
 */
function setAside(game, error) {
  if (failed.has(game)) return;
  console.error(`The page of the game "${game}" is set aside, and the default page stands in.`, error);
  failed.add(game);
  pages.delete(game);
  redraw();
}

/** @param {string} game */
const folderOf = (game) => urlOf(`games/${encodeURIComponent(game)}/`);

/**
 * An error that nobody caught, such as one in a click handler, belongs to the game whose script threw it.
 * @param {Error | undefined} error
 */
function blame(error, filename = "") {
  const game = [...pages.keys()].find((name) => `${filename} ${error?.stack}`.includes(folderOf(name)));
  if (game) setAside(game, error);
}

/**
 * @param {string} game
 * @param {string[]} files
 */
async function load(game, files) {
  known.add(game);
  loading.add(game);
  const timeLimit = new Promise((_, reject) => setTimeout(() => reject(new Error("It took too long to load.")), PATIENCE_MS));
  const script = files.includes(SCRIPT) ? import(folderOf(game) + SCRIPT) : {};
  const styles = files.includes(host.styleSheet) && addStyleSheet(game);
  try {
    const [own] = await Promise.race([Promise.all([script, styles]), timeLimit]);
    pages.set(game, guardedPage(game, own));
  } catch (error) {
    setAside(game, error);
  }
  loading.delete(game);
  redraw();
}

/** @param {string} game */
function addStyleSheet(game) {
  return new Promise((onload, onerror) => {
    const sheet = el("link", { rel: "stylesheet", media: "not all", href: folderOf(game) + host.styleSheet, onload, onerror });
    styleSheets.set(game, document.head.appendChild(sheet));
  });
}

/**
 * @param {string} game
 * @param {Partial<GamePage>} own
 * @returns {GamePage}
 */
function guardedPage(game, own) {
  const guarded = (hook, fallback) => (...args) => {
    try {
      const result = failed.has(game) ? undefined : hook?.(...args);
      if (result !== undefined) return result;
    } catch (error) {
      setAside(game, error);
    }
    return fallback?.(...args);
  };
  const { tabs, ...hooks } = host.defaults;
  const page = { ...host.defaults };
  for (const [name, fallback] of Object.entries(hooks)) page[name] = guarded(own[name], fallback);
  page.tabs = own.tabs?.length ? own.tabs.map((tab) => ({ ...tab, render: guarded(tab.render), badge: guarded(tab.badge) })) : tabs;
  return page;
}
