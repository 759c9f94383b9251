// A line to the board that mends itself: a WebSocket, or plain requests for as long as none works.
// controller/runtime/web/lines.py is the other end.
//
// Safari may leave a WebSocket to a numeric address opening for ever, with no error. So the socket only gets a
// head start, and none in a browser that has lately done without it. Whenever it does work, it takes over.

import { socketUrlOf, urlOf } from "./server.js";
import { recall, store } from "./storage.js";

const HEAD_START_MS = 1000;
const RETRY_MS = 500;
const ENDED = 205;

/** Carries JSON to and from one of the board's paths. Each `onOpen` is followed by an `onClose` before the next. */
export class Line {
  /** @type {WebSocket | null} */ _socket = null;
  /** @type {Requests | null} */ _requests = null;
  /** @type {WebSocket | Requests | null} */ _inUse = null;
  _timer = 0;

  /**
   * @param {string} path
   * @param {{ onFrame(frame: any): void, onClose(): void, onOpen?(): void, onFailure?(status?: number): void }} listener
   *   `onFailure` gets the HTTP status with which the board turned a request down, if it answered at all.
   */
  constructor(path, listener) {
    this._path = path;
    this._listener = listener;
  }

  /** A socket stops carrying frames some time before it says that it has closed. */
  get isOpen() {
    return this._inUse?.readyState === WebSocket.OPEN;
  }

  send(frame) {
    if (this.isOpen) this._inUse?.send(JSON.stringify(frame));
  }

  /** Drops what there is, and starts afresh. A dead socket never finishes closing, so nothing waits for that. */
  open() {
    for (const way of [this._socket, this._requests]) silence(way);
    this._requests = null;
    this._use(null);
    const socket = (this._socket = new WebSocket(socketUrlOf(this._path)));
    // The board speaks first, and a socket that is open may still carry nothing.
    socket.onmessage = (first) => {
      silence(this._requests);
      this._use(socket);
      this._hear(first);
    };
    socket.onclose = () => (this._inUse === socket ? this.retry() : this._tryRequests());
    this._after(recall("line") === "requests" ? 0 : HEAD_START_MS, () => this._tryRequests());
  }

  /** Drops the way that is in use, and starts afresh in a moment. */
  retry() {
    silence(this._inUse);
    this._use(null);
    this._after(RETRY_MS, () => this.open());
  }

  _tryRequests() {
    if (this._requests) return;
    const requests = (this._requests = new Requests(urlOf(this._path)));
    requests.onopen = () => this._use(requests);
    requests.onclose = (status) => {
      this.retry();
      this._listener.onFailure?.(status);
    };
  }

  /** @param {WebSocket | Requests | null} way */
  _use(way) {
    const last = this._inUse;
    this._inUse = null;
    if (last) this._listener.onClose();
    if (!way) return;
    clearTimeout(this._timer);
    store("line", way === this._socket ? "socket" : "requests");
    this._inUse = way;
    way.onmessage = (message) => this._hear(message);
    this._listener.onOpen?.();
  }

  _hear({ data }) {
    this._listener.onFrame(JSON.parse(data));
  }

  _after(ms, work) {
    clearTimeout(this._timer);
    this._timer = setTimeout(work, ms);
  }
}

const silence = (way) => way && Object.assign(way, { onopen: null, onmessage: null, onclose: null }).close();

/** Has as much of a WebSocket's interface as `Line` uses. */
class Requests {
  /** @type {(() => void) | null} */ onopen = null;
  /** @type {((event: { data: string }) => void) | null} */ onmessage = null;
  /** @type {((status?: number) => void) | null} */ onclose = null;
  readyState = WebSocket.OPEN;

  _ending = new AbortController();
  _headers = {};
  /** @type {Promise<unknown>} */ _sending = Promise.resolve();

  constructor(url) {
    this._url = url;
    this._listen().catch(({ status }) => this.close(status));
  }

  /** Each frame waits for the one before, so that they arrive in order. */
  send(frame) {
    this._sending = this._sending.then(() => this._post({}, frame)).catch(({ status }) => this.close(status));
  }

  /** @param {number} [status] */
  close(status) {
    if (this._ending.signal.aborted) return;
    this._ending.abort();
    this.onclose?.(status);
  }

  async _listen() {
    this._headers = { "Line-Name": (await this._post()).headers.get("Line-Name") };
    this.onopen?.();
    for (let heard = 0; ; ) {
      const answer = await this._post({ "Line-Heard": String(heard) });
      const frames = (await answer.text()).split("\n").slice(0, -1);
      heard += frames.length;
      for (const data of frames) this.onmessage?.({ data });
    }
  }

  async _post(headers = {}, body = "") {
    const response = await fetch(this._url, { method: "POST", headers: { ...this._headers, ...headers }, body, signal: this._ending.signal });
    if (!response.ok || response.status === ENDED) throw response;
    return response;
  }
}
