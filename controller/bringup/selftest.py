"""Tests every square and button, at rest and then under a sliding pawn."""

from collections.abc import Collection, Iterator, Sequence
from itertools import combinations
from statistics import median_low
from typing import Literal

from msgspec.structs import replace

from controller.bringup.findings import CheckResult, failed, list_squares, ok, skipped, warning
from controller.bringup.probe import WORDS, Baseline, Colour
from controller.bringup.words import say
from controller.config import Config
from controller.config.devices import ButtonSettings
from controller.inputs import Scan
from controller.recognition.sensing import Calibration, HallLevels, Reading, Sensors, scan_rate
from controller.recognition.sensing.calibration import COUNT
from controller.runtime.devices.buttons import NAMES as BUTTONS
from engine.squares import INDEX, NAMES, SIZE, indices_in

_IDEAL = HallLevels()
_ROW = (1 << SIZE) - 1
_STILL_SCANS = 5

# An even number of squares apart, so that they share wires in a zigzag too.
CORNERS = ("B2", "F2", "B6")
"""Three corners of a rectangle, which try the diodes."""
Look = Literal["not_built", "untested", "answered", "pawn", "block", "stack", "faulty"]
"""What the live map shows of one square."""
_COLOURS: dict[Look, Colour] = {
    "not_built": (0, 0, 0),
    "untested": (0, 0, 110),
    "answered": (0, 150, 0),
    "faulty": (255, 0, 0),
}
_UNDER_A_PIECE = (255, 255, 255)


def corners_in(built: Collection[int]) -> tuple[str, ...]:
    """Returns `CORNERS`, or others if those are not built yet. A single row has none."""
    if all(INDEX[name] in built for name in CORNERS):
        return CORNERS
    top, bottom = min(built), max(built) // SIZE * SIZE
    return () if top == bottom else (NAMES[top], NAMES[top + SIZE - 1], NAMES[bottom])


