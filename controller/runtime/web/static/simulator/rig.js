// The link to the simulated hardware: frames and pieces come in, gestures go out.

import { socketUrlOf } from "../common/server.js";

const RETRY_MS = 500;

/** Holds what the simulator last said, and sends gestures in order. */
export class Rig {
  online = false;
  /** @type {{ sensors: string, faults: Record<string, any> } | null} The kind of sensors, and their faults. */
  board = null;
  /** Where the pieces are, as of the number of `gestures` that the simulator has dealt with. */
  table = { pieces: {}, held: [], carried: [], faults: [], helper: true, gestures: 0 };

  _socket;
  _listeners;
  _sent = 0;
  _waiting = [];

  constructor({ onFrame, onChange, onError }) {
    this._listeners = { onFrame, onChange, onError };
    this._open();
  }

  get busy() {
    return this._sent > this.table.gestures;
  }

  /** Resolves once `table` shows what came of it. */
  send(op, fields = {}) {
    if (!this.online) return Promise.resolve();
    this._socket.send(JSON.stringify({ op, ...fields }));
    const number = ++this._sent;
    return new Promise((resolve) => this._waiting.push({ number, resolve }));
  }

  _open() {
    this._socket = new WebSocket(socketUrlOf("sim/ws"));
    this._socket.binaryType = "arraybuffer";
    this._socket.onmessage = ({ data }) => {
      if (typeof data === "string") this._receive(JSON.parse(data));
      else this._listeners.onFrame(new Uint8Array(data));
    };
    this._socket.onclose = () => {
      this.online = false;
      this._sent = 0;
      this.table = { ...this.table, held: [], gestures: 0 };
      this._release(Infinity);
      this._listeners.onFrame(new Uint8Array(768));
      this._listeners.onChange();
      setTimeout(() => this._open(), RETRY_MS);
    };
  }

  _receive({ board, table, error }) {
    if (error) this._listeners.onError(error);
    if (board) this.board = board;
    if (!table) return;
    this.online = true;
    this.table = table;
    this._release(table.gestures);
    this._listeners.onChange();
  }

  _release(done) {
    while (this._waiting[0]?.number <= done) this._waiting.shift().resolve();
  }
}
