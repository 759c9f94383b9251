// The dock during a race: the die, the tools of the turn and the confirming button.

import { button, choice, confirmButton, el, has, icon, seatTag, stepRow, svg, t, whySentence } from "./lumiboard.js";
import { blockHeight, blockHeights, candidates, choose, tap, withVerb } from "./choices.js";
import { advice, coachRemark } from "./coach.js";
import { drawChoices } from "./cards.js";
import { doorWords, taskOf, taskValues } from "./wording.js";

const PIPS = { 1: [4], 2: [2, 6], 3: [2, 4, 6], 4: [0, 2, 6, 8], 5: [0, 2, 4, 6, 8], 6: [0, 2, 3, 5, 6, 8] };

export function dieFace(face) {
  const pip = (place) => svg("circle", { cx: 7 + 5 * (place % 3), cy: 7 + 5 * Math.floor(place / 3), r: 2 });
  const label = t("die", { face });
  return svg(
    "svg.die",
    { key: `die ${face}`, viewBox: "0 0 24 24", role: "img", "aria-label": label },
    svg("rect", { x: 1, y: 1, width: 22, height: 22, rx: 5 }),
    PIPS[face].map(pip),
  );
}

export const bannerExtra = ({ state }) => state.phase === "move" && dieFace(state.roll);

export function myTurn(scene) {
  if (scene.state.phase === "setup" && blockHeights(scene).length === 1) return t("mine.last_height");
  const task = taskOf(scene.state, scene.setup.data);
  const key = `mine.${task === "roll" && scene.state.players[scene.seat].found ? "roll_with_key" : task}`;
  return has(key) ? t(key, taskValues(scene)) : "";
}

export function remark(scene) {
  const { draft, view, state, seat } = scene;
  if (scene.secretsShown && view?.key) return t(state.players[seat].found ? "key_held" : "key_is", { square: view.key, needs: doorWords(state, seat) });
  if (draft.zipline && !(draft.coach && draft.action)) return t("mine.zipline");
  if (draft.square && !draft.action) return whySentence(scene, draft.square);
  return coachRemark(scene) ?? (draft.square && whySentence(scene, draft.square));
}

export function controls(scene) {
  if (drawChoices(scene).length) return confirmButton(scene, t("pick.card"));
  if (scene.state.aiming && scene.actions.length) {
    const rival = (action) => choice(scene, action, seatTag(action.split(" ")[2], scene.state));
    return [el("div.choices", { key: "rivals" }, scene.actions.map(rival)), confirmButton(scene, t("pick.rival"))];
  }
  const buttons = tools(scene).flat().filter(Boolean);
  return [el("div.choices.tools", { key: "tools", class: buttons.length > 3 && "crowded" }, buttons), mainRow(scene)];
}

function tools(scene) {
  const { actions, draft, state } = scene;
  const heights = blockHeights(scene);
  const offers = (verb) => withVerb(actions, verb).length > 0;
  const tool = (name, picture, pressed, onclick) =>
    button("", onclick, { key: name, "aria-pressed": pressed }, icon(picture), el("span", t(`tool.${name}`)));
  const toggleZipline = () => scene.setDraft({ zipline: !draft.zipline, action: null, square: null });
  // The reason for a refused square would hide the coach's sentence.
  const toggleCoach = () => scene.setDraft({ coach: !draft.coach, square: draft.action ? draft.square : null });
  return [
    tool("mission", "key", scene.secretsShown, scene.toggleSecrets),
    state.coach && actions.length > 1 && !offers("die") && tool("coach", "coach", Boolean(draft.coach), toggleCoach),
    offers("play") && el("a.button", { key: "cards", href: "#hand" }, icon("cards"), el("span", t("tool.cards"))),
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
  const props = { key: height, "aria-pressed": height === blockHeight(scene), "aria-label": t("menu.height", { word: height }) };
  return button(".height", pick, props, height);
}

const onCity = (change) => (action) => {
  change(action);
  location.hash = "city";
};

function mainRow(scene) {
  const { actions, draft, state } = scene;
  const faces = withVerb(actions, "die");
  if (faces.length) {
    const face = (action) =>
      button(".face", () => choose(scene, action), { key: action, "aria-pressed": action === draft.action }, dieFace(Number(action.slice(-1))));
    return [el("div.choices", { key: "faces" }, [...new Set(faces)].map(face)), confirmButton(scene, t("pick.face"))];
  }
  const ranked = advice(scene).map(({ action }) => action);
  const offered = ranked.length && !draft.zipline ? ranked : candidates(scene);
  const waiting = !actions.length ? "wait" : candidates(scene).length ? "square" : "other";
  const usual = state.door_shut && !draft.square ? "stay" : "roll";
  const confirm = confirmButton(scene, t(`pick.${waiting}`), draft.action ?? (draft.zipline ? null : usual));
  return stepRow(offered, offered.indexOf(draft.action), onCity((action) => choose(scene, action)), confirm);
}
