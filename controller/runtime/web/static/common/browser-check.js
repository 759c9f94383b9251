// Tells a browser that cannot run the page so, in words. It is ES5, and no module, so that any browser runs it.

window.addEventListener("load", function () {
  var root = document.documentElement;
  if (root.hasAttribute("data-started")) return;
  var notice = document.getElementById(root.hasAttribute("data-supported") ? "not-loaded" : "too-old");
  if (notice) notice.removeAttribute("hidden");
});
