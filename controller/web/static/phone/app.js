// Starts the companion page: a phone's, or at /tv a spectator's.

import { Connection } from "../common/connection.js";
import { el, patch } from "../common/dom.js";
import { onLanguageChange, t } from "../common/i18n.js";
import { learnAddress } from "./address.js";
import { buzzOnMyTurn } from "./buzz.js";
import "./phrases.js";
import { reveal } from "./reveal.js";
import { phoneFrame } from "./screens/frame.js";
import { tvFrame } from "./screens/tv.js";
import { Session } from "./session.js";

const THEME_COLOURS = { quartier: "#090c1d", caylus: "#ecdcb8" };
const isTv = location.pathname.replace(/\/$/, "") === "/tv";
let drawPending = false;

const link = new Connection({ onChange: redraw, onEvent: (event) => session.hear(event), remember: !isTv });
const session = new Session(link, redraw);

learnAddress(redraw);
onLanguageChange(redraw);
addEventListener("hashchange", () => session.hideSecrets());
document.addEventListener("visibilitychange", () => session.hideSecrets());
document.documentElement.classList.toggle("tv", isTv);
redraw();

// One change reaches the page as several messages. A timer, unlike an animation frame, also runs
// while the page is hidden, which is when the buzz matters.
function redraw() {
  if (drawPending) return;
  drawPending = true;
  setTimeout(draw);
}

function draw() {
  drawPending = false;
  const app = document.getElementById("app");
  if (!link.state || !link.prompt || !link.setup) return patch(app, splash());
  // A change of game comes as two messages; between them the data belongs to the other game.
  if (link.setup.game !== link.state.game) return;
  const scene = session.scene();
  const { game, content } = isTv ? tvFrame(scene) : phoneFrame(scene);
  document.documentElement.dataset.game = game;
  document.querySelector("meta[name=theme-color]").content = THEME_COLOURS[game];
  document.title = scene.actions.length ? `${t("turn.mine")} · Lumiboard` : "Lumiboard";
  patch(app, content);
  reveal();
  buzzOnMyTurn(scene);
}

function splash() {
  return el(
    "main.splash",
    { key: "splash" },
    el("img", { src: "/static/phone/icon.svg", alt: "", width: 72, height: 72 }),
    el("h1", "Lumiboard"),
    el("p.muted", { role: "status" }, t("link.connecting")),
  );
}
