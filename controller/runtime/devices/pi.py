"""Which Raspberry Pi this is."""

from typing import Literal, NamedTuple

from engine.errors import LumiboardError

_NO_PI = "This machine is not a Raspberry Pi, so it has no pins. To play without a board, run: lumiboard play"
_GENERATIONS: dict[str, Literal[1, 2, 3, 4]] = {"BCM2835": 1, "BCM2836": 2, "BCM2837": 3, "BCM2711": 4}


class Pi(NamedTuple):
    """A board, as its revision code describes it."""

    model: str
    """Such as `3B+`, `4B`, `5B` or `Zero2W`. A model newer than gpiozero has its revision code here."""
    generation: Literal[1, 2, 3, 4, 5]
    """By processor, so that it holds for models yet to come: a Zero 2 W is a 3, and a 500 is a 5."""
    revision: int

    @classmethod
    def from_revision(cls, revision: int) -> "Pi":
        from gpiozero.pins.pi import PiBoardInfo

        board = PiBoardInfo.from_revision(revision)
        model = f"revision {revision:x}" if board.model == "???" else board.model
        return cls(model, _GENERATIONS.get(board.soc, 5), revision)


def find_pi() -> Pi | None:
    """None on any other machine."""
    from gpiozero.exc import PinUnknownPi
    from gpiozero.pins import local

    try:
        return Pi.from_revision(local.get_pi_revision())
    except (PinUnknownPi, OSError, ValueError):
        return None


def require_pi() -> Pi:
    if pi := find_pi():
        return pi
    raise LumiboardError(_NO_PI)
