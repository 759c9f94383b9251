// Finds out why the page has loaded but its WebSocket will not open. A browser tells a script nothing of that.

import { urlOf } from "./server.js";

const FORBIDDEN = 403;

/**
 * A POST carries the page's origin, as the WebSocket does, so the board judges the two alike.
 * @returns {Promise<"origin" | "websocket" | null>} Null if the board is simply away.
 */
export async function findObstacle() {
  const response = await fetch(urlOf("reach"), { method: "POST" }).catch(() => null);
  if (response?.status === FORBIDDEN) return "origin";
  return response?.ok ? "websocket" : null;
}
