"""Whole games of turns, and the count of what came of them."""

from collections import Counter
from dataclasses import dataclass, field, fields
from random import Random
from typing import NamedTuple

from benchmarks.accuracy.moves import move_of, played_on
from benchmarks.accuracy.person import JamError
from benchmarks.accuracy.turn import Intent, Turn, phone_of
from controller import requests
from controller.config import Config
from controller.config.devices import SpeechSettings
from controller.inputs import SensorKind
from controller.simulator.bench import Bench
from engine import Match, new_game
from engine.caylus.layout import CAMPS
from engine.protocol import Bot
from hw_sim import HABITS, Piece

MISHAPS = ("overlapping", "two hands", "knocking", "fiddling", "dragging", "parking", "pressing", "obeying")
WORKER_MISHAPS = ("out of turn", "forgetting")
"""In Caylus alone: a worker is played by the wrong seat, or taken from the box in place of the camp."""
STYLES = (*HABITS, *MISHAPS, *WORKER_MISHAPS, "mixed")
"""A habit alone is polite play. With a mishap, each seat has a habit of its own."""
CARRIERS = ("careful", "hurried")
QUICK_MS = 400
_FAULTS = {"hall": ("noise on", "drift on"), "reed": ("noise on", "chatter on")}
"""Every other game is played with these."""
_SILENT = Config(speech=SpeechSettings(talk="off"))
"""These people do not listen, and speech has no bearing on what is recorded."""
_WHIMS = 0.2
"""The share of choices made at random, so that short moves and odd places occur."""


class Case(NamedTuple):
    """One row of the benchmark."""

    game: str
    kind: SensorKind
    style: str

    @property
    def mishaps(self) -> tuple[str, ...]:
        return MISHAPS + WORKER_MISHAPS if self.game == "caylus" else MISHAPS


@dataclass
class Tally:
    """What came of some games."""

    games: int = 0
    actions: int = 0
    by_piece: int = 0
    wrong: list[str] = field(default_factory=list)
    """Turns after which the record, or the board, is not what the players meant."""
    jams: list[str] = field(default_factory=list)
    lookalikes: int = 0
    """Turns with an accident that no sensor could tell from a move."""
    lookalikes_standing: int = 0
    worker_accidents: int = 0
    """Turns with an accident that left a piece where a worker could have been played, lookalike or not."""
    worker_accidents_standing: int = 0
    asked: int = 0
    """Moves and workers that met a question. A block always does, for its height."""
    moves: int = 0
    visible: int = 0
    """Moves and workers that the sensors can see whole: on reeds, those with no block at either end."""
    visible_unasked: int = 0
    delays: list[int] = field(default_factory=list)
    """For each move, from the piece being down to the record."""
    worker_delays: list[int] = field(default_factory=list)
    """The same for each worker from a camp."""

    def add(self, other: "Tally") -> "Tally":
        for name in (each.name for each in fields(self)):
            setattr(self, name, getattr(self, name) + getattr(other, name))
        return self

    @property
    def quick_share(self) -> float:
        return sum(delay <= QUICK_MS for delay in self.delays) / max(1, len(self.delays))


def measure(case: Case, actions: int, seed: int = 0) -> Tally:
    tally = Tally()
    while tally.actions < actions and tally.games < actions:
        play_game(case, seed, tally.games, tally)
    return tally


def play_game(case: Case, seed: int, number: int, tally: Tally) -> None:
    """It ends early at the first turn that goes wrong."""
    rng = Random(f"{seed}/{'/'.join(case)}/{number}")
    options = {"rules": "advanced" if number % 4 else "beginner"} if case.game == "caylus" else {}
    game = new_game(case.game, 2 + number % 3, options)
    faults = _FAULTS[case.kind] if number % 2 else ()
    bench = Bench(case.kind, game, seed=rng.getrandbits(32), faults=faults, config=_SILENT)
    for seat in game.seats if case.game == "caylus" or case.style == "obeying" else ():
        bench.ask(phone_of(seat), requests.Join(seat=seat))
    habits = {seat: case.style if case.style in HABITS else rng.choice(list(HABITS)) for seat in game.seats}
    bot, last, last_square = game.bot("greedy", rng), None, None
    tally.games += 1
    while (match := bench.match).state.actor:
        mishap = rng.choice(case.mishaps) if case.style == "mixed" else case.style
        intents = _intents(match, bot, rng, overlap=mishap == "overlapping")
        turn = Turn(bench, intents, last, habits, rng)
        place = f"{', '.join(case)}, game {number}, step {match.length + 1}, {mishap}"
        bench.messages.clear()
        try:
            turn.play(mishap, last_square)
            fault, failures = _mismatch(bench, turn), tally.wrong
        except JamError as error:
            fault, failures = str(error), tally.jams
        tally.lookalikes += turn.seen.looks_like_a_move
        if turn.seen.looks_like_a_worker:
            tally.worker_accidents += 1
            tally.worker_accidents_standing += _has_stray_worker(turn)
        if fault and turn.seen.looks_like_a_move and failures is tally.wrong:
            tally.lookalikes_standing += 1
            return
        if fault:
            failures.append(f"{place}: {fault}")
            return
        _count(tally, turn, intents, case.kind)
        last, last_square = intents[-1], turn.seen.squares[-1] if turn.seen.squares else last_square


