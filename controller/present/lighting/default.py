"""The lights of a game that brings none, drawn from its pieces and offers.

A game's own `lights.py` replaces these functions one by one, and may call them.
"""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from controller.present.lighting import marks, signs
from controller.present.lighting.canvas import Canvas, Dot, Squares, indices, sides
from controller.present.lighting.glyphs import Glyph, Label, lettering, stacked
from controller.present.lighting.palette import WHITE, blink, breathe, colour_of, dim
from controller.present.lighting.pieces import draw as draw_piece
from controller.present.lighting.pieces import draw_pawn
from controller.present.lighting.screens import in_corner
from controller.present.lighting.shows import Playing, Show, seat_in
from controller.present.scene import Scene
from engine.tabletop import Piece, Spot

_FEW_TARGETS = 24
"""More lit squares than this would dazzle and hide the pieces, so they are dimmed."""
_DIE_MS = 1200


def board(canvas: Canvas, scene: Scene, now: int) -> None:
    """Makes each piece glow in its colour."""
    for piece in scene.pieces:
        squares = _squares(scene, piece.spot)
        # Around a piece of light, the rest of a large spot must not look like more of them.
        canvas.fill(squares, dim(colour_of(piece.label), 0.3 if piece in scene.light_pieces else 0.9))
        canvas.wanted.update(squares)


@lru_cache(maxsize=2)
def targets(scene: Scene) -> Squares:
    """Returns the squares on which the seat to decide may put a piece down."""
    spots = {offer.drop.spot for offer in scene.offers if offer.drop}
    return tuple(sorted(square for spot in spots for square in _squares(scene, spot)))


def turn(canvas: Canvas, scene: Scene, now: int, show: Playing | None) -> None:
    """Puts a halo on each piece that can move, and lights where a person's may go in the seat's colour."""
    colour = colour_of(scene.public.turn)
    sources = {offer.lift.spot for offer in scene.offers if offer.lift}
    lit = targets(scene)
    for spot in sorted(sources):
        around = set(sides(_squares(scene, spot))) - canvas.covered
        canvas.blend(around, WHITE, breathe(now) * 0.35)
        canvas.blend(_squares(scene, spot), WHITE, breathe(now) * 0.45)
    if len(lit) > _FEW_TARGETS or scene.prompt.code == "bot":
        canvas.fill(set(lit) - canvas.covered, dim(colour, 0.3 * breathe(now, 2400, 0.7)))
    else:
        # A piece that can be captured keeps its own colour half of the time.
        canvas.fill(lit if blink(now) else set(lit) - canvas.covered, colour)
        marks.echo(canvas, lit, colour, now)


def dot(scene: Scene, piece: Piece) -> Dot:
    """Returns the square and the colour that stand for a piece of light."""
    squares, colour = _squares(scene, piece.spot), colour_of(piece.label)
    return Dot(squares[0], colour) if piece.kind == "pawn" else Dot(squares[-1], dim(colour, 0.7))


def pieces(canvas: Canvas, scene: Scene, now: int) -> None:
    """Lights the `dot` of each piece of light. Pawns hide blocks."""
    labels, spots = [piece.label for piece in scene.pieces], scene.game.tabletop.spots
    for piece, its_dot in canvas.dots:
        if piece.kind == "pawn":
            draw_pawn(canvas, its_dot, now, is_alone=labels.count(piece.label) == len(spots[piece.spot]) == 1)
        else:
            draw_piece(canvas, *its_dot, now)


def scoreboard(canvas: Canvas, scene: Scene, now: int) -> None:
    """Shows each seat's score, or else its count of pieces on the board."""
    for seat in scene.game.seats:
        on_board = sum(piece.label == seat for piece in scene.pieces)
        draw_score(canvas, seat, scene.scores.get(seat, on_board), now)


def draw_score(canvas: Canvas, seat: str, score: int, now: int) -> None:
    """Draws a number in a seat's corner, under a bar of its colour that has a white dot for each hundred."""
    hundreds, rest = divmod(abs(score), 100)
    bar = Glyph((("w" * hundreds).ljust(7, "#")[:7],))
    # There is no room for a minus sign, so a negative number blinks.
    digits = lettering(f"{rest:02}" if hundreds else str(rest)).inked(
        "w" if score >= 0 or blink(now) else "-"
    )
    in_corner(canvas, seat, stacked(bar, digits))


def peek(canvas: Canvas, scene: Scene, elapsed: int) -> None:
    """Points to the phone, since only the game knows how to draw its secrets."""
    board(canvas, scene, elapsed)
    signs.show_word(canvas, "phone", colour_of(scene.prompt.seat))


def labels(scene: Scene) -> Mapping[tuple[str, ...], Label]:
    """Returns labels for the menu's words that no file of icons can know, by their path."""
    return {}


def _squares(scene: Scene, spot: Spot) -> Squares:
    return indices(scene.game.tabletop.spots[spot])


def _rolled(canvas: Canvas, args: Mapping[str, Any], elapsed: int) -> None:
    die = args.get("die")
    if isinstance(die, int) and 1 <= die <= 6:
        signs.show_die(canvas, die, colour_of(seat_in(args)))


SHOWS = {"rolled": Show(_DIE_MS, _rolled, is_sign=True, interrupts=True)}
