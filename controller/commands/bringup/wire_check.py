"""The step of `lumiboard doctor` that finds crossed wires, which a pawn moved at will cannot show."""

from collections.abc import Sequence

from controller.commands.bringup.findings import Finding, failed, ok, skipped, warning
from controller.commands.bringup.placements import Placements
from controller.commands.bringup.wires import Crossing, Found, answers_again, route_through, survey
from engine.errors import LumiboardError
from engine.squares import NAMES, SIZE

_ASKED_AGAIN = 4
_CALIBRATE = "run `lumiboard calibrate`, which learns it as it is."


def check_wires(placements: Placements, order: Sequence[int], built_rows: int) -> Finding:
    """Compares where a pawn is asked to stand with where a board calibrated for `order` would see it."""
    found: Found = {}
    try:
        survey(placements, found, route_through(order, built_rows), order[: built_rows * SIZE])
        misread = [square for square, sensor in found.items() if order[sensor] != square]
        if not answers_again(placements, found, misread[:_ASKED_AGAIN]):
            remedy = "Run this again, and move the pawn only when you are asked to."
            return warning("Wires", "The same squares gave two different answers.", remedy)
    except KeyboardInterrupt:
        return skipped("Wires", "Ctrl-C ended this step")
    except LumiboardError:
        return skipped("Wires", "No pawn was felt on the square that was asked for")

    crossing = Crossing.between(order, found)
    if misread:
        example = f"pawn on {NAMES[misread[0]]} reads as {NAMES[order[found[misread[0]]]]}."
        if crossing and crossing.misplaced < SIZE:
            detail = f"The wires of {crossing.describe()} are crossed: a {example}"
            return failed("Wires", detail, f"Put them right, or {_CALIBRATE}")
        return failed("Wires", f"The wiring is not the calibration's: a {example}", _CALIBRATE.capitalize())
    if crossing and (untried := crossing.untried(built_rows)):
        return warning("Wires", f"No square answered on {untried}.", "Mend that, and run this again.")
    return ok("Wires", "No row or column is crossed with another")
