"""Signs: pictures that are laid over the game.

One rule places them all. A sign never paints a square that is `needed`, nor a piece of light, and never has a
`reserved` colour. It takes the largest of its forms that has room, wherever that hides the least and pieces
hide the least of it. If none has room, it is not shown.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache, partial, reduce
from typing import NamedTuple

from controller.present.lighting.canvas import Canvas, position, rectangle, squares_by_ink
from controller.present.lighting.glyphs import INKS, Glyph, beside, lettering, picture, pips, small, stacked
from controller.present.lighting.palette import BLACK, CYAN, GREY, WHITE, Colour, dim, looks_like, take_turns
from controller.present.scene import Scene
from engine.squares import SIZE

SIGN_MS = 1200
"""How long each of several signs stays."""
OK, NEXT = picture("ok"), picture("next").trimmed()
_LESSONS, _HESITATION_MS = 2, 10 * SIGN_MS
_PLATE_LEVEL = 0.45
_NEUTRAL_PLATE: Colour = (0, 112, 112)
_MARGINLESS = 16
"""A sign of so few squares has no dark margin, which would hide more than the sign does."""


class Sign(NamedTuple):
    """Pictures that are read together, such as a choice and its button, and the colour of their `#`."""

    parts: tuple[Glyph, ...]
    colour: Colour = WHITE
    is_held: bool = False
    """The last picture fills with light from the left, which means a long press."""


class _Room(NamedTuple):
    """The squares that decide where a sign goes."""

    needed: frozenset[int]
    wanted: frozenset[int]
    covered: frozenset[int]
    shining: frozenset[int]
    near: int | None


def show(canvas: Canvas, sign: Sign, elapsed: int = 0) -> bool:
    """Shows a sign whole, or else its pictures in turn. Returns False if there is no room for it."""
    large, little = _sizes(sign.parts, canvas.game)
    if sign.is_held:
        large, little = ((*parts[:-1], _held(parts[-1], elapsed)) for parts in (large, little))
    if _lay(canvas, (*_joined(large), *_joined(little)), sign.colour):
        return True
    room = _room(canvas, None)
    fitting = [
        next((form for form in sizes if _place(form.turned(canvas.facing), room, True)), None)
        for sizes in zip(large, little, strict=True)
    ]
    part = fitting[take_turns(elapsed, len(fitting), SIGN_MS // len(fitting))]
    return part is not None and all(fitting) and _lay(canvas, (part,), sign.colour, squeezed=True)


def show_in_turn(canvas: Canvas, signs: Sequence[Sign | None], elapsed: int) -> bool:
    """Shows one sign after another. None leaves the whole game in view for its turn."""
    sign = signs[take_turns(elapsed, len(signs), SIGN_MS)] if signs else None
    return sign is None or show(canvas, sign, elapsed)


def show_word(
    canvas: Canvas, word: str | Glyph, colour: Colour, level: float = 1.0, *, near: int | None = None
) -> bool:
    """Shows a word's picture, or a picture that is given. Returns False if there is no room for it."""
    glyph = picture(word, canvas.game) if isinstance(word, str) else word
    forms, colour = (glyph, small(glyph, canvas.game))[canvas.is_for_bot :], dim(colour, level)
    return _lay(canvas, forms, colour, near, by_outline=True) or _lay(
        canvas, forms[-1:], colour, near, squeezed=True
    )


