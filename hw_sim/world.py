"""A simulated table: pieces on squares, a hand, and the sensors under them."""

import time
from collections.abc import Callable, Iterable
from math import cos, sin, sqrt, tau
from random import Random
from threading import RLock
from typing import Literal

from hw_sim.faults import parse_fault
from hw_sim.geometry import HEIGHT_ERROR_MM, OFF_CENTRE_MM, PARTS, PAWN_MM, Parts, Piece, Placed
from hw_sim.grid import COUNT, NAMES, SIZE, SimulatorError, Wiring, around, index_of
from hw_sim.hall import HallSensors
from hw_sim.magnets import pull_grams
from hw_sim.reed import ReedSwitches, with_ghosts

_LIFT_MS = 80
_FLICKER_CHANCE = 0.1
_NOISE_CHANCE = 0.2
_SWEPT_PIECES = 5


def _monotonic_ms() -> int:
    return time.monotonic_ns() // 1_000_000


class World:
    """Simulates a board and its pieces. Any thread may call it.

    What cannot be done raises `SimulatorError` and changes nothing.
    """

    def __init__(
        self,
        kind: Literal["reed", "hall", "none"],
        seed: int | None = None,
        clock: Callable[[], int] = _monotonic_ms,
        *,
        parts: Parts | None = None,
    ) -> None:
        """Makes an empty board. `parts` are by default those of the build guide."""
        if kind not in ("reed", "hall", "none"):
            raise SimulatorError(f"There are no {kind!r:.40} sensors: choose reed, hall or none.")
        self.parts = parts = parts or PARTS["reed" if kind == "reed" else "hall"]
        if bool(parts.reed) != (kind == "reed"):
            raise SimulatorError(f"Those parts are not a {kind} board's: start from PARTS[{kind!r}].")
        self.kind = kind
        self._wiring = Wiring()
        self.sensor_order, self.led_order = self._wiring.orders["sensors"], self._wiring.orders["leds"]
        self.hand: list[Piece] = []
        """The pieces in the air, the one lifted last at the end."""
        self.plugged = True
        self.replugs = 0
        """Each time that the cable returns, the serial device has another name."""
        self.diodes = True
        self.leds_work = True
        self.corruptions = 0
        """How many frames were ordered to be garbled on the wire."""
        self.changes = 0
        """Rises whenever a piece or a fault changes."""

        self._clock = clock
        self._lock = RLock()
        self._rng = Random(seed)
        # Scans draw from generators of their own, so their number never changes where a piece lands.
        self._flip_rng, sensor_rng = Random(self._rng.random()), Random(self._rng.random())
        self._sensors = (
            ReedSwitches(sensor_rng, parts.reed) if parts.reed else HallSensors(sensor_rng, clock())
        )
        self._blocks_cling = (
            pull_grams(parts.pawn_magnet, parts.block_magnet, parts.block_mm) > parts.block_grams
        )
        self._stacks: dict[int, list[Placed]] = {}
        self._leaving: dict[int, list[Placed]] = {}
        self._moving: dict[int, int] = {}
        """The squares whose field is changing, and until when."""
        self._weak: dict[int, int] = {}
        self._stuck: dict[int, bool] = {}
        self._flickering: set[int] = set()
        self._flips: list[int] = []
        self._switches: set[str] = set()
        self._at_rest: tuple[int, int | bytes] = -1, 0
        """A count of `changes`, and what every scan gives until the next one."""

    def pieces(self) -> dict[str, list[Piece]]:
        """Returns the pile on each square that has one, from the bottom up."""
        with self._lock:
            return {NAMES[square]: [p.piece for p in stack] for square, stack in sorted(self._stacks.items())}

    def at(self, square: str) -> list[Piece]:
        with self._lock:
            return [placed.piece for placed in self._stacks.get(index_of(square), ())]

    def arrange(self, pieces: Iterable[tuple[str, Piece]]) -> None:
        """Puts just these pieces on the board at once, blocks under pawns, and empties the hand."""
        wanted: dict[int, list[Piece]] = {}
        for name, piece in sorted(pieces, key=lambda entry: entry[1].kind):
            wanted.setdefault(index_of(name), []).append(piece)
        with self._lock:
            self.hand.clear()
            for square in sorted(wanted.keys() | self._stacks.keys()):
                if wanted.get(square) != [placed.piece for placed in self._stacks.get(square, ())]:
                    self._stacks.pop(square, None)
                    for piece in wanted.get(square, ()):
                        self._put(square, piece, 0, None)
                    self._touch(square, 0)

    def lift(self, square: str, *, ms: int = _LIFT_MS) -> Piece:
        """Takes the top piece into the hand. It needs `ms` to get out of the sensor's reach.

        A block comes up too, if the pawn on it pulls harder than it weighs.
        """
        index = index_of(square)
        with self._lock:
            if index not in self._stacks:
                raise SimulatorError(
                    f"There is no piece on {NAMES[index]} to lift.", "no_piece", NAMES[index]
                )
            if self._blocks_cling and [piece.kind for piece in self.at(square)] == ["block", "pawn"]:
                return self._lift_with_block(index, ms)
            return self._lift(index, ms)

    def drop(
        self, square: str, piece: Piece | None = None, *, ms: int = 40, off_centre: float | None = None
    ) -> Piece:
        """Puts down the piece lifted last or, from the hand or else the box, the one given.

        It lands after `ms`, `off_centre` millimetres aside: by default, anywhere in the recess.
        """
        index = index_of(square)
        with self._lock:
            if piece is None:
                piece = self.put_away()
            elif piece in self.hand:
                self.hand.remove(piece)
            self._leaving.pop(index, None)
            self._put(index, piece, ms, off_centre)
            self._touch(index, ms)
            return piece

    def take(self, piece: Piece) -> None:
        """Takes a new piece from the box into the hand."""
        with self._lock:
            self.hand.append(piece)
            self.changes += 1

    def put_away(self, piece: Piece | None = None) -> Piece:
        """Returns a piece in the hand to the box: by default, the one lifted last."""
        with self._lock:
            held = [index for index, other in enumerate(self.hand) if piece in (None, other)]
            if not held:
                raise SimulatorError("The hand is empty: lift a piece first.")
            self.changes += 1
            return self.hand.pop(held[-1])

    def contacts(self) -> int:
        """Scans a reed board's switches themselves, before the matrix: bit n is sensor n."""
        closed = self._sample()
        if not isinstance(closed, int):
            raise SimulatorError("A hall board has no contacts: use scan().")
        return closed

    def scan(self) -> int | bytes:
        """Returns a raw reading in wiring order: a bit a reed, or a little-endian word a hall sensor."""
        changes, raw = self._at_rest
        if changes != self.changes:
            raw = self._sample()
        return raw if self.diodes or isinstance(raw, bytes) else with_ghosts(raw)

    def inject(self, fault: str) -> None:
        """Brings about one of `FAULTS`, given as text such as `stuck D4 on`."""
        name, words = parse_fault(fault, self.kind)
        with self._lock:
            match name, *words:
                case "stuck", square, state:
                    self._stuck[index_of(square)] = state == "on"
                case "heal", square:
                    self._heal(index_of(square))
                case "flicker", square:
                    self._flickering.add(index_of(square))
                case "weak", square, ms:
                    self._weaken(index_of(square), int(ms))
                case "cling", square:
                    self._cling(square)
                case "sweep", square:
                    self._sweep(index_of(square))
                case "wiring", part, how:
                    self._wiring.rewire(part, how)
                case "cross", wires, one, other:
                    self._wiring.cross(wires, one, other)
                case ("unplug",):
                    self.plugged = False
                case ("replug",):
                    self.replugs += not self.plugged
                    self.plugged = True
                case ("corrupt",):
                    self.corruptions += 1
                case _, state:
                    (self._switches.add if state == "on" else self._switches.discard)(name)
            self.diodes = "ghost" not in self._switches
            self.leds_work = "dark" not in self._switches
            self.sensor_order, self.led_order = self._wiring.orders["sensors"], self._wiring.orders["leds"]
            self._sensors.set_faults(self.sensor_order, self._stuck, self._switches)
            self.changes += 1

    def build_only(self, rows: int) -> None:
        """Leaves an unfinished board, with sensors on the matrix's first `rows` row wires only."""
        with self._lock:
            self._sensors.built = rows * SIZE
            self.changes += 1

    def faults(self) -> list[str]:
        """Returns the lasting faults now in force, as `inject` takes them."""
        with self._lock:
            return [
                *(f"stuck {NAMES[square]} {'on' if on else 'off'}" for square, on in self._stuck.items()),
                *(f"flicker {NAMES[square]}" for square in sorted(self._flickering)),
                *(f"{name} on" for name in sorted(self._switches)),
                *self._wiring.faults,
                *([] if self.plugged else ["unplug"]),
            ]

    def _put(self, square: int, piece: Piece, ms: int, off_centre: float | None) -> None:
        rng, stack = self._rng, self._stacks.setdefault(square, [])
        aside = OFF_CENTRE_MM * sqrt(rng.random()) if off_centre is None else off_centre
        angle = rng.uniform(0, tau)
        below = sum(self.parts.block_mm if p.piece.kind == "block" else PAWN_MM for p in stack)
        rest = below + rng.uniform(-HEIGHT_ERROR_MM, HEIGHT_ERROR_MM)
        magnet = self.parts.magnet(piece.kind)
        stack.append(Placed(piece, magnet, aside * cos(angle), aside * sin(angle), rest, self._clock(), ms))
        self._weak.pop(square, None)

    def _lift(self, square: int, ms: int) -> Piece:
        placed = self._stacks[square].pop()
        if not self._stacks[square]:
            del self._stacks[square]
        if self._weak.pop(square, None) is None:
            leaving = placed._replace(since=self._clock(), ms=ms, leaving=True)
            self._leaving.setdefault(square, []).append(leaving)
        self.hand.append(placed.piece)
        self._touch(square, ms)
        return placed.piece

    def _lift_with_block(self, square: int, ms: int) -> Piece:
        """Lifts a pawn and its block. The pawn counts as lifted last, so it is the next to be put down."""
        pawn, block = self._lift(square, ms), self._lift(square, ms)
        self.hand[-2:] = block, pawn
        return pawn

    def _touch(self, square: int, ms: int) -> None:
        self._moving[square] = max(self._moving.get(square, 0), self._clock() + ms)
        self.changes += 1

    def _sample(self) -> int | bytes:
        if self.kind == "none":
            raise SimulatorError("This board has no sensors to scan.")
        with self._lock:
            now = self._clock()
            if self._moving or self._weak:
                self._follow_pieces(now)
            if self._flips or self._flickering or "noise" in self._switches:
                self._choose_flips()
            elif not (self._sensors.restless or self._moving or self._weak):
                self._at_rest = self.changes, self._sensors.scan(now, ())
            return self._sensors.scan(now, self._flips)

    def _follow_pieces(self, now: int) -> None:
        for square in [square for square, until in self._weak.items() if until <= now]:
            del self._weak[square]
            self._moving.setdefault(square, now)
        for square, until in list(self._moving.items()):
            if until <= now:
                del self._moving[square]
                self._leaving.pop(square, None)
            stack = self._stacks.get(square, [])
            felt = stack[:-1] if square in self._weak else stack
            self._sensors.feel(square, felt + self._leaving.get(square, []), now)

    def _choose_flips(self) -> None:
        rng = self._flip_rng
        flips = [square for square in sorted(self._flickering) if rng.random() < _FLICKER_CHANCE]
        if "noise" in self._switches and rng.random() < _NOISE_CHANCE:
            flips.append(rng.randrange(COUNT))
        self._flips = [square for square in set(flips) if square not in self._flips]

    def _heal(self, square: int) -> None:
        self._stuck.pop(square, None)
        self._flickering.discard(square)
        self._weak.pop(square, None)
        self._touch(square, 0)

    def _weaken(self, square: int, ms: int) -> None:
        if square not in self._stacks:
            message = f"There is no piece on {NAMES[square]}: choose a square that has one."
            raise SimulatorError(message, "no_piece", NAMES[square])
        self._weak[square] = self._clock() + ms
        self._touch(square, 0)

    def _cling(self, square: str) -> None:
        if [piece.kind for piece in self.at(square)] != ["block", "pawn"]:
            message = f"No pawn stands on a block on {square}: choose a square where one does."
            raise SimulatorError(message, "no_pawn_on_block", square)
        self._lift_with_block(index_of(square), _LIFT_MS)

    def _sweep(self, centre: int) -> None:
        def distance(square: int) -> int:
            return abs(square // SIZE - centre // SIZE) + abs(square % SIZE - centre % SIZE)

        nearest = [square for square in sorted(self._stacks, key=distance) for _ in self._stacks[square]]
        struck = nearest[:_SWEPT_PIECES]
        for square in struck:
            self._lift(square, 20)
        for square in reversed(struck):
            # A piece that lands just where another stood is a swap, which no sensor could notice.
            free = [
                near for near, _, _ in around(square, 3) if near not in self._stacks and near not in struck
            ]
            self.drop(NAMES[self._rng.choice(free or [square])], ms=20)
