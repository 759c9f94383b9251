"""The maker at the terminal."""

import contextlib

from controller.bringup.placements import Ask


class Person:
    def clear_board(self) -> None:
        with contextlib.suppress(EOFError):
            input("Take every piece and magnet off the board, then press Enter. ")

    def ask(self, ask: Ask) -> None:
        self.tell(f"> {ask.text}")

    def tell(self, text: str) -> None:
        print(text, flush=True)