def show_die(
    canvas: Canvas,
    value: int,
    colour: Colour,
    *,
    tumbling: int | None = None,
    points: int | None = None,
    resting_ms: int | None = None,
) -> None:
    """Shows a die. While it tumbles it shows another face, in the place where `value` will come to rest.

    `points` that differ from the die stand beside it, and the pips that are lost turn red. Once it has been
    resting it is small and lies near its player, and takes turns with those points.
    """
    number = str(points) if points not in (None, value) else ""
    lost_from = value if points is None else points
    forms = [pips(value, lost_from, side) for side in (7, 5, 3)]
    faces = [pips(tumbling, tumbling, side) for side in (7, 5, 3)] if tumbling else forms
    if number:
        digits = lettering(number).inked("." if tumbling else "w")
        forms = [*(beside(form, lettering(number)) for form in forms[:2]), Glyph(("###",) * 5)]
        in_turn = [faces[2].padded(3, 5), *(lettering(digit).inked("w") for digit in number)]
        turn = take_turns(resting_ms or 0, len(in_turn), 900)
        faces = [*(beside(face, digits) for face in faces[:2]), in_turn[turn]]
    first = 2 if resting_ms is not None or canvas.is_for_bot else 0
    plate = _NEUTRAL_PLATE if _is_reserved(canvas, colour) else dim(colour, _PLATE_LEVEL)
    for form, face in zip(forms[first:], faces[first:], strict=True):
        is_last = form is forms[-1]
        room = _room(canvas, canvas.focus if is_last else None)
        if place := _place(_pips_only(form, is_last).turned(canvas.facing), room, is_last):
            return _draw(canvas, face.turned(canvas.facing), place, plate, stand_in=GREY)
    return None


def hint_delay(scene: Scene, verbs: Iterable[str]) -> int:
    """Returns how long a hint waits. Once its lesson is learnt, it comes only to a player who hesitates."""
    return _HESITATION_MS * (sum(scene.practice.get(verb, 0) for verb in verbs) >= _LESSONS)


