"""What can go wrong with a simulated board, by name."""

from collections.abc import Mapping
from typing import NamedTuple

from hw_sim.grid import NAMES, REWIRINGS, WIRES, SimulatorError, index_of

MAX_MS = 3_600_000
_ANY_BOARD = ("reed", "hall", "none")


class Fault(NamedTuple):
    """The description of one kind of fault."""

    parameters: tuple[str, ...]
    """Each is `SQUARE`, `MS`, `WIRE` (a row or a column), or its choices with `|` between them."""
    summary: str
    kinds: tuple[str, ...] = ("reed", "hall")


FAULTS: Mapping[str, Fault] = {
    "stuck": Fault(("SQUARE", "on|off"), "The square always reads a pawn (on), or never anything (off)"),
    "flicker": Fault(("SQUARE",), "The square flips for a single scan, about five times a second"),
    "weak": Fault(("SQUARE", "MS"), "The magnet of the top piece drops out for a while"),
    "heal": Fault(("SQUARE",), "The square works again"),
    "noise": Fault(("on|off",), "Squares anywhere flip for a single scan, about ten times a second"),
    "chatter": Fault(("on|off",), "Contacts chatter for 1 to 30 ms at each change", ("reed",)),
    "ghost": Fault(("on|off",), "The matrix has no diodes, so three corners show a fourth", ("reed",)),
    "drift": Fault(("on|off",), "The LEDs heat the sensors, which gain 3 mT in a few minutes", ("hall",)),
    "unplug": Fault((), "The serial cable is pulled in the middle of a frame", ("hall",)),
    "replug": Fault((), "The cable returns, under another device name", ("hall",)),
    "wiring": Fault(
        ("sensors|leds", "|".join([*REWIRINGS, "straight"])),
        "The sensors or LEDs are wired in another order",
        _ANY_BOARD,
    ),
    "cross": Fault(("rows|columns", "WIRE", "WIRE"), "Two wires of the sensor matrix have changed places"),
    "sweep": Fault(("SQUARE",), "A sleeve scatters the five pieces nearest to the square"),
    "cling": Fault(("SQUARE",), "A pawn is lifted, and the block under it comes up too"),
    "corrupt": Fault((), "One LED frame is garbled on the wire", _ANY_BOARD),
    "dark": Fault(("on|off",), "The LED driver fails", _ANY_BOARD),
}


def parse_fault(text: str, kind: str) -> tuple[str, list[str]]:
    """Returns a fault's name and its checked words, whatever their letter case and spaces."""
    name, *words = text.lower().split() or [""]
    fault = FAULTS.get(name)
    if fault is None:
        raise SimulatorError(f"There is no fault {name!r:.40}: choose from {', '.join(FAULTS)}.")
    if kind not in fault.kinds:
        needed, present = " or ".join(fault.kinds), "no" if kind == "none" else kind
        raise SimulatorError(f"`{name}` needs {needed} sensors, and this board has {present} sensors.")
    words = check_words(name, words, fault.parameters)
    if kind == "none" and "sensors" in words:
        raise SimulatorError("This board has no sensors to wire: write `wiring leds`.")
    if name == "cross":
        wires, *pair = words
        if pair[0] == pair[1] or not set(pair) <= set(WIRES[wires]):
            raise SimulatorError(
                f"`cross {wires}` takes two different {wires}, from {WIRES[wires][0]} to {WIRES[wires][-1]}."
            )
    return name, words


def check_words(name: str, words: list[str], parameters: tuple[str, ...]) -> list[str]:
    usage = f"write `{' '.join((name, *parameters))}`"
    if len(words) != len(parameters):
        raise SimulatorError(
            f"`{name}` has too {'few' if len(words) < len(parameters) else 'many'} words: {usage}."
        )
    checked = []
    for word, parameter in zip(words, parameters, strict=True):
        if parameter == "SQUARE":
            word = NAMES[index_of(word)]
        elif parameter == "WIRE":
            word = word.upper()
        elif parameter == "MS":
            if not (word.isascii() and word.isdigit() and len(word) < 10 and int(word) <= MAX_MS):
                raise SimulatorError(f"{word!r:.40} is not a time: use whole milliseconds, 0 to {MAX_MS}.")
        elif word not in parameter.split("|"):
            raise SimulatorError(f"`{name}` does not take {word!r:.40}: {usage}.")
        checked.append(word)
    return checked
