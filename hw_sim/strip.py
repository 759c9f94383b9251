"""An LED strip that receives what the real neopixel library writes."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from operator import itemgetter
from random import Random
from typing import Any

from hw_sim.grid import COUNT, Order
from hw_sim.world import World

_DARK = bytes(COUNT * 3)


class SimulatedStrip:
    """WS2812s, which take green first, wired in the world's order and subject to its faults."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.wire = _DARK
        """The bytes last sent down the data line."""
        self.writes = 0
        self._corruptions = world.corruptions

    @property
    def frame(self) -> bytes:
        """Returns what the LEDs show, as RGB by square."""
        world = self.world
        if not world.leds_work:
            return _DARK
        wire = self.wire if world.corruptions == self._corruptions else _garbled(self.wire, world.corruptions)
        return bytes(_by_square(world.led_order)(wire))

    def receive(self, wire: bytes) -> None:
        if not self.world.leds_work:
            raise RuntimeError("the simulated driver was told to fail")
        self.wire = wire
        self._corruptions = self.world.corruptions
        self.writes += 1

    @contextmanager
    def connected(self, pin: int) -> Iterator[None]:
        """Redirects every write of the neopixel library here. One strip at a time can be connected."""
        board, neopixel = _import_for_no_board()
        setattr(board, f"D{pin}", board.NEOPIXEL)
        real_write = neopixel.neopixel_write
        neopixel.neopixel_write = lambda _pin, buffer: self.receive(bytes(buffer))
        try:
            yield
        finally:
            neopixel.neopixel_write = real_write


@lru_cache(maxsize=4)
def _by_square(order: Order) -> Callable[[bytes], tuple[int, ...]]:
    leds = sorted(range(COUNT), key=order.__getitem__)
    return itemgetter(*(led * 3 + channel for led in leds for channel in (1, 0, 2)))


def _garbled(wire: bytes, seed: int) -> bytes:
    """Returns the data as if its bits had slipped from some LED on."""
    rng = Random(seed)
    good = rng.randrange(len(wire) // 2)
    return wire[:good] + rng.randbytes(len(wire) - good)


def _import_for_no_board() -> tuple[Any, Any]:
    """Imports Blinka without the real pins, even on a Pi. It picks its board once, on import."""
    with ExitStack() as undo:
        if "neopixel" not in sys.modules:
            from adafruit_platformdetect.board import Board  # type: ignore[import-untyped]

            undo.callback(setattr, Board, "_pi_rev_code", Board._pi_rev_code)
            Board._pi_rev_code = lambda _self: None
            for name in ("BLINKA_OS_AGNOSTIC", "BLINKA_SKIP_DEPENDENCY_CHECK"):
                if name not in os.environ:
                    os.environ[name] = "1"
                    undo.callback(os.environ.pop, name)
        import board
        import neopixel
    return board, neopixel
