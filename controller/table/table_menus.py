"""The menus that are about the table and not the game: the lobby's, and the one behind a long OK."""

from collections.abc import Iterator
from functools import partial

from controller.present.speech import has_guide
from controller.table import seating, shelf, updates
from controller.table.menu import Entry
from controller.table.situation import Situation
from controller.table.updates import Command, Update
from engine import game_names, game_type
from engine.catalogue import player_counts
from engine.protocol import BOT_LEVELS

_BRIGHTNESSES = (25, 50, 75, 100)
_VOLUMES = (0, 25, 50, 75, 100)
_TALKS = ("little", "normal", "all")
_LOBBY_WORDS = ("start", "guide", "resume", "players", "seat", "game", "die", "coach", "options")
"""A game's option with one of these names goes under `options`."""


def lobby_entries(situation: Situation) -> Iterator[Entry]:
    game = situation.record.game
    yield Entry(("start",), updates.start)
    if has_guide(game):
        yield Entry(("guide",), partial(updates.start, guided=True))
    for summary in situation.shelved:
        yield Entry(("resume", str(summary.match)), partial(shelf.resume, number=summary.match))
    counts = player_counts(game)
    for players in counts if len(counts) > 1 else ():
        yield Entry(("players", str(players)), partial(_choose_players, players=players))
    yield from _seats(situation)
    for name in game_names():
        yield Entry(("game", name), partial(_choose_game, game=name, options={}))
    for option, values in game_type(game).options.items():
        heading = ("options", option) if option in _LOBBY_WORDS else (option,)
        for value in values:
            yield Entry((*heading, value), partial(_choose_game, game=game, options={option: value}))
    yield from _switches()


def table_entries(situation: Situation) -> Iterator[Entry]:
    for spot in situation.verdict.suspects:
        squares = situation.sight.squares(spot)
        yield Entry(("mask", spot), partial(updates.mask, squares=squares), squares)
    if situation.record.masked:
        yield Entry(("unmask",), updates.unmask, situation.record.masked)
    yield from _seats(situation)
    yield from _switches()
    for percent in _BRIGHTNESSES:
        yield Entry(("brightness", str(percent)), partial(updates.set_fields, brightness=percent))
    for percent in _VOLUMES:
        yield Entry(("volume", str(percent)), partial(updates.set_fields, volume=percent))
    for talk in _TALKS:
        yield Entry(("talk", talk), partial(updates.set_fields, talk=talk))
    if situation.playing:
        yield Entry(("shelve",), shelf.shelve)
        yield Entry(("abandon", "no"), lambda _: None)
        yield Entry(("abandon", "yes"), updates.abandon)
    yield Entry(("address",), lambda _: Command.SHOW_ADDRESS)
    yield Entry(("off", "no"), lambda _: None)
    yield Entry(("off", "yes"), lambda _: Command.SWITCH_OFF)


def _choose_players(situation: Situation, players: int) -> Update:
    return updates.change(situation, seating.with_players(situation.record, players, may_unseat=True))


def _choose_game(situation: Situation, game: str, options: dict[str, str]) -> Update:
    return updates.change(situation, seating.with_game(situation.record, game, options))


def _seats(situation: Situation) -> Iterator[Entry]:
    for seat in situation.record.seats:
        for word in ("person", *BOT_LEVELS):
            yield Entry(
                ("seat", seat, word), partial(updates.give_seat, seat=seat, held=seating.held_by(word))
            )


def _switches() -> Iterator[Entry]:
    yield Entry(("die", "board"), partial(updates.set_fields, real_die=False))
    yield Entry(("die", "real"), partial(updates.set_fields, real_die=True))
    yield Entry(("coach", "on"), partial(updates.set_fields, coach=True))
    yield Entry(("coach", "off"), partial(updates.set_fields, coach=False))
