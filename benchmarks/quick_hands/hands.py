"""How hands make a move in each style: in what order they touch the pieces, and how fast."""

from collections.abc import Iterator, Sequence
from math import exp, log
from random import Random
from typing import NamedTuple

from benchmarks.accuracy.hands import Gestures, after, together
from benchmarks.quick_hands.moves import Move
from benchmarks.quick_hands.referee import Referee
from controller.simulator.bench import Bench
from engine.squares import INDEX, NAMES, SIZE, Square
from engine.tabletop import Piece, Spot
from hw_sim import Piece as Man
from hw_sim.habits import CLUMSY_OFF_CENTRE_MM

Span = tuple[int, int]
"""The least and the most milliseconds."""


class Pace(NamedTuple):
    """How long hands take over each part of a move."""

    think: Span
    """From the end of one move to the start of the next."""
    rise: Span
    air: Span
    fall: Span
    reach: Span
    """From one piece to the next, within a move."""
    slide: Span
    """On each sensor that a sliding piece passes."""


CALM = Pace((1500, 5000), (80, 300), (400, 1200), (40, 250), (300, 900), (40, 200))
BLITZ = Pace((0, 300), (40, 80), (200, 500), (20, 40), (100, 400), (20, 100))
SNATCHING = Pace((0, 300), (20, 20), (60, 200), (10, 10), (40, 120), (20, 100))
STYLES = ("calm", "blitz", "sliding", "snatching")

_REST = (50, 4000)
_FETCH = (400, 2000)
"""To find a piece in the box."""
_ROOK_TO_KING = (100, 700)
_USUAL_SQUARE = 0.75
_FIDDLING = 0.15


