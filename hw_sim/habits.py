"""How people move a piece. A habit turns a route into gestures, and knows no rules."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from math import exp, log
from random import Random

from hw_sim.grid import NAMES, around, index_of
from hw_sim.world import World

Gestures = Iterator[int]
"""Acts on the world, and yields the milliseconds that must pass before it goes on."""

Habit = Callable[[World, Sequence[str], Random], Gestures]
"""Takes the top piece of a route's first square to its last. It ends as the piece lands there."""

REST_MS = (50, 1500)
CLUMSY_OFF_CENTRE_MM = 3.0


def careful(world: World, route: Sequence[str], rng: Random) -> Gestures:
    """Lifts slowly and lowers slowly, so hall sensors see the piece hover."""
    world.lift(route[0], ms=rng.randint(150, 500))
    yield rng.randint(500, 1500)
    yield from _lower(world, route[-1], rng.randint(150, 500))


def tapping(world: World, route: Sequence[str], rng: Random) -> Gestures:
    """Counts aloud, setting the piece down on each square of the way."""
    world.lift(route[0])
    for square in route[1:-1]:
        yield rng.randint(80, 250)
        if not _has_pawn(world, square):
            yield from _lower(world, square, 40, rng.uniform(0, CLUMSY_OFF_CENTRE_MM))
            yield _rest(rng)
            world.lift(square)
    yield rng.randint(80, 250)
    yield from _lower(world, route[-1], 40)


def sliding(world: World, route: Sequence[str], rng: Random) -> Gestures:
    """Never lets the piece leave the board, but to hop over another."""
    world.lift(route[0], ms=0)
    for square in route[1:-1]:
        yield rng.randint(0, 60)
        if not _has_pawn(world, square):
            world.drop(square, ms=0, off_centre=rng.uniform(0, CLUMSY_OFF_CENTRE_MM))
            yield _rest(rng)
            world.lift(square, ms=0)
    yield rng.randint(0, 60)
    world.drop(route[-1], ms=0)


def hurried(world: World, route: Sequence[str], rng: Random) -> Gestures:
    """Snatches the piece and slams it down."""
    world.lift(route[0], ms=20)
    yield rng.randint(60, 250)
    yield from _lower(world, route[-1], 10)


def clumsy(world: World, route: Sequence[str], rng: Random) -> Gestures:
    """Has second thoughts, brings the block along, misses the square, and lands off centre."""
    start, end = route[0], route[-1]
    if rng.random() < 0.2:
        world.lift(start)
        yield rng.randint(100, 3000)
        yield from _lower(world, start, 40)
        yield rng.randint(100, 1000)

    clings = len(world.at(start)) > 1 and rng.random() < 0.3
    if clings:
        world.inject(f"cling {start}")
    else:
        world.lift(start)
    yield rng.randint(150, 900)

    misses = [NAMES[near] for near, _, _ in around(index_of(end)) if not _has_pawn(world, NAMES[near])]
    if rng.random() < 0.2 and (miss := rng.choice(misses or [end])) != end:
        yield from _lower(world, miss, 40, CLUMSY_OFF_CENTRE_MM)
        yield _rest(rng)
        world.lift(miss)
        yield rng.randint(100, 400)
    # The block that came along stays in the hand, until the board asks for it.
    yield from _lower(world, end, 40, rng.uniform(0, CLUMSY_OFF_CENTRE_MM))


HABITS: Mapping[str, Habit] = {
    "careful": careful,
    "tapping": tapping,
    "sliding": sliding,
    "hurried": hurried,
    "clumsy": clumsy,
}


def _lower(world: World, square: str, ms: int, off_centre: float | None = None) -> Gestures:
    world.drop(square, ms=ms, off_centre=off_centre)
    yield ms


def _rest(rng: Random) -> int:
    """Returns how long a piece rests. Most rests are short, but the whole range occurs."""
    return round(exp(rng.uniform(*map(log, REST_MS))))


def _has_pawn(world: World, square: str) -> bool:
    return any(piece.kind == "pawn" for piece in world.at(square))