class SelfTest:
    """Collects what the scans show about each square. Squares are kept as sets of their indices."""

    def __init__(
        self, config: Config, calibration: Calibration, at_rest: Sequence[Scan], built_rows: int = SIZE
    ) -> None:
        self._config = config
        self._order = calibration.sensor_order
        self._count = built_rows * SIZE
        self.built = set(self._order[: self._count])
        self._baseline = Baseline(at_rest, self._count)
        self._hz = scan_rate(config.sensors.kind, config.sensors.scan_hz)
        self.is_reed = config.sensors.kind == "reed"
        self._guessing_levels = not self.is_reed and (
            calibration.hall is None or calibration.rows < built_rows
        )
        self._levels = levels = _IDEAL if self._guessing_levels else calibration.hall or _IDEAL
        self._sensors = Sensors(config.sensors.kind, config.sensing, replace(calibration, hall=levels))
        self.restless = {self._order[sensor] for sensor in self._baseline.restless}
        self.answered: set[int] = set()
        self.pressed: set[str] = set()
        self.corners = corners_in(self.built) if self.is_reed else ()
        self.diodes_tried = not self.corners
        self.ghosts: set[int] = set()
        """The corners of rectangles of which two came on at once."""
        self.scans = self._changed_at = 0
        for scan in at_rest:
            self._read(scan)
        self._on = self._still = self._squares_on()
        self.stuck = set(self._on)
        self._readable_at_rest = self._sensors.reading is not None

    @property
    def reading(self) -> Reading:
        return self._sensors.reading or Reading(0, 0)

    @property
    def silent(self) -> set[int]:
        return self.built - self.answered - self.stuck

    @property
    def is_complete(self) -> bool:
        return not self.silent and self.pressed == set(BUTTONS) and self.diodes_tried

    @property
    def scans_to_judge(self) -> int:
        """Returns for how many scans a position must stand before all of it has been taken in."""
        sensing, hz = self._config.sensing, self._hz
        return max(sensing.debounce_scans, sensing.debounce_ms * hz // 1000 + 2) + _STILL_SCANS

    def feed(self, scan: Scan) -> bool:
        """Takes a scan, and returns whether anything changed."""
        if self._read(scan):
            before, self._on = self._on, self._squares_on()
            # A square that goes off was only covered.
            self.answered |= before ^ self._on
            self.stuck &= self._on
            self._changed_at = self.scans
            return True
        # Reeds open and close at their own pace, so pieces on the move can make any shape.
        if self.is_reed and self._on != self._still and self.scans - self._changed_at >= _STILL_SCANS:
            self._look_for_ghosts(self._on - self._still)
            self._still = self._on
            return True
        return False

    def looks(self) -> list[Look]:
        """Returns the live map, by square."""
        reading, faulty = self.reading, self.stuck | self.restless

        def look(square: int) -> Look:
            if square not in self.built:
                return "not_built"
            if square in faulty:
                return "faulty"
            return pile_on(square, reading) or ("answered" if square in self.answered else "untested")

        return [look(square) for square in range(COUNT)]

    def colours(self) -> dict[int, Colour]:
        return {square: _COLOURS.get(look, _UNDER_A_PIECE) for square, look in enumerate(self.looks())}

    def tasks(self) -> list[tuple[str, bool]]:
        """Returns what the person is to do under the live map, and whether each is done."""
        tested = len(self.answered | self.stuck)
        unpressed = [say(f"button.{name}") for name in BUTTONS if name not in self.pressed]
        tasks = [
            (say("task.slide", n=tested, count=len(self.built)), tested == len(self.built)),
            (say("task.press", buttons=unpressed) if unpressed else say("task.pressed"), not unpressed),
        ]
        if self.corners:
            tasks.append((say("task.corners", squares=self.corners), self.diodes_tried))
        return tasks

    def findings(self, *, walked: bool, held: set[str]) -> Iterator[CheckResult]:
        faults = list(self._faults(walked))
        if walked and all(fault.result != "failed" for fault in faults):
            yield ok("Squares", say("squares.answer", n=self._count))
        elif not faults:
            yield ok("Squares", say("squares.quiet", n=self._count))
        yield from faults
        if self.is_reed:
            yield self._diodes()
        yield check_buttons(self._config.buttons, held, self.pressed if walked else None)

    def _faults(self, walked: bool) -> Iterator[CheckResult]:
        if not self._readable_at_rest:
            yield failed("Squares", say("squares.far_off"), say("doctor.calibrate"))
            return
        kind, mask = self._config.sensors.kind, say("squares.mask")
        if self.stuck:
            cause = self._shared_wire(self.stuck) or say(f"squares.unstick_{kind}")
            yield failed("Squares", say("squares.stuck", squares=list_squares(self.stuck)), f"{cause} {mask}")
        if self.restless:
            cause = self._shared_wire(self.restless) or say("squares.mend_flicker")
            yield failed("Squares", say("squares.flicker", squares=list_squares(self.restless)), cause)
        elif blips := [self._order[sensor] for sensor in self._baseline.blips]:
            yield warning(
                "Squares", say("squares.blip", squares=list_squares(blips)), say("squares.mend_blip")
            )
        if walked and (dead := self.silent):
            cause = f"{say('squares.if_tried')} {self._shared_wire(dead) or say(f'squares.revive_{kind}')}"
            reached = max((self._order.index(square) // SIZE + 1 for square in self.answered), default=0)
            if reached and reached * SIZE < self._count:
                cause = f"{say('squares.unbuilt', row=reached)} {cause}"
            yield failed("Squares", say("squares.dead", squares=list_squares(dead)), f"{cause} {mask}")

    def _shared_wire(self, squares: set[int]) -> str:
        """Returns the remedy if whole rows or columns fail, which they do only through a shared wire."""
        faulty = [square in squares for square in self._order]
        rows = [row for row in range(SIZE) if all(faulty[row * SIZE : (row + 1) * SIZE])]
        columns = [column for column in range(SIZE) if all(faulty[column : self._count : SIZE])]
        # With one row, a column is a single square, whose own joints are the likelier fault.
        columns = columns if self._count > SIZE else []
        if len(rows) * SIZE == self._count:
            return say(f"shared.all_{self._config.sensors.kind}")
        if self.is_reed:
            pins = self._config.sensors.column_pins
            wires = [say("shared.reed_row", output="ABCDEFGH"[row % 8], chip=row // 8 + 1) for row in rows]
            wires += [say("shared.reed_column", pin=pins[column]) for column in columns]
        else:
            wires = [say("shared.hall_row", row=row + 1) for row in rows]
            wires += [say("shared.hall_columns")] * bool(columns)
        return say("shared.check", wires=wires[:4]) if wires else ""

    def _diodes(self) -> CheckResult:
        if self.ghosts:
            return failed(
                "Diodes", say("diodes.ghost", squares=list_squares(self.ghosts)), say("diodes.mend")
            )
        if not self.corners:
            return skipped("Diodes", say("diodes.one_row"))
        return (
            ok("Diodes", say("diodes.sound"))
            if self.diodes_tried
            else skipped("Diodes", say("diodes.untried"))
        )

    def _read(self, scan: Scan) -> bool:
        # Time is counted in scans, so that those which waited in a queue are debounced like the rest.
        self.scans += 1
        return self._sensors.feed(self._readable(scan), self.scans * 1000 // self._hz)

    def _squares_on(self) -> set[int]:
        return set(indices_in(self.reading.pawns | self.reading.blocks))

    def _readable(self, scan: Scan) -> Scan:
        """Returns the scan as ideal sensors would give it if there is no calibration, whichever pole is down.

        Rows that are not built read as empty, and as warm as the others.
        """
        if isinstance(scan.raw, int):
            return Scan(scan.raw & (1 << self._count) - 1)
        if self._guessing_levels:
            rest = _IDEAL.empty[0]
            return Scan(WORDS.pack(*(min(4095, rest + abs(each)) for each in self._baseline.signals(scan))))
        if self._count == COUNT:
            return scan
        built = WORDS.unpack(scan.raw)[: self._count]
        cold = [self._levels.empty[square] for square in self._order]
        warmth = median_low(
            level - cold[sensor] for sensor, level in enumerate(self._baseline.empty[: self._count])
        )
        return Scan(WORDS.pack(*built, *(max(0, level + warmth) for level in cold[self._count :])))

    def _look_for_ghosts(self, new: set[int]) -> None:
        """Notes two corners of a rectangle that came on at once. A hand puts down one piece at a time."""
        closed = sum(1 << sensor for sensor, square in enumerate(self._order) if square in self._on)
        rows = [(row, columns) for row in range(SIZE) if (columns := closed >> row * SIZE & _ROW)]
        for (upper, above), (lower, below) in combinations(rows, 2):
            shared = list(indices_in(above & below))
            self.diodes_tried |= bool(shared) and above != below
            for pair in combinations(shared, 2):
                corners = {self._order[row * SIZE + column] for row in (upper, lower) for column in pair}
                under_one_magnet = max(corners) - min(corners) == SIZE + 1
                if len(corners & new) == 2 and not corners & self.stuck and not under_one_magnet:
                    self.ghosts |= corners
                    self.diodes_tried = True


def check_buttons(settings: ButtonSettings, held: set[str], pressed: set[str] | None) -> CheckResult:
    """Names the buttons that are stuck or silent. `pressed` is None if nobody was asked to press them."""

    def listed(names: Collection[str]) -> str:
        pins = zip(BUTTONS, settings.pins, strict=True)
        return ", ".join(f"{name} (GPIO{pin})" for name, pin in pins if name in names)

    if held:
        return failed("Buttons", say("buttons.stuck", buttons=listed(held)), say("buttons.unstick"))
    if pressed is None:
        return ok("Buttons", say("buttons.none_stuck"))
    if silent := set(BUTTONS) - pressed:
        return failed("Buttons", say("buttons.silent", buttons=listed(silent)), say("buttons.mend"))
    return ok("Buttons", say("buttons.answer"))


def pile_on(square: int, reading: Reading) -> Look | None:
    piles: tuple[Look | None, ...] = None, "pawn", "block", "stack"
    return piles[reading.pawns >> square & 1 | (reading.blocks >> square & 1) << 1]
