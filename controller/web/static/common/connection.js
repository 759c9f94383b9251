// The page's link to the board: the MQTT topics, over one WebSocket that mends itself.
//
//   const link = new Connection({ onChange, onEvent, remember: true });
//   link.online, link.status, link.setup, link.state, link.prompt, link.view   the latest, or null
//   link.log                                    this match's events, the oldest first
//   await link.request("why", { square: "B2" }) the result; rejects with a RequestError (`code`)
//
// `onChange()` follows every change. `onEvent(event)` gets live events only. With `remember`, the
// client id, and so the seat, is kept in this browser; without it the page can only be a spectator.

import { recall, store } from "./storage.js";

const RETAINED_TOPICS = new Set(["status", "setup", "state", "prompt"]);
const LOG_LENGTH = 200;
const TICK_MS = 200;
const SLEPT_MS = 1500;
const QUIET_MS = 4000;
const ANSWER_MS = 4000;
const ANSWER_ON_WAKING_MS = 600;
const RETRY_MS = 500;

export class RequestError extends Error {
  constructor({ code, message }) {
    super(message);
    this.code = code;
  }
}

export class Connection {
  online = false;
  status = null;
  setup = null;
  state = null;
  prompt = null;
  view = null;
  log = [];

  #client;
  #onChange;
  #onEvent;
  #socket = null;
  #waiting = new Map();
  #lastRequest = 0;
  #tickedAt = Date.now();
  #heardAt = 0;
  #giveUpAt = Infinity;

  constructor({ onChange = () => {}, onEvent = () => {}, remember = false } = {}) {
    this.#client = remember ? rememberedId() : randomId();
    this.#onChange = onChange;
    this.#onEvent = onEvent;
    document.addEventListener("visibilitychange", () => document.hidden || this.#wake());
    document.addEventListener("resume", () => this.#wake());
    addEventListener("pageshow", (event) => event.persisted && this.#wake());
    addEventListener("online", () => this.#wake());
    setInterval(() => this.#tick(), TICK_MS);
    this.#open();
  }

  request(op, fields = {}) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return Promise.reject(offline());
    const id = ++this.#lastRequest;
    const payload = { id, op, ...fields };
    this.#socket.send(JSON.stringify({ topic: `client/${this.#client}/request`, payload }));
    this.#expectWithin(ANSWER_MS);
    return new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject }));
  }

  #open() {
    this.#drop();
    const scheme = location.protocol === "https:" ? "wss" : "ws";
    this.#socket = new WebSocket(`${scheme}://${location.host}/ws`);
    this.#giveUpAt = Date.now() + ANSWER_MS;
    this.#socket.onopen = () => this.#catchUp();
    this.#socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    this.#socket.onclose = () => {
      this.#drop();
      this.#giveUpAt = Date.now() + RETRY_MS;
    };
  }

  // A dead socket never finishes closing, so nothing waits for it.
  #drop() {
    if (!this.#socket) return;
    Object.assign(this.#socket, { onopen: null, onmessage: null, onclose: null }).close();
    this.#socket = null;
    for (const { reject } of this.#waiting.values()) reject(offline());
    this.#waiting.clear();
    this.online = false;
    this.#onChange();
  }

  async #catchUp() {
    try {
      const [, log] = await Promise.all([this.request("sync"), this.request("log")]);
      this.log = log ?? [];
      this.#onChange();
    } catch (error) {
      if (error.code === "busy") this.#socket?.close();
    }
  }

  #receive({ topic, payload }) {
    this.#heardAt = Date.now();
    this.#giveUpAt = Infinity;
    const wasOnline = this.online;
    this.online = true;
    if (RETAINED_TOPICS.has(topic)) this[topic] = payload;
    else if (topic === "event") this.#record(payload);
    else if (topic.endsWith("/view")) this.view = payload;
    else if (topic.endsWith("/response")) this.#answer(payload);
    if (!wasOnline || !topic.endsWith("/response")) this.#onChange();
  }

  #record(event) {
    this.log = event.code === "match_started" ? [event] : [...this.log.slice(1 - LOG_LENGTH), event];
    this.#onEvent(event);
  }

  #answer({ id, ok, result, error }) {
    const waiter = this.#waiting.get(id);
    this.#waiting.delete(id);
    if (ok) waiter?.resolve(result);
    else waiter?.reject(new RequestError(error));
  }

  // Timers stop while a phone sleeps, so a gap between ticks is a waking that no event announced.
  #tick() {
    const now = Date.now();
    const slept = Math.abs(now - this.#tickedAt) > SLEPT_MS;
    this.#tickedAt = now;
    if (slept && !document.hidden) this.#wake();
    else if (now >= this.#giveUpAt) this.#open();
    else if (this.#giveUpAt === Infinity && now - this.#heardAt > QUIET_MS) this.#probe(ANSWER_MS);
  }

  #wake() {
    this.#tickedAt = Date.now();
    if (this.#socket?.readyState !== WebSocket.OPEN) return this.#open();
    this.#giveUpAt = Infinity;
    this.#probe(ANSWER_ON_WAKING_MS);
  }

  #probe(patience) {
    this.request("sync").catch(() => {});
    this.#expectWithin(patience);
  }

  #expectWithin(patience) {
    this.#giveUpAt = Math.min(this.#giveUpAt, Date.now() + patience);
  }
}

const offline = () => new RequestError({ code: "offline", message: "The board cannot be reached." });

function randomId() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

function rememberedId() {
  const kept = recall("client");
  return /^[0-9a-f]{32}$/.test(kept) ? kept : store("client", randomId());
}
