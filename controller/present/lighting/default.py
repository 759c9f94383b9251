"""The lights of a game that brings none, drawn from its pieces and offers.

A game's own `lights.py` replaces these functions one by one, and may call them.
"""

from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from controller.present.lighting import marks, signs
from controller.present.lighting.canvas import Canvas, Squares, indices, rectangle, sides
from controller.present.lighting.glyphs import Label, lettering
from controller.present.lighting.palette import WHITE, Colour, blink, breathe, colour_of, dim
from controller.present.lighting.screens import SEAT_CORNERS
from controller.present.lighting.shows import Playing, Show
from controller.present.scene import Scene
from engine.protocol import scores_in
from engine.tabletop import Spot

_FEW_TARGETS = 24
"""More lit squares than this would dazzle and hide the pieces, so they are dimmed."""
_DIE_MS = 1200


def board(canvas: Canvas, scene: Scene, now: int) -> None:
    """Makes each piece glow in its colour."""
    for piece in scene.pieces:
        squares = _squares(scene, piece.spot)
        # Where the lights are the pieces, the rest of a large spot must not look like more of them.
        canvas.fill(squares, dim(colour_of(piece.label), 0.3 if scene.draws_pieces else 0.9))
        canvas.wanted.update(squares)


@lru_cache(maxsize=1)
def targets(scene: Scene) -> Squares:
    """Returns the squares on which the seat to decide may put a piece down."""
    spots = {offer.drop.spot for offer in scene.offers if offer.drop}
    return tuple(sorted(square for spot in spots for square in _squares(scene, spot)))


def turn(canvas: Canvas, scene: Scene, now: int, show: Playing | None) -> None:
    """Puts a halo on each piece that can move, and lights where pieces may go in the seat's colour."""
    colour = colour_of(scene.public.turn)
    sources = {offer.lift.spot for offer in scene.offers if offer.lift}
    lit = targets(scene)
    for spot in sorted(sources):
        around = set(sides(_squares(scene, spot))) - canvas.covered
        canvas.blend(around, WHITE, breathe(now) * 0.35)
        canvas.blend(_squares(scene, spot), WHITE, breathe(now) * 0.45)
        canvas.needed.update(_squares(scene, spot))
    if len(lit) > _FEW_TARGETS:
        canvas.fill(set(lit) - canvas.covered, dim(colour, 0.3 * breathe(now, 2400, 0.7)))
    else:
        # A piece that can be captured keeps its own colour half of the time.
        taken = {square for piece in scene.pieces for square in _squares(scene, piece.spot)}
        shown = lit if scene.draws_pieces or blink(now) else set(lit) - taken
        canvas.fill(shown, dim(colour, 0.45 if scene.prompt.code == "bot" else 1.0))
        canvas.needed.update(lit)
        marks.echo(canvas, lit, colour, now)


def pieces(canvas: Canvas, scene: Scene, now: int) -> None:
    """Lights one LED for each piece. Pawns hide blocks, and share out the squares of a spot."""
    pawns_seen: Counter[Spot] = Counter()
    for piece in sorted(scene.pieces, key=lambda piece: piece.kind == "pawn"):
        squares = _squares(scene, piece.spot)
        if piece.kind == "pawn":
            draw_piece(canvas, squares[pawns_seen[piece.spot] % len(squares)], colour_of(piece.label), now)
            pawns_seen[piece.spot] += 1
        else:
            draw_piece(canvas, squares[-1], dim(colour_of(piece.label), 0.7), now)


def draw_piece(canvas: Canvas, square: int, colour: Colour, now: int) -> None:
    """Lights a piece. Where `turn` has marked its square as needed, the piece and that mark take turns."""
    if square not in canvas.needed or blink(now, 800):
        canvas.fill((square,), colour)


def scoreboard(canvas: Canvas, scene: Scene, now: int) -> None:
    """Shows each seat's number in the public view's `scores`, or else its count of pieces on the board."""
    scores = scores_in(scene.public)
    for seat in scene.game.seats:
        draw_score(canvas, seat, scores.get(seat, sum(piece.label == seat for piece in scene.pieces)), now)


def draw_score(canvas: Canvas, seat: str, score: int, now: int) -> None:
    """Draws a number in a seat's corner, under a bar of its colour that has a white dot for each hundred."""
    left, top = SEAT_CORNERS[seat]
    hundreds, rest = divmod(abs(score), 100)
    canvas.fill(rectangle(left, top, 7, 1), colour_of(seat))
    canvas.fill(rectangle(left, top, min(7, hundreds), 1), WHITE)
    digits = lettering(f"{rest:02}" if hundreds else str(rest)).padded(7, 5)
    # There is no room for a minus sign, so a negative number blinks.
    canvas.stamp(digits, left, top + 2, WHITE, 1.0 if score >= 0 or blink(now) else 0.3)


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
    die, seat = args.get("die"), args.get("seat")
    if isinstance(die, int) and 1 <= die <= 6:
        signs.show_die(canvas, die, colour_of(seat if isinstance(seat, str) else None))


SHOWS = {"rolled": Show(_DIE_MS, _rolled, is_sign=True)}
