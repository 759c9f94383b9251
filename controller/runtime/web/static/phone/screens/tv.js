// The public view, laid out for a screen across the room. It never holds a seat.

import { el } from "../../common/dom.js";
import { languageSwitch, phrasesOf, t } from "../../common/i18n.js";
import { gameBlurb, gameName, refusalSentence } from "../../common/sentences.js";
import { rematches, settings, starts } from "../../common/starts.js";
import { icon } from "../icons.js";
import { addressLine, qrCode } from "./table.js";
import { eventList, finishingOrder } from "../widgets.js";
import { gamePage } from "../../common/games.js";
import { caption, silenceNote, speakButton } from "../../common/voice.js";
import { needsPhonesNote } from "./lobby.js";
import { alerts, headline, turnBanner } from "./status.js";
import { laurels, leaders } from "./result.js";
import { lastMatchNote } from "./resuming.js";
import { seatList } from "./seats.js";

const LOG_LINES = 12;
const LEADERS = 4;

export function tvFrame(scene) {
  const { state, prompt } = scene;
  const [stage, side] = STAGES[state.stage](scene, gamePage(state.game));
  const standings = state.stage !== "playing" && leaders(scene, LEADERS);
  const round = state.stage === "playing" && state.round > 0 && phrasesOf(state.game).t("turn.round", { n: state.round });
  const tools = el("div.tv-tools", languageSwitch(), speakButton());
  const content = el(
    "main.television",
    { key: "tv", "data-seq": state.seq, "data-stage": state.stage },
    el("div.tv-main", { class: standings && "with-leaders" }, el("div.tv-stage", stage), standings),
    el(
      "div.tv-side",
      el("header.top", el("div.titles", el("h1", gameName(state.game)), round && el("p.muted", round)), tools),
      silenceNote(),
      alerts({ ...scene, notice: prompt.refusal && refusalSentence(prompt.refusal, scene) }),
      caption(state),
      side,
      headline(scene),
    ),
  );
  return { game: state.game, content };
}

const STAGES = {
  lobby: (scene, game) => [
    el("div.tv-poster", game.poster(scene.state.game), el("p", gameBlurb(scene.state.game, scene)), waysToStart(scene), chosenSettings(scene)),
    [lastMatchNote(scene), seatList(scene), needsPhonesNote(scene), joinCorner()],
  ],
  playing: (scene, game) => [
    game.board(scene),
    [turnBanner(scene), game.players(scene), latest(scene), joinCorner()],
  ],
  over: (scene, game) => [
    game.board(scene),
    [laurels(scene), scene.state.winners && finishingOrder(scene.state), (scene.state.winners && game.outcome(scene)) || latest(scene), waysOn(scene)],
  ],
};

function waysToStart(scene) {
  const way = ({ icon: picture, title, note }) => el("li.panel", el("strong", icon(picture), " ", title), el("small.muted", note));
  return [el("ul.tv-starts", starts(scene).map(way)), el("p.hint", t(scene.setup.has_buttons ? "tv.choose" : "tv.choose_on_phone"))];
}

function chosenSettings(scene) {
  const line = ({ label, words, chosen }) => el("li", el("span.muted", label), " ", words.find(([word]) => word === chosen)?.[1]);
  return el("ul.tv-settings", settings(scene).map(line));
}

function waysOn(scene) {
  const [, kept] = rematches(scene);
  if (!scene.setup.has_buttons) return el("p.hint", t("result.wait_for_phone"));
  return el("p.hint", kept ? t("result.wait_or_keep", { kept: kept.title }) : t("result.wait"));
}

const latest = (scene) => el("div.tv-log", eventList(scene, scene.log, LOG_LINES));

const joinCorner = () => el("div.tv-join", qrCode(), el("div", el("p", t("tv.scan")), addressLine()));
