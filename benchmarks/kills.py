"""Kills the real process at random instants, and checks the record: `python -m benchmarks.kills`."""

import json
import time
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Annotated, Any, NamedTuple

import msgspec
import typer

from benchmarks.harness.mqtt import Client
from benchmarks.harness.play import Play, wait_for
from benchmarks.harness.record import stored_match
from engine import Match

_IN_START_UP = 0.2


class Outcome(NamedTuple):
    states: int
    """How many published states were looked for in the record."""
    faults: list[str]


def kill_often(folder: Path, kills: int, seed: int = 0) -> Outcome:
    """The dice are not seeded, so a roll that was lost and rolled again would show."""
    rng, checked, faults = Random(seed), 0, []
    play = Play(folder, "--players", 4, "--bots", 4, "--pace", 0, "--sensors", "reed")
    before: tuple[int, list[str], bool] | None = None
    for kill in range(kills):
        if kill and rng.random() < _IN_START_UP:
            play.launch()
            time.sleep(rng.uniform(0.1, 0.7))
            play.kill()
            continue
        play.start()
        try:
            with Client(play) as watcher:
                number = watcher.state["match"]
                time.sleep(rng.uniform(0, 0.5))
                play.kill()
        finally:
            play.kill()
        match, states = stored_match(play.data_dir, number), watcher.all("state")
        checked += len(states)
        if not _were_recorded(states, match):
            faults.append(f"kill {kill}: a published state is not in match {number}")
        if before and not before[2]:
            actions = stored_match(play.data_dir, before[0]).actions()
            if number != before[0] or actions[: len(before[1])] != before[1]:
                faults.append(f"kill {kill}: match {before[0]} did not go on from where it was")
        before = number, match.actions(), match.state.actor is None
    # A board that is stuck publishes nothing, and so would lose nothing.
    with play, Client(play) as watcher:
        wait_for(lambda: watcher.state["stage"] == "over", "the last match to end")
    return Outcome(checked, faults)


def _were_recorded(states: list[dict[str, Any]], match: Match) -> bool:
    """Each state, in order, is the public view after some action of the record."""
    views = (json.loads(msgspec.json.encode(step.state.view().public)) for step in match.since(None))
    view = next(views, None)
    for state in states:
        while view is not None and any(state[name] != value for name, value in view.items()):
            view = next(views, None)
    return view is not None


def main(kills: Annotated[int, typer.Option(min=1)] = 200, seed: int = 0) -> None:
    with TemporaryDirectory() as folder:
        states, faults = kill_often(Path(folder), kills, seed)
    print(f"{kills} kills, {states:,} published states checked, {len(faults)} faults.", *faults, sep="\n")
    raise SystemExit(bool(faults))


if __name__ == "__main__":
    typer.run(main)
