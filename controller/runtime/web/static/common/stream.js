// Stands in for a WebSocket, over ordinary requests. Safari on an iPhone may refuse a WebSocket to a certificate
// that the person has accepted for the page.

import { urlOf } from "./server.js";

/** Has as much of a WebSocket's interface as `Connection` uses. One response that never ends brings a frame on each line. */
export class Stream {
  /** @type {number} */ readyState = WebSocket.CONNECTING;
  /** @type {(() => void) | null} */ onopen = null;
  /** @type {((event: { data: string }) => void) | null} */ onmessage = null;
  /** @type {(() => void) | null} */ onclose = null;

  _ending = new AbortController();
  _name = "";
  _sending = Promise.resolve();

  constructor() {
    const close = () => this.close();
    this._read().then(close, close);
  }

  /** Each frame waits for the one before, so that they arrive in order. */
  send(frame) {
    const post = () => this._post(`stream/${this._name}`, frame);
    this._sending = this._sending.then(post).then(
      () => {},
      () => this.close(),
    );
  }

  close() {
    if (this.readyState === WebSocket.CLOSED) return;
    this.readyState = WebSocket.CLOSED;
    this._ending.abort();
    this.onclose?.();
  }

  async _post(path, body) {
    const response = await fetch(urlOf(path), { method: "POST", body, signal: this._ending.signal });
    if (!response.ok) throw new Error(response.statusText);
    return response;
  }

  async _read() {
    const { headers, body } = await this._post("stream");
    if (!body) return;
    this._name = headers.get("Stream-Name") ?? "";
    this.readyState = WebSocket.OPEN;
    this.onopen?.();
    const [reader, decoder] = [body.getReader(), new TextDecoder()];
    let rest = "";
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      const lines = (rest + decoder.decode(chunk.value, { stream: true })).split("\n");
      rest = lines.pop() ?? "";
      for (const data of lines.filter(Boolean)) this.onmessage?.({ data });
    }
  }
}
