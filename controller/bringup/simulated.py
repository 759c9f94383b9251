"""Bring-up with no hardware: a simulated board, and a simulated maker who does as the commands ask."""

import contextlib
from collections.abc import Iterator, Sequence

from controller.bringup.person import Person
from controller.bringup.placements import Ask
from controller.bringup.selftest import SelfTest
from controller.devices.buttons import NAMES as BUTTONS
from controller.inputs import ButtonName, SensorKind
from controller.simulator.rig import Rig
from engine.errors import LumiboardError
from engine.squares import NAMES, SIZE
from hw_sim import Piece, SimulatorError

_PAWN = Piece("pawn", "red")
_PIECES = {"pawn": _PAWN, "block": Piece("block", "2")}
_SCANS_A_STEP = 8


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
        self._steps = self._walk(rig)

    def __call__(self, _test: SelfTest) -> bool:
        return next(self._steps, False)

    @staticmethod
    def _walk(rig: Rig) -> Iterator[bool]:
        for name in BUTTONS:
            _click(rig, name)
        rows = [NAMES[row * SIZE : (row + 1) * SIZE] for row in range(SIZE)]
        for squares in (*rows, (), ("B2",), ("B2", "E2"), ("B2", "E2", "B5"), ()):
            rig.world.arrange((square, _PAWN) for square in squares)
            yield from [True] * _SCANS_A_STEP


def _click(rig: Rig, name: ButtonName) -> None:
    rig.press(name, True)
    rig.press(name, False)
