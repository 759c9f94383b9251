"""Asks a person to put pieces down, and finds the sensor that feels them."""

import contextlib
import sys
import time
from collections import deque
from collections.abc import Collection
from statistics import median_low
from typing import NamedTuple, TextIO

from controller.commands.bringup.probe import PIECE_COUNTS, Baseline, Probe
from engine.errors import LumiboardError
from engine.squares import SIZE
from engine.tabletop import PieceKind

_BASELINE_SCANS = 32
_STEADY_SCANS = 20
_PATIENCE_SECONDS = 180


class Ask(NamedTuple):
    """A request to put pieces on the board."""

    text: str
    square: int | None
    """None is the square that is lit."""
    pile: tuple[PieceKind, ...] = ("pawn",)
    """All that should then be on the board, from the bottom up."""


class Felt(NamedTuple):
    """The sensor that noticed a piece, and how strongly."""

    sensor: int
    signal: int


class Person:
    """The person at the terminal, who is asked things on `screen` (by default the standard output)."""

    def __init__(self, screen: TextIO | None = None) -> None:
        self._screen = screen

    def clear_board(self) -> None:
        with contextlib.suppress(EOFError):
            input("Take every piece and magnet off the board, then press Enter. ")

    def ask(self, ask: Ask) -> None:
        self.tell(f"> {ask.text}")

    def answer(self, question: str) -> str:
        print(question, end="", file=self._screen, flush=True)
        return sys.stdin.readline()

    def tell(self, text: str) -> None:
        print(text, file=self._screen, flush=True)


class Placements:
    """Asks for one placement after another, and measures each. It must be made with the board empty."""

    def __init__(self, probe: Probe, maker: Person) -> None:
        self.baseline = Baseline(probe.fresh_scans(_BASELINE_SCANS), probe.built_rows * SIZE)
        self.count = 0
        self._probe = probe
        self._maker = maker
        self._last: Felt | None = None
        self._latest: deque[list[int]] = deque(maxlen=3)

    def place(self, ask: Ask, *, among: Collection[int] | None = None, quick: bool = False) -> Felt | None:
        """Asks for a pile and measures it once it is still. Returns None if Next is pressed instead."""
        self._probe.fresh_scans(0)
        self._probe.presses.clear()
        self._maker.ask(ask)
        steady = _STEADY_SCANS // 4 if quick else _STEADY_SCANS
        recent: deque[Felt] = deque(maxlen=steady)
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while "next" not in self._probe.presses:
            if time.monotonic() > deadline:
                raise LumiboardError(
                    "No piece was felt there, so nothing was saved. Check that its magnet is at the bottom, "
                    "and see what the sensors read with `lumiboard doctor`."
                )
            felt = self._only_piece()
            if self._last and (felt is None or not _alike(felt, self._last, slack=0.25)):
                self._last = None
            if felt is None or self._last or (among is not None and felt.sensor not in among):
                recent.clear()
                continue
            recent.append(felt)
            if len(recent) == steady and all(_alike(felt, other, slack=0.05) for other in recent):
                self._last = Felt(felt.sensor, median_low(other.signal for other in recent))
                self.count += 1
                return self._last
        return None

    def _only_piece(self) -> Felt | None:
        self._latest.append(self.baseline.signals(self._probe.scan()))
        raised = {
            sensor
            for scan in self._latest
            for sensor, signal in enumerate(scan)
            if abs(signal) > PIECE_COUNTS
        }
        # The middle one of three scans, so that a single flip is neither a piece nor a lift.
        middles = (
            Felt(sensor, median_low(scan[sensor] for scan in self._latest))
            for sensor in raised - self.baseline.unusable
        )
        found = [felt for felt in middles if abs(felt.signal) > PIECE_COUNTS]
        if not found:
            return None
        # A strong magnet also reaches the squares beside it, far more weakly.
        first, *others = sorted(found, key=lambda felt: -abs(felt.signal))
        return first if all(abs(other.signal) * 10 < abs(first.signal) for other in others) else None


def _alike(one: Felt, other: Felt, slack: float) -> bool:
    return (
        one.sensor == other.sensor
        and abs(one.signal - other.signal) <= PIECE_COUNTS / 2 + abs(one.signal) * slack
    )
