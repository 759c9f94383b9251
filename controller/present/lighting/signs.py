"""Signs: pictures that are laid over the game.

One rule places them all. A sign never paints a square that is `needed`, nor a piece of light, and never has a
`reserved` colour. It takes the largest of its forms that has room. If none has, it is not shown.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache, partial, reduce
from typing import NamedTuple

from controller.present.lighting.canvas import Canvas, rectangle, squares_by_ink
from controller.present.lighting.glyphs import INKS, Glyph, beside, lettering, picture, pips, small, stacked
from controller.present.lighting.palette import BLACK, CYAN, GREY, WHITE, Colour, dim, looks_like, take_turns
from controller.present.lighting.placing import best_place, room_on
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


def show(canvas: Canvas, sign: Sign, elapsed: int = 0) -> bool:
    """Shows a sign whole, or else its pictures in turn. Returns False if there is no room for it."""
    large, little = _sizes(sign.parts, canvas.game)
    if sign.is_held:
        large, little = ((*parts[:-1], _held(parts[-1], elapsed)) for parts in (large, little))
    if _lay(canvas, (*_joined(large), *_joined(little)), sign.colour):
        return True
    room = room_on(canvas)
    fitting = [
        next((form for form in sizes if best_place(form.turned(canvas.facing), room, squeezed=True)), None)
        for sizes in zip(large, little, strict=True)
    ]
    part = fitting[take_turns(elapsed, len(fitting), SIGN_MS // len(fitting))]
    return part is not None and all(fitting) and _lay(canvas, (part,), sign.colour, squeezed=True)


def show_in_turn(canvas: Canvas, signs: Sequence[Sign | None], elapsed: int) -> bool:
    """Shows one sign after another. None leaves the whole game in view for its turn."""
    sign = signs[take_turns(elapsed, len(signs), SIGN_MS)] if signs else None
    return sign is None or show(canvas, sign, elapsed)


def show_word(canvas: Canvas, word: str | Glyph, colour: Colour, *, near: int | None = None) -> bool:
    """Shows a word's picture, or a picture that is given. Returns False if there is no room for it."""
    glyph = picture(word, canvas.game) if isinstance(word, str) else word
    little = small(glyph, canvas.game)
    if _lay(canvas, (little,) if canvas.is_for_bot else (glyph, little), colour, near, by_outline=True):
        return True
    return _lay(canvas, (little,), colour, near, squeezed=True)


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
        forms = [*(beside(form, lettering(number).inked("w")) for form in forms[:2]), Glyph(("###",) * 5)]
        in_turn = [faces[2].padded(3, 5), *(lettering(digit).inked("w") for digit in number)]
        turn = take_turns(resting_ms or 0, len(in_turn), 900)
        faces = [*(beside(face, digits) for face in faces[:2]), in_turn[turn]]
    first = 2 if resting_ms is not None or canvas.is_for_bot else 0
    plate = _NEUTRAL_PLATE if _is_reserved(canvas, colour) else dim(colour, _PLATE_LEVEL)
    for form, face in zip(forms[first:], faces[first:], strict=True):
        is_last = form is forms[-1]
        room = room_on(canvas, canvas.focus if is_last else None)
        shape = (form if is_last else _without_plate(form)).turned(canvas.facing)
        if place := best_place(shape, room, squeezed=is_last):
            return _draw(canvas, face.turned(canvas.facing), place, plate, stand_in=GREY)
    return None


def hint_delay(scene: Scene, verbs: Iterable[str]) -> int:
    """Returns how long a hint waits. Once its lesson is learnt, it comes only to a player who hesitates."""
    return _HESITATION_MS * (sum(scene.practice.get(verb, 0) for verb in verbs) >= _LESSONS)


def tapping(elapsed: int) -> Glyph:
    """Returns a block that goes down and comes up again."""
    return picture("tap" if elapsed % SIGN_MS < SIGN_MS // 2 else "untap")


def claim_picture(match: int | None) -> Glyph:
    """Returns what a phone asks the table for: to resume a stored match, or else a seat."""
    return beside(picture("resume" if match else "phone").trimmed(), lettering("?"))


def _without_plate(die: Glyph) -> Glyph:
    """Returns what must be in view of a large die. A piece may well stand between its pips."""
    return Glyph(tuple(row.replace("#", ".") for row in die.rows))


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
    room = room_on(canvas, near)
    for glyph in (form.turned(canvas.facing) for form in forms):
        shape = Glyph(("#" * glyph.width,) * glyph.height) if by_outline else glyph
        if place := best_place(shape, room, squeezed=squeezed):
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
