"""A game's grid on the lights: its chequering, and pieces that fill their cells in their rank's pattern."""

from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from controller.model.position import Position
from controller.present.lighting.canvas import Pixels, indices, pixels_of, position, rectangle
from controller.present.lighting.glyphs import INKS, Glyph, icon
from controller.present.lighting.palette import BLACK, Colour, colour_of, dim, mixed, take_turns
from controller.present.scene import Scene
from engine import Match, new_game, plugins
from engine.catalogue import player_counts
from engine.grid import WHOLE_BOARD, Grid
from engine.squares import INDEX, Square
from engine.tabletop import Piece

_LIGHT_CELL: Colour = (58, 58, 62)
_FAINT_CELL: Colour = (36, 36, 40)
_LIGHT_LEVEL, _REAL_LEVEL = 1.0, 0.78
"""A real piece is seen anyway, so its cell is dimmer."""
_DARK_CELL_SHARE = 0.78
"""Pieces are chequered too, or neighbours would merge."""
_TINT = 0.08
_INK_MS = 360
_PLAIN = Glyph(("#",))
_GAINED = Glyph(("w#", "#w"))
_PATTERNS = [Glyph(tuple(rows.split())) for rows in ("#. ..", ".# #.", "#. ##", "#. #.", "ww ##", "w# ##")]
"""Each differs from the rest from every side of the table, and with its dimmest LED covered."""


class Figure(NamedTuple):
    """How a piece fills its cell."""

    pattern: Glyph
    """As large as the cell."""
    colour: Colour
    level: float
    is_on_dark: bool


def pattern_of(game: str, rank: str) -> Glyph:
    """Returns the icon `RANK.cell`, or else a pattern that none of the game's first pieces has."""
    if not rank:
        return _PLAIN
    return icon(f"{rank}.cell", game) or opening_patterns(game).get(rank, _GAINED)


@plugins.cached
def opening_patterns(game: str) -> Mapping[str, Glyph]:
    """Returns a default pattern for each rank that a match starts with, the simplest for the commonest."""
    start = Position(Match.start(new_game(game, player_counts(game)[0])))
    counts = Counter(start.ranks.get(piece, "") for piece in start.pieces)
    ranks = sorted(filter(None, counts), key=lambda rank: (-counts[rank], rank))
    # Beside plain pieces, one with a rank must look like more, and not like less.
    patterns = _PATTERNS[::-1] if "" in counts else _PATTERNS if len(counts) > 1 else [_PLAIN]
    return dict(zip(ranks, patterns, strict=False))


def ink_at(inks: str, colour: Colour, now: int) -> Colour:
    """Returns a pattern's inks in turn, for a piece that has only one LED."""
    ink = inks[take_turns(now, len(inks), _INK_MS)]
    return INKS.get(ink, dim(colour, 0.4) if ink == "." else colour)


@lru_cache(maxsize=4)
def ground(grid: Grid) -> Pixels:
    """Returns the faint light of the empty grid, which shows its chequering and where it ends."""
    if grid is WHOLE_BOARD:
        return {}
    pixels: dict[int, bytes] = {}
    # Cells of several squares could not be counted without a chequering, so they always have a slight one.
    other = _LIGHT_CELL if grid.cell_size == 1 else _FAINT_CELL
    for name, squares in grid.cells.items():
        if not grid.is_dark(name):
            pixels |= pixels_of(indices(squares), _LIGHT_CELL)
        elif not grid.is_chequered:
            pixels |= pixels_of(indices(squares), other)
    return pixels


def figures(scene: Scene) -> Mapping[Piece, Figure]:
    """Returns the figure of each pawn that has a cell of several squares to itself."""
    return _figures(scene) if scene.grid.cell_size > 1 else {}


@lru_cache(maxsize=4)
def _figures(scene: Scene) -> Mapping[Piece, Figure]:
    grid, ranks, spots = scene.grid, scene.ranks, scene.game.tabletop.spots
    crowd = Counter(piece.spot for piece in scene.pieces)
    patterns = {rank: pattern_of(scene.game.name, rank) for rank in {"", *ranks.values()}}
    found = {}
    for piece in scene.pieces:
        hidden = None if piece in scene.light_pieces else scene.standing.intersection(spots[piece.spot])
        if crowd[piece.spot] == 1 and (
            figure := _figure(grid, piece, patterns[ranks.get(piece, "")], hidden)
        ):
            found[piece] = figure
    return found


@lru_cache(maxsize=2048)
def _figure(grid: Grid, piece: Piece, pattern: Glyph, hidden: frozenset[Square] | None) -> Figure | None:
    """`hidden` has the squares that a real piece covers, and is None for a piece of light."""
    if piece.kind != "pawn" or not (name := grid.name(piece.spot)):
        return None
    fitted = _fitted(pattern, grid.cell_size, tuple(square in (hidden or ()) for square in grid.cells[name]))
    level = _LIGHT_LEVEL if hidden is None else _REAL_LEVEL
    return Figure(fitted, colour_of(piece.label), level, grid.is_dark(name))


@lru_cache(maxsize=256)
def _fitted(pattern: Glyph, side: int, hidden: tuple[bool, ...]) -> Glyph:
    """Stretches a pattern to a cell, and turns it so that a real piece covers the least of it."""
    rows = [pattern.rows[y * pattern.height // side] for y in range(side)]
    stretched = Glyph(tuple("".join(row[x * len(row) // side] for x in range(side)) for row in rows))

    def loss(glyph: Glyph) -> int:
        covered = (ink for ink, is_hidden in zip("".join(glyph.rows), hidden, strict=False) if is_hidden)
        return sum({".": 0, "#": 1}.get(ink, 2) for ink in covered)

    return min(map(stretched.turned, range(4)), key=loss)


@lru_cache(maxsize=2048)
def figure_pixels(figure: Figure, corner: int, share: float = 1.0) -> Pixels:
    """Returns a figure's LEDs with its top left one on `corner`, at a share of its usual brightness."""
    pattern, colour, level, is_on_dark = figure
    squares = rectangle(*position(corner), pattern.width, pattern.height)
    level = min(1.0, level * share * (_DARK_CELL_SHARE if is_on_dark else 1))
    clear = mixed(BLACK if is_on_dark else _LIGHT_CELL, colour, _TINT)
    return {
        square: bytes(clear if ink == "." else dim(INKS.get(ink, colour), level))
        for square, ink in zip(squares, "".join(pattern.rows), strict=False)
    }


@lru_cache(maxsize=64)
def pieces_pixels(scene: Scene, pieces: frozenset[Piece] | None = None, share: float = 1.0) -> Pixels:
    """Returns the LEDs of those pieces that have a figure, or of all that have."""
    pixels: dict[int, bytes] = {}
    for piece, figure in figures(scene).items():
        if pieces is None or piece in pieces:
            pixels.update(figure_pixels(figure, INDEX[piece.spot], share))
    return pixels
