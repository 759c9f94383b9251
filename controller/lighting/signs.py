"""Signs: pictures that are laid over the game, wherever they hide the least and no piece hides them."""

from collections.abc import Iterable
from functools import lru_cache

from controller.lighting.canvas import Canvas, rectangle
from controller.lighting.glyphs import Glyph, lettering, picture, pips, stamp
from controller.lighting.palette import BLACK, WHITE, Colour, dim
from controller.lighting.rhythm import breathe
from engine.squares import SIZE

_PLATE_LEVEL = 0.42
_BLANK = Glyph(("." * 7,) * 7)


def show_die(canvas: Canvas, value: int, colour: Colour, *, tumbling: int | None = None) -> None:
    """While it tumbles it shows another face, in the place where `value` will come to rest."""
    left, top = _place(canvas, pips(value))
    _clear(canvas, left, top, _BLANK)
    canvas.fill(rectangle(left, top, 7, 7), dim(colour, _PLATE_LEVEL))
    stamp(canvas, pips(tumbling or value), left, top, WHITE, 0.7 if tumbling else 1.0)


def show_picture(canvas: Canvas, glyph: Glyph, colour: Colour, level: float = 1.0) -> None:
    """Pictures that take turns stay in one place, so their own shape has no say in where."""
    glyph = glyph.padded(7, 7)
    left, top = _place(canvas, Glyph(("." * glyph.width,) * glyph.height))
    _clear(canvas, left, top, glyph)
    stamp(canvas, glyph, left, top, colour, level)


def show_word(canvas: Canvas, word: str, colour: Colour, level: float = 1.0) -> None:
    show_picture(canvas, picture(word, canvas.game), colour, level)


def ask_for_ok(canvas: Canvas, colour: Colour, now: int) -> None:
    """The letters OK on a plate in the colour of whoever is to press it."""
    letters = lettering("ok").padded(9, 7)
    left, top = _place(canvas, letters)
    canvas.fill(rectangle(left, top, letters.width, letters.height), dim(colour, _PLATE_LEVEL))
    stamp(canvas, letters, left, top, WHITE, breathe(now, low=0.7))


def _clear(canvas: Canvas, left: int, top: int, glyph: Glyph) -> None:
    canvas.fill(rectangle(left, top, glyph.width, glyph.height), BLACK)
    margin = rectangle(left - 1, top - 1, glyph.width + 2, glyph.height + 2)
    canvas.fill(set(margin) - canvas.needed - canvas.wanted, BLACK)


def _mask(squares: Iterable[int]) -> int:
    return sum(1 << square for square in squares)


def _place(canvas: Canvas, glyph: Glyph) -> tuple[int, int]:
    return _best_place(glyph, canvas.covered, frozenset(canvas.needed), frozenset(canvas.wanted))


@lru_cache(maxsize=32)
def _best_place(
    glyph: Glyph, covered: frozenset[int], needed: frozenset[int], wanted: frozenset[int]
) -> tuple[int, int]:
    under_pieces, must_show, should_show = _mask(covered), _mask(needed), _mask(wanted)
    area = _mask(rectangle(0, 0, glyph.width, glyph.height))
    ink = _mask(y * SIZE + x for y, row in enumerate(glyph.rows) for x, dot in enumerate(row) if dot != ".")
    last_left, last_top = SIZE - glyph.width, SIZE - glyph.height

    def cost(place: tuple[int, int]) -> float:
        left, top = place
        shift = top * SIZE + left
        return (
            300 * (area << shift & must_show).bit_count()
            + 200 * (ink << shift & under_pieces).bit_count()
            + 12 * (area << shift & should_show).bit_count()
            + 3 * (area << shift & under_pieces).bit_count()
            + abs(left - last_left / 2)
            + abs(top - last_top / 2)
        )

    return min(((left, top) for top in range(last_top + 1) for left in range(last_left + 1)), key=cost)
