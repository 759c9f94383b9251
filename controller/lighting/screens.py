"""Pictures that take the whole board: the lobby, a menu's option, and the frame of a scoreboard."""

from collections.abc import Sequence

from controller.lighting import address
from controller.lighting.canvas import EVERY_SQUARE, Canvas, position, rectangle
from controller.lighting.glyphs import Glyph, icon, lettering, picture, stamp
from controller.lighting.palette import CYAN, GO, GREY, SEAT_COLOURS, WHITE, Colour, colour_of, dim
from controller.lighting.rhythm import blink, breathe, take_turns
from controller.payloads import Menu
from controller.scene import Scene
from engine.bots import is_outside
from engine.squares import SIZE

QUARTERS = {"red": (0, 0), "green": (9, 0), "blue": (9, 9), "yellow": (0, 9)}
"""The top left square of each seat's 7 × 7 corner."""

_LOBBY_MS = 5400
_CAPTION_TOP = 9
_SCROLL_STEP_MS = 110
_SCROLL_REST_STEPS = 6
_WAVE_STEP_MS = 120
_DISTANCES = [round(abs(complex(*position(square)) - 7.5 - 7.5j)) for square in EVERY_SQUARE]
_CIRCLES = [[square for square in EVERY_SQUARE if _DISTANCES[square] == radius] for radius in range(12)]


def lobby(canvas: Canvas, scene: Scene, elapsed: int) -> None:
    """Who sits in each corner, then the game that OK would start, then any address for phones."""
    if scene.address:
        elapsed %= _LOBBY_MS + address.pass_ms(scene.address)
        if elapsed >= _LOBBY_MS:
            address.show(canvas, scene.address, elapsed - _LOBBY_MS)
            return
    if blink(elapsed, _LOBBY_MS, 0.67):
        for seat, info in scene.seats.items():
            word = info.level or ("phone" if info.holder == "phone" else "person")
            stamp(canvas, picture("bot" if is_outside(word) else word), *QUARTERS[seat], colour_of(seat))
        canvas.fill(rectangle(7, 7, 2, 2), dim(GO, breathe(elapsed)))
    else:
        _centre(canvas, picture(scene.game.name), 1, WHITE)
        if scene.has_buttons:
            _centre(canvas, lettering("ok"), _CAPTION_TOP + 1, GO)


def option(canvas: Canvas, menu: Menu, cursor: int, seat: str | None, elapsed: int) -> None:
    """Its picture, its word, and a row of dots that says where it stands among the others."""
    word = menu.options[cursor]
    named = [each for each in (seat, *menu.path, word) if each in SEAT_COLOURS]
    colour = colour_of(named[-1]) if named else CYAN
    label = canvas.labels.get((*menu.path, word))
    own = label.faces[take_turns(elapsed, len(label.faces), 1000)] if label else icon(word, canvas.game)
    if (*menu.path, word) == ("off",):
        own = icon("power")
    heading = own or (icon(menu.path[-1], canvas.game) if menu.path else None)
    if heading:
        _centre(canvas, heading, 1, colour)
    _caption(canvas, lettering(label.names["en"] if label else word), _CAPTION_TOP if heading else 5, elapsed)
    _dots(canvas, len(menu.options), cursor, colour)


def waves(canvas: Canvas, colours: Sequence[Colour], now: int) -> None:
    """Rings that spread from the centre, in each colour by turns."""
    for radius, circle in enumerate(_CIRCLES):
        wave, behind = divmod(now // _WAVE_STEP_MS - radius, 5)
        canvas.fill(circle, dim(colours[wave % len(colours)], (1.0, 0.7, 0.45, 0.25, 0.15)[behind]))


def _centre(canvas: Canvas, glyph: Glyph, top: int, colour: Colour) -> None:
    stamp(canvas, glyph, (SIZE - glyph.width) // 2, top, colour)


def _caption(canvas: Canvas, letters: Glyph, top: int, elapsed: int) -> None:
    spare = letters.width - SIZE
    if spare <= 0:
        _centre(canvas, letters, top, WHITE)
        return
    step = elapsed // _SCROLL_STEP_MS % (spare + 2 * _SCROLL_REST_STEPS)
    stamp(canvas, letters, -max(0, min(spare, step - _SCROLL_REST_STEPS)), top, WHITE)


def _dots(canvas: Canvas, count: int, cursor: int, colour: Colour) -> None:
    shown = min(count, SIZE)
    pitch = 2 if shown <= SIZE // 2 else 1
    width = (shown - 1) * pitch + 1
    dots = rectangle((SIZE - width) // 2, SIZE - 1, width, 1)[::pitch]
    canvas.fill(dots, dim(GREY, 0.8))
    canvas.fill((dots[cursor * shown // count],), colour)
