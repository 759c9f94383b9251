"""Runs a scenario on the bench."""

from contextlib import AbstractContextManager
from typing import Any, cast

from controller.inputs import ButtonName
from controller.simulator.bench import Bench
from controller.simulator.script import MAX_HOURS, Scenario, Step, parse_step
from engine.errors import LumiboardError, prefixed
from engine.quartier import game_from_position
from engine.textfile import printable
from hw_sim import Piece, SimulatorError


def run_scenario(scenario: Scenario) -> dict[str, Any]:
    """Returns what `lumiboard scenario` prints. Raises `LumiboardError` for a step that cannot be done."""
    options = {"door": "easing"} if "door" in scenario.position else {}
    game = game_from_position(scenario.position, options=options)
    if strangers := [seat for seat in scenario.bots if seat not in game.seats]:
        raise LumiboardError(
            f"`bots` names {strangers[0]!r:.40}, which has no pawn: choose among {', '.join(game.seats)}."
        )
    steps = []
    for number, text in enumerate(scenario.steps):
        with _naming_step(scenario, number):
            steps.append(parse_step(text, scenario.sensors))
    if sum(int(step.words[0]) for step in steps if step.name == "wait") > MAX_HOURS * 3_600_000:
        raise LumiboardError(f"The waits add up to over {MAX_HOURS} hours, the limit: shorten them.")

    faults = [" ".join(fault.lower().split()) for fault in scenario.faults]
    with prefixed("One of `faults` cannot be:", SimulatorError):
        bench = Bench(
            scenario.sensors, game, bots=scenario.bots, dice=scenario.dice, seed=scenario.seed, faults=faults
        )
    for number, step in enumerate(steps):
        with _naming_step(scenario, number):
            _do(bench, step)
    public = bench.public if bench.table.match else None
    return {
        "actions": [action._asdict() for action in bench.actions],
        "pawns": public.pawns if public else {},
        "turn": public.turn if public else None,
        "wrong": bench.table.wrong,
        "prompt": bench.table.prompt.code,
    }


def _naming_step(scenario: Scenario, number: int) -> AbstractContextManager[None]:
    text = printable(scenario.steps[number][:60])
    return prefixed(f"Step {number + 1} (`{text}`) cannot be done.", SimulatorError)


def _do(bench: Bench, step: Step) -> None:
    world = bench.world
    match step.name, *step.words:
        case "press", name:
            bench.press(cast(ButtonName, name))
        case "hold", name:
            bench.hold(cast(ButtonName, name))
        # These steps take no time, so the piece is away, or down, at once.
        case "lift", square:
            world.lift(square, ms=0)
        case "drop", square:
            world.drop(square, ms=0)
        case "take", kind:
            world.take(Piece("pawn", "spare") if kind == "pawn" else Piece("block", "spare"))
        case ("away",):
            world.put_away()
        case "wait", ms:
            bench.wait(int(ms))
        case ("restart",):
            bench.restart()
        case "power", state:
            bench.power_on() if state == "on" else bench.power_off()
        case words:
            world.inject(" ".join(words))
