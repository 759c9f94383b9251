"""Finds out how the sensors and LEDs are wired: their order, and which wires are crossed.

A sensor's number is 16 × its row wire + its column wire, counted from 0.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from controller.bringup.findings import CheckResult, failed, ok, skipped, warning
from controller.bringup.maker import Ask, StepSkippedError
from controller.bringup.placements import Felt, Placements
from controller.bringup.probe import Probe
from controller.bringup.words import say
from controller.recognition.sensing.calibration import COUNT
from controller.runtime.devices.strip import WIRINGS, Wiring
from engine.errors import LumiboardError
from engine.squares import COLUMNS, INDEX, NAMES, SIZE

# Three of these are used, and the rest stand in for dead sensors. No two share a column.
_SAMPLE_SQUARES = tuple(INDEX[name] for name in ("C2", "N5", "F14", "K11", "D7", "M10", "H3", "I12"))
_SAMPLE_LEDS = (34, 121, 214, 75, 180, 147, 108, 237)
_SAMPLES = 3
_WHITE = (255, 255, 255)
_WALK = Wiring("A1", "rows", zigzag=True).squares()
_STAND_INS = 2
"""How many other squares of its row or column are tried for one that does not answer."""
_MOST_NAMED = 6

Found = dict[int, int]
"""For each square that was tried, the sensor that felt the pawn."""
_ASKED_AGAIN = 4


class Order(NamedTuple):
    """The square of each place in a chain, and how to say so."""

    squares: tuple[int, ...]
    description: str
    remarks: tuple[str, ...] = ()
    fault: str = ""


class Crossing(NamedTuple):
    """For each row wire and each column wire that was tried, the one that answered in its place."""

    rows: dict[int, int]
    columns: dict[int, int]

    @classmethod
    def between(cls, order: Sequence[int], found: Mapping[int, int]) -> "Crossing | None":
        """Returns how a board that should be wired in `order` gives `found`, or None if no crossing does."""
        crossing = cls({}, {})
        for square, sensor in found.items():
            meant, answered = divmod(order.index(square), SIZE), divmod(sensor, SIZE)
            for wires, wire, answer in zip(crossing, meant, answered, strict=True):
                if wires.setdefault(wire, answer) != answer:
                    return None
        return crossing if all(len(set(wires.values())) == len(wires) for wires in crossing) else None

    @property
    def misplaced(self) -> int:
        return sum(wire != answer for wires in self for wire, answer in wires.items())

    def applied_to(self, order: Sequence[int]) -> tuple[int, ...]:
        rows, columns = map(_completed, self)
        squares = {rows[place // SIZE] * SIZE + columns[place % SIZE]: at for place, at in enumerate(order)}
        return tuple(square for _, square in sorted(squares.items()))

    def describe(self) -> str:
        """Names the crossed wires, such as "rows 9 and 10". It is empty if none is crossed."""
        if self.misplaced > _MOST_NAMED:
            return say("wires.many", n=self.misplaced)
        rows, columns = (_cycles(_completed(wires)) for wires in self)
        groups = [_named(cycle, ()) for cycle in rows] + [_named((), cycle) for cycle in columns]
        return say("wires.and_of").join(groups)

    def untried(self, built_rows: int) -> str:
        """Names the wires on which no square answered. It is empty if there are none."""
        return _named(set(range(built_rows)) - self.rows.keys(), set(range(SIZE)) - self.columns.keys())


def describe(wiring: Wiring) -> str:
    route = say(f"wiring.{wiring.runs_along}", first=wiring.first)
    return say("wiring.zigzag", route=route) if wiring.zigzag else route


def sample_squares(built_rows: int) -> list[int]:
    """Returns a few squares that are spread over the rows that are built."""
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
        """Learns the sensors' order from the edges, which try every wire, and a few squares elsewhere."""
        found: Found = {}
        for square in sample_squares(self._rows):
            text = say("ask.put_pawn", square=NAMES[square])
            if len(found) < _SAMPLES and (felt := self._pawn(text, square)):
                found[square] = felt.sensor
        if len(found) < _SAMPLES:
            raise LumiboardError(say("calibrate.too_few"))
        _survey(self._placements, found, range(COUNT), self._rows)
        if order := self._matrix(found):
            return order
        raise LumiboardError(say("calibrate.irregular_sensors"))

    def walk_sensors(self) -> Order:
        found: Found = {}
        for square in _WALK[: self._count]:
            _try(self._placements, found, square, "slide")
        return self._matrix(found) or _irregular({sensor: square for square, sensor in found.items()})

    def leds(self, sensors: Order, *, may_walk: bool) -> Order | None:
        """Learns the LEDs' order. Returns None if too few were seen to light."""
        found: dict[int, int] = {}

        def find(led: int, among: set[int] | None = None) -> None:
            self._probe.show({led: _WHITE})
            self._probe.wait_until_shown()
            if felt := self._pawn(say("ask.lit_square"), None, among):
                found[led] = sensors.squares[felt.sensor]

        def fitting() -> list[Order]:
            orders = (Order(wiring.squares(), describe(wiring)) for wiring in self._wirings)
            return [order for order in orders if found.items() <= set(enumerate(order.squares))]

        for led in _SAMPLE_LEDS:
            find(led % self._count)
            if len(found) >= _SAMPLES and len(fitting()) <= 1:
                break
        else:
            return None
        if fitting():
            return fitting()[0]
        if not may_walk:
            raise LumiboardError(say("calibrate.irregular_leds"))
        found.clear()
        for led in range(self._count):
            taken = set(found.values())
            find(led, {sensor for sensor, square in enumerate(sensors.squares) if square not in taken})
        return fitting()[0] if len(fitting()) == 1 else _irregular(found)

    def _matrix(self, found: Found) -> Order | None:
        """Returns the regular wiring that gives `found` with the fewest crossed wires, if there is one."""
        crossings = ((wiring, Crossing.between(wiring.squares(), found)) for wiring in self._wirings)
        fitting = [(wiring, crossing) for wiring, crossing in crossings if crossing]
        if not fitting:
            return None
        wiring, crossing = min(fitting, key=lambda fit: fit[1].misplaced)
        plain, remarks = wiring.squares(), []
        if crossing.misplaced:
            moved = [square for square, sensor in found.items() if plain[sensor] != square]
            if not _answers_again(self._placements, found, moved):
                raise LumiboardError(say("calibrate.out_of_step"))
            remarks.append(say("calibrate.crossed", wires=crossing.describe()))
        untried = crossing.untried(self._rows)
        fault = untried and f"{say('wires.silent', wires=untried)} {say('wires.mend')}"
        return Order(crossing.applied_to(plain), describe(wiring), tuple(remarks), fault)

    def _pawn(self, text: str, square: int | None, among: set[int] | None = None) -> Felt | None:
        walking = among is not None
        felt = self._placements.place(Ask(text, square), among=among, quick=walking)
        # A pawn that is only passing may be far off centre.
        if felt and not walking:
            self.pawn_signals.append(felt.signal)
        return felt


