// The ways to start a match, and the lobby's settings, which the phones, the TV and the simulator all offer.
// Each has a `path` in the buttons' menu, and the `fields` of the request that does the same.

import { has, phrasesOf } from "./i18n.js";
import { seatName } from "./seats.js";
import { menuWord } from "./sentences.js";

/**
 * The guided, the quick and the full match, as far as the game has them.
 * @param {Link} link
 */
export function starts({ state, setup }) {
  const { has_guide: hasGuide, has_quick: hasQuick } = setup.games[state.game];
  const { t } = phrasesOf(state.game);
  const start = (word, icon, fields) => ({ word, icon, fields, path: [word], title: t(`start.${word}`), note: t(`start.${word}.note`) });
  return [
    ...(hasGuide ? [start("guide", "coach", { guided: true })] : []),
    ...(hasQuick ? [start("quick", "bolt", { quick: true })] : []),
    start("start", "flag", {}),
  ];
}

/**
 * The rematch, and the one that keeps the board if the game can.
 * @param {Link} link
 */
export function rematches({ state, setup }) {
  const rematch = (word, fields) => ({ word, fields, path: [word], title: phrasesOf(state.game).first([`rematch.${word}`, `menu.${word}`], word) });
  return [rematch("rematch", {}), ...(setup.games[state.game].keeps_board ? [rematch("keep_board", { keep_board: true })] : [])];
}

/** @param {Link} link */
export const needsPhones = ({ state, setup }) => setup.games[state.game].needs_phones || !setup.has_buttons;

/**
 * The names of the people who cannot play until they have a phone.
 * @param {Link} link
 */
export function awaitedNames(link) {
  const { state } = link;
  const phoneless = Object.keys(state.seats).filter((seat) => ["open", "buttons"].includes(state.seats[seat].holder));
  return needsPhones(link) ? phoneless.map((seat) => seatName(seat, state)) : [];
}

/**
 * The game's options and then the table's. `fieldsOf` makes a `configure` request from one of the `words`.
 * @param {Link} link
 */
export function settings(link) {
  const { state, setup } = link;
  const game = setup.games[state.game];
  const setting = (name, words, chosen, fieldsOf, path = [name]) => ({
    label: menuWord(name, [], link),
    note: phrasesOf(state.game).first([`option_note.${name}`], ""),
    words: words.map((word) => [word, menuWord(word, [name], link)]),
    chosen,
    fieldsOf,
    path,
  });
  // A table that an earlier version stored may lack a newer option. One that is named as a word of the lobby is a level down.
  const option = ([name, words]) =>
    setting(name, words, state.options[name] ?? words[0], (word) => ({ options: { [name]: word } }), has(`menu.${name}`) ? ["options", name] : [name]);
  const toggle = (name, field, words) => setting(name, words, words[Number(state[field])], (word) => ({ [field]: word === words[1] }));
  return [
    ...Object.entries(game.options).map(option),
    ...(setup.has_sensors ? [setting("bot_pieces", ["light", "carried"], state.bot_pieces, (word) => ({ bot_pieces: word }))] : []),
    ...(game.uses_die ? [toggle("die", "real_die", ["board", "real"])] : []),
    ...(game.has_coach ? [toggle("coach", "coach", ["off", "on"])] : []),
  ];
}
