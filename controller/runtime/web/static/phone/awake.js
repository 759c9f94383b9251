// Keeps the screen on during a match.
//
// Browsers offer a wake lock only to HTTPS and to localhost, and a board at home is neither. They also stay
// awake while a video plays, so elsewhere an invisible, silent one does.

import { el } from "../common/dom.js";
import { urlOf } from "../common/server.js";
import { Switch } from "../common/storage.js";

export const awake = new Switch("awake", true);

let wanted = false;
/** @type {Promise<WakeLockSentinel | null> | null} */
let lock = null;
/** @type {HTMLVideoElement | null} */
let video = null;

// A hidden page loses its lock, and a browser may refuse until the person has touched the page.
// The click that turns the switch also arrives here.
for (const type of ["visibilitychange", "click", "keydown"]) document.addEventListener(type, update);

/** @param {boolean} on */
export function keepAwake(on) {
  if (on === wanted) return;
  wanted = on;
  update();
}

function update() {
  const on = awake.isOn && wanted && !document.hidden;
  if (navigator.wakeLock) holdLock(on);
  else playVideo(on);
}

/** @param {boolean} on */
function holdLock(on) {
  if (!on) {
    lock?.then((held) => held?.release());
    lock = null;
  } else if (!lock) {
    const forget = () => (lock === asked ? (lock = null) : null);
    const asked = navigator.wakeLock.request("screen").then((held) => Object.assign(held, { onrelease: forget }), forget);
    lock = asked;
  }
}

/** @param {boolean} on */
function playVideo(on) {
  if (!on) return video?.pause();
  video = video ?? document.body.appendChild(silentVideo());
  if (video?.paused) video.play().catch(() => {});
}

// Chrome counts a muted video if it is large. Safari counts only one that has a sound track and does not loop.
// Both files are four seconds of black, 16 pixels square.
function silentVideo() {
  const needsSound = navigator.vendor.startsWith("Apple");
  const src = urlOf(`static/phone/${needsSound ? "silence" : "blank"}.mp4`);
  const element = el("video.awake", { src, playsinline: true, "aria-hidden": true });
  element.muted = !needsSound;
  element.onended = update;
  return element;
}
