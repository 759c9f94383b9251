"""Finds the place for a sign: where it hides the least, and pieces hide the least of it."""

from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

from controller.present.lighting.canvas import Canvas, position, rectangle
from controller.present.lighting.glyphs import Glyph
from engine.squares import SIZE


class Room(NamedTuple):
    """The squares that decide where a sign goes."""

    needed: frozenset[int]
    wanted: frozenset[int]
    covered: frozenset[int]
    shining: frozenset[int]
    near: int | None
    """The square that it should lie beside, or None for the centre."""


def room_on(canvas: Canvas, near: int | None = None) -> Room:
    needed = frozenset(canvas.needed | canvas.signed).union(() if near is None else (near,))
    return Room(needed, frozenset(canvas.wanted), canvas.covered, frozenset(canvas.shining), near)


@lru_cache(maxsize=64)
def best_place(glyph: Glyph, room: Room, *, squeezed: bool) -> tuple[int, int] | None:
    """Returns the left column and top row of the best place, if the picture has room anywhere.

    A `squeezed` one makes do with a place where pieces and a few needed squares show through it.
    """
    # What is white must be read dot by dot: with one hidden, a 6 is a 5.
    ink, lettered = _ink(glyph), _mask(y * SIZE + x for x, y, its in glyph.dots() if its == "w")
    needed, wanted, covered, shining = map(_mask, room[:4])
    hiding, tolerated = covered | shining | needed, ink.bit_count() // 6
    best, least = None, float("inf")
    for distance, first, area, surround in _places(glyph.width, glyph.height, room.near):
        if distance >= least:
            break
        if area & needed and not (squeezed and (ink << first & needed).bit_count() <= tolerated):
            continue
        hidden = (ink << first & hiding).bit_count()
        cost = (
            300 * (area & needed).bit_count()
            + 200 * hidden
            + 400 * (lettered << first & hiding).bit_count()
            + 40 * (surround & needed | area & shining).bit_count()
            + 12 * (area & wanted).bit_count()
            + 3 * (area & covered).bit_count()
            + distance
        )
        if (squeezed or hidden <= tolerated) and cost < least:
            best, least = position(first), cost
    return best


def hidden_dots(glyph: Glyph, left: int, top: int, covered: frozenset[int]) -> int:
    """Counts the picture's LEDs that pieces would cover there."""
    return (_ink(glyph) << top * SIZE + left & _mask(covered)).bit_count()


def _mask(squares: Iterable[int]) -> int:
    return sum(1 << square for square in squares)


@lru_cache(maxsize=128)
def _ink(glyph: Glyph) -> int:
    return _mask(y * SIZE + x for x, y, _ in glyph.dots())


@lru_cache(maxsize=32)
def _places(width: int, height: int, near: int | None) -> list[tuple[float, int, int, int]]:
    """Returns each place's distance from where it should be, its first square, its area, and that area with
    a margin, since a sign that touched a mark would merge with it. The nearest come first.
    """
    x, y = (SIZE / 2 - 0.5,) * 2 if near is None else position(near)
    return sorted(
        (
            abs(left + (width - 1) / 2 - x) + abs(top + (height - 1) / 2 - y),
            top * SIZE + left,
            _columns(left, width) & _rows(top, height),
            _columns(left - 1, width + 2) & _rows(top - 1, height + 2),
        )
        for top in range(SIZE + 1 - height)
        for left in range(SIZE + 1 - width)
    )


@cache
def _columns(left: int, width: int) -> int:
    return _mask(rectangle(left, 0, width, SIZE))


@cache
def _rows(top: int, height: int) -> int:
    return _mask(rectangle(0, top, SIZE, height))
