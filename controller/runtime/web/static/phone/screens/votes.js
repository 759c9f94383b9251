// The vote to shelve the match or to abandon it.

import { el } from "../../common/dom.js";
import { t } from "../../common/i18n.js";
import { seatName } from "../../common/seats.js";
import { button } from "../widgets.js";

const MOTIONS = ["shelve", "abandon"];

const namesOf = (seats, { state }) => seats.map((seat) => seatName(seat, state));
const whoWants = (vote, scene) => t(`vote.${vote.motion}.wanted`, { who: namesOf(vote.agreed, scene) });

/** Each vote that waits for this phone, until its player has answered. */
export function voteLines(scene) {
  const line = (vote) => {
    const read = `${scene.state.match} ${vote.agreed}`;
    if (!vote.awaited.includes(scene.seat) || vote.needs_board || scene.kept[vote.motion] === read) return null;
    const playOn = () => {
      scene.keep({ [vote.motion]: read });
      scene.ask(vote.motion, { agree: false });
    };
    const open = () => {
      scene.keep({ [vote.motion]: read, leaving: vote.motion });
      location.hash = "table";
    };
    const answers = [button(".quiet", open, t("vote.open")), button(".quiet", playOn, t("vote.play_on"))];
    return el("span.row", el("span.grow", whoWants(vote, scene)), answers);
  };
  return scene.prompt.votes.map(line);
}

export const voteControls = (scene) => MOTIONS.map((motion) => motionControls(scene, motion));

function motionControls(scene, motion) {
  const vote = scene.prompt.votes.find((each) => each.motion === motion);
  const send = (agree) => () => {
    scene.keep({ leaving: null });
    scene.ask(motion, { agree });
  };
  const count = vote && el("p.note.vote", { key: `${motion} votes`, role: "status" }, whoWants(vote, scene), " ", whatIsLacking(vote, scene));
  if (vote?.agreed.includes(scene.seat)) return [count, button("", send(false), { key: motion, "data-reveal": `${motion} cast` }, t("vote.withdraw"))];
  const isOpen = scene.kept.leaving === motion;
  const toggle = () => scene.keep({ leaving: isOpen ? null : motion });
  const confirm = button(motion === "abandon" ? ".danger" : ".primary", send(true), t(`vote.${motion}.cast`));
  return [
    count,
    button("", toggle, { key: motion, "aria-expanded": isOpen }, t(`menu.${motion}`)),
    isOpen && el("div.stack.inset", { key: `${motion} how`, "data-reveal": motion }, el("p", t(`vote.${motion}.how`)), confirm),
  ];
}

function whatIsLacking(vote, scene) {
  if (!vote.needs_board) return t("vote.awaited", { who: namesOf(vote.awaited, scene) });
  return t("vote.needs_board", { entry: t(`menu.${vote.motion}`) });
}
