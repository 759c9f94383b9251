"""Whole games, and the count of what came of them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from random import Random
from typing import NamedTuple

from benchmarks.quick_hands.games import game_of
from benchmarks.quick_hands.lines import seeded_line
from benchmarks.quick_hands.moves import Line
from benchmarks.quick_hands.people import JamError, People
from controller.config import Config
from controller.config.devices import SpeechSettings
from controller.inputs import SensorKind
from controller.simulator.bench import Bench

_NOISE = {"hall": ("noise on", "drift on"), "reed": ("noise on", "chatter on")}
_SILENT = Config(speech=SpeechSettings(talk="off"))


class Case(NamedTuple):
    """One row of the benchmark."""

    game: str
    kind: SensorKind
    style: str


@dataclass
class Tally:
    """What came of some games. Each failure is an account of it."""

    games: int = 0
    moves: int = 0
    promotions: int = 0
    wrong: list[str] = field(default_factory=list)
    """Actions that were in the record at any time, and were not the one played at that place."""
    standing: int = 0
    """Those of them that were never amended."""
    jams: list[str] = field(default_factory=list)
    put_back: list[str] = field(default_factory=list)
    asked: list[str] = field(default_factory=list)
    """Moves that met a question, promotions aside."""
    delays: list[int] = field(default_factory=list)
    """For each move, from its last piece being down to the record."""
    script: str = ""
    """All that was done in the last game."""

    def add(self, other: "Tally") -> None:
        for name in (each.name for each in fields(self) if each.name != "script"):
            setattr(self, name, getattr(self, name) + getattr(other, name))
        self.script = other.script

    @property
    def asked_share(self) -> float:
        return len(self.asked) / max(1, self.moves - self.promotions)


def measure(case: Case, moves: int, seed: int) -> Tally:
    tally = Tally()
    while tally.moves < moves:
        tally.add(play_game(case, seed, tally.games))
    return tally


def play_game(case: Case, seed: int, number: int, actions: Sequence[str] | None = None) -> Tally:
    """Plays the actions, or else a seeded line. It ends early at a jam, or at a wrong action that stands.

    Every other game has noise. Of every four, the middle two are slid at the pace of blitz.
    """
    rng, game = Random(f"{seed}/{'/'.join(case)}/{number}"), game_of(case.game)
    line = Line(game, seeded_line(game, rng) if actions is None else actions)
    faults = _NOISE[case.kind] if number % 2 else ()
    bench = Bench(case.kind, game, seed=rng.getrandbits(32), faults=faults, config=_SILENT)
    people = People(bench, line, rng, case.style, is_hurried=number % 4 in (1, 2))
    referee, jams = people.referee, []
    place = f"--seed {seed} --games {case.game} --sensors {case.kind} --styles {case.style} --only {number}"
    try:
        people.play()
    except JamError as error:
        jams.append(referee.account(referee.agreed, f"jam: {error}"))
    except Exception as error:
        error.add_note(f"In {place}, at {referee.account(referee.agreed, 'a crash')}")
        raise
    promotions = {index for index in range(len(referee.begun_at)) if line.steps[index].is_promotion}
    return Tally(
        games=1,
        moves=len(referee.begun_at),
        promotions=len(promotions),
        wrong=[f"{place}\n  {account}" for account in referee.wrong.values()],
        standing=int(referee.is_record_wrong),
        jams=[f"{place}\n  {account}" for account in jams],
        put_back=[f"{place}\n  {account}" for account in referee.scolded.values()],
        asked=[
            f"{place}\n  {account}" for index, account in referee.asked.items() if index not in promotions
        ],
        delays=[max(0, referee.recorded_at[n] - referee.down_at[n]) for n in range(referee.agreed)],
        script=referee.script(),
    )
