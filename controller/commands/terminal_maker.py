"""The maker at a terminal, for `doctor` and `calibrate`."""

import sys
from collections.abc import Generator

from rich.console import Console, Group
from rich.live import Live
from rich.text import Text

from controller.bringup.maker import Ask, Maker, Question
from controller.bringup.selftest import Look, SelfTest
from engine.squares import COLUMNS, SIZE

_TRIES = 3
# Each look has a sign of its own, so the map reads without colour.
_SIGNS: dict[Look, tuple[str, str]] = {
    "not_built": (" ", "dim"),
    "untested": (".", "dim"),
    "answered": ("+", "green"),
    "pawn": ("P", "bold cyan"),
    "block": ("b", "bold yellow"),
    "stack": ("S", "bold magenta"),
    "faulty": ("X", "bold red"),
}


class TerminalMaker(Maker):
    """Prints on the console, and reads answers from the standard input."""

    def __init__(self, console: Console) -> None:
        self._console = console
        self._has_asked = False

    def tell(self, text: str) -> None:
        print(text, file=self._console.file, flush=True)

    def ask(self, ask: Ask) -> None:
        if not self._has_asked:
            self._has_asked = True
            self.tell("The board's Next button skips a square, and Ctrl-C ends this step.")
        self.tell(f"> {ask.text}")

    def answer(self, question: Question) -> str:
        numbered = list(enumerate(question.answers.items(), 1))
        choices = ", ".join(f"{number} {label}" for number, (_, label) in numbered)
        prompt = f"{question.text} {choices or 'Then press Enter'}: "
        for _ in range(_TRIES if numbered else 1):
            print(prompt, end="", file=self._console.file, flush=True)
            typed = " ".join(sys.stdin.readline().lower().replace("-", " ").split())
            meant = [
                answer
                for number, (answer, label) in numbered
                if typed in (str(number), answer.lower()) or label.lower().startswith(typed)
            ]
            if len(meant) == 1:
                return meant[0]
        return ""

    def watch(self, test: SelfTest) -> Generator[None]:
        try:
            with Live(console=self._console, refresh_per_second=10, get_renderable=lambda: _live_map(test)):
                while True:
                    yield
        finally:
            if not self._console.is_terminal:
                self._console.line()


def _live_map(test: SelfTest) -> Group:
    looks = test.looks()
    rows = [Text("    " + " ".join(COLUMNS), "bold")]
    for row in range(SIZE):
        cells = ((f" {_SIGNS[look][0]}", _SIGNS[look][1]) for look in looks[row * SIZE : (row + 1) * SIZE])
        rows.append(Text.assemble((f"{row + 1:>3}", "bold"), *cells))
    for line, note in zip(rows[1:], _notes(test), strict=False):
        line.append("    ").append(note)
    return Group(*rows)


def _notes(test: SelfTest) -> list[Text]:
    notes = [Text(f"[{'x' if done else ' '}] {text}", "green" if done else "") for text, done in test.tasks()]
    notes += [Text("Ctrl-C ends the test."), Text()]
    unused = ("not_built", "block", "stack") if test.is_reed else ("not_built",)
    for look, sign in _SIGNS.items():
        notes += [] if look in unused else [Text.assemble(sign, f" {look}".replace("stack", "pawn on block"))]
    return [*notes, Text(), Text("LEDs turn from blue to green."), Text("If not, set [strip] colour_order.")]
