"""Benches with chess and draughts in given positions."""

from types import SimpleNamespace

import pytest

from controller.present.lighting.cells import opening_patterns
from engine import new_game
from engine.grid import Grid
from engine.squares import INDEX
from tests.support.listener import Listener

GRID = Grid("abcdefgh", "87654321")
LIGHT_BLUE = {"bots": {"blue": "random"}, "bot_pieces": "light"}
TWO_ROUTES = {"d2": "r", "c3": "b", "c5": "b", "e3": "b", "e5": "b"}
"""Red's man reaches d6 by way of b4 or of f4."""
PROMOTION = "7k/1P6/8/8/8/8/8/K7 w - - 0 1"


@pytest.fixture
def chess(examples, monkeypatch):
    """`chess(fen, reply)` gives a bench, at which a bot plays `reply`."""
    from lumiboard_chess.game import Chess

    def make(fen=None, reply=None, **options):
        monkeypatch.setattr(Chess, "bot", lambda *_: SimpleNamespace(choose=lambda _: reply))
        return Listener("reed", Chess(("red", "blue"), {}, {"fen": fen} if fen else {}), **options)

    return make


@pytest.fixture
def draughts(examples, monkeypatch):
    """`draughts(letters, played)` gives a bench, with the letter of each cell that has a piece."""
    from lumiboard_draughts.game import Draughts, Position

    def make(letters, played=0, kind="reed", **options):
        opening_patterns("draughts")  # They must come from the true start.
        start = Position("".join(letters.get(cell, ".") for cell in GRID.cells), played)
        monkeypatch.setattr(Draughts, "start", lambda _: start)
        return Listener(kind, new_game("draughts", 2), **options)

    return make


def cell(frame, name):
    """The colours of a cell's four LEDs."""
    return [tuple(frame[3 * INDEX[square] :][:3]) for square in GRID.cells[name]]


def carry(bench, source, target):
    bench.move(GRID.spot(source), GRID.spot(target))


def until_asked(bench):
    assert bench.wait(10_000, lambda: bench.table.prompt.code == "question")
