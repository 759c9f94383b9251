"""Learns which square each sensor and each LED is under."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from controller.commands.bringup.baseline import COUNT
from controller.commands.bringup.placements import Ask, Felt, Placements
from controller.commands.bringup.probe import Probe
from controller.commands.bringup.wires import Crossing, Found, answers_again, edge_route, survey
from controller.runtime.devices.strip import WIRINGS, Wiring
from engine.errors import LumiboardError
from engine.squares import INDEX, NAMES, SIZE

# Three of these are used, and the rest stand in for dead sensors. No two share a column.
_SAMPLE_SQUARES = tuple(INDEX[name] for name in ("C2", "N5", "F14", "K11", "D7", "M10", "H3", "I12"))
_SAMPLE_LEDS = (34, 121, 214, 75, 180, 147, 108, 237)
_SAMPLES = 3
_WHITE = (255, 255, 255)
_WALK = Wiring("A1", "rows", zigzag=True).squares()
_TOO_FEW = (
    "Too many squares were skipped, so nothing was saved. If only some rows are built, say how many "
    "with --rows. Otherwise, run `lumiboard doctor`."
)
_OUT_OF_STEP = (
    "The same squares gave two different answers, so nothing was saved. Run this again, and move the pawn "
    "only when you are asked to."
)


class Order(NamedTuple):
    """The square of each place in a chain, and how to say so."""

    squares: tuple[int, ...]
    description: str
    remarks: tuple[str, ...] = ()


def sample_squares(built_rows: int) -> list[int]:
    """Spread over the rows that are built."""
    return [square % (built_rows * SIZE) for square in _SAMPLE_SQUARES]


class Orders:
    """Asks for the placements that show how the sensors and the LEDs are wired."""

    def __init__(self, probe: Probe, placements: Placements) -> None:
        self._probe = probe
        self._placements = placements
        self._rows = probe.built_rows
        self._count = count = probe.built_rows * SIZE
        # Those that fill the built rows first. Wirings that differ only beyond them count as one.
        starts = {wiring.squares()[:count]: wiring for wiring in reversed(WIRINGS)}
        self._wirings = [wiring for start, wiring in reversed(starts.items()) if max(start) < count]
        self.pawn_signals: list[int] = []

    def sample_sensors(self) -> Order:
        """The edges try every wire, and a few squares elsewhere show that the rest follow them."""
        found: Found = {}
        for square in sample_squares(self._rows):
            if len(found) < _SAMPLES and (felt := self._pawn(f"Put a pawn on {NAMES[square]}.", square)):
                found[square] = felt.sensor
        if len(found) < _SAMPLES:
            raise LumiboardError(_TOO_FEW)
        survey(self._placements, found, edge_route(self._rows), range(self._count))
        return self._matrix(found) or _refuse("sensors")

    def walk_sensors(self) -> Order:
        found: Found = {}
        for square in _WALK[: self._count]:
            unseen = set(range(COUNT)) - set(found.values())
            if felt := self._pawn(f"Slide the pawn to {NAMES[square]}.", square, unseen):
                found[square] = felt.sensor
        return self._matrix(found) or _irregular({sensor: square for square, sensor in found.items()})

    def leds(self, sensors: Order, *, may_walk: bool) -> Order | None:
        """None if too few were seen to light."""

        def place(led: int, among: set[int] | None = None) -> tuple[int, int] | None:
            self._probe.show({led: _WHITE})
            self._probe.wait_until_shown()
            felt = self._pawn("Lift the pawn, and put it on the lit square.", None, among)
            return felt and (led, sensors.squares[felt.sensor])

        found = _sample((led % self._count for led in _SAMPLE_LEDS), place, self._wirings)
        if found is None:
            self._probe.show({})
            return None
        order = _regular(found, self._wirings)
        if order is None and may_walk:
            found = {}
            for led in range(self._count):
                taken = set(found.values())
                unseen = {sensor for sensor, square in enumerate(sensors.squares) if square not in taken}
                if pair := place(led, unseen):
                    found[led] = pair[1]
            order = _regular(found, self._wirings) or _irregular(found)
        self._probe.show({})
        return order or _refuse("LEDs")

    def _matrix(self, found: Found) -> Order | None:
        """The regular wiring that gives `found` with the fewest crossed wires, if there is one."""
        crossings = ((wiring, Crossing.between(wiring.squares(), found)) for wiring in self._wirings)
        fitting = [(wiring, crossing) for wiring, crossing in crossings if crossing]
        if not fitting:
            return None
        wiring, crossing = min(fitting, key=lambda fit: fit[1].misplaced)
        plain, remarks = wiring.squares(), []
        if crossing.misplaced:
            moved = [square for square, sensor in found.items() if plain[sensor] != square]
            if not answers_again(self._placements, found, moved):
                raise LumiboardError(_OUT_OF_STEP)
            remarks.append(
                f"The wires of {crossing.describe()} are crossed. That is learnt, so they can stay."
            )
        if untried := crossing.untried(self._rows):
            remarks.append(f"No square answered on {untried}. Mend that, and run this again.")
        return Order(crossing.applied_to(plain), wiring.describe(), tuple(remarks))

    def _pawn(self, text: str, square: int | None, among: set[int] | None = None) -> Felt | None:
        walking = among is not None
        felt = self._placements.place(Ask(text, square, ("pawn",)), among=among, quick=walking)
        # A pawn that is only passing may be far off centre.
        if felt and not walking:
            self.pawn_signals.append(felt.signal)
        return felt


def _sample(
    choices: Iterable[int], place: Callable[[int], tuple[int, int] | None], wirings: Sequence[Wiring]
) -> dict[int, int] | None:
    """Squares by their place in the chain, until they leave at most one wiring. None if too few answer."""
    found: list[tuple[int, int]] = []
    for pair in filter(None, map(place, choices)):
        found.append(pair)
        if len(dict(found)) < len(found):
            return {}
        if len(found) >= _SAMPLES and len(_fitting(dict(found), wirings)) <= 1:
            return dict(found)
    return None


def _fitting(found: Mapping[int, int], wirings: Sequence[Wiring]) -> list[Wiring]:
    return [wiring for wiring in wirings if found.items() <= dict(enumerate(wiring.squares())).items()]


def _regular(found: Mapping[int, int], wirings: Sequence[Wiring]) -> Order | None:
    fitting = _fitting(found, wirings)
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
