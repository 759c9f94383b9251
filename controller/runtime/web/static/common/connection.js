// The page's link to the board: the MQTT topics, over a line that it keeps checking.
//
//   const link = new Connection({ remember: true });
//   link.start();
//   link.online, link.status, link.setup, link.state, link.prompt, link.view   the latest, or null
//   link.log                                    this match's events, the oldest first
//   link.recent                                 the events heard in the last few seconds
//   await link.request("why", { square: "B2" }) the result; rejects with `{ code, message }`
//
// Every change redraws the page. With `remember`, the client id, and so the seat, is kept in this browser;
// without it the page can only be a spectator.

import { clientBeforeReload, reloadIfOutdated } from "./edition.js";
import { Line } from "./line.js";
import { redraw } from "./redraw.js";
import { recall, store } from "./storage.js";
import { voice } from "./voice.js";

const RETAINED_TOPICS = new Set(["status", "setup", "state", "prompt"]);
const LOG_LENGTH = 200;
const RECENT_MS = 6000;
const TICK_MS = 200;
const SLEPT_MS = 1500;
const QUIET_MS = 4000;
const QUIET_AFTER_ASKING_MS = 1000;
const ANSWER_MS = 4000;
const ANSWER_ON_WAKING_MS = 600;
const PRESENCE_MS = 20000;
const FORBIDDEN = 403;
const OFFLINE = { code: "offline", message: "The board cannot be reached." };

/** Holds the latest of each topic, and sends requests. */
export class Connection {
  online = false;
  /** @type {any} */ status = null;
  /** @type {any} */ setup = null;
  /** @type {any} */ state = null;
  /** @type {any} */ prompt = null;
  /** @type {any} */ view = null;
  log = [];
  recent = [];
  /** The board answers, but turns away pages from this host. */
  isRefused = false;
  /** Called when the board refuses a request because this page is not the secure one. */
  onNeedsTls = () => {};

  _client;
  _line = new Line("ws", {
    onOpen: () => this._catchUp(),
    onFrame: (frame) => this._receive(frame),
    onClose: () => this._goOffline(),
    onFailure: (status) => {
      this.isRefused = status === FORBIDDEN;
      redraw();
    },
  });
  _waiting = new Map();
  _lastRequest = 0;
  _sentAt = 0;
  _tickedAt = 0;
  _probeAt = 0;
  _giveUpAt = Infinity;

  constructor({ remember = false } = {}) {
    this._client = remember ? rememberedId() : randomId();
  }

  start() {
    this._tickedAt = Date.now();
    document.addEventListener("visibilitychange", () => document.hidden || this._wake());
    document.addEventListener("resume", () => this._wake());
    addEventListener("pageshow", (event) => event.persisted && this._wake());
    addEventListener("online", () => this._wake());
    setInterval(() => this._tick(), TICK_MS);
    this._open();
  }

  request(op, fields = {}) {
    if (!this._line.isOpen) return Promise.reject(OFFLINE);
    const id = ++this._lastRequest;
    const payload = { id, op, ...fields };
    this._line.send({ topic: `client/${this._client}/request`, payload });
    this._sentAt = Date.now();
    // An answer may be slow to work out, so only a probe that goes unanswered means that the board is gone.
    this._probeAt = Math.min(this._probeAt, Date.now() + QUIET_AFTER_ASKING_MS);
    return new Promise((resolve, reject) => this._waiting.set(id, { resolve, reject }));
  }

  _open() {
    this._line.open();
    this._giveUpAt = Date.now() + ANSWER_MS;
  }

  _goOffline() {
    this._giveUpAt = Date.now() + ANSWER_MS;
    for (const { reject } of this._waiting.values()) reject(OFFLINE);
    this._waiting.clear();
    this.online = false;
    redraw();
  }

  async _catchUp() {
    try {
      const [, log] = await Promise.all([this.request("sync"), this.request("log")]);
      this.log = log ?? [];
      redraw();
    } catch (error) {
      if (error.code === "busy") this._line.retry();
    }
  }

  _receive({ topic, payload }) {
    this._probeAt = Date.now() + QUIET_MS;
    this._giveUpAt = Infinity;
    const wasOnline = this.online;
    this.online = true;
    if (RETAINED_TOPICS.has(topic)) this[topic] = payload;
    else if (topic === "edition") reloadIfOutdated(payload.pages, this._client);
    else if (topic === "event") this._record(payload);
    else if (topic === "speech" || topic === "sound") voice.hear(topic, payload, this.state?.match);
    else if (topic.endsWith("/view")) this._see(payload);
    else if (topic.endsWith("/response")) this._answer(payload);
    if (!wasOnline || !topic.endsWith("/response")) redraw();
  }

  _see(view) {
    const isNewSeat = view.seat && view.seat !== this.view?.seat;
    this.view = view;
    if (!isNewSeat) return;
    store("has_sat", "yes");
    this._probe(ANSWER_MS);
  }

  _record(event) {
    this.log = event.code === "match_started" ? [event] : shortened([...this.log, event]);
    this.recent.push(event);
    setTimeout(() => this.recent.shift() && redraw(), RECENT_MS);
    if (event.code === "resumed" || (event.code === "undone" && !event.args.is_reply)) this._catchUp();
  }

  _answer({ id, ok, result, error }) {
    const waiter = this._waiting.get(id);
    this._waiting.delete(id);
    if (ok) waiter?.resolve(result);
    else waiter?.reject(error);
    if (error?.code === "needs_tls") this.onNeedsTls();
  }

  // Timers stop while a phone sleeps, so a gap between ticks is a waking that no event announced.
  _tick() {
    const now = Date.now();
    const slept = Math.abs(now - this._tickedAt) > SLEPT_MS;
    this._tickedAt = now;
    if (slept && !document.hidden) this._wake();
    else if (now >= this._giveUpAt) this._open();
    else if (this._giveUpAt === Infinity && (now >= this._probeAt || this._mustShowPresence(now))) this._probe(ANSWER_MS);
  }

  // The table counts a seat's phone as there while it hears from it.
  _mustShowPresence(now) {
    return Boolean(this.view?.seat) && !document.hidden && now - this._sentAt > PRESENCE_MS;
  }

  _wake() {
    this._tickedAt = Date.now();
    if (!this._line.isOpen) return this._open();
    this._giveUpAt = Infinity;
    this._probe(ANSWER_ON_WAKING_MS);
  }

  _probe(patience) {
    this.request("sync").catch(() => {});
    this._giveUpAt = Math.min(this._giveUpAt, Date.now() + patience);
  }
}

/** As the board does: the start stays, and a line stands in for the events that are left out. */
function shortened(log) {
  if (log.length <= LOG_LENGTH) return log;
  const start = log[0].code === "match_started" ? [log[0]] : [];
  const latest = log.slice(start.length + 1 - LOG_LENGTH);
  const events = log.slice(start.length, -latest.length).reduce((sum, { code, args }) => sum + (code === "log_cut" ? args.events : 1), 0);
  return [...start, { seq: 0, code: "log_cut", args: { events } }, ...latest];
}

function randomId() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

function rememberedId() {
  const kept = recall("client") ?? clientBeforeReload ?? "";
  return /^[0-9a-f]{32}$/.test(kept) ? kept : store("client", randomId());
}
