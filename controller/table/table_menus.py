"""The menus that are about the table and not the game: the lobby's, and the one behind a long OK."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from msgspec.structs import replace

from controller.table import seating
from controller.table.ledger import Ledger
from controller.table.menu import Entry
from controller.table.referee import Referee
from engine import GAMES, game_type
from engine.protocol import BOT_LEVELS, SEATING

_BRIGHTNESSES = (25, 50, 75, 100)


def lobby_entries(ledger: Ledger, referee: Referee) -> Iterator[Entry]:
    def choose_players(players: int) -> None:
        ledger.change(seating.with_players(ledger.record, players, may_unseat=True))

    def choose_game(game: str, options: dict[str, str]) -> None:
        ledger.change(seating.with_game(ledger.record, game, options))

    game = ledger.record.game
    yield Entry(("start",), referee.start)
    for players in SEATING:
        yield Entry(("players", str(players)), partial(choose_players, players))
    yield from _seats(ledger, referee)
    for name in GAMES:
        yield Entry(("game", name), partial(choose_game, name, {}))
    for option, values in game_type(game).options.items():
        for value in values:
            yield Entry((option, value), partial(choose_game, game, {option: value}))
    yield from _switches(ledger)


def table_entries(ledger: Ledger, referee: Referee) -> Iterator[Entry]:
    if expectation := ledger.watch.expectation:
        for spot in ledger.watch.suspects():
            squares = expectation.sight.squares(spot)
            yield Entry(("mask", spot), partial(referee.mask, squares), squares)
    if ledger.record.masked:
        yield Entry(("unmask",), referee.unmask, ledger.record.masked)
    yield from _seats(ledger, referee)
    yield from _switches(ledger)
    for percent in _BRIGHTNESSES:
        yield Entry(("brightness", str(percent)), partial(_set, ledger, brightness=percent))
    if ledger.playing:
        yield Entry(("abandon", "no"), lambda: None)
        yield Entry(("abandon", "yes"), referee.abandon)


def _seats(ledger: Ledger, referee: Referee) -> Iterator[Entry]:
    for seat in ledger.record.seats:
        for word in ("person", *BOT_LEVELS):
            yield Entry(("seat", seat, word), partial(referee.give_seat, seat, seating.held_by(word)))


def _switches(ledger: Ledger) -> Iterator[Entry]:
    yield Entry(("die", "board"), partial(_set, ledger, real_die=False))
    yield Entry(("die", "real"), partial(_set, ledger, real_die=True))
    yield Entry(("coach", "on"), partial(_set, ledger, coach=True))
    yield Entry(("coach", "off"), partial(_set, ledger, coach=False))


def _set(ledger: Ledger, **changes: Any) -> None:
    ledger.change(replace(ledger.record, **changes))