class Hands:
    """The hands of both players. They take pieces from where they stand, and know nothing of the record."""

    def __init__(self, bench: Bench, referee: Referee, rng: Random, style: str, pace: Pace) -> None:
        self.pace = pace
        self._bench, self._referee, self._rng, self._style = bench, referee, rng, style
        self._spots = bench.match.game.tabletop.spots
        self._landings: list[int] = []
        self._down_at = 0

    def play(self, move: Move) -> list[int]:
        """Makes a move. Returns when the piece landed after each of its actions."""
        self._landings = []
        self._perform(*(self._castle(move) if move.partners else [self._move(move)]))
        hops = self._landings[: move.actions - 1]
        return hops + [self._down_at] * (move.actions - len(hops))

    def fiddle(self, seat: str) -> None:
        """Now and then, a calm player lifts a piece and puts it back, or shifts it within its cell."""
        if self._style == "calm" and self._rng.random() < _FIDDLING:
            pieces = self.standing()
            own = [piece for piece in pieces if piece.label == seat]
            self._perform(self._fiddle(self._rng.choice(own if self._rng.random() < 0.7 else pieces)))

    def carry(self, piece: Piece | None, target: Piece | None) -> None:
        """Takes a piece off, puts one on from the box, or both."""
        self._perform(self._carry(piece, target))

    def standing(self) -> list[Piece]:
        piles = self._bench.world.pieces()
        return [
            Piece(*man, spot)
            for spot, squares in self._spots.items()
            for s in squares
            for man in piles.get(s, ())
        ]

    # Whole moves

    def _move(self, move: Move) -> Gestures:
        rng, mover = self._rng, Piece("pawn", move.seat, move.stops[0])
        exchange = (
            rng.choice(("never", "on the way", "first", "afterwards")) if move.is_promotion else "never"
        )
        if exchange == "first":
            yield from self._place_then_remove(move, mover)
            return
        if exchange == "on the way":
            yield from self._take_all(move.victims)
            yield from self._carry(mover, mover._replace(spot=move.stops[-1]), _FETCH)
            return
        is_displacing = any(victim.spot == move.stops[-1] for victim in move.victims)
        yield from self._displace(mover, move.victims[0]) if is_displacing else self._travel(move, mover)
        arrived = mover._replace(spot=move.stops[-1])
        if exchange == "afterwards" or (move.is_crowning and rng.random() < 0.5):
            yield self._ms(self.pace.reach)
            yield from self._carry(arrived, arrived, _FETCH if move.is_promotion else None)

    def _displace(self, mover: Piece, victim: Piece) -> Gestures:
        """Captures a piece that stands where the mover is going."""
        pace, occupied = self.pace, self._square_of(victim)
        orders = ["victim first", "mover first"] + ["victim last"] * (len(self._spots[victim.spot]) > 1)
        order = self._rng.choice(
            orders + ["pushed", "swapped", "two hands"] * 2 * (self._style == "snatching")
        )
        if order in ("victim first", "two hands"):
            self._lift(victim)
            yield self._ms(pace.reach if order == "victim first" else (0, 40))
        start = self._lift(mover, is_sliding=self._style == "sliding")
        end = (
            occupied if order in ("pushed", "swapped") else self._landing(victim.spot, order == "mover first")
        )
        yield from self._go(mover, start, end)
        if order in ("pushed", "swapped"):
            self._lift(victim, is_sliding=True)
            if order == "swapped":
                yield self._ms((10, 60))
        elif order == "mover first":
            self._lift(victim)
            yield self._ms(pace.reach)
        yield from self._put(mover, end, is_sliding=order == "pushed" or self._style == "sliding")
        if order == "victim last":
            yield self._ms(pace.reach)
            self._lift(victim)

    def _travel(self, move: Move, mover: Piece) -> Gestures:
        """Takes a piece to an empty cell, by way of its stops or straight there, and removes any victims."""
        rng, is_sliding = self._rng, self._style == "sliding"
        is_walked = len(move.stops) == 2 or rng.random() < 0.7
        stops = move.stops[1:] if is_walked else move.stops[-1:]
        order = rng.choice(("first", "in passing", "after each", "after each", "last", "last"))
        left = list(move.victims)
        if order == "first":
            yield from self._take_all(left)
            left = []
        for number, stop in enumerate(stops, 1):
            passed = left if number == len(stops) else left[:1]
            start, end = self._lift(mover, is_sliding=is_sliding), self._landing(stop)
            yield from self._go(mover, start, end)
            if order == "in passing":
                yield from self._take_all(passed, (0, 40) if self._style == "snatching" else None)
            yield from self._put(mover, end, is_sliding=is_sliding)
            self._landings.append(self._down_at)
            mover = mover._replace(spot=stop)
            if order == "after each":
                yield from self._take_afterwards(passed)
            if order != "last":
                left = left[len(passed) :]
            if number < len(stops):
                yield round(exp(rng.uniform(*map(log, _REST))))
        yield from self._take_afterwards(rng.sample(left, len(left)))

    def _castle(self, move: Move) -> list[Gestures]:
        """Returns the gestures of one hand, or of two."""
        king = self._travel(move, Piece("pawn", move.seat, move.stops[0]))
        lift, drop = move.partners[0]
        rook = self._travel(move._replace(stops=(lift.spot, drop.spot)), lift)
        order = self._rng.choice(("king first", "king first", "both hands", "both hands", "rook first"))
        if order == "both hands":
            return [after(self._ms((0, 150)), king), after(self._ms((0, 150)), rook)]
        if order == "king first":
            return [_in_turn(king, self._ms(self.pace.reach), rook)]
        return [_in_turn(rook, self._ms(_ROOK_TO_KING), king)]

    def _place_then_remove(self, move: Move, pawn: Piece) -> Gestures:
        """Sets the new piece on the far row, and only then takes the pawn away."""
        yield from self._take_all(move.victims)
        yield from self._put(pawn, self._landing(move.stops[-1]))
        yield from self._take_afterwards([pawn])

    def _fiddle(self, piece: Piece) -> Gestures:
        is_shifted = self._rng.random() < 0.5
        square = self._lift(piece)
        yield self._ms((100, 400) if is_shifted else (300, 2500))
        yield from self._put(piece, self._rng.choice(self._spots[piece.spot]) if is_shifted else square)
        yield self._ms((300, 2000))

    # Their parts

    def _carry(self, piece: Piece | None, target: Piece | None, air: Span | None = None) -> Gestures:
        if piece:
            self._lift(piece)
        yield self._ms(air or self.pace.air)
        if target:
            yield from self._put(target, self._landing(target.spot))

    def _take_all(self, victims: Sequence[Piece], pause: Span | None = None) -> Gestures:
        for victim in victims:
            self._lift(victim)
            yield self._ms(pause or self.pace.reach)

    def _take_afterwards(self, victims: list[Piece]) -> Gestures:
        for victim in victims:
            yield self._ms(self.pace.reach)
            self._lift(victim)

    def _go(self, piece: Piece, start: Square, end: Square) -> Gestures:
        """Takes a lifted piece to just short of its square. A sliding one hops over any in its way."""
        if self._style != "sliding":
            yield self._ms(self.pace.air)
            return
        world = self._bench.world
        for square in _between(start, end):
            yield self._ms((0, 30))
            is_free = not world.at(square)
            if is_free:
                aside = self._rng.uniform(0, CLUMSY_OFF_CENTRE_MM)
                world.drop(square, Man(piece.kind, piece.label), ms=0, off_centre=aside)
                self._referee.touched("+", square)
            yield self._ms(self.pace.slide)
            if is_free:
                self._raise(square, 0)
        yield self._ms((0, 30))

    def _lift(self, piece: Piece, *, is_sliding: bool = False) -> Square:
        square = self._square_of(piece)
        self._raise(square, 0 if is_sliding else self._ms(self.pace.rise))
        return square

    def _raise(self, square: Square, ms: int) -> None:
        self._bench.world.lift(square, ms=ms)
        self._bench.world.put_away()
        self._referee.touched("-", square)

    def _put(self, piece: Piece, square: Square, *, is_sliding: bool = False) -> Gestures:
        # The other hand may be sliding its piece across this very square.
        while self._bench.world.at(square):
            yield 10
        ms = 0 if is_sliding else self._ms(self.pace.fall)
        self._bench.world.drop(square, Man(piece.kind, piece.label), ms=ms)
        self._referee.touched("+", square)
        yield ms
        self._down_at = self._bench.now

    def _square_of(self, piece: Piece) -> Square:
        man = Man(piece.kind, piece.label)
        return next(square for square in self._spots[piece.spot] if man in self._bench.world.at(square))

    def _landing(self, spot: Spot, will_be_empty: bool = False) -> Square:
        squares = self._spots[spot]
        free = [square for square in squares if will_be_empty or not self._bench.world.at(square)] or squares
        return free[0] if self._rng.random() < _USUAL_SQUARE else self._rng.choice(free)

    def _ms(self, span: Span) -> int:
        return self._rng.randint(*span)

    def _perform(self, *gestures: Gestures) -> None:
        together(self._bench, gestures, self._referee.watch)


def _in_turn(first: Gestures, ms: int, second: Gestures) -> Gestures:
    yield from first
    yield from after(ms, second)


def _between(start: Square, end: Square) -> Iterator[Square]:
    """Yields the sensors that lie nearest to the straight line from one square to another."""
    (row, column), (last_row, last_column) = divmod(INDEX[start], SIZE), divmod(INDEX[end], SIZE)
    down, across = last_row - row, last_column - column
    steps = max(abs(down), abs(across))
    for step in range(1, steps):
        yield NAMES[round(row + down * step / steps) * SIZE + round(column + across * step / steps)]
