// The board's addresses. They follow this script's own, so the pages also work in a sub-folder of a proxy.

const ROOT = new URL("../../", import.meta.url);
const RETRY_MS = 1000;

/** @param {string} path */
export const urlOf = (path) => new URL(path, ROOT).href;

/** @param {string} path */
export const socketUrlOf = (path) => urlOf(path).replace(/^http/, "ws");

/**
 * Asks until the board answers, because it may be restarting.
 * @param {string} path
 * @returns {Promise<any>}
 */
export async function fetchJson(path) {
  for (;;) {
    const answer = await fetch(urlOf(path))
      .then((response) => (response.ok ? response.json() : null))
      .catch(() => null);
    if (answer) return answer;
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}
