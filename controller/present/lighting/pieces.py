"""Pieces of light, the same in every game: each is one LED or one cell, and glides to wherever it goes."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

from controller.present.lighting import cells
from controller.present.lighting.canvas import (
    Canvas,
    Dot,
    Squares,
    between,
    corners,
    indices,
    position,
    sides,
)
from controller.present.lighting.palette import WHITE, Colour, blink, breathe, mixed
from controller.present.scene import Glide, Scene
from engine.squares import CORNERS, INDEX
from engine.tabletop import Piece

DotOf = Callable[[Scene, Piece], Dot]

HOME_SQUARES = {seat: INDEX[square] for seat, square in CORNERS.items()}
_GLIDE_MS, _STOP_MS = 600, 350
_LONG_LANDED_MS = 6000
_DEAL_MS, _LONGEST_DEAL_MS = 80, 1600
"""Pieces that come from the box together set out one after another."""
_LANDING_PLACE: Colour = (74, 78, 92)
_TAIL = (0.55, 0.25)


class Flight(NamedTuple):
    """A glide as it is drawn."""

    piece: Piece
    source: int
    target: Dot
    start: int
    changed_at: int
    """When the record moved the piece."""
    stops: Squares = ()
    figure: cells.Figure | None = None
    """How it looks, if it fills a cell."""

    @property
    def end(self) -> int:
        return self.start + _GLIDE_MS + _STOP_MS * len(self.stops)


def flights(scene: Scene, dot_of: DotOf) -> Sequence[Flight]:
    """Returns the latest glides. A match begins by dealing the pieces of light that it starts with."""
    since = scene.prompt_at - _LONG_LANDED_MS
    glides = [glide for glide in scene.glides if glide.at > since]
    first = scene.happenings[0] if scene.happenings else None
    if first and first.event.code == "match_started" and first.at > since:
        dealt = scene.light_pieces.difference(glide.piece for glide in glides)
        glides[:0] = (Glide(each, None, None, first.at) for each in scene.pieces if each in dealt)
    found, figures = [], cells.figures(scene)
    for at, together in groupby(glides, key=lambda glide: glide.at):
        change = list(together)
        gap = min(_DEAL_MS, _LONGEST_DEAL_MS // len(change))
        for number, (piece, spot, seat, _, route) in enumerate(change):
            target, figure = dot_of(scene, piece), figures.get(piece)
            if spot:
                source, *stops = (dot_of(scene, piece._replace(spot=each)).square for each in (spot, *route))
                found.append(Flight(piece, source, target, at, at, tuple(stops), figure))
            else:
                owner = piece.label if piece.label in HOME_SQUARES else seat if len(change) == 1 else None
                found.append(Flight(piece, _home(scene, owner, target.square), target, at + number * gap, at))
    return found


@lru_cache(maxsize=2)
def without(scene: Scene, flying: tuple[Flight, ...]) -> Scene:
    """Returns the scene with only the pieces that have landed."""
    if not flying:
        return scene
    landed = list(scene.pieces)
    for flight in flying:
        if flight.piece in landed:
            landed.remove(flight.piece)
    return replace(scene, pieces=landed)


@lru_cache(maxsize=2)
def light_only(scene: Scene) -> Scene:
    return replace(scene, pieces=[piece for piece in scene.pieces if piece in scene.light_pieces])


@lru_cache(maxsize=2)
def dots(scene: Scene, dot_of: DotOf) -> Sequence[tuple[Piece, Dot]]:
    """Returns the LED of each piece of light that fills no cell, blocks first. Pawns share out a spot."""
    found: list[tuple[Piece, Dot]] = []
    pawn_squares: set[int] = set()
    figures = cells.figures(scene)
    small = (piece for piece in scene.pieces if piece in scene.light_pieces and piece not in figures)
    for piece in sorted(small, key=lambda piece: piece.kind == "pawn"):
        dot = dot_of(scene, piece)
        if piece.kind == "pawn":
            choices = (dot.square, *indices(scene.game.tabletop.spots[piece.spot]))
            dot = dot._replace(
                square=next((each for each in choices if each not in pawn_squares), dot.square)
            )
            pawn_squares.add(dot.square)
        found.append((piece, dot))
    return found


@lru_cache(maxsize=2)
def shining(scene: Scene, dot_of: DotOf) -> frozenset[int]:
    """Returns the squares that show the pieces of light."""
    filled = cells.pieces_pixels(scene, scene.light_pieces)
    return frozenset(filled).union(dot.square for _, dot in dots(scene, dot_of))


def draw(canvas: Canvas, square: int, colour: Colour, now: int) -> None:
    """Lights a piece. On a square that is on offer, the piece and the offer take turns."""
    if square not in canvas.offered or blink(now, 1200, 0.4):
        canvas.fill((square,), colour)


def draw_pawn(canvas: Canvas, dot: Dot, now: int, *, is_alone: bool) -> None:
    """Lights a pawn, which shimmers as no square does.

    On a real piece it shines out at the sides. A seat's only pawn does so faintly anywhere, to be found.
    """
    swell = breathe(now, 1440, 0)
    draw(canvas, dot.square, mixed(dot.colour, WHITE, swell * 0.45), now)
    if dot.square in canvas.covered:
        taken = canvas.covered | canvas.offered | canvas.shining
        around = set(sides((dot.square,))) - taken or set(corners((dot.square,))) - taken
        canvas.blend(around, dot.colour, 0.5 + swell * 0.3)
        canvas.shining.update(around)
    elif is_alone and dot.colour not in canvas.reserved:
        canvas.blend(set(sides((dot.square,))) - canvas.needed - canvas.shining, dot.colour, swell * 0.3)


def clear_landing_places(canvas: Canvas, flying: Sequence[Flight]) -> None:
    """Greys the squares that pieces are flying to, where a game's own `board` may have drawn them already."""
    squares = [flight.target.square for flight in flying if not flight.figure]
    canvas.fill(squares, _LANDING_PLACE)
    canvas.shining.update(squares)


def draw_flights(canvas: Canvas, flying: Sequence[Flight], now: int) -> None:
    """Draws each piece on its way, with a tail that fades."""
    for flight in flying:
        if now >= flight.start:
            target, colour = flight.target
            legs = pairwise((flight.source, *flight.stops, target))
            path = [square for first, last in legs for square in (first, *between(first, last))]
            reached = (now - flight.start) * len(path) // (flight.end - flight.start)
            if flight.figure:
                canvas.paint(cells.figure_pixels(flight.figure, path[reached], 1.25))
                continue
            for square, share in zip(reversed(path[:reached]), _TAIL, strict=False):
                canvas.blend((square,), colour, share)
            canvas.fill((path[reached],), mixed(colour, WHITE, 0.25))


def square_of(scene: Scene, seat: str | None, flying: Sequence[Flight]) -> int | None:
    """Returns where a seat's first pawn stands, or has just set out from."""
    left = (flight.source for flight in flying if flight.piece.label == seat)
    stands = (INDEX[piece.spot] for piece in scene.pieces if piece.label == seat)
    return next(left, next(stands, HOME_SQUARES.get(seat or "")))


def _home(scene: Scene, seat: str | None, target: int) -> int:
    """Returns the corner at a seat's side, or with no seat the corner that is nearest to the target."""
    if seat and scene.grid.bottom:
        return INDEX["A16" if seat == scene.grid.bottom else "P1"]
    goal = complex(*position(target))
    nearest = min(HOME_SQUARES.values(), key=lambda home: abs(complex(*position(home)) - goal))
    return HOME_SQUARES.get(seat or "", nearest)
