// Uses the newest syntax that the pages need. A browser that cannot read this never sets the mark that
// browser-check.js looks for.

/** Public class fields came with Safari 14, and `?.` and `??` with Chrome 80. */
class Probe {
  mark = "data-supported";
}

document.documentElement.setAttribute(new Probe()?.mark ?? "", "");