def _intents(match: Match, bot: Bot, rng: Random, *, overlap: bool) -> list[Intent]:
    """With `overlap`, as many in a row as can be made with pieces, up to three."""
    intents = [Intent(match, _choice(match, bot, rng))]
    while overlap and len(intents) < 3 and move_of(*intents[-1]):
        following = played_on(*intents[-1])
        # Nobody can know of a key, or of workers to take off, before the board has shown it.
        if following is None or _phase(following) != _phase(intents[-1].match):
            break
        intent = Intent(following, _choice(following, bot, rng))
        if not move_of(*intent) or intent.action.startswith("move"):
            break
        intents.append(intent)
    return intents


def _phase(match: Match) -> object:
    public = match.state.view().public
    return public.phase, public.round


def _choice(match: Match, bot: Bot, rng: Random) -> str:
    view = match.state.view(match.state.actor)
    action = bot.choose(view)
    if rng.random() < _WHIMS and match.play(action).state.actor is not None:
        return rng.choice(view.actions)
    return action


def _has_stray_worker(turn: Turn) -> bool:
    """Checks whether the record has a worker that nobody meant, or has changed the turn before."""
    unmeant = (each for each in turn.recorded() if each not in turn.meant())
    return any(not seat or action.startswith("worker") for seat, action in unmeant)


def _mismatch(bench: Bench, turn: Turn) -> str | None:
    """The record must have gained just what was meant, and agree with where each piece really stands."""
    if turn.recorded() != turn.meant():
        return f"meant {turn.meant()}, recorded {turn.recorded()}"
    if bench.match.state.actor is None:
        return None
    tabletop = bench.match.game.tabletop
    spot_of = {square: spot for spot, squares in tabletop.spots.items() for square in squares}
    recorded = Counter(
        (piece.spot, Piece(piece.kind, piece.label)) for piece in tabletop.pieces(bench.public)
    )
    real = Counter(
        (spot_of[square], piece) for square, pile in bench.world.pieces().items() for piece in pile
    )
    if bench.public.phase == "buildings":
        # The workers can do no more, so they may be back in their camps, or off the board until then.
        for spot, piece in [each for each in recorded - real if each[1].label in CAMPS]:
            recorded[spot, piece] -= 1
            camp = CAMPS[piece.label][0], piece
            recorded[camp] += real[camp] > recorded[camp]
    differences = sorted((recorded - real) + (real - recorded))
    return f"the board and the record differ: {differences}" if differences else None


def _count(tally: Tally, turn: Turn, intents: list[Intent], kind: SensorKind) -> None:
    seen, (match, action) = turn.seen, intents[0]
    tally.actions += len(intents)
    if seen.down_at is None:
        return
    tally.by_piece += len(intents)
    if action.startswith("block"):
        return
    public, is_unasked = match.state.view().public, not seen.was_asked and not turn.person.presses
    ends = {public.pawns[public.turn], action.split()[1]} if action.startswith("move") else None
    is_visible = kind == "hall" or ends is None or ends.isdisjoint(public.blocks)
    tally.moves += 1
    tally.asked += not is_unasked
    tally.visible += is_visible
    tally.visible_unasked += is_visible and is_unasked
    # On reeds a move onto a block waits for OK, however it is made.
    if kind == "hall" or action.split()[1] not in getattr(public, "blocks", ()):
        tally.delays.append((seen.recorded_at or seen.down_at) - seen.down_at)
    if action.startswith("worker") and not seen.is_from_box:
        tally.worker_delays.append(tally.delays[-1])
