"""Bring-up with no hardware: a simulated board, and a simulated maker who does as they are asked."""

import contextlib
import time
from collections.abc import Generator, Iterator
from itertools import compress

from controller.bringup.maker import Ask, Maker, Question
from controller.bringup.selftest import SelfTest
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
def simulated_board(kind: SensorKind | None, faults: list[str] | None, rows: int) -> Iterator[Rig | None]:
    """Yields a board of this kind with its first `rows` rows built, or None if the real one is meant."""
    if kind is None:
        if faults:
            raise LumiboardError("--fault needs a simulated board: add --simulate reed, hall or none.")
        yield None
        return
    rig = Rig(kind, seed=0)
    rig.world.build_only(rows)
    try:
        for fault in faults or ():
            rig.world.inject(fault)
    except SimulatorError as error:
        raise LumiboardError(f"--fault: {error}") from None
    with rig.connected():
        yield rig


class SimulatedMaker(Maker):
    """Places pieces as asked, knowing only what it is told and sees lit. It skips a faulty square."""

    def __init__(self, rig: Rig, onlooker: Maker, *, looks: bool = True) -> None:
        """`onlooker` is shown all that happens. Unless this maker `looks`, they also say what is lit."""
        self._rig, self._onlooker, self._looks = rig, onlooker, looks

    def tell(self, text: str) -> None:
        self._onlooker.tell(text)

    def warn(self, text: str) -> None:
        self._onlooker.warn(text)

    def skips_square(self) -> bool:
        return self._onlooker.skips_square()

    def ask(self, ask: Ask) -> None:
        self._onlooker.ask(ask)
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

    def answer(self, question: Question) -> str:
        if question.name == "clear":
            self._rig.world.arrange([])
        elif question.name == "buttons":
            for name in BUTTONS:
                _click(self._rig, name)
            time.sleep(_SECONDS_TO_REACH_ENTER)
        if not self._looks:
            return self._onlooker.answer(question) if question.answers else ""
        said = self._seen(question)
        self.tell(f"{question.text} {question.answers.get(said, '')}")
        return said

    def watch(self, test: SelfTest) -> Generator[None]:
        with contextlib.closing(self._onlooker.watch(test)) as shown:
            for _ in zip(_sweep(self._rig, test), shown, strict=False):
                yield

    def _seen(self, question: Question) -> str:
        frame = self._rig.strip.frame
        seen = {name: frame[3 * at : 3 * at + 3] for at, name in enumerate(NAMES)}
        if question.name == "picture":
            hues = {name: "".join(compress("rgb", colour)) for name, colour in seen.items()}
            edges = {name: "g" if name[1:] == "1" else "b" if name[0] == "A" else "rgb" for name in NAMES}
            return "yes" if hues == edges | {"A1": "r"} else "no"
        return next((name for name in question.answers if any(seen.get(name, ()))), "")


def _sweep(rig: Rig, test: SelfTest) -> Iterator[None]:
    """Presses each button, sweeps a row of pawns down the board, and puts pawns on three corners.

    It yields whenever the test is to read more scans.
    """
    for name in BUTTONS:
        _click(rig, name)
    # Hall sensors are read against the middle one, so most of a small board must stay empty.
    built = [NAMES[square] for square in sorted(test.built)]
    step = min(SIZE, len(built) // 4)
    rows = [built[start : start + step] for start in range(0, len(built), step)]
    for squares in ((), *rows, (), test.corners[:1], test.corners[:2], test.corners, ()):
        rig.world.arrange((square, _PAWN) for square in squares)
        # The scans that were already waiting show the step before.
        yield
        until = test.scans + test.scans_to_judge + _BOUNCE_SCANS
        while test.scans < until:
            yield


def _click(rig: Rig, name: ButtonName) -> None:
    rig.press(name, True)
    rig.press(name, False)
