// What each player's workers and buildings earned in the last round. The road resolves too fast to follow.

import { button, el, seatTag, stat, t } from "./lumiboard.js";
import { good } from "./goods.js";
import { goodsWords } from "./wording.js";

const GOODS = ["F", "W", "S", "G", "d", "token", "residence"];

/** What each effect's event gives and takes, one entry for each cube, denier or token. */
const TRADES = {
  gained: ({ cubes, deniers }) => [[...cubes, ...coins(deniers)], []],
  bought: ({ cubes, deniers }) => [[...cubes], coins(deniers)],
  sold: ({ cubes, deniers }) => [coins(deniers), [...cubes]],
  swapped: ({ paid }) => [["G"], [...paid]],
  tokens_bought: ({ tokens, deniers }) => [tokens.map(() => "token"), coins(deniers)],
  converted: ({ paid }) => [["residence"], [...paid]],
  declined: () => [[], []],
  unusable: () => [[], []],
};

/** @param {number} count */
const coins = (count) => Array(count).fill("d");

/**
 * The number and the events of the last finished round. Null if the log does not reach back to its passes.
 * @param {Link} link
 */
function lastRound({ log, state }) {
  const number = state.phase === "over" ? state.round : state.round - 1;
  const startOf = (round) => log.map(({ code, args }) => code === "round_started" && args.round === round).lastIndexOf(true);
  const events = log.slice(startOf(number) + 1, state.phase === "over" ? log.length : Math.max(0, startOf(number + 1)));
  return events.some(({ code }) => code === "passed") ? { number, events } : null;
}

/**
 * The road's effects, in order. The log keeps what has been taken back, so an effect replaces any
 * that was logged for the same place or a later one.
 * @param {Coded[]} events
 */
function effectsOf(events) {
  /** @type {Values[]} */
  let effects = [];
  let hasRoadChanged = false;
  const workers = new Map();
  for (const { code, args } of events) {
    if (["worker_placed", "passed", "provost_moved", "provost_left"].includes(code)) hasRoadChanged = true;
    if (code === "activated") {
      if (hasRoadChanged) effects = [];
      hasRoadChanged = false;
      workers.set(args.number, args.seat);
    }
    if (!(code in TRADES)) continue;
    // An owner is paid after the worker, and only for someone else's.
    const source = args.seat === workers.get(args.number) ? "workers" : "buildings";
    const place = args.number + (source === "workers" ? 0 : 0.5);
    const [got, spent] = TRADES[code](args);
    effects = [...effects.filter((effect) => effect.place < place), { place, seat: args.seat, source, got, spent }];
  }
  return effects;
}

/**
 * @param {string[]} goods
 * @param {"got" | "spent"} way
 */
function amounts(goods, way) {
  return GOODS.filter((name) => goods.includes(name)).map((name) => {
    const n = goods.filter((each) => each === name).length;
    const words = name === "d" ? goodsWords("", n) : name.length > 1 ? t(`earnings.${name}`, { n }) : goodsWords(name.repeat(n));
    return stat([`${way === "got" ? "+" : "−"}${n}`, good(name)], null, t(`earnings.${way}`, { goods: words }), way);
  });
}

/**
 * @param {Scene} scene
 * @param {Content} control
 */
export function earnings(scene, control = null) {
  const { state } = scene;
  const round = lastRound(scene);
  if (!round) return null;
  const effects = effectsOf(round.events);
  const line = (seat, source) => {
    const own = effects.filter((effect) => effect.seat === seat && effect.source === source);
    const [got, spent] = [own.flatMap((effect) => effect.got), own.flatMap((effect) => effect.spent)];
    const shown = got.length ? [amounts(got, "got"), amounts(spent, "spent")] : el("span.muted", t("nothing"));
    return el("span", { "data-source": source }, el("span.muted", t(`earnings.${source}`)), shown);
  };
  const row = (seat) => el("li", { key: seat, "data-seat": seat }, seatTag(seat, state), line(seat, "workers"), line(seat, "buildings"));
  return el(
    "section.panel.stack.earnings",
    { key: "earnings" },
    el("div.row", el("h2.grow", t("earnings.title", { n: round.number })), control),
    el("ul.stack", Object.keys(state.seats).map(row)),
  );
}

/**
 * Above the road, from the end of a round until the person closes it or the next round's road resolves.
 * @param {Scene} scene
 */
export function freshEarnings(scene) {
  const { match, round, phase } = scene.state;
  const occasion = `${match} ${round}`;
  if (scene.kept.earningsRead === occasion || !["income", "actions", "over"].includes(phase)) return null;
  const close = button("", () => scene.keep({ earningsRead: occasion }), { "data-reveal": `earnings ${occasion}` }, t("earnings.close"));
  return earnings(scene, close);
}
