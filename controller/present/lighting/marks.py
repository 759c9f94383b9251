"""Marks on squares, the same in every game. Pieces sit on the LEDs, so each mark reaches around them."""

from collections.abc import Iterable, Sequence

from controller.payloads import Fix
from controller.present.lighting.canvas import Canvas, Squares, between, corners, indices, ring, sides
from controller.present.lighting.palette import (
    ALARM,
    ORANGE,
    WHITE,
    Colour,
    blink,
    breathe,
    colour_of,
    dim,
    take_turns,
)

_SPARK_STEP_MS = 90
_SPARK_PAUSE = 4
_RIPPLE_STEP_MS = 110
_STOP_MS = 300


def echo(canvas: Canvas, squares: Iterable[int], colour: Colour, now: int) -> None:
    """Winks around those of the squares that pieces cover, too briefly to be taken for a mark."""
    if canvas.has_large_cells or not blink(now, 1440, 0.17):
        return
    for square in canvas.covered.intersection(squares):
        in_view = [side for side in sides((square,)) if side not in canvas.covered]
        spare = [side for side in in_view if side not in canvas.needed]
        if spare:
            canvas.blend(spare, colour, 0.6)
        else:
            canvas.blend(in_view or ring((square,)), WHITE, 0.6)


def halo(canvas: Canvas, squares: Squares, colour: Colour, level: float) -> None:
    """Lights the squares and a steady ring around them."""
    canvas.blend(sides(squares), colour, level)
    canvas.blend(corners(squares), colour, level * 0.55)
    canvas.fill(squares, colour)
    canvas.needed.update(squares, ring(squares))


def cursor(canvas: Canvas, squares: Squares, colour: Colour, elapsed: int) -> None:
    """Blinks the squares that OK would choose, starting lit so that Next shows at once."""
    canvas.needed.update(squares)
    lit = blink(elapsed, 600, 0.6)
    for square in (
        canvas.covered.intersection(squares) if len(squares) <= 4 and not canvas.has_large_cells else ()
    ):
        around = [side for side in sides((square,)) if side not in squares]
        canvas.needed.update(around)
        if lit:
            canvas.blend(around, WHITE, 0.7)
    canvas.fill(squares, WHITE if lit else colour)


def countdown(canvas: Canvas, squares: Squares, colour: Colour, share_left: float) -> None:
    """Draws a ring that drains clockwise."""
    around = ring(squares)
    gone = (1 - share_left) * len(around)
    for order, square in enumerate(around):
        canvas.fill((square,), dim(colour, max(0.15, min(1.0, order + 1 - gone))))
    canvas.fill(squares, WHITE)
    canvas.needed.update(squares, around)


def ripple(canvas: Canvas, squares: Squares, colour: Colour, elapsed: int, reach: int = 4) -> None:
    """Draws a ring that spreads from the squares, and passes under pieces of light and squares on offer."""
    distance = 1 + elapsed // _RIPPLE_STEP_MS
    if distance <= reach:
        free = set(ring(squares, distance)) - canvas.offered - canvas.shining
        canvas.blend(free, colour, 1 - (distance - 1) / (reach + 1))


def routes(canvas: Canvas, each_route: Iterable[Sequence[Squares]], colour: Colour, now: int) -> None:
    """Lights the stops on the way to each destination dimly, and runs a spark along them in their order."""
    sparks: list[int] = []
    for *stops, end in each_route:
        squares = [square for stop in stops for square in stop]
        canvas.fill(squares, dim(colour, 0.55))
        canvas.needed.update(squares, end)
        sparks += (*stops, (), ())[take_turns(now, len(stops) + 2, _STOP_MS)]
    canvas.fill(sparks, dim(colour, 0.85))


def guide(canvas: Canvas, fixes: Sequence[Fix], now: int, *, mistake: bool) -> None:
    """Shows where pieces must go: empty what blinks in an ×, and fill what swells in a +.

    The first fix is bright, and the rest are dim.
    """
    first = fixes[0]
    source, target, colour = indices(first.source), indices(first.target), colour_of(first.label)
    if first.kind == "block":
        colour = ORANGE
    if source and target:
        _trail(canvas, between(source[0], target[0]), colour, now)
    for fix in fixes[1:]:
        canvas.fill(indices(fix.source), dim(ALARM if mistake else WHITE, 0.7 if blink(now) else 0.3))
        canvas.fill(indices(fix.target), dim(colour_of(fix.label), 0.55))
        canvas.wanted.update(indices((*fix.source, *fix.target)))
    if source:
        cross = source if canvas.has_large_cells else (*source, *corners(source))
        canvas.fill(cross, dim(ALARM if mistake else WHITE, 1.0 if blink(now, 420) else 0.35))
        canvas.needed.update(cross)
    if target:
        # A + would make a tile's neighbours look like part of it.
        around = () if target[1:] else sides(target)
        canvas.fill(around, dim(colour, breathe(now, 1000, 0.45) * 0.9))
        canvas.fill(target, dim(colour, 0.6) if blink(now, 1000, 0.25) else colour)
        canvas.needed.update(target, around)


def _trail(canvas: Canvas, path: Squares, colour: Colour, now: int) -> None:
    canvas.fill(path, dim(colour, 0.4))
    canvas.wanted.update(path)
    spark = now // _SPARK_STEP_MS % (len(path) + _SPARK_PAUSE)
    canvas.fill(path[spark : spark + 1], colour)