def tapping(elapsed: int) -> Glyph:
    """Returns a block that goes down and comes up again."""
    return picture("tap" if elapsed % SIGN_MS < SIGN_MS // 2 else "untap")


def hidden_dots(glyph: Glyph, left: int, top: int, covered: frozenset[int]) -> int:
    """Counts the picture's LEDs that pieces would cover there."""
    return (_ink(glyph) << top * SIZE + left & _mask(covered)).bit_count()


def _pips_only(die: Glyph, is_small: bool) -> Glyph:
    """Returns what must be in view of a die. A piece may well stand on the plate of a large one."""
    return (
        die
        if is_small
        else Glyph(tuple(row[: die.height].replace("#", ".") + row[die.height :] for row in die.rows))
    )


@lru_cache(maxsize=64)
def _sizes(parts: tuple[Glyph, ...], game: str) -> tuple[tuple[Glyph, ...], tuple[Glyph, ...]]:
    return tuple(part.trimmed() for part in parts), tuple(small(part, game).trimmed() for part in parts)


def _held(glyph: Glyph, elapsed: int) -> Glyph:
    filled = 1 + elapsed % (SIGN_MS // 2) * glyph.width // (SIGN_MS // 2)
    return Glyph(tuple(row[:filled] + row[filled:].replace("w", "-") for row in glyph.rows))


@lru_cache(maxsize=64)
def _joined(parts: tuple[Glyph, ...]) -> list[Glyph]:
    """Returns the pictures side by side and one above another, the more compact first."""
    gap = 2 if sum(part.width + 2 for part in parts) <= SIZE + 2 else 1
    forms = dict.fromkeys((reduce(partial(beside, gap=gap), parts), reduce(stacked, parts)))
    return sorted(forms, key=lambda form: (form.width + 2) * (form.height + 2))


def _lay(
    canvas: Canvas,
    forms: Sequence[Glyph],
    colour: Colour,
    near: int | None = None,
    *,
    squeezed: bool = False,
    by_outline: bool = False,
) -> bool:
    """Draws the first form that has room. Pictures of one size that go `by_outline` all take one place."""
    room = _room(canvas, near)
    for glyph in (form.turned(canvas.facing) for form in forms):
        shape = Glyph(("#" * glyph.width,) * glyph.height) if by_outline else glyph
        if place := _place(shape, room, squeezed):
            _draw(canvas, glyph, place, colour, stand_in=CYAN)
            return True
    return False


def _draw(canvas: Canvas, glyph: Glyph, place: tuple[int, int], colour: Colour, stand_in: Colour) -> None:
    """Draws a picture on black. `stand_in` takes the place of any colour that is reserved."""
    (left, top), kept = place, canvas.needed | canvas.shining
    area = set(rectangle(left, top, glyph.width, glyph.height))
    margin = (
        rectangle(left - 1, top - 1, glyph.width + 2, glyph.height + 2) if len(area) > _MARGINLESS else ()
    )
    canvas.fill((area | set(margin) - canvas.wanted - canvas.signed) - kept, BLACK)
    for ink, squares in squares_by_ink(glyph, left, top).items():
        own = INKS.get(ink, colour)
        canvas.fill(set(squares) - kept, stand_in if _is_reserved(canvas, own) else own)
    canvas.signed.update(area)


def _is_reserved(canvas: Canvas, colour: Colour) -> bool:
    return any(looks_like(colour, other) for other in canvas.reserved)


def _room(canvas: Canvas, near: int | None) -> _Room:
    needed = frozenset(canvas.needed | canvas.signed).union(() if near is None else (near,))
    return _Room(needed, frozenset(canvas.wanted), canvas.covered, frozenset(canvas.shining), near)


def _mask(squares: Iterable[int]) -> int:
    return sum(1 << square for square in squares)


@lru_cache(maxsize=128)
def _ink(glyph: Glyph) -> int:
    return _mask(y * SIZE + x for x, y, _ in glyph.dots())


@lru_cache(maxsize=64)
def _places(width: int, height: int, near: int | None) -> list[tuple[float, int, int, int]]:
    """Returns each place's distance from where it should be, its first square, its area, and that with a
    margin, since a sign that touched a mark would merge with it. The nearest come first.
    """
    x, y = (SIZE / 2 - 0.5,) * 2 if near is None else position(near)
    return sorted(
        (
            abs(left + (width - 1) / 2 - x) + abs(top + (height - 1) / 2 - y),
            top * SIZE + left,
            *_area_and_surround(left, top, width, height),
        )
        for top in range(SIZE + 1 - height)
        for left in range(SIZE + 1 - width)
    )


@lru_cache(maxsize=2048)
def _area_and_surround(left: int, top: int, width: int, height: int) -> tuple[int, int]:
    return _mask(rectangle(left, top, width, height)), _mask(
        rectangle(left - 1, top - 1, width + 2, height + 2)
    )


@lru_cache(maxsize=64)
def _place(glyph: Glyph, room: _Room, squeezed: bool) -> tuple[int, int] | None:
    """Returns the left column and top row of the best place, if the picture has room anywhere.

    A `squeezed` one makes do with a place where pieces and a few needed squares show through it.
    """
    # What is white must be read dot by dot: with one hidden, a 6 is a 5.
    ink, lettered = _ink(glyph), _mask(y * SIZE + x for x, y, its in glyph.dots() if its == "w")
    needed, wanted, covered, shining = map(_mask, room[:4])
    hiding = covered | shining | needed
    tolerated = ink.bit_count() // 6
    best, least = None, float("inf")
    for distance, first, area, surround in _places(glyph.width, glyph.height, room.near):
        if distance >= least:
            break
        if area & needed and not (squeezed and (ink << first & needed).bit_count() <= tolerated):
            continue
        hidden = (ink << first & hiding).bit_count()
        cost = (
            300 * (area & needed).bit_count()
            + 200 * hidden
            + 400 * (lettered << first & hiding).bit_count()
            + 40 * (surround & needed | area & shining).bit_count()
            + 12 * (area & wanted).bit_count()
            + 3 * (area & covered).bit_count()
            + distance
        )
        if (squeezed or hidden <= tolerated) and cost < least:
            best, least = position(first), cost
    return best
