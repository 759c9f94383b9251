"""Tests every square and button, at rest and then under a sliding pawn, and draws the live map."""

from collections.abc import Collection, Iterator, Sequence
from itertools import combinations
from statistics import median_low

from msgspec.structs import replace
from rich.console import Group
from rich.text import Text

from controller.commands.bringup.findings import CheckResult, failed, list_squares, ok, skipped, warning
from controller.commands.bringup.probe import WORDS, Baseline, Colour
from controller.config import Config
from controller.config.devices import ButtonSettings
from controller.inputs import Scan
from controller.recognition.sensing import Calibration, HallLevels, Reading, Sensors, scan_rate
from controller.recognition.sensing.calibration import COUNT
from controller.runtime.devices.buttons import NAMES as BUTTONS
from engine.squares import COLUMNS, INDEX, NAMES, SIZE, indices_in

_MASK = "Until then, mask it in the table menu."
_IDEAL = HallLevels()
_ROW = (1 << SIZE) - 1
_STILL_SCANS = 5

# An even number of squares apart, so that they share wires in a zigzag too.
CORNERS = ("B2", "F2", "B6")
"""Three corners of a rectangle, which try the diodes."""
# Each look has a sign of its own, so the map reads without colour.
_LOOKS: dict[str, tuple[str, str, Colour]] = {
    "not built": (" ", "dim", (0, 0, 0)),
    "untested": (".", "dim", (0, 0, 110)),
    "answered": ("+", "green", (0, 150, 0)),
    "pawn": ("P", "bold cyan", (255, 255, 255)),
    "block": ("b", "bold yellow", (255, 255, 255)),
    "pawn on block": ("S", "bold magenta", (255, 255, 255)),
    "faulty": ("X", "bold red", (255, 0, 0)),
}
_HALL_ONLY = ("block", "pawn on block")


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
    def is_complete(self) -> bool:
        tested = self.answered | self.stuck
        return tested >= self.built and self.pressed == set(BUTTONS) and self.diodes_tried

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

    def findings(self, *, walked: bool, held: set[str]) -> Iterator[CheckResult]:
        faults = list(self._faults(walked))
        if walked and all(fault.result != "failed" for fault in faults):
            yield ok("Squares", f"All {self._count} answer")
        elif not faults:
            yield ok("Squares", f"All {self._count} are quiet. Only the live map can find a dead one")
        yield from faults
        if self.is_reed:
            yield self._diodes()
        yield check_buttons(self._config.buttons, held, self.pressed if walked else None)

    def _faults(self, walked: bool) -> Iterator[CheckResult]:
        if not self._readable_at_rest:
            yield failed("Squares", "The levels are far from the calibration's.", "Run: lumiboard calibrate")
            return
        if self.stuck:
            part = "reed" if self.is_reed else "sensor"
            cause = self._shared_wire(self.stuck) or f"Take any piece off, or else replace the {part}."
            yield failed("Squares", f"Stuck on: {list_squares(self.stuck)}.", f"{cause} {_MASK}")
        if self.restless:
            cause = self._shared_wire(self.restless) or "Look for a cracked joint, or LED wires too close."
            yield failed("Squares", f"Flickering: {list_squares(self.restless)}.", cause)
        elif blips := [self._order[sensor] for sensor in self._baseline.blips]:
            detail = f"Flipped for one scan, which play ignores: {list_squares(blips)}."
            yield warning("Squares", detail, "Keep the sensors' wires away from the LEDs' wires.")
        if walked and (dead := self.built - self.answered - self.stuck):
            part = "reed's joints and which way its diode faces" if self.is_reed else "sensor's three joints"
            cause = self._shared_wire(dead) or f"If the pawn went there, check the {part}."
            reached = max((self._order.index(square) // SIZE + 1 for square in self.answered), default=0)
            if reached and reached * SIZE < self._count:
                cause = f"If nothing is built after row {reached}, add --rows {reached}. {cause}"
            yield failed("Squares", f"Never answered: {list_squares(dead)}.", f"{cause} {_MASK}")

    def _shared_wire(self, squares: set[int]) -> str:
        """Returns the remedy if whole rows or columns fail, which they do only through a shared wire."""
        faulty = [square in squares for square in self._order]
        rows = [row for row in range(SIZE) if all(faulty[row * SIZE : (row + 1) * SIZE])]
        columns = [column for column in range(SIZE) if all(faulty[column : self._count : SIZE])]
        # With one row, a column is a single square, whose own joints are the likelier fault.
        columns = columns if self._count > SIZE else []
        if len(rows) * SIZE == self._count:
            shared = "data, clock, latch and power of the 74HC595s" if self.is_reed else "magnets and GP26"
            return f"That is every square: check the {shared}."
        if self.is_reed:
            pins = self._config.sensors.column_pins
            wires = [f"output Q{'ABCDEFGH'[row % 8]} of 74HC595 number {row // 8 + 1}" for row in rows]
            wires += [f"the column wire on GPIO{pins[column]}" for column in columns]
        else:
            wires = [f"the multiplexer and power switch of row {row + 1}" for row in rows]
            wires += ["the select wires on GP6 to GP9"] * bool(columns)
        return f"Check {' and '.join(wires[:4])}." if wires else ""

    def _diodes(self) -> CheckResult:
        if self.ghosts:
            return failed(
                "Diodes",
                f"Three pieces showed a ghost fourth, among {list_squares(self.ghosts)}.",
                "Every reed needs a diode in series, with its cathode to the row.",
            )
        if not self.corners:
            return skipped("Diodes", "A ghost takes two rows")
        if self.diodes_tried:
            return ok("Diodes", "Three corners of a rectangle show no fourth")
        return skipped("Diodes", "No three pieces stood on the corners of a rectangle")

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
        return failed("Buttons", f"Always down: {listed(held)}.", "Use a button's normally open contact.")
    if pressed is None:
        return ok("Buttons", "None is stuck down")
    if silent := set(BUTTONS) - pressed:
        remedy = "If it was pressed, check that it joins its pin to ground."
        return failed("Buttons", f"Never pressed: {listed(silent)}.", remedy)
    return ok("Buttons", "All 3 answer")


def _looks(test: SelfTest) -> list[str]:
    pawns, blocks = test.reading
    faulty = test.stuck | test.restless

    def look(square: int) -> str:
        if square not in test.built:
            return "not built"
        if square in faulty:
            return "faulty"
        pile = pawns >> square & 1 | (blocks >> square & 1) << 1
        return ("answered" if square in test.answered else "untested", "pawn", "block", "pawn on block")[pile]

    return [look(square) for square in range(COUNT)]


def live_map_colours(test: SelfTest) -> dict[int, Colour]:
    return {square: _LOOKS[look][2] for square, look in enumerate(_looks(test))}


def live_map(test: SelfTest) -> Group:
    looks = _looks(test)
    rows = [Text("    " + " ".join(COLUMNS), "bold")]
    for row in range(SIZE):
        cells = ((f" {_LOOKS[look][0]}", _LOOKS[look][1]) for look in looks[row * SIZE : (row + 1) * SIZE])
        rows.append(Text.assemble((f"{row + 1:>3}", "bold"), *cells))
    for line, note in zip(rows[1:], _notes(test), strict=False):
        line.append("    ").append(note)
    return Group(*rows)


def _notes(test: SelfTest) -> list[Text]:
    def task(done: bool, text: str) -> Text:
        return Text(f"[{'x' if done else ' '}] {text}", "green" if done else "")

    tested = len(test.answered | test.stuck)
    unpressed = ", ".join(name for name in BUTTONS if name not in test.pressed)
    notes = [
        task(tested == len(test.built), f"Slide a pawn over all squares: {tested}"),
        task(not unpressed, f"Press {unpressed or 'each button'}"),
    ]
    if test.corners:
        notes.append(task(test.diodes_tried, "Put pieces on {}, {}, then {}".format(*test.corners)))
    notes += [Text("Ctrl-C ends the test."), Text()]
    shown = (look for look in _LOOKS if look != "not built" and not (test.is_reed and look in _HALL_ONLY))
    notes += [Text.assemble(_LOOKS[look][:2], f" {look}") for look in shown]
    return [*notes, Text(), Text("LEDs turn from blue to green."), Text("If not, set [strip] colour_order.")]