def _irregular(found: Mapping[int, int]) -> Order:
    """Returns the order as found. Squares that were skipped share out the places that are left."""
    skipped = iter(sorted(set(range(COUNT)) - set(found.values())))
    squares = tuple(found[place] if place in found else next(skipped) for place in range(COUNT))
    return Order(squares, say("wiring.irregular"))


def _survey(placements: Placements, found: Found, order: Sequence[int], built_rows: int) -> None:
    """Adds to `found` squares that meet each wire of `order`, and others in line with any that is skipped."""
    built = order[: built_rows * SIZE]
    skipped = [square for square in _route(built) if not _try(placements, found, square, "slide")]
    for square in skipped:
        row, column = divmod(square, SIZE)
        lines = [range(column, COUNT, SIZE)] * (row == 0)
        lines += [range(row * SIZE, (row + 1) * SIZE)] * (column == 0)
        for line in lines:
            others = [other for other in line if other in built and other not in (*found, *skipped)]
            for other in others[:_STAND_INS]:
                if _try(placements, found, other, "move_pawn"):
                    break


def _route(built: Sequence[int]) -> list[int]:
    """Returns the squares from P1 to A1 and down column A, then any more that it takes to meet each wire."""
    route = [square for square in (*reversed(range(SIZE)), *range(SIZE, COUNT, SIZE)) if square in built]
    rows, columns = ({divmod(built.index(square), SIZE)[axis] for square in route} for axis in (0, 1))
    for sensor, square in enumerate(built):
        if sensor // SIZE not in rows or sensor % SIZE not in columns:
            route.append(square)
            rows.add(sensor // SIZE)
            columns.add(sensor % SIZE)
    return route


def _answers_again(placements: Placements, found: Mapping[int, int], squares: Iterable[int]) -> bool:
    """Checks that the squares give the same sensors again, which a pawn that slid ahead would not."""
    for square in squares:
        felt = placements.place(Ask(say("ask.again", square=NAMES[square]), square))
        if felt is None or felt.sensor != found[square]:
            return False
    return True


def _try(placements: Placements, found: Found, square: int, how: str) -> bool:
    # The pawn may rest on its way, so the sensors of the squares behind it do not count.
    unseen = set(range(COUNT)) - {sensor for other, sensor in found.items() if other != square}
    ask = Ask(say(f"ask.{how}", square=NAMES[square]), square)
    if felt := placements.place(ask, among=unseen, quick=True):
        found[square] = felt.sensor
    return felt is not None


def _completed(wires: Mapping[int, int]) -> list[int]:
    """Fills in the untried wires: each keeps its place if that is free, or else takes one that is."""
    taken = set(wires.values())
    spare = iter(sorted(wires.keys() - taken))
    return [wires[wire] if wire in wires else next(spare) if wire in taken else wire for wire in range(SIZE)]


def _cycles(wires: Sequence[int]) -> Iterator[set[int]]:
    """Yields the groups of wires that have taken each other's places."""
    for first, wire in enumerate(wires):
        cycle = {first}
        while wire not in cycle:
            cycle.add(wire)
            wire = wires[wire]
        if len(cycle) > 1 and first == min(cycle):
            yield cycle


def _named(rows: Iterable[int], columns: Iterable[int]) -> str:
    names = {"row": [str(row + 1) for row in sorted(rows)], "column": [COLUMNS[n] for n in sorted(columns)]}
    return say("wires.and").join(say(f"wires.{kind}", names=wires) for kind, wires in names.items() if wires)


def check_wires(placements: Placements, order: Sequence[int], built_rows: int) -> CheckResult:
    """Checks for crossed wires, by comparing where a pawn is asked to stand with where `order` puts it."""
    found: Found = {}
    try:
        _survey(placements, found, order, built_rows)
        misread = [square for square, sensor in found.items() if order[sensor] != square]
        if not _answers_again(placements, found, misread[:_ASKED_AGAIN]):
            return warning("Wires", say("wires.two_answers"), say("wires.wait_to_be_asked"))
    except (KeyboardInterrupt, StepSkippedError):
        return skipped("Wires", say("wires.skipped"))
    except LumiboardError:
        return skipped("Wires", say("wires.nothing_felt"))

    crossing = Crossing.between(order, found)
    if misread:
        example = {"square": NAMES[misread[0]], "read": NAMES[order[found[misread[0]]]]}
        if crossing and crossing.misplaced < SIZE:
            detail = say("wires.crossed", wires=crossing.describe(), **example)
            return failed("Wires", detail, say("wires.uncross"))
        return failed("Wires", say("wires.changed", **example), say("wires.learn"))
    if crossing and (untried := crossing.untried(built_rows)):
        return warning("Wires", say("wires.silent", wires=untried), say("wires.mend"))
    return ok("Wires", say("wires.sound"))
