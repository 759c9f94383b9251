"""Pictures that take the whole board: the lobby, the address, a die's faces, a warning, a win and sleep."""

from collections.abc import Sequence
from urllib.parse import urlsplit

from controller.model import extras
from controller.present.lighting import options, signs
from controller.present.lighting.canvas import EDGE, EVERY_SQUARE, Canvas, indices, position, rectangle
from controller.present.lighting.glyphs import Glyph, beside, lettering, picture
from controller.present.lighting.palette import (
    BLACK,
    CYAN,
    WHITE,
    Colour,
    blink,
    breathe,
    colour_of,
    dim,
    take_turns,
)
from controller.present.lighting.signs import OK, Sign
from controller.present.scene import DIE_FIELDS, Scene
from engine import game_type
from engine.bots import is_outside
from engine.squares import SIZE

SEAT_CORNERS = {"red": (0, 0), "green": (9, 0), "blue": (9, 9), "yellow": (0, 9)}
"""The top left square of each seat's 7 × 7 corner."""

_SEATS_MS, _START_MS, _SETTINGS_MS = 3000, 1800, 1200
_LOBBY_MS = _SEATS_MS + _START_MS + _SETTINGS_MS
_CORNER_SQUARES = indices(("A1", "P1", "P16", "A16"))
_CENTRE = rectangle(7, 7, 2, 2)
_WAVE_STEP_MS = 120
_DISTANCES = [round(abs(complex(*position(square)) - 7.5 - 7.5j)) for square in EVERY_SQUARE]
_CIRCLES = [[square for square in EVERY_SQUARE if _DISTANCES[square] == radius] for radius in range(12)]
_FIELDS = [indices(field) for field in DIE_FIELDS]
_PILOT: Colour = (70, 70, 120)
# Slower than a menu's word, because this is to be typed as it goes by.
_ADDRESS_STEP_MS = 170


def lobby(canvas: Canvas, scene: Scene, elapsed: int) -> None:
    """Shows in turn who sits in each corner, what OK would start, that Next changes it, and any address."""
    elapsed %= _LOBBY_MS + (_address_ms(scene.address) if scene.address else 0)
    needs_phones = game_type(scene.game.name).needs_phones
    is_phone_missing = needs_phones and any(info.holder == "open" for info in scene.seats.values())
    if elapsed >= _LOBBY_MS:
        address(canvas, scene.address, elapsed - _LOBBY_MS)
    elif elapsed < _SEATS_MS:
        _seats(canvas, scene, elapsed, needs_phones=needs_phones)
    elif elapsed >= _SEATS_MS + _START_MS and scene.has_buttons:
        two_pictures(canvas, picture("settings"), picture("next").trimmed(), CYAN, elapsed)
    elif is_phone_missing or not scene.has_buttons:
        two_pictures(canvas, picture(scene.game.name), signs.joining(), WHITE, elapsed)
    else:
        two_pictures(canvas, picture(scene.game.name), OK.inked("n"), WHITE, elapsed)


def die_faces(canvas: Canvas, scene: Scene, elapsed: int) -> None:
    """Shows the numbers of a real die, each where a tap picks it. Pips would look like a roll."""
    colour, menu = colour_of(scene.prompt.seat), scene.prompt.menu
    chosen = menu.cursor if menu else None
    if chosen is None and (turn := take_turns(elapsed, 5, signs.SIGN_MS)) >= 3:
        hint = signs.tapping(elapsed) if turn == 4 and scene.may_tap else signs.with_next(lettering("1-6"))
        return signs.show(canvas, Sign(hint, colour))
    for face, field in enumerate(_FIELDS):
        if chosen is None:
            _number(canvas, face, colour)
        elif face == chosen:
            canvas.fill(field, dim(colour, 0.42))
            _number(canvas, face, WHITE)
        elif face // 3 == chosen // 3:
            _number(canvas, face, dim(colour, 0.4))
    if chosen is not None:
        options.show_centred(canvas, OK, 10 if chosen < 3 else 1, WHITE, elapsed)
    return None


