"""The lights of a game that brings none, drawn from its pieces and offers.

A game's own `lights.py` replaces these functions one by one, and may call them.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from controller.present.lighting import cells, marks, moves, signs
from controller.present.lighting.canvas import Canvas, Dot, Pixels, Squares, indices, pixels_of, sides
from controller.present.lighting.glyphs import Glyph, Label, lettering, stacked
from controller.present.lighting.palette import GOLD, WHITE, blink, breathe, colour_of, dim
from controller.present.lighting.pieces import draw as draw_piece
from controller.present.lighting.pieces import draw_pawn
from controller.present.lighting.screens import in_corner
from controller.present.lighting.shows import Playing, Show, seat_in
from controller.present.scene import Scene
from engine.squares import NAMES
from engine.tabletop import Piece, Spot

_FEW_TARGETS = 24
"""More lit squares than this would dazzle and hide the pieces, so they are dimmed."""
_DIE_MS = 1200
_LEFT_BEHIND = dim(GOLD, 0.36)
_IN_HAND = 0.45


class _Moves(NamedTuple):
    """What `turn` shows of a scene's offers."""

    movers: frozenset[Piece]
    """Those that fill their cells."""
    haloed: Sequence[Squares]
    """The spots of the others."""
    free: Squares
    """The destinations where no piece stands."""
    taken: Squares
    are_many: bool


def board(canvas: Canvas, scene: Scene, now: int) -> None:
    """Shows the grid, the last move, and each piece in its colour and the pattern of its rank."""
    still, occupied = _still(scene)
    canvas.paint(still)
    canvas.wanted.update(occupied)
    canvas.has_figures = True
    if scene.winning_spots:
        won = _squares(scene, *scene.winning_spots)
        canvas.blend(won, GOLD, breathe(now, 1200, 0))
        marks.echo(canvas, won, GOLD, now)
    if scene.grid.cell_size == 1 and scene.ranks:
        # A real piece hides all of such a cell, so the white of its pattern winks around it, between echoes.
        marked = (piece.spot for piece in scene.real_pieces if "w" in _inks(scene, piece))
        marks.echo(canvas, indices(marked), WHITE, now + 720)


@lru_cache(maxsize=2)
def _still(scene: Scene) -> tuple[Pixels, frozenset[int]]:
    """Returns what `board` paints in every frame, and the squares of the pieces."""
    figures, pieces = cells.figures(scene), {**cells.pieces_pixels(scene)}
    pieces |= cells.pieces_pixels(scene, scene.lifted, _IN_HAND)
    for piece in scene.pieces:
        if piece not in figures:
            # Around a piece of light, the rest of a tile must not look like more of them. A cell has one.
            level = 0.9 if piece not in scene.light_pieces else 0.7 if scene.grid.cell_size > 1 else 0.3
            pieces |= pixels_of(_squares(scene, piece.spot), dim(colour_of(piece.label), level))
    marked = pixels_of(_last_move(scene)[0], _LEFT_BEHIND)
    return {**cells.ground(scene.grid), **marked, **pieces}, frozenset(pieces)


@lru_cache(maxsize=2)
def _last_move(scene: Scene) -> tuple[frozenset[int], Squares]:
    """Returns the squares that the last move left empty, or else those beside it, and those it reached."""
    stood_on, moved = {piece.spot for piece in scene.pieces}, set(scene.last_move)
    marked, reached = _squares(scene, *moved - stood_on), _squares(scene, *moved & stood_on)
    if len(reached) == 1 and not marked:
        beside = (NAMES[square] for square in sides(reached))
        marked = indices(square for square in beside if scene.grid.name(square) and square not in stood_on)
    return frozenset(marked), reached


def _inks(scene: Scene, piece: Piece) -> str:
    return "".join(cells.pattern_of(scene.game.name, scene.ranks.get(piece, "")).rows)


@lru_cache(maxsize=2)
def targets(scene: Scene) -> Squares:
    """Returns the squares on which the seat to decide may put a piece down."""
    return tuple(sorted(_squares(scene, *{offer.drop.spot for offer in scene.offers if offer.drop})))


@lru_cache(maxsize=2)
def _moves(scene: Scene) -> _Moves:
    movers, figures = {offer.lift for offer in scene.offers if offer.lift}, cells.figures(scene)
    # A question is about a piece that is down, unless no sensor can find that piece.
    is_down = scene.prompt.code == "question" and movers and not scene.lifted
    spots = {offer.drop.spot for offer in moves.in_view(scene) if offer.drop and not is_down}
    stood_on = {piece.spot for piece in scene.pieces if piece not in scene.lifted}
    return _Moves(
        frozenset(movers.intersection(figures) - scene.lifted),
        [_squares(scene, spot) for spot in sorted({piece.spot for piece in movers.difference(figures)})],
        _squares(scene, *spots - stood_on),
        _squares(scene, *spots & stood_on),
        len(spots) > _FEW_TARGETS and movers.isdisjoint(figures),
    )


def turn(canvas: Canvas, scene: Scene, now: int, show: Playing | None) -> None:
    """Makes each piece that can move swell and fade, and lights where a person's may go."""
    movers, haloed, free, taken, are_many = _moves(scene)
    if movers:
        canvas.paint(cells.pieces_pixels(scene, movers, round(breathe(now, low=0.55) * 1.2, 1)))
    for squares in haloed:
        canvas.blend(set(sides(squares)) - canvas.covered, WHITE, breathe(now) * 0.35)
        canvas.blend(squares, WHITE, breathe(now) * 0.45)
    marked, reached = _last_move(scene)
    if reached and not scene.lifted and blink(now, 1440, 0.17):
        canvas.blend(reached, GOLD, 0.8)
    if are_many or scene.prompt.code == "bot":
        faint = dim(colour_of(scene.public.turn), 0.3 * breathe(now, 2400, 0.7))
        canvas.fill(set(free) - canvas.covered - marked, faint)
    elif free or taken:
        colour = moves.target_colour(scene)
        canvas.reserved.add(colour)
        # A piece that can be captured keeps its own colour half of the time.
        canvas.fill(free + taken if blink(now) else free, colour)
        marks.echo(canvas, free + taken, colour, now)


def dot(scene: Scene, piece: Piece) -> Dot:
    """Returns the square and the colour that stand for a piece of light."""
    squares, colour = _squares(scene, piece.spot), colour_of(piece.label)
    return Dot(squares[0], colour) if piece.kind == "pawn" else Dot(squares[-1], dim(colour, 0.7))


def pieces(canvas: Canvas, scene: Scene, now: int) -> None:
    """Lights each piece of light: all of its cell if it fills one, and else its `dot`. Pawns hide blocks."""
    if not canvas.has_figures:
        canvas.paint(cells.pieces_pixels(scene))
    labels, spots = [piece.label for piece in scene.pieces], scene.game.tabletop.spots
    for piece, (square, colour) in canvas.dots:
        ink = cells.ink_at(_inks(scene, piece), colour, now) if piece in scene.ranks else colour
        its_dot = Dot(square, ink)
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


def _squares(scene: Scene, *spots: Spot) -> Squares:
    return indices(square for spot in spots for square in scene.game.tabletop.spots[spot])


def _rolled(canvas: Canvas, args: Mapping[str, Any], elapsed: int) -> None:
    die = args.get("die")
    if isinstance(die, int) and 1 <= die <= 6:
        signs.show_die(canvas, die, colour_of(seat_in(args)))


SHOWS = {"rolled": Show(_DIE_MS, _rolled, is_sign=True, interrupts=True)}
