// A double tap does one thing. Its second half would undo a choice, or press whatever has just appeared there.

const DOUBLE_TAP_MS = 350;
const SAME_PLACE_PIXELS = 24;

/** Buttons that are meant to be tapped again and again carry `data-repeats`. */
export function ignoreSecondTaps() {
  let last = { timeStamp: -Infinity, clientX: 0, clientY: 0 };
  /** @param {MouseEvent} event */
  const filter = (event) => {
    // A click with no pointer comes from the keyboard or a screen reader.
    if (event.detail === 0) return;
    const isSoon = event.timeStamp - last.timeStamp < DOUBLE_TAP_MS;
    const isNear = Math.hypot(event.clientX - last.clientX, event.clientY - last.clientY) < SAME_PLACE_PIXELS;
    const repeats = event.target instanceof Element && event.target.closest("[data-repeats]");
    if (isSoon && isNear && !repeats) {
      event.preventDefault();
      event.stopPropagation();
    } else last = event;
  };
  addEventListener("click", filter, true);
}
