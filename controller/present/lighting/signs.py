"""Signs: pictures that are laid over the game, wherever they hide the least and no piece hides them."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from controller.present.lighting.canvas import Canvas, rectangle
from controller.present.lighting.glyphs import Glyph, beside, lettering, picture, pips, stacked
from controller.present.lighting.palette import BLACK, WHITE, Colour, dim, take_turns
from engine.squares import SIZE

SIGN_MS = 1200
"""How long each of several signs stays."""
OK = lettering("ok").inked("w")
_PLATE_LEVEL = 0.42


class Sign(NamedTuple):
    """A picture, and the colour of its `#`."""

    glyph: Glyph
    colour: Colour = WHITE
    has_plate: bool = False
    """It stands on that colour, and not on black."""


def show(canvas: Canvas, sign: Sign, level: float = 1.0) -> None:
    place = _clear_place(canvas, sign.glyph, dim(sign.colour, _PLATE_LEVEL) if sign.has_plate else BLACK)
    canvas.stamp(sign.glyph, *place, sign.colour, level)


def show_in_turn(canvas: Canvas, signs: Sequence[Sign | None], elapsed: int) -> None:
    """Shows one sign after another. None leaves the whole game in view for its turn."""
    if signs and (sign := signs[take_turns(elapsed, len(signs), SIGN_MS)]):
        show(canvas, sign)


@lru_cache(maxsize=32)
def with_next(glyph: Glyph) -> Glyph:
    """Returns a picture which says that Next leads to this."""
    return stacked(glyph.trimmed(), picture("next").trimmed())


@lru_cache(maxsize=32)
def with_ok(glyph: Glyph) -> Glyph:
    """Returns a picture which says that OK takes this."""
    glyph = glyph.trimmed()
    return beside(glyph, OK, gap=2) if glyph.width <= 3 else stacked(glyph, OK)


def held(glyph: Glyph, elapsed: int) -> Glyph:
    """Returns a button's picture over a bar that fills, which means a long press."""
    filled = 1 + elapsed % SIGN_MS * glyph.width // SIGN_MS
    return stacked(glyph, Glyph((("w" * filled).ljust(glyph.width, "-"),)))


def joining() -> Glyph:
    return beside(lettering("+"), picture("phone").trimmed())


def tapping(elapsed: int) -> Glyph:
    """Returns a block that goes down and comes up again."""
    return picture("tap" if elapsed % SIGN_MS < SIGN_MS // 2 else "untap")


def show_die(
    canvas: Canvas, value: int, colour: Colour, *, tumbling: int | None = None, points: int | None = None
) -> None:
    """Shows a die. While it tumbles it shows another face, in the place where `value` will come to rest.

    `points` that differ from the die stand beside it, and the pips that are lost turn red.
    """
    glyph = pips(value, value if points is None else points)
    if points is not None and points != value:
        glyph = beside(glyph, lettering(str(points)).inked("w"))
    left, top = _clear_place(canvas, glyph, BLACK)
    canvas.fill(rectangle(left, top, 7, 7), dim(colour, _PLATE_LEVEL))
    canvas.stamp(pips(tumbling, tumbling) if tumbling else glyph, left, top, WHITE, 0.7 if tumbling else 1.0)


def show_word(canvas: Canvas, word: str | Glyph, colour: Colour, level: float = 1.0) -> None:
    """Shows a word's picture, or a picture that is given, on a sign of at least 7 × 7 squares."""
    glyph = picture(word, canvas.game) if isinstance(word, str) else word
    show(canvas, Sign(glyph.padded(7, 7), colour), level)


def hidden_dots(glyph: Glyph, left: int, top: int, covered: frozenset[int]) -> int:
    """Counts the picture's LEDs that pieces would cover there."""
    return (_ink(glyph) << top * SIZE + left & _mask(covered)).bit_count()


def _clear_place(canvas: Canvas, glyph: Glyph, background: Colour) -> tuple[int, int]:
    """Clears the best place for a picture, and returns its left column and top row."""
    needed = frozenset(canvas.needed | canvas.signed)
    left, top = _best_place(glyph, canvas.covered, needed, frozenset(canvas.wanted))
    area = rectangle(left, top, glyph.width, glyph.height)
    margin = rectangle(left - 1, top - 1, glyph.width + 2, glyph.height + 2)
    canvas.fill(set(margin) - needed - canvas.wanted, BLACK)
    canvas.fill(set(area) - canvas.needed, background)
    canvas.signed.update(area)
    return left, top


def _mask(squares: Iterable[int]) -> int:
    return sum(1 << square for square in squares)


@lru_cache(maxsize=128)
def _ink(glyph: Glyph) -> int:
    return _mask(y * SIZE + x for x, y, _ in glyph.dots())


@lru_cache(maxsize=2048)
def _frame_around(left: int, top: int, width: int, height: int) -> int:
    """Returns a sign's area with a margin, since a sign that touched a mark would merge with it."""
    return _mask(rectangle(left - 1, top - 1, width + 2, height + 2))


@lru_cache(maxsize=32)
def _best_place(
    glyph: Glyph, covered: frozenset[int], needed: frozenset[int], wanted: frozenset[int]
) -> tuple[int, int]:
    ink, width, height = _ink(glyph), glyph.width, glyph.height
    under_pieces, must_show, should_show = _mask(covered), _mask(needed), _mask(wanted)
    area = _mask(rectangle(0, 0, width, height))
    last_left, last_top = max(0, SIZE - width), max(0, SIZE - height)

    def cost(place: tuple[int, int]) -> float:
        left, top = place
        shift = top * SIZE + left
        return (
            300 * (area << shift & must_show).bit_count()
            + 40 * (_frame_around(left, top, width, height) & must_show).bit_count()
            + 200 * (ink << shift & under_pieces).bit_count()
            + 12 * (area << shift & should_show).bit_count()
            + 3 * (area << shift & under_pieces).bit_count()
            + abs(left - last_left / 2)
            + abs(top - last_top / 2)
        )

    return min(((left, top) for top in range(last_top + 1) for left in range(last_left + 1)), key=cost)
