"""The lobby: the game's own board, what the buttons offer, and for a moment any change of seats."""

from dataclasses import replace
from functools import lru_cache
from random import Random

from controller.model.position import Position
from controller.present.lighting import screens
from controller.present.lighting.canvas import CIRCLES, Canvas, rectangle, sides
from controller.present.lighting.glyphs import Glyph, beside, lettering, picture, small
from controller.present.lighting.palette import BLACK, CYAN, WHITE, breathe, colour_of, dim, page_at
from controller.present.lighting.pieces import HOME_SQUARES
from controller.present.lighting.signs import NEXT, OK
from controller.present.scene import Scene
from engine import CHANCE, Match, game_type
from engine.protocol import Game
from engine.squares import SIZE

_BOARD_MS, _OFFER_MS, _SEATS_MS = 3600, 1800, 2400
_GLEAM_STEP_MS, _GLEAM_STEPS = 120, 16
_SHOWCASE_LEVEL = 1.6
"""In a match the board is dim, so that marks stand out. Here nothing has to."""
_FEW_LIT = SIZE * SIZE // 4
"""A board with fewer lit squares does not tell which game it is."""
_SHADES_OF_A_GRID = 2
"""Nor does an empty grid."""
_MOST_DEALT = 200
_LINE_TOP = 10
_NEXT_TWICE = beside(lettering("2").inked("w"), NEXT)


@lru_cache(maxsize=1)
def opening(scene: Scene) -> Scene:
    """Returns the scene of a match that has just been set out, for the game to paint its board from."""
    start = _set_out(scene.game)
    pieces = start.pieces
    return replace(
        scene, public=start.public, pieces=pieces, light_pieces=frozenset(pieces), ranks=start.ranks
    )


def _set_out(game: Game) -> Position:
    """Returns the first position in which somebody decides. The real match will be dealt afresh."""
    match, rng = Match.start(game), Random(0)
    while match.state.actor == CHANCE and match.length < _MOST_DEALT:
        match = match.play(rng.choice(match.state.actions()))
    return Position(match)


def paint(canvas: Canvas, scene: Scene, now: int) -> None:
    """Finishes the picture of the lobby, on a canvas that has the game's board."""
    needs_phones = game_type(scene.game.name).needs_phones
    offers = _offers(scene, needs_phones=needs_phones)
    pages = [("board", _BOARD_MS), *((word, _OFFER_MS) for word in offers)]
    pages += [("address", screens.address_ms(scene.address))] if scene.address else []
    pages += [("board", 2 * _BOARD_MS)]
    elapsed, shows_seats = now - scene.prompt_at, False
    if scene.happenings and scene.happenings[-1].at >= scene.prompt_at:
        elapsed = now - scene.happenings[-1].at
        shows_seats = elapsed < _SEATS_MS and "seat" in scene.happenings[-1].event.args
    page, into = ("seats", elapsed) if shows_seats else page_at(pages, elapsed)

    board = canvas.frame()
    if page == "seats":
        canvas.fade(0.25)
        screens.seats(canvas, scene.seats, needs_phones=needs_phones)
    elif _is_bare(board):
        canvas.fade(1 if page == "board" else 0)
        screens.centred(canvas, picture(scene.game.name), 5 if page == "board" else 1, WHITE, into)
    else:
        canvas.load(_showcase(board, min(into // _GLEAM_STEP_MS, _GLEAM_STEPS) if page == "board" else 0))
    if page == "address":
        _clear_from(canvas, _LINE_TOP - 1)
        screens.address_line(canvas, scene.address, into)
    elif page in offers:
        button, outcome = offers[page]
        offer(canvas, button, small(outcome), into)
    _corners(canvas, scene, now, invites=not needs_phones and not scene.draws_pieces)


def offer(canvas: Canvas, button: Glyph, outcome: Glyph, elapsed: int) -> None:
    """Writes a line across the lower half of the board: the button to press, and then what it gives."""
    line = beside(button.trimmed(), outcome.trimmed(), gap=2).padded(0, 5)
    top = _LINE_TOP - (line.height > 5)
    _clear_from(canvas, top - 1)
    screens.centred(canvas, line, top, CYAN, elapsed)


def _offers(scene: Scene, *, needs_phones: bool) -> dict[str, tuple[Glyph, Glyph]]:
    is_phone_missing = needs_phones and any(info.holder == "open" for info in scene.seats.values())
    if is_phone_missing or not scene.has_buttons:
        offers = {"join": (lettering("+"), picture("phone"))}
    else:
        offers = {"start": (OK, picture("start"))}
    if scene.has_buttons and scene.prompt.menu:
        words = [word for word in scene.prompt.menu.options[1:3] if word in ("guide", "quick")]
        for word, presses in zip(words or ["settings"], (NEXT, _NEXT_TWICE), strict=False):
            offers[word] = (presses, picture(word))
    return offers


def _clear_from(canvas: Canvas, top: int) -> None:
    canvas.fill_as_read(rectangle(0, top, SIZE, SIZE - top), BLACK)


def _corners(canvas: Canvas, scene: Scene, now: int, *, invites: bool) -> None:
    """Lights a person's corner around their pawn, a bot's as its pawn of light, and a free one in white."""
    for seat, home in HOME_SQUARES.items():
        if seat in scene.seats:
            around = () if scene.seats[seat].holder == "bot" else sides((home,))
            canvas.fill((home, *around), colour_of(seat))
        elif invites:
            canvas.fill((home,), dim(WHITE, breathe(now, 2400, 0.3)))


@lru_cache(maxsize=32)
def _showcase(board: bytes, step: int) -> bytes:
    """Returns the board brightened, with a gleam that has spread so many steps from the centre."""
    shown = bytearray(board)
    for radius, circle in enumerate(CIRCLES):
        level = _SHOWCASE_LEVEL * {1: 1.25, 2: 1.5, 3: 1.3, 4: 1.12}.get(step - radius, 1)
        for at in (3 * square for square in circle):
            if brightest := max(board[at : at + 3]):
                shown[at : at + 3] = (
                    int(value * min(level, 255 / brightest)) for value in board[at : at + 3]
                )
    return bytes(shown)


@lru_cache(maxsize=32)
def _is_bare(board: bytes) -> bool:
    lit = [colour for at in range(0, len(board), 3) if any(colour := board[at : at + 3])]
    return len(lit) < _FEW_LIT or len(set(lit)) <= _SHADES_OF_A_GRID
