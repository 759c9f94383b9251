// The dock during a race: the die, the tools of the turn and the confirming button.

import { el, svg } from "../../common/dom.js";
import { has, t } from "../../common/i18n.js";
import { icon } from "../icons.js";
import { whySentence } from "../screens/why.js";
import { button, confirmButton, iconButton } from "../widgets.js";
import { blockHeight, blockHeights, candidates, choose, tap, withVerb } from "./choices.js";
import { advice, coachRemark } from "./coach.js";

const PIPS = { 1: [4], 2: [2, 6], 3: [2, 4, 6], 4: [0, 2, 6, 8], 5: [0, 2, 4, 6, 8], 6: [0, 2, 3, 5, 6, 8] };

export function dieFace(face) {
  const pip = (place) => svg("circle", { cx: 7 + 5 * (place % 3), cy: 7 + 5 * Math.floor(place / 3), r: 2 });
  const label = t("race.die", { face });
  return svg(
    "svg.die",
    { key: `die ${face}`, viewBox: "0 0 24 24", role: "img", "aria-label": label },
    svg("rect", { x: 1, y: 1, width: 22, height: 22, rx: 5 }),
    PIPS[face].map(pip),
  );
}

export const bannerExtra = ({ state }) => state.phase === "move" && dieFace(state.roll);

export function myTurn({ state }) {
  const key = state.phase === "move" && state.tailwind ? "tailwind" : state.phase;
  return has(`race.mine.${key}`) ? t(`race.mine.${key}`, { points: state.points }) : "";
}

export function remark(scene) {
  const { draft, view, state, seat } = scene;
  if (scene.secretsShown && view?.key) return t(state.players[seat].found ? "race.key_held" : "race.key_is", { square: view.key });
  if (draft.zipline && !(draft.coach && draft.action)) return t("race.mine.zipline");
  if (draft.square && !draft.action) return whySentence(scene, draft.square);
  return coachRemark(scene) ?? (draft.square && whySentence(scene, draft.square));
}

export const controls = (scene) => [el("div.choices.tools", { key: "tools" }, tools(scene)), mainRow(scene)];

function tools(scene) {
  const { actions, draft, state } = scene;
  const heights = blockHeights(scene);
  const offers = (verb) => withVerb(actions, verb).length > 0;
  const tool = (name, picture, pressed, onclick) =>
    button("", onclick, { key: name, "aria-pressed": pressed }, icon(picture), el("span", t(`race.tool.${name}`)));
  const toggleZipline = () => scene.setDraft({ zipline: !draft.zipline, action: null, square: null });
  // The reason for a refused square would hide the coach's sentence.
  const toggleCoach = () => scene.setDraft({ coach: !draft.coach, square: draft.action ? draft.square : null });
  return [
    tool("mission", "key", scene.secretsShown, scene.toggleSecrets),
    state.coach && actions.length > 1 && !offers("die") && tool("coach", "coach", Boolean(draft.coach), toggleCoach),
    offers("play") && el("a.button", { key: "cards", href: "#hand" }, icon("cards"), el("span", t("race.tool.cards"))),
    offers("zipline") && tool("zipline", "zipline", Boolean(draft.zipline), onCity(toggleZipline)),
    offers("stay") && tool("stay", "pause", draft.action === "stay", () => choose(scene, "stay")),
    heights.map((height) => heightButton(scene, height)),
  ];
}

function heightButton(scene, height) {
  const pick = () => {
    scene.setDraft({ height, action: null });
    if (scene.draft.square) tap(scene, scene.draft.square);
  };
  const props = { key: height, "aria-pressed": height === blockHeight(scene), "aria-label": t("race.menu.height", { word: height }) };
  return button(".height", pick, props, height);
}

const onCity = (change) => () => {
  change();
  location.hash = "city";
};

function mainRow(scene) {
  const { actions, draft } = scene;
  const faces = withVerb(actions, "die");
  if (faces.length) {
    const face = (action) =>
      button(".face", () => choose(scene, action), { key: action, "aria-pressed": action === draft.action }, dieFace(Number(action.at(-1))));
    return [el("div.choices", { key: "faces" }, [...new Set(faces)].map(face)), confirmButton(scene, t("race.pick.face"))];
  }
  const ranked = advice(scene).map(({ action }) => action);
  const offered = ranked.length && !draft.zipline ? ranked : candidates(scene);
  const index = offered.indexOf(draft.action);
  const stepper = (name, to) => offered.length > 0 && iconButton(name, t(`race.pick.${name}`), onCity(() => choose(scene, to)));
  const waiting = !actions.length ? "wait" : offered.length ? "square" : "other";
  return el(
    "div.row",
    { key: "main" },
    stepper("previous", offered.at(Math.max(index, 0) - 1)),
    confirmButton(scene, t(`race.pick.${waiting}`), draft.action ?? (draft.zipline ? null : "roll")),
    stepper("next", offered[(index + 1) % offered.length]),
  );
}
