"""What else happens at the table while a move is being made."""

from collections.abc import Callable, Collection
from random import Random

from benchmarks.accuracy.hands import Gestures, Hand, near
from controller.inputs import Button
from controller.simulator.bench import Bench
from engine.squares import Square
from hw_sim import Piece

Rests = Callable[[Piece | None, Square, Square | None], None]
"""Told of a piece, or None for a spare, that is set down by accident: where, and where it came from."""


def knock(bench: Bench, square: Square, busy: Collection[Square], rng: Random) -> Gestures:
    """The piece falls over, may roll across a square, and is stood up again."""
    hand = Hand(bench.world)
    hand.lift(square, ms=20)
    if rng.random() < 0.3 and (crossed := _free_near(bench, square, 1, busy, rng)):
        yield rng.randint(0, 80)
        hand.drop(crossed, ms=0, off_centre=3)
        yield rng.randint(20, 150)
        hand.lift(crossed, ms=0)
    yield rng.randint(300, 4000)
    hand.drop(square)


def fiddle(bench: Bench, square: Square, busy: Collection[Square], rng: Random, rests: Rests) -> Gestures:
    """Someone picks a piece up, plays with it, may set it down nearby for a while, and puts it back."""
    hand = Hand(bench.world)
    piece = hand.lift(square)
    yield rng.randint(200, 5000)
    if rng.random() < 0.5 and (aside := _free_near(bench, square, 2, busy, rng)):
        hand.drop(aside)
        rests(piece, aside, square)
        yield rng.randint(200, 3000)
        hand.lift(aside)
        yield rng.randint(200, 1000)
    hand.drop(square)


def hold(bench: Bench, square: Square, rng: Random) -> Gestures:
    """The other hand lifts a piece out of the way, or the next player takes up theirs."""
    hand = Hand(bench.world)
    hand.lift(square)
    yield rng.randint(300, 2500)
    hand.drop(square)


def park(
    bench: Bench, spare: Piece, around: Square, busy: Collection[Square], rng: Random, rests: Rests
) -> Gestures:
    if square := _free_near(bench, around, 4, busy, rng):
        hand = Hand(bench.world, spare)
        hand.drop(square)
        rests(None, square, None)
        yield rng.randint(500, 8000)
        hand.lift(square)
        hand.put_away()


def stray_press(bench: Bench, rng: Random) -> Gestures:
    name = rng.choice(("ok", "ok", "ok", "next", "back"))
    bench.post(Button(name, True))
    yield rng.randint(60, 200)
    bench.post(Button(name, False))


def _free_near(
    bench: Bench, square: Square, reach: int, busy: Collection[Square], rng: Random
) -> Square | None:
    free = [other for other in near(square, reach) if other not in busy and not bench.world.at(other)]
    return rng.choice(free) if free else None
