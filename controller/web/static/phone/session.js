// What this page knows beyond the board's topics: a choice not yet confirmed, an open secret, answers.
// Screens are functions of one `scene`, which joins the two.

import { recall } from "../common/storage.js";
import { errorSentence } from "../common/words.js";

const NOTICE_MS = 6000;
const SECRET_MS = 15000;
const PASSING_ERRORS = new Set(["offline", "busy", "too_frequent"]);
const RETRY_MS = 1000;
const RECENT_MS = 6000;
const DOUBLE_TAP_MS = 700;

export class Session {
  #link;
  #redraw;
  #draft = {};
  #draftSeq = null;
  #kept = { name: recall("name") ?? "" };
  #answers = new Map();
  #refusal = null;
  #refusalTimer;
  #secretsShown = false;
  #secretsTimer;
  #recent = [];
  #situation = null;
  #steadyTimer = null;

  constructor(link, redraw) {
    this.#link = link;
    this.#redraw = redraw;
  }

  scene() {
    const { state, setup, prompt, status, log, online, view } = this.#link;
    if (state.seq !== this.#draftSeq) [this.#draft, this.#draftSeq] = [{}, state.seq];
    const seat = view?.seat in state.seats ? view.seat : null;
    this.#pauseOnChange(`${state.stage} ${seat}`);
    const current = seat && online && view.seq === state.seq;
    return {
      ...{ state, setup, prompt, status, log, online, seat },
      view: seat ? view : null,
      actions: current ? view.actions : [],
      // The table's own prompt says all that there is to say about a seat asked for.
      notice: this.#refusal && !(prompt.claim && this.#refusal.code === "approval_needed") && errorSentence(this.#refusal),
      recent: this.#recent,
      steady: this.#steadyTimer === null,
      secretsShown: this.#secretsShown,
      toggleSecrets: () => this.#showSecrets(!this.#secretsShown),
      // The draft is forgotten whenever the table changes; what is kept lasts until the page closes.
      draft: this.#draft,
      setDraft: this.#setter(this.#draft),
      kept: this.#kept,
      keep: this.#setter(this.#kept),
      ask: (op, fields) => this.#ask(op, fields),
      act: (action) => this.#act(action, state.seq),
      answer: (op, fields, version) => this.#answer(op, fields, version),
    };
  }

  hear(event) {
    this.#recent.push(event);
    setTimeout(() => {
      this.#recent.shift();
      this.#redraw();
    }, RECENT_MS);
  }

  // A new stage or seat puts a new button under the thumb, which the second half of a double tap must not press.
  #pauseOnChange(situation) {
    if (situation === this.#situation) return;
    this.#situation = situation;
    clearTimeout(this.#steadyTimer);
    this.#steadyTimer = setTimeout(() => {
      this.#steadyTimer = null;
      this.#redraw();
    }, DOUBLE_TAP_MS);
  }

  hideSecrets() {
    this.#showSecrets(false);
  }

  #showSecrets(shown) {
    this.#secretsShown = shown;
    clearTimeout(this.#secretsTimer);
    if (shown) this.#secretsTimer = setTimeout(() => this.hideSecrets(), SECRET_MS);
    this.#redraw();
  }

  #setter(target) {
    return (changes) => {
      Object.assign(target, changes);
      this.#redraw();
    };
  }

  /** Resolves to whether the board agreed. A refusal is shown. */
  async #ask(op, fields) {
    this.#refuse(null);
    try {
      await this.#link.request(op, fields);
      return true;
    } catch (error) {
      this.#refuse(error);
      return false;
    }
  }

  async #act(action, seq) {
    const draft = this.#draft;
    if (draft.sent) return;
    draft.sent = true;
    if (!(await this.#ask("act", { seq, action }))) draft.sent = false;
  }

  #refuse(error) {
    this.#refusal = error;
    clearTimeout(this.#refusalTimer);
    if (error) this.#refusalTimer = setTimeout(() => this.#refuse(null), NOTICE_MS);
    this.#redraw();
  }

  /**
   * The board's answer to a question, as `{ result, error, fresh }`. It is asked again only when
   * `fields` or `version` change. Until the answer comes, `result` is the one before and `fresh` is false.
   */
  #answer(op, fields = {}, version = null) {
    const question = JSON.stringify([fields, version]);
    const last = this.#answers.get(op);
    if (last?.question === question) return last;
    // One at a time, so that dragging a slider cannot flood the board.
    if (last?.waiting) return { ...last, fresh: false };
    const entry = { question, result: last?.result, fresh: false, waiting: true };
    this.#answers.set(op, entry);
    this.#fill(entry, op, fields);
    return entry;
  }

  async #fill(entry, op, fields) {
    try {
      Object.assign(entry, { result: await this.#link.request(op, fields), fresh: true });
    } catch (error) {
      if (PASSING_ERRORS.has(error.code)) {
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
        entry.question = null;
      } else Object.assign(entry, { result: undefined, error, fresh: true });
    }
    entry.waiting = false;
    this.#redraw();
  }
}
