"""The ways to run one chain through all the squares."""

from itertools import product
from typing import Literal, NamedTuple, get_args

from controller.config.devices import Corner
from engine.squares import SIZE


class Wiring(NamedTuple):
    """The route of one chain: its first corner, its direction, and whether it zigzags."""

    first: Corner
    runs_along: Literal["rows", "columns"]
    zigzag: bool

    def squares(self) -> tuple[int, ...]:
        """The square of each place in the chain."""
        return tuple(self._square(*divmod(place, SIZE)) for place in range(SIZE * SIZE))

    def describe(self) -> str:
        return f"from {self.first} along the {self.runs_along}" + (", in a zigzag" if self.zigzag else "")

    def _square(self, run: int, step: int) -> int:
        if self.zigzag and run % 2:
            step = SIZE - 1 - step
        row, column = (run, step) if self.runs_along == "rows" else (step, run)
        if self.first.startswith("P"):
            column = SIZE - 1 - column
        if self.first.endswith("16"):
            row = SIZE - 1 - row
        return row * SIZE + column


WIRINGS = tuple(Wiring(*choice) for choice in product(get_args(Corner), ("rows", "columns"), (False, True)))
