"""The self-test as a picture, in the terminal and on the LEDs."""

from rich.console import Group
from rich.text import Text

from controller.commands.bringup.baseline import COUNT
from controller.commands.bringup.probe import Colour
from controller.commands.bringup.selftest import SelfTest
from controller.runtime.devices.buttons import NAMES as BUTTONS
from engine.squares import COLUMNS, SIZE

# Each look has a sign of its own, so the map reads without colour.
_LOOKS: dict[str, tuple[str, str, Colour]] = {
    "not built": (" ", "dim", (0, 0, 0)),
    "untested": (".", "dim", (0, 0, 110)),
    "answered": ("+", "green", (0, 150, 0)),
    "pawn": ("P", "bold cyan", (255, 255, 255)),
    "block": ("b", "bold yellow", (255, 255, 255)),
    "pawn on block": ("S", "bold magenta", (255, 255, 255)),
    "faulty": ("X", "bold red", (255, 0, 0)),
}
_HALL_ONLY = ("block", "pawn on block")


def _looks(test: SelfTest) -> list[str]:
    pawns, blocks = test.reading
    faulty = test.stuck | test.restless

    def look(square: int) -> str:
        if square not in test.built:
            return "not built"
        if square in faulty:
            return "faulty"
        pile = pawns >> square & 1 | (blocks >> square & 1) << 1
        return ("answered" if square in test.answered else "untested", "pawn", "block", "pawn on block")[pile]

    return [look(square) for square in range(COUNT)]


def colours(test: SelfTest) -> dict[int, Colour]:
    return {square: _LOOKS[look][2] for square, look in enumerate(_looks(test))}


def picture(test: SelfTest) -> Group:
    looks = _looks(test)
    rows = [Text("    " + " ".join(COLUMNS), "bold")]
    for row in range(SIZE):
        cells = ((f" {_LOOKS[look][0]}", _LOOKS[look][1]) for look in looks[row * SIZE : (row + 1) * SIZE])
        rows.append(Text.assemble((f"{row + 1:>3}", "bold"), *cells))
    for line, note in zip(rows[1:], _notes(test), strict=False):
        line.append("    ").append(note)
    return Group(*rows)


def _notes(test: SelfTest) -> list[Text]:
    def task(done: bool, text: str) -> Text:
        return Text(f"[{'x' if done else ' '}] {text}", "green" if done else "")

    tested = len(test.answered | test.stuck)
    unpressed = ", ".join(name for name in BUTTONS if name not in test.pressed)
    notes = [
        task(tested == len(test.built), f"Slide a pawn over all squares: {tested}"),
        task(not unpressed, f"Press {unpressed or 'each button'}"),
    ]
    if test.corners:
        notes.append(task(test.diodes_tried, "Put pieces on {}, {}, then {}".format(*test.corners)))
    notes += [Text("Ctrl-C ends the test."), Text()]
    shown = (look for look in _LOOKS if look != "not built" and not (test.is_reed and look in _HALL_ONLY))
    notes += [Text.assemble(_LOOKS[look][:2], f" {look}") for look in shown]
    return [*notes, Text(), Text("LEDs turn from blue to green."), Text("If not, set [strip] colour_order.")]
