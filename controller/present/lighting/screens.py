"""Pictures that take the whole board: a menu, the address, a code, a die's faces, the seats and sleep."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from urllib.parse import urlsplit

from controller.model import extras
from controller.payloads import Menu, SeatInfo
from controller.present.lighting import signs
from controller.present.lighting.canvas import (
    EDGE,
    EVERY_SQUARE,
    Canvas,
    indices,
    position,
    rectangle,
)
from controller.present.lighting.glyphs import Glyph, Label, beside, icon, lettering, picture, small, stacked
from controller.present.lighting.palette import (
    BLACK,
    CYAN,
    GO,
    GREY,
    SEAT_COLOURS,
    WHITE,
    Colour,
    blink,
    colour_of,
    dim,
    take_turns,
)
from controller.present.lighting.placing import hidden_dots
from controller.present.lighting.signs import NEXT, OK, Sign, hint_delay
from controller.present.scene import DIE_FIELDS, Scene
from engine.protocol import BOT_LEVELS
from engine.squares import SIZE

SEAT_CORNERS = {"red": (0, 0), "green": (9, 0), "blue": (9, 9), "yellow": (0, 9)}
"""The top left square of each seat's 7 × 7 corner."""

_CENTRE = rectangle(7, 7, 2, 2)
_FIELDS = [indices(field) for field in DIE_FIELDS]
_PILOT: Colour = (70, 70, 120)
# Slower than a menu's word, because this is to be typed as it goes by.
_ADDRESS_STEP_MS = 170
_SCROLL_STEP_MS = 90
_SCROLL_GAP = 6
_SWAY_MS = 700
_CODE_MS = 3 * signs.SIGN_MS
_LAYOUTS = ((1, 9), (0, 9), (0, 8), (8, 1), (8, 0), (7, 0))
"""The top rows of the picture and of the name, the best-looking first."""
_NAME_ALONE = tuple((0, top) for top in (5, 4, 6, 3, 7, 2, 8, 1, 9, 0))


