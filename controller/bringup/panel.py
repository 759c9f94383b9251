"""Checks and calibrates a board with no sensors, where only a person can say what is lit."""

import time
from collections.abc import Iterator

from msgspec.structs import replace

from controller.bringup.findings import CheckResult, failed, ok, skipped
from controller.bringup.maker import Maker, Question
from controller.bringup.probe import Colour, Probe
from controller.bringup.selftest import check_buttons
from controller.bringup.wiring import describe
from controller.bringup.words import say
from controller.recognition.sensing import Calibration
from controller.runtime.devices.strip import WIRINGS
from engine.errors import LumiboardError
from engine.squares import INDEX, NAMES, SIZE

CORNERS = ("A1", "P1", "A16", "P16")

_WHITE, _GREY = (255, 255, 255), (90, 90, 90)
_TEST_CARD: dict[int, Colour] = dict.fromkeys(range(len(NAMES)), _GREY) | {
    **dict.fromkeys(range(SIZE), (0, 255, 0)),
    **dict.fromkeys(range(0, len(NAMES), SIZE), (0, 0, 255)),
    0: (255, 0, 0),
}
# In every regular wiring these LEDs are in corners, and no two wirings have them in the same ones.
_CORNER_LEDS = (0, SIZE - 1, len(NAMES) - 1)
_SECONDS_TO_READ_BUTTONS = 0.2


def check_panel(probe: Probe, maker: Maker | None, seconds: float) -> Iterator[CheckResult]:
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


def calibrate_panel(probe: Probe, before: Calibration, maker: Maker) -> Calibration:
    """Returns `before` with the LEDs' order learnt. The probe must light the LEDs in chain order."""
    if not (lights := probe.lights()).ok:
        raise LumiboardError(lights.detail)
    seen, corners = [], {square: say(f"corner.{square}") for square in CORNERS}
    for number, led in enumerate(_CORNER_LEDS, 1):
        probe.show({led: _WHITE})
        probe.wait_until_shown()
        text = say("panel.which_corner", number=number, count=len(_CORNER_LEDS))
        if not (corner := maker.answer(Question("corner", text, corners))):
            raise LumiboardError(say("panel.no_corner"))
        seen.append(INDEX[corner])
    for wiring in WIRINGS:
        if [wiring.squares()[led] for led in _CORNER_LEDS] == seen:
            maker.tell(say("calibrate.leds_run", wiring=describe(wiring)))
            return replace(before, led_order=wiring.squares())
    raise LumiboardError(say("panel.no_wiring"))


def _judge_test_card(maker: Maker | None, seconds: float) -> CheckResult:
    card = say("panel.test_card")
    if maker is None:
        time.sleep(seconds)
        return skipped("Picture", f"{say('doctor.needs_person')} {card}")
    if maker.answer(Question("picture", say("panel.is_it_so", card=card), yes_or_no())) == "yes":
        return ok("Picture", say("panel.card_right"))
    return failed("Picture", say("panel.card_wrong"), say("panel.mend_picture"))


def yes_or_no() -> dict[str, str]:
    return {"yes": say("answer.yes"), "no": say("answer.no")}


def _check_buttons(probe: Probe, maker: Maker | None) -> CheckResult:
    buttons = probe.config.buttons
    if not buttons.fitted:
        return skipped("Buttons", say("buttons.not_fitted"))
    time.sleep(_SECONDS_TO_READ_BUTTONS)
    if (held := set(probe.held)) or maker is None:
        return check_buttons(buttons, held, None)
    maker.answer(Question("buttons", say("buttons.press_each")))
    if not probe.presses:
        return skipped("Buttons", say("buttons.none_pressed"))
    return check_buttons(buttons, set(), set(probe.presses))
