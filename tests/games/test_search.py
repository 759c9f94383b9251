"""The bot that every game without secrets gets for free."""

from dataclasses import dataclass, replace
from itertools import count
from math import inf
from random import Random

import pytest

from controller.simulator.bench import Bench
from engine import CHANCE, Match, new_game, search, survey
from engine.basics import BasicGame, BasicState, BasicTabletop
from engine.bots import ask, make_bot
from engine.protocol import SEATING, Event, Public
from engine.selfplay import play_game


@pytest.fixture(autouse=True)
def budget_of_work_alone(monkeypatch):
    """A slow machine must choose as a fast one does."""
    monkeypatch.setattr(search, "_MOST_SECONDS", inf)
    monkeypatch.setattr(survey, "_MOST_SECONDS", inf)


class Seen(Public, frozen=True):
    points: dict[str, int]


@dataclass(frozen=True)
class Wager(BasicState):
    """In each of three turns, a seat takes one sure point or rolls for more."""

    points: dict
    best: object = max
    turns: int = 0
    outcomes: tuple = ()
    resigned: str = ""

    @property
    def turn(self):
        is_over = self.resigned or self.turns == 3 * len(self.points)
        return None if is_over else list(self.points)[self.turns % len(self.points)]

    @property
    def actor(self):
        return CHANCE if self.outcomes else self.turn

    def actions(self):
        return self.outcomes or (["resign", "sure", "long shot", "good bet"] if self.turn else [])

    def play(self, action):
        if action == "resign":
            return replace(self, resigned=self.turn), []
        if odds := {"long shot": ("0",) * 19 + ("9",), "good bet": ("0", "8", "8", "8")}.get(action):
            return replace(self, outcomes=odds), [Event("bet", {"on": action})]
        points = self.points | {self.turn: self.points[self.turn] + (1 if action == "sure" else int(action))}
        return replace(self, points=points, turns=self.turns + 1, outcomes=()), []

    def public(self):
        left = {seat: points for seat, points in self.points.items() if seat != self.resigned}
        winners = tuple(seat for seat in left if left[seat] == self.best(left.values()))
        return Seen(self.points, turn=self.turn, round=1, winners=None if self.turn else winners)


@dataclass(frozen=True)
class Shells(BasicState):
    """Chance hides a pea from everyone, and red wins by finding it."""

    pea: str = ""
    guess: str = ""

    @property
    def actor(self):
        return None if self.guess else "red" if self.pea else CHANCE

    def actions(self):
        return [] if self.guess else list("abcdef")

    def play(self, action):
        return Shells(self.pea or action, action if self.pea else ""), []

    def public(self):
        winners = (("red",) if self.guess == self.pea else ("blue",)) if self.guess else None
        return Seen({}, turn=None if self.guess else "red", round=1, winners=winners)


@dataclass(frozen=True)
class Golf(Wager):
    """The fewest points win, and the match is too long to see its end."""

    @property
    def turn(self):
        return None if self.turns == 60 else list(self.points)[self.turns % 2]

    def actions(self):
        return list("123456789") if self.turn else []


class NoPieces(BasicTabletop):
    def pieces(self, public):
        return []

    offers = pieces


class Prying:
    def choose(self, view):
        return view.private.state


def game_of(state, players=2):
    members = {"name": "trial", "tabletop": NoPieces(), "start": lambda _: state}
    return type("Trial", (BasicGame,), members)(SEATING[players], {}, {})


def choice(match, level="greedy", seed=0):
    return match.game.bot(level, Random(seed)).choose(match.state.view(match.state.actor))


def stones(squares, size="9"):
    return Match.replay(new_game("gomoku", 2, {"size": size}), [f"place {each}" for each in squares.split()])


@pytest.mark.parametrize("level", ["greedy", "expert"])
def test_it_wins_in_one_before_it_blocks_and_else_stops_a_loss_in_one(examples, monkeypatch, level):
    # With no hint of where to look, and no budget.
    monkeypatch.setattr(search, "_promise_of_placings", lambda *_: {})
    monkeypatch.setitem(search._BUDGETS, level, 0)
    assert choice(stones("A1 I1 A2 I2 A4 I3 A5 I4"), level) == "place A3"
    assert choice(stones("A1 I1 A2 I2 C7 I3 A5 I4"), level) == "place I5"


@pytest.mark.parametrize(("name", "options"), [("gomoku", {"size": "9"}), ("draughts", {})])
def test_it_beats_random_play_from_both_seats(examples, name, options):
    game = new_game(name, 2, options)
    for seat in game.seats:
        levels = dict.fromkeys(game.seats, "random") | {seat: "greedy"}
        assert play_game(game, levels, seat).winners == (seat,)


def test_it_plays_at_the_table(examples):
    bench = Bench("none", new_game("gomoku", 2, {"size": "9"}), bots={"red": "random", "blue": "greedy"})
    assert bench.wait(60_000, until=lambda: bench.public.winners)
    assert bench.public.winners == ("blue",) and bench.match.length < 20


@pytest.mark.parametrize("players", [2, 3, 4])
def test_it_weighs_the_odds_of_a_roll_and_does_not_resign(players):
    match = Match.start(game_of(Wager(dict.fromkeys(SEATING[players], 0)), players))
    assert {choice(match, seed=seed) for seed in range(3)} == {"good bet"}


def test_it_finds_out_that_the_fewest_points_win():
    assert choice(Match.start(game_of(Golf({"red": 0, "blue": 0}, min)))) == "1"


def test_a_seed_repeats_its_choices_and_another_may_differ(examples):
    first, again = ([choice(stones("E5"), seed=seed) for seed in range(3)] for _ in range(2))
    assert first == again and len(set(first)) > 1


def test_the_clock_cuts_a_slow_search_short(examples, monkeypatch):
    match, readings = stones("E5"), count()
    monkeypatch.setattr(search, "_MOST_SECONDS", 20)
    monkeypatch.setattr(search, "thread_time", lambda: next(readings))
    assert choice(match) in match.state.actions() and 20 < next(readings) < 25


def test_what_chance_hides_from_everyone_reaches_no_bot():
    matches = [Match.replay(game_of(Shells()), [pea]) for pea in "abcdef"]
    assert len({choice(match) for match in matches}) == 1
    assert ask(Prying(), matches[0].game, matches[0].state) is None


def test_a_seat_with_no_secret_is_not_shown_the_secret_of_another():
    class Hand(Wager):
        def private(self, seat):
            return self.public() if seat == "blue" else super().private(seat)

    game = game_of(state := Hand({"red": 0, "blue": 0}))
    assert ask(Prying(), game, state) is None


def test_a_game_that_refuses_a_level_gets_the_search():
    game = game_of(state := Wager({"red": 0, "blue": 0}))
    game.bot = lambda level, rng: None
    assert ask(Prying(), game, state) is state
    assert {ask(make_bot(game, "expert", Random(seed)), game, state) for seed in range(3)} == {"good bet"}
