// Leaving a match: handing a seat to a bot, and the vote to shelve the match or to abandon it.

import { el } from "../../common/dom.js";
import { t } from "../../common/i18n.js";
import { seatName } from "../../common/seats.js";
import { levelName } from "../../common/sentences.js";
import { button, section } from "../widgets.js";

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

/** The ways out of a match: handing the seat to a bot, and each vote. One at a time is unfolded. */
export function leaving(scene) {
  const handOver = (level) => button("", leaveBy(scene, "leave", { bot: level }), { key: level }, levelName(level));
  const bots = el("div.stack.inset", el("p", t("table.hand_over_to")), scene.setup.bot_levels.map(handOver));
  return section(t("table.leaving"), wayOut(scene, "seat", t("table.hand_over"), bots), MOTIONS.map((motion) => motionControls(scene, motion)));
}

function wayOut({ kept, keep }, way, title, content) {
  const isOpen = kept.leaving === way;
  return [button("", () => keep({ leaving: isOpen ? null : way }), { key: way, "aria-expanded": isOpen }, title), isOpen && content];
}

const leaveBy = (scene, op, fields) => () => {
  scene.keep({ leaving: null });
  scene.ask(op, fields);
};

function motionControls(scene, motion) {
  const vote = scene.prompt.votes.find((each) => each.motion === motion);
  const send = (agree) => leaveBy(scene, motion, { agree });
  const count = vote && el("p.note.vote", { key: `${motion} votes`, role: "status" }, whoWants(vote, scene), " ", whatIsLacking(vote, scene));
  if (vote?.agreed.includes(scene.seat)) return [count, button("", send(false), { key: motion, "data-reveal": `${motion} cast` }, t("vote.withdraw"))];
  const confirm = button(motion === "abandon" ? ".danger" : ".primary", send(true), t(`vote.${motion}.cast`));
  const how = el("div.stack.inset", { key: `${motion} how`, "data-reveal": motion }, el("p", t(`vote.${motion}.how`)), confirm);
  return [count, wayOut(scene, motion, t(`menu.${motion}`), how)];
}

function whatIsLacking(vote, scene) {
  if (!vote.needs_board) return t("vote.awaited", { who: namesOf(vote.awaited, scene) });
  return t("vote.needs_board", { entry: t(`menu.${vote.motion}`) });
}
