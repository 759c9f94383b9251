"""Runs `calibrate` or `doctor` on a thread of its own, with the owner's page in place of the terminal."""

import threading
import time
from collections.abc import Generator
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from controller.bringup.calibration import calibrate
from controller.bringup.diagnosis import check_parts
from controller.bringup.findings import CheckResult
from controller.bringup.maker import Ask, Maker, Question, StepSkippedError
from controller.bringup.selftest import SelfTest
from controller.bringup.simulated import SimulatedMaker
from controller.bringup.words import say, worded_for_page
from controller.owner.board import OwnedBoard
from engine.errors import LumiboardError
from engine.squares import SIZE

_ABANDONED_SECONDS = 300
"""A check that no page has looked at for this long ends, so that the board can play again."""
_WAIT_SECONDS = 1


class CheckOptions(Struct, frozen=True, forbid_unknown_fields=True):
    """What the page asks to be run."""

    name: Literal["calibrate", "doctor"]
    rows: Annotated[int, Meta(ge=1, le=SIZE)] = SIZE
    every_square: bool = False


class Reply(Struct, frozen=True, forbid_unknown_fields=True):
    """What the owner has tapped during a check."""

    action: Literal["answer", "skip_square", "skip_step", "stop"]
    step: int = 0
    """The step that they were looking at, so that a second tap does not answer the next question."""
    answer: str = ""


class _StoppedError(Exception):
    """The owner has stopped the check, or has gone away."""


class PageCheck(Maker):
    """One run of a check. It borrows the board's drivers, and gives them back however it ends."""

    def __init__(self, board: OwnedBoard, options: CheckOptions, language: str) -> None:
        self._board, self._options, self._language = board, options, language
        self._replies: SimpleQueue[Reply] = SimpleQueue()
        self._seen_at = time.monotonic()
        self._step: tuple[int, Ask | Question | SelfTest | None] = 0, None
        """Its number, and what the owner is to do."""
        self._told: list[str] = []
        self._warnings: list[str] = []
        self._test: SelfTest | None = None
        self._findings: list[CheckResult] = []
        self._error = ""
        self.outcome: Literal["running", "done", "stopped", "failed"] = "running"
        threading.Thread(target=self._run, name="check", daemon=True).start()

    # For the page

    def shown(self) -> dict[str, Any]:
        self._seen_at, (number, step) = time.monotonic(), self._step
        shown: dict[str, Any] = {"name": self._options.name, "outcome": self.outcome, "step": number}
        shown |= {"error": self._error, "told": self._told[:], "findings": self._findings[:]}
        test = self._test if self.outcome == "done" else None
        shown |= {"warnings": self._warnings[:], "faulty": test and test.stuck | test.restless | test.silent}
        if isinstance(step, SelfTest):
            with worded_for_page(self._language):
                return shown | {"map": {"looks": step.looks(), "tasks": step.tasks()}}
        return shown | ({"ask" if isinstance(step, Ask) else "question": step._asdict()} if step else {})

    def hear(self, reply: Reply) -> None:
        self._replies.put(reply)

    # For the check

    def tell(self, text: str) -> None:
        self._told.append(text)

    def warn(self, text: str) -> None:
        self._warnings.append(text)

    def ask(self, ask: Ask) -> None:
        self._show(ask)

    def skips_square(self) -> bool:
        reply = self._next_reply()
        return reply is not None and reply.action == "skip_square"

    def answer(self, question: Question) -> str:
        self._show(question)
        while not ((reply := self._next_reply(_WAIT_SECONDS)) and reply.action == "answer"):
            pass
        self._show(None)
        return reply.answer if reply.answer in question.answers else ""

    def watch(self, test: SelfTest) -> Generator[None]:
        self._show(test)
        self._test = test
        try:
            while True:
                self._next_reply()
                yield
        finally:
            self._show(None)

    def _show(self, step: Ask | Question | SelfTest | None) -> None:
        self._step = self._step[0] + 1, step

    def _next_reply(self, seconds: float = 0) -> Reply | None:
        """Returns any reply to the present step. One that ends the step or the check is raised."""
        if time.monotonic() > self._seen_at + _ABANDONED_SECONDS:
            raise _StoppedError
        with suppress(Empty):
            reply = self._replies.get(timeout=seconds)
            if reply.action == "stop":
                raise _StoppedError
            if reply.step == self._step[0]:
                if reply.action == "skip_step":
                    raise StepSkippedError
                return reply
        return None

    def _run(self) -> None:
        board = self._board
        outcome: Literal["done", "stopped", "failed"] = "done"
        maker = (
            SimulatedMaker(board.rig, self, looks=False) if board.rig and board.rig.helper_enabled else self
        )
        board.lend_devices()
        try:
            with worded_for_page(self._language):
                (self._calibrate if self._options.name == "calibrate" else self._examine)(maker)
        except (_StoppedError, StepSkippedError):
            outcome = "stopped"
        except LumiboardError as error:
            outcome, self._error = "failed", str(error)
        self._show(None)
        board.reopen()
        self.outcome = outcome

    def _calibrate(self, maker: Maker) -> None:
        board, rows, every_square = self._board, self._options.rows, self._options.every_square
        pins = board.rig and board.rig.pin_factory
        learnt = calibrate(
            board.wired_config, board.calibration, maker, pins, rows, every_square=every_square
        )
        # A simulated board's must never take the place of a real one's.
        if not board.rig:
            learnt.save(board.folder.calibration)
        board.calibration = learnt

    def _examine(self, maker: Maker) -> None:
        board = self._board
        if board.config.sensors.kind != "none":
            maker.answer(Question("clear", say("ask.clear")))
        pins = board.rig and board.rig.pin_factory
        for finding in check_parts(board.wired_config, board.calibration, pins, self._options.rows, maker):
            self._findings.append(finding)
            self._show(None)
