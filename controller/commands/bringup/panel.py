"""`doctor` and `calibrate` for a board with no sensors, where only a person can say what is lit."""

import time
from collections.abc import Iterator

from msgspec.structs import replace

from controller.commands.bringup.findings import CheckResult, failed, ok, skipped
from controller.commands.bringup.placements import Person
from controller.commands.bringup.probe import Colour, Probe
from controller.commands.bringup.selftest import check_buttons
from controller.recognition.sensing import Calibration
from controller.runtime.devices.strip import WIRINGS
from engine.errors import LumiboardError
from engine.squares import INDEX, NAMES, SIZE

CORNERS = {"A1": "top left", "P1": "top right", "A16": "bottom left", "P16": "bottom right"}

_WHITE, _GREY = (255, 255, 255), (90, 90, 90)
_TEST_CARD: dict[int, Colour] = dict.fromkeys(range(len(NAMES)), _GREY) | {
    **dict.fromkeys(range(SIZE), (0, 255, 0)),
    **dict.fromkeys(range(0, len(NAMES), SIZE), (0, 0, 255)),
    0: (255, 0, 0),
}
_AS_IT_SHOULD_BE = (
    "The top left LED should be red, the rest of the top row green, the rest of the left column blue, "
    "and all the others dim white."
)
_MEND_THE_PICTURE = (
    "If it is turned or scrambled, run: lumiboard calibrate. If its colours are wrong, set [strip] "
    "colour_order. If it is dark, check the 5 V, the common ground, and that the data wire goes to DIN."
)
# In every regular wiring these LEDs are in corners, and no two wirings have them in the same ones.
_CORNER_LEDS = (0, SIZE - 1, len(NAMES) - 1)
_WHICH_CORNER = f"Which corner is lit? {', '.join(f'{n} {at}' for n, at in enumerate(CORNERS.values(), 1))}: "
_TRIES = 3
_SECONDS_TO_READ_BUTTONS = 0.2


def check_panel(probe: Probe, maker: Person | None, seconds: float) -> Iterator[CheckResult]:
    """Shows a test card, and asks about it. With nobody to ask, it stays up for `seconds`."""
    try:
        with probe:
            yield (lights := probe.check_lights())
            if lights.result == "ok":
                probe.show(_TEST_CARD)
                probe.wait_until_shown()
                yield _judge_test_card(maker, seconds)
            yield _check_buttons(probe, maker)
    except LumiboardError as error:
        yield failed("Pins", str(error))


def calibrate_panel(probe: Probe, before: Calibration, maker: Person) -> Calibration:
    """Returns `before` with the LEDs' order learnt. The probe must light the LEDs in chain order."""
    if not (lights := probe.lights()).ok:
        raise LumiboardError(lights.detail)
    seen = []
    for led in _CORNER_LEDS:
        probe.show({led: _WHITE})
        probe.wait_until_shown()
        seen.append(INDEX[_lit_corner(maker)])
    for wiring in WIRINGS:
        if [wiring.squares()[led] for led in _CORNER_LEDS] == seen:
            maker.tell(f"The LEDs run {wiring.describe()}.")
            return replace(before, led_order=wiring.squares())
    raise LumiboardError("Those corners fit no wiring of one panel, so nothing was saved. Run this again.")


def _lit_corner(maker: Person) -> str:
    for _ in range(_TRIES):
        answer = " ".join(maker.answer(_WHICH_CORNER).lower().replace("-", " ").split())
        for number, (square, place) in enumerate(CORNERS.items(), 1):
            if answer in (str(number), place, square.lower()):
                return square
    raise LumiboardError(
        "No corner was named, so nothing was saved. If the lit LED is in no corner, set [strip] skip or "
        "colour_order. If none is lit, run `lumiboard doctor`."
    )


def _judge_test_card(maker: Person | None, seconds: float) -> CheckResult:
    if maker is None:
        time.sleep(seconds)
        return skipped("Picture", f"Only a person can judge it. {_AS_IT_SHOULD_BE}")
    if maker.answer(f"{_AS_IT_SHOULD_BE} Is it so? [y/n] ").strip().lower().startswith("y"):
        return ok("Picture", "The test card looks right")
    return failed("Picture", "The test card looks wrong.", _MEND_THE_PICTURE)


def _check_buttons(probe: Probe, maker: Person | None) -> CheckResult:
    buttons = probe.config.buttons
    if not buttons.fitted:
        return skipped("Buttons", "There are none")
    time.sleep(_SECONDS_TO_READ_BUTTONS)
    if (held := set(probe.held)) or maker is None:
        return check_buttons(buttons, held, None)
    maker.answer("Press each of the board's buttons, if it has any, and then Enter. ")
    if not probe.presses:
        return skipped("Buttons", "None was pressed. If there are none, set [buttons] fitted = false")
    return check_buttons(buttons, set(), set(probe.presses))
