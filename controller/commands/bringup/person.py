"""The maker at the terminal."""

import contextlib
import sys
from typing import TextIO

from controller.commands.bringup.placements import Ask


class Person:
    """Reads what is asked on `screen`, which is by default the standard output."""

    def __init__(self, screen: TextIO | None = None) -> None:
        self._screen = screen

    def clear_board(self) -> None:
        with contextlib.suppress(EOFError):
            input("Take every piece and magnet off the board, then press Enter. ")

    def ask(self, ask: Ask) -> None:
        self.tell(f"> {ask.text}")

    def answer(self, question: str) -> str:
        print(question, end="", file=self._screen, flush=True)
        return sys.stdin.readline()

    def tell(self, text: str) -> None:
        print(text, file=self._screen, flush=True)