def die_faces(canvas: Canvas, scene: Scene, elapsed: int) -> None:
    """Shows the numbers of a real die, each where a tap picks it. Pips would look like a roll."""
    colour, menu = colour_of(scene.prompt.seat), scene.prompt.menu
    chosen = menu.cursor if menu else None
    turn = take_turns(elapsed, 5, signs.SIGN_MS)
    if chosen is None and turn >= 3 and elapsed >= hint_delay(scene, ("roll",)):
        hint = (signs.tapping(elapsed),) if turn == 4 and scene.may_tap else (lettering("1-6"), NEXT)
        signs.show(canvas, Sign(hint, colour))
        return
    for face, field in enumerate(_FIELDS):
        if chosen is None:
            _number(canvas, face, colour)
        elif face == chosen:
            canvas.fill(field, dim(colour, 0.42))
            _number(canvas, face, WHITE)
        elif face // 3 == chosen // 3:
            _number(canvas, face, dim(colour, 0.4))
    if chosen is not None:
        canvas.needed.update(rectangle(0, chosen // 3 * 8, SIZE, 8))
        signs.show(canvas, Sign((OK,)))


def peek_warning(canvas: Canvas, scene: Scene, seat: str, now: int) -> None:
    """Shows whose secrets are coming: by colour, by symbol and by name."""
    colour = colour_of(seat)
    canvas.fill(EDGE, dim(colour, 0.6))
    canvas.write(beside(picture(seat).padded(7, 7), picture("eye"), gap=0), 1, 1, colour)
    name = extras.words(canvas.game, scene.language).say(f"seat.{seat}")
    canvas.fill_as_read(rectangle(0, 9, SIZE, 5), BLACK)
    _caption(canvas, lettering(name), 9, WHITE, now)


def asleep(canvas: Canvas, now: int) -> None:
    """Winks faintly, so that nobody takes the board for dead."""
    if not blink(now, 3000, 2 / 3):
        canvas.fill(_CENTRE, _PILOT)


def seats(canvas: Canvas, holders: Mapping[str, SeatInfo], *, needs_phones: bool = False) -> None:
    """Shows who sits in each corner. A bot has a dot for each level, and a missing phone is grey."""
    for seat, info in holders.items():
        is_missing = needs_phones and info.holder == "open"
        word = "bot" if info.level else "phone" if info.holder == "phone" or is_missing else "person"
        figure = small(picture(word))
        if info.level in BOT_LEVELS:
            level = ".".join("w" * (1 + BOT_LEVELS.index(info.level)))
            figure = stacked(figure, Glyph((level,)))
        if is_missing:
            figure = beside(figure, lettering("?").inked("w"))
        in_corner(canvas, seat, figure)


def in_corner(canvas: Canvas, seat: str, glyph: Glyph) -> None:
    """Shows a picture in the middle of a seat's corner, in its colour."""
    canvas.stamp(glyph.padded(7, 7).turned(canvas.facing), *SEAT_CORNERS[seat], colour_of(seat))


def _number(canvas: Canvas, face: int, colour: Colour) -> None:
    glyph, (left, top) = lettering(str(face + 1)).turned(canvas.facing), position(_FIELDS[face][0])
    right = position(_FIELDS[face][-1])[0]
    if glyph.width > glyph.height:
        # Lying on their sides they are as wide as their fields, so the middle one stands apart.
        places = [(left, top + down) for down in ((4, 5) if face % 3 == 1 else (0, 1))]
    else:
        # A free column on each side keeps neighbours apart.
        lefts = range(left + (left > 0), right - 1 - (right < 15))
        places = [(x, top + down) for down in (1, 2, 0) for x in reversed(lefts)]
    left, top = min(places, key=lambda at: hidden_dots(glyph, at[0], at[1], canvas.covered))
    canvas.stamp(glyph, left, top, colour)


def address_ms(url: str) -> int:
    """Returns how long the address takes to go by once."""
    return (_address_letters(url).width + SIZE) * _ADDRESS_STEP_MS


def address(canvas: Canvas, url: str, elapsed: int) -> None:
    """Scrolls the phones' address across the board."""
    phone = picture("phone")
    canvas.write(phone, (SIZE - phone.width) // 2, 1, CYAN)
    address_line(canvas, url, elapsed)


def address_line(canvas: Canvas, url: str, elapsed: int) -> None:
    canvas.write(_address_letters(url), SIZE - 1 - elapsed % address_ms(url) // _ADDRESS_STEP_MS, 10, WHITE)


def _address_letters(url: str) -> Glyph:
    """Returns as little of the address as a phone needs: no scheme, and no path to the home page."""
    parts = urlsplit(url)
    return lettering(parts.netloc + parts.path.removesuffix("/phone"))


def reset_code(canvas: Canvas, code: str, elapsed: int) -> None:
    """Scrolls the code for a new owner's password, under a padlock."""
    padlock, digits = picture("password"), lettering(code)
    canvas.write(padlock, (SIZE - padlock.width) // 2, 1, CYAN)
    canvas.write(digits, SIZE - 1 - elapsed // _ADDRESS_STEP_MS % (digits.width + SIZE), 10, WHITE)


def claim_code(canvas: Canvas, scene: Scene, now: int) -> bool:
    """Shows the code that a phone must send. Returns False if there is none, or while the game has its turn.

    With one dot hidden a 6 is a 5, so the code scrolls unless it has a place that is clear of pieces.
    """
    claim = scene.prompt.claim
    if not (claim and scene.claim_code) or scene.claim_shown_at is None:
        return False
    into = (now - scene.claim_shown_at) % (_CODE_MS + signs.SIGN_MS)
    if into >= _CODE_MS:
        return False
    digits, covered = lettering(scene.claim_code), canvas.covered_as_read
    picture_top, top = _clearest_layout(_LAYOUTS, covered)
    centred(canvas, signs.claim_picture(claim.match), picture_top, colour_of(claim.seat), into)
    left = _clearest_lefts(digits, top, covered)[0]
    if hidden_dots(digits, left, top, covered):
        left = SIZE - into * (SIZE + digits.width) // _CODE_MS
    canvas.write(digits, left, top, WHITE)
    return True


def menu_word(canvas: Canvas, scene: Scene, menu: Menu, cursor: int, elapsed: int) -> None:
    """Shows the word under the cursor: picture, name, and dots for its place. A set value is green."""
    word = menu.options[cursor]
    named = [each for each in (scene.prompt.seat, *menu.path, word) if each in SEAT_COLOURS]
    colour = colour_of(named[-1]) if named else CYAN
    path = (*menu.path, word)
    heading = _picture(canvas, path, elapsed)
    letters = lettering(name_of(canvas, scene, path))
    is_present = word == scene.present

    canvas.fill(EVERY_SQUARE, BLACK)
    picture_top, name_top = _clearest_layout(_LAYOUTS if heading else _NAME_ALONE, canvas.covered_as_read)
    if heading:
        centred(canvas, heading, picture_top + (7 - heading.height) // 2, colour, elapsed)
    _caption(canvas, letters, name_top, GO if is_present else WHITE, elapsed)
    if is_present:
        canvas.fill_as_read(rectangle(0, name_top + 5, SIZE, 1), dim(GO, 0.55))
    present = menu.options.index(scene.present) if scene.present in menu.options else None
    _dots(canvas, len(menu.options), cursor, present)


def name_of(canvas: Canvas, scene: Scene, path: tuple[str, ...]) -> str:
    """Returns a word of a menu in the board's language. A `lights` phrase is its shorter form."""
    word = path[-1]
    if label := canvas.labels.get(path):
        return label.names.get(scene.language) or label.names["en"]
    if word.isdigit():
        return word
    own = scene.prompt.menu.phrases.get(word) if scene.prompt.menu else None
    if own and own.game:
        return extras.words(own.game, scene.language).first([own.key], word)
    keys = [own.key.removeprefix("menu.") if own else f"{path[0]}.{word}", word, f"seat.{word}"]
    phrases = [f"{kind}.{key}" for key in keys for kind in ("lights", "menu")] + [
        f"seat.{word}",
        f"rank.{word}",
    ]
    return extras.words(canvas.game, scene.language).first(phrases, scene.grid.word(word))


def centred(canvas: Canvas, glyph: Glyph, top: int, colour: Colour, elapsed: int) -> None:
    """Shows a picture as near the middle as pieces allow. If they still hide some of it, it sways."""
    lefts = _clearest_lefts(glyph, top, canvas.covered_as_read)
    canvas.write(glyph, lefts[take_turns(elapsed, len(lefts), _SWAY_MS)], top, colour)


def _caption(canvas: Canvas, letters: Glyph, top: int, colour: Colour, elapsed: int) -> None:
    """Shows a line of letters. A long one always scrolls, or its start would be read as a word."""
    if letters.width <= SIZE:
        return centred(canvas, letters, top, colour, elapsed)
    length = letters.width + _SCROLL_GAP
    left = 3 - elapsed // _SCROLL_STEP_MS % length
    canvas.write(letters, left, top, colour)
    return canvas.write(letters, left + length, top, colour)


def show_labels(canvas: Canvas, labels: Sequence[Label], language: str, elapsed: int, pause_ms: int) -> bool:
    """Shows each label for as long as it takes to read, in rounds that begin with a pause.

    Returns False during the pause, which is left for the caller to paint.
    """
    names = [lettering(label.names.get(language) or label.names["en"]) for label in labels]
    times = [max(name.width, SIZE) * _SCROLL_STEP_MS for name in names]
    into = elapsed % (pause_ms + sum(times)) - pause_ms
    for label, name, ms in zip(labels, names, times, strict=True):
        if 0 <= into < ms:
            centred(canvas, label.face(into), 1, WHITE, into)
            _caption(canvas, name, 9, WHITE, into)
            return True
        into -= ms
    return False


def _picture(canvas: Canvas, path: tuple[str, ...], elapsed: int) -> Glyph | None:
    if label := canvas.labels.get(path):
        return label.face(elapsed) if label.faces else None
    if path == ("off",):
        return icon("power")
    return next(filter(None, (icon(word, canvas.game) for word in (".".join(path), *reversed(path)))), None)


@lru_cache(maxsize=4)
def _clearest_layout(layouts: tuple[tuple[int, int], ...], covered: frozenset[int]) -> tuple[int, int]:
    """Returns the first of the layouts in which pieces hide least of the name."""
    return min(layouts, key=lambda tops: len(covered.intersection(rectangle(0, tops[1], SIZE, 5))))


@lru_cache(maxsize=32)
def _clearest_lefts(glyph: Glyph, top: int, covered: frozenset[int]) -> tuple[int, ...]:
    room = SIZE - glyph.width
    best = min(
        range(room + 1),
        key=lambda left: (hidden_dots(glyph, left, top, covered), abs(left - room // 2)),
    )
    if not hidden_dots(glyph, best, top, covered):
        return (best,)
    return best, best + 1 if best < room else best - 1


def _dots(canvas: Canvas, count: int, cursor: int, present: int | None) -> None:
    shown = min(count, SIZE - 2)
    pitch = 2 if shown < SIZE // 2 else 1
    width = (shown - 1) * pitch + 1
    dots = rectangle((SIZE - width) // 2, SIZE - 1, width, 1)[::pitch]
    canvas.fill_as_read(dots, dim(GREY, 0.8))
    if present is not None:
        canvas.fill_as_read((dots[present * shown // count],), dim(GO, 0.7))
    canvas.fill_as_read((dots[cursor * shown // count],), WHITE)
