// The link to the simulated hardware: frames and pieces come in, gestures go out.

const RETRY_MS = 500;

export class Rig {
  online = false;
  /** The kind of sensors, and the faults that they can have. */
  board = null;
  /** Where the pieces are, as of the number of `gestures` that the simulator has dealt with. */
  table = { pieces: {}, held: [], carried: [], faults: [], helper: true, gestures: 0 };

  #socket;
  #listeners;
  #sent = 0;
  #waiting = [];

  constructor({ onFrame, onChange, onError }) {
    this.#listeners = { onFrame, onChange, onError };
    this.#open();
  }

  get busy() {
    return this.#sent > this.table.gestures;
  }

  /** Resolves once `table` shows what came of it. */
  send(op, fields = {}) {
    if (!this.online) return Promise.resolve();
    this.#socket.send(JSON.stringify({ op, ...fields }));
    const number = ++this.#sent;
    return new Promise((resolve) => this.#waiting.push({ number, resolve }));
  }

  #open() {
    this.#socket = new WebSocket(`${location.protocol === "https:" ? "wss" : "ws"}://${location.host}/sim/ws`);
    this.#socket.binaryType = "arraybuffer";
    this.#socket.onmessage = ({ data }) => {
      if (typeof data === "string") this.#receive(JSON.parse(data));
      else this.#listeners.onFrame(new Uint8Array(data));
    };
    this.#socket.onclose = () => {
      this.online = false;
      this.#sent = 0;
      this.table = { ...this.table, held: [], gestures: 0 };
      this.#release(Infinity);
      this.#listeners.onFrame(new Uint8Array(768));
      this.#listeners.onChange();
      setTimeout(() => this.#open(), RETRY_MS);
    };
  }

  #receive({ board, table, error }) {
    if (error) this.#listeners.onError(error);
    if (board) this.board = board;
    if (!table) return;
    this.online = true;
    this.table = table;
    this.#release(table.gestures);
    this.#listeners.onChange();
  }

  #release(done) {
    while (this.#waiting[0]?.number <= done) this.#waiting.shift().resolve();
  }
}
