"""Reads a scenario file: a position, dice, and steps for hands and faults."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import msgspec
from msgspec import Meta, Struct

from controller.inputs import SensorKind
from controller.requests import BotLevel
from engine.errors import LumiboardError
from engine.textfile import printable, read_text
from hw_sim import FAULTS, SimulatorError
from hw_sim.faults import check_words, parse_fault

MAX_BYTES = 1 << 20
MAX_STEPS = 20_000
MAX_HOURS = 2

GESTURES: Mapping[str, tuple[str, ...]] = {
    "press": ("ok|next|back",),
    "hold": ("ok|next|back",),
    "lift": ("SQUARE",),
    "drop": ("SQUARE",),
    "take": ("pawn|block",),
    "away": (),
    "wait": ("MS",),
    "restart": (),
    "power": ("on|off",),
}


class Scenario(Struct, frozen=True, forbid_unknown_fields=True):
    """The contents of a scenario file."""

    position: dict[str, Any]
    steps: Annotated[list[str], Meta(max_length=MAX_STEPS)]
    sensors: SensorKind = "hall"
    dice: list[Annotated[int, Meta(ge=1, le=6)]] = []
    """The first rolls. Later ones, and all draws, come from the seed."""
    bots: dict[str, BotLevel] = {}
    faults: Annotated[list[str], Meta(max_length=1000)] = []
    """There from boot. The board is calibrated for a `wiring` given here."""
    seed: int = 0
    description: str = ""


class Step(NamedTuple):
    """One step of a scenario, split into words."""

    name: str
    words: list[str]


def load_scenario(path: Path) -> Scenario:
    text = read_text(path, MAX_BYTES, "scenario")
    name = f"The scenario {printable(str(path))}"
    try:
        return msgspec.json.decode(text, type=Scenario)
    except msgspec.ValidationError as error:
        raise LumiboardError(
            f"{name} is wrong: {printable(str(error))[:300]}. It takes `position`, `steps`, `sensors` "
            "(reed or hall), `dice` (1 to 6), `bots`, `faults`, `seed` and `description`."
        ) from None
    except (msgspec.DecodeError, RecursionError):
        raise LumiboardError(f"{name} is not valid JSON: {_json_fault(text)}. Mend it there.") from None


def parse_step(text: str, kind: SensorKind) -> Step:
    """Splits a step into its checked words. Raises `SimulatorError` for one that cannot be done."""
    name, *words = text.lower().split() or [""]
    if name in GESTURES:
        return Step(name, check_words(name, words, GESTURES[name]))
    if name in FAULTS:
        return Step(*parse_fault(text, kind))
    raise SimulatorError(f"There is no step {name!r:.40}: choose from {', '.join([*GESTURES, *FAULTS])}.")


def _json_fault(text: str) -> str:
    """Says where the JSON is wrong, with the standard library's parser: msgspec's gives no line."""
    try:
        json.loads(text)
    except json.JSONDecodeError as error:
        return f"{error.msg.lower()} at line {error.lineno}, column {error.colno}"
    except RecursionError:
        return "it is nested too deeply"
    except ValueError:
        pass
    return "a number or an escape in it is not allowed"
