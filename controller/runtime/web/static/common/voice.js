// Lets any page be the board's speaker. The board sets the pace and drops what is stale, so this only plays.

import { el } from "./dom.js";
import { t } from "./i18n.js";
import { redraw } from "./redraw.js";
import { Switch, recall } from "./storage.js";

const KEPT_SENTENCES = 40;
const MOST_UNSPOKEN = 3;
const LOUDNESS = 0.25;

/** @type {AudioContext | null} */
let audio = null;

export const startedAudio = () => audio;

/** Browsers allow sound only from a context that a tap or a key has started. */
export function startAudio() {
  const Context = window.AudioContext ?? window.webkitAudioContext;
  audio = audio ?? (Context && new Context());
  audio?.resume();
}

/** Says the `speech` topic with the browser's voice, plays the `sound` topic, and keeps a transcript. */
class Voice extends Switch {
  /** The browser has failed to say the last sentence. */
  isSilent = false;
  /** After every load, Safari drops all sentences until one has come straight from a tap. */
  needsTap = true;
  /** @type {{text: string, language: string, is_lesson?: boolean, match?: number}[]} The oldest first. */
  said = [];

  _soundEndsAt = 0;
  /** @type {Set<SpeechSynthesisUtterance>} */
  _unspoken = new Set();

  constructor() {
    super("speak", false);
    for (const type of ["click", "keydown", "touchend"]) addEventListener(type, () => this.isOn && this._unlock());
  }

  _unlock() {
    startAudio();
    if (this.needsTap) this._speak({ text: " ", language: "en" });
  }

  /** @param {boolean} on */
  turn(on) {
    super.turn(on);
    this._hush();
    if (on && this.said.length) this._speak(this.said[this.said.length - 1]);
  }

  /** Turns itself on, unless this browser's user has turned it off. Call it from a click, which allows sound. */
  turnOnUnlessRefused() {
    if (recall("speak") !== "off") super.turn(true);
  }

  /**
   * @param {string} topic
   * @param {any} payload
   * @param {number} [match] The one that is on the table.
   */
  hear(topic, payload, match) {
    if (topic === "speech") this.said = [...this.said.slice(1 - KEPT_SENTENCES), { ...payload, match }];
    if (!this.isOn) return;
    if (topic === "speech") this._speak(payload);
    else if (payload.name === "hush") this._hush();
    else this._play(payload.notes);
  }

  _hush() {
    this._unspoken.clear();
    window.speechSynthesis?.cancel();
  }

  /** @param {{text: string, language: string, is_lesson?: boolean}} sentence */
  _speak({ text, language }) {
    this.isSilent = this.isSilent || !window.speechSynthesis;
    if (!window.speechSynthesis) return;
    // A voice that is slower than the board must not fall ever further behind.
    if (this._unspoken.size >= MOST_UNSPOKEN) this._hush();
    // Some voices would obey markup in a player's name.
    const utterance = new SpeechSynthesisUtterance(text.replace(/[<>[\]]/g, " "));
    utterance.lang = language;
    utterance.onstart = () => this._noteSpoken();
    utterance.onend = () => {
      this._unspoken.delete(utterance);
      this._noteSpoken();
    };
    utterance.onerror = ({ error }) => {
      this._unspoken.delete(utterance);
      this.isSilent = /unavailable|failed/.test(error);
      redraw();
    };
    this._unspoken.add(utterance);
    const speak = () => this._unspoken.has(utterance) && speechSynthesis.speak(utterance);
    const wait = this._soundEndsAt - Date.now();
    if (wait > 0) setTimeout(speak, wait);
    else speak();
  }

  _noteSpoken() {
    this.isSilent = this.needsTap = false;
    redraw();
  }

  /** @param {[number, number][]} notes Each is a pitch in hertz and a length in milliseconds. */
  _play(notes) {
    if (audio?.state !== "running") return;
    let start = audio.currentTime;
    for (const [hertz, ms] of notes) {
      const [tone, volume, end] = [audio.createOscillator(), audio.createGain(), start + ms / 1000];
      tone.frequency.value = hertz;
      volume.gain.setValueAtTime(LOUDNESS, start);
      volume.gain.linearRampToValueAtTime(0, end);
      tone.connect(volume);
      volume.connect(audio.destination);
      tone.start(start);
      tone.stop(end);
      start = end;
    }
    this._soundEndsAt = Date.now() + 1000 * (start - audio.currentTime);
  }
}

export const voice = new Voice();

export const speakButton = () =>
  el("button.speak", { type: "button", "aria-pressed": voice.isOn, onclick: () => voice.turn(!voice.isOn) }, t("voice.speak"));

export const silenceNote = () =>
  voice.isOn && (voice.isSilent || voice.needsTap) && el("p.muted", voice.isSilent ? t("voice.silent") : t("voice.needs_tap"));

/** The latest lessons of a guided match, the oldest first. Until there is one, the latest sentence stands in. */
export function lessons({ guided, stage, match }) {
  const ofMatch = voice.said.filter((sentence) => sentence.match === match);
  const last = ofMatch.slice(-1);
  if (!guided || stage !== "playing" || !last.length) return [];
  const said = ofMatch.filter((sentence) => sentence.is_lesson);
  // A lesson that was cut short is said again.
  const taught = said.filter(({ text }, order) => text !== said[order + 1]?.text);
  return taught.length ? taught : last;
}

/** The latest lesson, so that a guided match also teaches a table that has no sound. */
export const caption = (state) => lessons(state).slice(-1).map(({ text, language }) => el("p.caption", { key: "caption", lang: language }, text));

export function transcript() {
  const lines = voice.said.map(({ text, language }) => el("li", { lang: language }, el("i"), text)).reverse();
  return lines.length ? el("ol.log", lines) : el("p.muted", t("voice.empty"));
}
