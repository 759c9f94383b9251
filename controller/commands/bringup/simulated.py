"""Bring-up with no hardware: a simulated board, and a simulated maker who does as the commands ask."""

import contextlib
import time
from collections.abc import Iterator, Sequence
from itertools import compress
from typing import TextIO

from controller.commands.bringup.placements import Ask, Person
from controller.commands.bringup.selftest import SelfTest
from controller.inputs import ButtonName, SensorKind
from controller.runtime.devices.buttons import NAMES as BUTTONS
from controller.simulator.rig import Rig
from engine.errors import LumiboardError
from engine.squares import NAMES, SIZE
from hw_sim import Piece, SimulatorError

_PAWN = Piece("pawn", "red")
_PIECES = {"pawn": _PAWN, "block": Piece("block", "2")}
_BOUNCE_SCANS = 4
_PUT_BACK_MS = 1500
_SECONDS_TO_REACH_ENTER = 1


@contextlib.contextmanager
def simulated_board(
    kind: SensorKind, seed: int | None, faults: Sequence[str], built_rows: int = SIZE
) -> Iterator[Rig]:
    rig = Rig(kind, seed)
    rig.world.build_only(built_rows)
    try:
        for fault in faults:
            rig.world.inject(fault)
    except SimulatorError as error:
        raise LumiboardError(f"--fault: {error}") from None
    with rig.connected():
        yield rig


@contextlib.contextmanager
def board(kind: SensorKind | None, faults: list[str] | None, built_rows: int) -> Iterator[Rig | None]:
    """Yields the simulated board of this kind, or None for the real one."""
    if kind is None:
        if faults:
            raise LumiboardError("--fault needs a simulated board: add --simulate reed, hall or none.")
        yield None
        return
    with simulated_board(kind, 0, faults or (), built_rows) as rig:
        yield rig


class SimulatedMaker(Person):
    """Places pieces as asked, knowing only what it is told and sees lit. It skips a faulty square."""

    def __init__(self, rig: Rig, screen: TextIO | None = None) -> None:
        super().__init__(screen)
        self._rig = rig

    def clear_board(self) -> None:
        self._rig.world.arrange([])

    def ask(self, ask: Ask) -> None:
        super().ask(ask)
        frame = self._rig.strip.frame
        square = NAMES[frame.index(max(frame)) // 3 if ask.square is None else ask.square]
        world, pile = self._rig.world, [_PIECES[kind] for kind in ask.pile]
        if world.at(square) == pile:
            world.lift(square, ms=0)
            world.drop(square, ms=_PUT_BACK_MS)
        else:
            world.arrange((square, piece) for piece in pile)
        if any(square in fault.split() for fault in world.faults()):
            _click(self._rig, "next")

    def answer(self, question: str) -> str:
        """Looks at the LEDs, or presses the buttons, as the question says."""
        frame = self._rig.strip.frame
        seen = {name: frame[3 * at : 3 * at + 3] for at, name in enumerate(NAMES)}
        if "corner" in question:
            said = next((name for name in ("A1", "P1", "A16", "P16") if any(seen[name])), "")
        elif "[y/n]" in question:
            hues = {name: "".join(compress("rgb", colour)) for name, colour in seen.items()}
            edges = {name: "g" if name[1:] == "1" else "b" if name[0] == "A" else "rgb" for name in NAMES}
            said = "y" if hues == edges | {"A1": "r"} else "n"
        else:
            said = ""
            for name in BUTTONS:
                _click(self._rig, name)
            time.sleep(_SECONDS_TO_REACH_ENTER)
        self.tell(question + said)
        return said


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
        # Hall sensors are read against the middle one, so most of a small board must stay empty.
        built = [NAMES[square] for square in sorted(test.built)]
        step = min(SIZE, len(built) // 4)
        rows = [built[start : start + step] for start in range(0, len(built), step)]
        for squares in ((), *rows, (), test.corners[:1], test.corners[:2], test.corners, ()):
            self._rig.world.arrange((square, _PAWN) for square in squares)
            # The scans that were already waiting show the step before.
            yield True
            until = test.scans + test.scans_to_judge + _BOUNCE_SCANS
            while test.scans < until:
                yield True


def _click(rig: Rig, name: ButtonName) -> None:
    rig.press(name, True)
    rig.press(name, False)