def peek_warning(canvas: Canvas, scene: Scene, seat: str, now: int) -> None:
    """Shows whose secrets are coming: by colour, by symbol and by name."""
    colour = colour_of(seat)
    canvas.fill(EDGE, dim(colour, 0.6))
    canvas.stamp(beside(picture(seat).padded(7, 7), picture("eye"), gap=0), 1, 1, colour)
    name = extras.words(canvas.game, scene.language).say(f"seat.{seat}")
    canvas.fill(rectangle(0, 9, 16, 5), BLACK)
    options.caption(canvas, lettering(name), 9, WHITE, now)


def waves(canvas: Canvas, colours: Sequence[Colour], now: int) -> None:
    """Draws rings that spread from the centre, in each colour by turns."""
    for radius, circle in enumerate(_CIRCLES):
        wave, behind = divmod(now // _WAVE_STEP_MS - radius, 5)
        canvas.fill(circle, dim(colours[wave % len(colours)], (1.0, 0.7, 0.45, 0.25, 0.15)[behind]))


def asleep(canvas: Canvas, now: int) -> None:
    """Winks faintly, so that nobody takes the board for dead."""
    if not blink(now, 3000, 2 / 3):
        canvas.fill(_CENTRE, _PILOT)


def _seats(canvas: Canvas, scene: Scene, elapsed: int, *, needs_phones: bool) -> None:
    for seat, info in scene.seats.items():
        is_missing = needs_phones and info.holder == "open"
        word = info.level or ("phone" if info.holder == "phone" or is_missing else "person")
        glyph = lettering("?").padded(7, 7) if is_missing and not blink(elapsed, 1500) else None
        canvas.stamp(
            glyph or picture("bot" if is_outside(word) else word), *SEAT_CORNERS[seat], colour_of(seat)
        )
    for seat, corner in zip(SEAT_CORNERS, _CORNER_SQUARES, strict=True):
        is_free = seat not in scene.seats or scene.seats[seat].holder == "bot"
        if is_free and not needs_phones and not scene.draws_pieces:
            canvas.fill((corner,), dim(WHITE, breathe(elapsed, 1500, 0.3)))


def two_pictures(canvas: Canvas, above: Glyph, below: Glyph, colour: Colour, elapsed: int) -> None:
    options.show_centred(canvas, above, 1, colour, elapsed)
    options.show_centred(canvas, below, 10 if below.height <= 5 else 9, colour, elapsed)


def _number(canvas: Canvas, face: int, colour: Colour) -> None:
    glyph, (left, top) = lettering(str(face + 1)), position(_FIELDS[face][0])
    right = position(_FIELDS[face][-1])[0]
    # A free column on each side keeps neighbours apart.
    lefts = range(left + (left > 0), right - 1 - (right < 15))
    places = [(x, top + down) for down in (1, 2, 0) for x in reversed(lefts) if left <= x]
    left, top = min(places, key=lambda at: signs.hidden_dots(glyph, at[0], at[1], canvas.covered))
    canvas.stamp(glyph, left, top, colour)


def _address_ms(url: str) -> int:
    """Returns how long the address takes to go by once."""
    return (_address_letters(url).width + SIZE) * _ADDRESS_STEP_MS


def address(canvas: Canvas, url: str, elapsed: int) -> None:
    """Scrolls the phones' address across the board."""
    phone = picture("phone")
    canvas.stamp(phone, (SIZE - phone.width) // 2, 1, CYAN)
    canvas.stamp(_address_letters(url), SIZE - 1 - elapsed % _address_ms(url) // _ADDRESS_STEP_MS, 10, WHITE)


def _address_letters(url: str) -> Glyph:
    """Returns as little of the address as a phone needs: no scheme, and no path to the home page."""
    parts = urlsplit(url)
    return lettering(parts.netloc + parts.path.removesuffix("/phone"))
