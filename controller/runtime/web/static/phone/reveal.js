// Scrolls to the last element marked `data-reveal`, once for each value, so that the person can still scroll away.

let revealed = null;

export function reveal() {
  const target = [...document.querySelectorAll("[data-reveal]")].pop();
  const mark = target?.getAttribute("data-reveal");
  if (mark !== revealed) target?.scrollIntoView({ block: "nearest" });
  revealed = mark;
}
