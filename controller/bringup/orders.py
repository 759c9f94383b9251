"""Learns which square each sensor and each LED is under."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from controller.bringup.baseline import COUNT
from controller.bringup.placements import Ask, Felt, Placements
from controller.bringup.probe import Probe
from controller.devices.wiring import WIRINGS, Wiring
from engine.errors import LumiboardError
from engine.squares import INDEX, NAMES

# Two of these settle a regular wiring, and the third checks it. The rest stand in for dead sensors.
SAMPLE_SQUARES = tuple(INDEX[name] for name in ("C2", "N5", "F14", "K11", "D7", "M10", "H3", "I12"))
_SAMPLE_LEDS = (34, 121, 214, 75, 180, 147, 108, 237)
_SAMPLES = 3
_WHITE = (255, 255, 255)
_WALK = Wiring("A1", "rows", zigzag=True).squares()


class Order(NamedTuple):
    squares: tuple[int, ...]
    description: str


class Orders:
    def __init__(self, probe: Probe, placements: Placements) -> None:
        self._probe = probe
        self._placements = placements
        self.pawn_signals: list[int] = []

    def sample_sensors(self) -> Order:
        def place(square: int) -> tuple[int, int] | None:
            felt = self._pawn(f"Put a pawn on {NAMES[square]}.", square)
            return felt and (felt.sensor, square)

        found = _sample(SAMPLE_SQUARES, place)
        if found is None:
            raise LumiboardError(
                "Too many squares were skipped, so nothing was saved. Run `lumiboard doctor`."
            )
        return _regular(found) or _refuse("sensors")

    def walk_sensors(self) -> Order:
        found: dict[int, int] = {}
        for square in _WALK:
            unseen = set(range(COUNT)) - found.keys()
            if felt := self._pawn(f"Slide the pawn to {NAMES[square]}.", square, unseen):
                found[felt.sensor] = square
        return _regular(found) or _irregular(found)

    def leds(self, sensors: Order, *, may_walk: bool) -> Order | None:
        """None if too few were seen to light."""

        def place(led: int, among: set[int] | None = None) -> tuple[int, int] | None:
            self._probe.show({led: _WHITE})
            self._probe.wait_until_shown()
            felt = self._pawn("Lift the pawn, and put it on the lit square.", None, among)
            return felt and (led, sensors.squares[felt.sensor])

        found = _sample(_SAMPLE_LEDS, place)
        if found is None:
            self._probe.show({})
            return None
        order = _regular(found)
        if order is None and may_walk:
            found = {}
            for led in range(COUNT):
                taken = set(found.values())
                unseen = {sensor for sensor, square in enumerate(sensors.squares) if square not in taken}
                if pair := place(led, unseen):
                    found[led] = pair[1]
            order = _regular(found) or _irregular(found)
        self._probe.show({})
        return order or _refuse("LEDs")

    def _pawn(self, text: str, square: int | None, among: set[int] | None = None) -> Felt | None:
        walking = among is not None
        felt = self._placements.place(Ask(text, square, ("pawn",)), among=among, quick=walking)
        # A pawn that is only passing may be far off centre.
        if felt and not walking:
            self.pawn_signals.append(felt.signal)
        return felt


def _sample(choices: Iterable[int], place: Callable[[int], tuple[int, int] | None]) -> dict[int, int] | None:
    """Squares by their place in the chain, until they leave at most one wiring. None if too few answer."""
    found: list[tuple[int, int]] = []
    for pair in filter(None, map(place, choices)):
        found.append(pair)
        if len(dict(found)) < len(found):
            return {}
        if len(found) >= _SAMPLES and len(_fitting(dict(found))) <= 1:
            return dict(found)
    return None


def _fitting(found: Mapping[int, int]) -> list[Wiring]:
    return [wiring for wiring in WIRINGS if found.items() <= dict(enumerate(wiring.squares())).items()]


def _regular(found: Mapping[int, int]) -> Order | None:
    fitting = _fitting(found)
    return Order(fitting[0].squares(), fitting[0].describe()) if len(fitting) == 1 else None


def _irregular(found: Mapping[int, int]) -> Order:
    """Squares that were skipped share out the places that are left."""
    skipped = iter(sorted(set(range(COUNT)) - set(found.values())))
    squares = tuple(found[place] if place in found else next(skipped) for place in range(COUNT))
    return Order(squares, "in an order of their own")


def _refuse(what: str) -> Order:
    raise LumiboardError(
        f"The {what} fit no regular wiring, so nothing was saved. If a pawn went on the wrong square, "
        "run this again. If the wiring is irregular, run: lumiboard calibrate --every-square"
    )
