"""Bring-up with no hardware: a simulated board, and a simulated maker who does as the commands ask."""

import contextlib
from collections.abc import Iterator, Sequence

from controller.bringup.person import Person
from controller.bringup.placements import Ask
from controller.bringup.selftest import CORNERS, SelfTest
from controller.devices.buttons import NAMES as BUTTONS
from controller.inputs import ButtonName, SensorKind
from controller.simulator.rig import Rig
from engine.errors import LumiboardError
from engine.squares import NAMES, SIZE
from hw_sim import Piece, SimulatorError

_PAWN = Piece("pawn", "red")
_PIECES = {"pawn": _PAWN, "block": Piece("block", "2")}
_BOUNCE_SCANS = 4


@contextlib.contextmanager
def simulated_board(kind: SensorKind, seed: int | None, faults: Sequence[str]) -> Iterator[Rig]:
    rig = Rig(kind, seed)
    try:
        for fault in faults:
            rig.world.inject(fault)
    except SimulatorError as error:
        raise LumiboardError(f"--fault: {error}") from None
    rig.start()
    try:
        yield rig
    finally:
        rig.stop()


class SimulatedMaker(Person):
    """Knows only what it is told and what it sees lit, and skips a square that it has seen fail."""

    def __init__(self, rig: Rig) -> None:
        self._rig = rig

    def clear_board(self) -> None:
        self._rig.world.arrange([])

    def ask(self, ask: Ask) -> None:
        super().ask(ask)
        frame = self._rig.frame
        square = NAMES[frame.index(max(frame)) // 3 if ask.square is None else ask.square]
        self._rig.world.arrange((square, _PIECES[kind]) for kind in ask.pile)
        if any(square in fault.split() for fault in self._rig.world.faults()):
            _click(self._rig, "next")


class SimulatedWalker:
    """Sweeps a row of pawns down the board, presses each button, and puts pawns on three corners."""

    def __init__(self, rig: Rig) -> None:
        self._rig = rig
        self._steps: Iterator[bool] | None = None

    def __call__(self, test: SelfTest) -> bool:
        self._steps = self._steps or self._walk(test)
        return next(self._steps, False)

    def _walk(self, test: SelfTest) -> Iterator[bool]:
        for name in BUTTONS:
            _click(self._rig, name)
        rows = [NAMES[row * SIZE : (row + 1) * SIZE] for row in range(SIZE)]
        for squares in (*rows, (), CORNERS[:1], CORNERS[:2], CORNERS, ()):
            self._rig.world.arrange((square, _PAWN) for square in squares)
            # The scans that were already waiting show the step before.
            yield True
            until = test.scans + test.scans_to_judge + _BOUNCE_SCANS
            while test.scans < until:
                yield True


def _click(rig: Rig, name: ButtonName) -> None:
    rig.press(name, True)
    rig.press(name, False)
