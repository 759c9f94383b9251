"""A menu's word on the whole board: its picture, its name, and a row of dots for its place in the menu."""

from collections.abc import Sequence
from functools import lru_cache

from controller.model import extras
from controller.payloads import Menu
from controller.present.lighting.canvas import EVERY_SQUARE, Canvas, rectangle
from controller.present.lighting.glyphs import Glyph, Label, icon, lettering
from controller.present.lighting.palette import (
    BLACK,
    CYAN,
    GO,
    GREY,
    SEAT_COLOURS,
    WHITE,
    Colour,
    colour_of,
    dim,
    take_turns,
)
from controller.present.lighting.signs import hidden_dots
from controller.present.scene import Scene
from engine.squares import SIZE

_SCROLL_STEP_MS = 90
_SCROLL_GAP = 6
_SWAY_MS = 700
_LAYOUTS = ((1, 9), (0, 9), (0, 8), (8, 1), (8, 0), (7, 0))
"""The top rows of the picture and of the name, the best-looking first."""


def show(canvas: Canvas, scene: Scene, menu: Menu, cursor: int, elapsed: int) -> None:
    """Shows the word under the cursor. The present value of a setting is green and underlined."""
    word = menu.options[cursor]
    named = [each for each in (scene.prompt.seat, *menu.path, word) if each in SEAT_COLOURS]
    colour = colour_of(named[-1]) if named else CYAN
    path = (*menu.path, word)
    heading = _picture(canvas, path, elapsed)
    letters = lettering(name_of(canvas, scene, path))
    is_present = word == scene.present

    canvas.fill(EVERY_SQUARE, BLACK)
    picture_top, name_top = _layout(canvas.covered) if heading else (0, _clearest_band(canvas.covered))
    if heading:
        show_centred(canvas, heading, picture_top + (7 - heading.height) // 2, colour, elapsed)
    caption(canvas, letters, name_top, GO if is_present else WHITE, elapsed)
    if is_present:
        canvas.fill(rectangle(0, name_top + 5, SIZE, 1), dim(GO, 0.55))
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
    phrases = [f"{kind}.{key}" for key in keys for kind in ("lights", "menu")] + [f"seat.{word}"]
    return extras.words(canvas.game, scene.language).first(phrases, word)


def show_centred(canvas: Canvas, glyph: Glyph, top: int, colour: Colour, elapsed: int) -> None:
    """Shows a picture as near the middle as pieces allow. If they still hide some of it, it sways."""
    lefts = _clearest_lefts(glyph, top, canvas.covered)
    canvas.stamp(glyph, lefts[take_turns(elapsed, len(lefts), _SWAY_MS)], top, colour)


def caption(canvas: Canvas, letters: Glyph, top: int, colour: Colour, elapsed: int) -> None:
    """Shows a line of letters. A long one always scrolls, or its start would be read as a word."""
    if letters.width <= SIZE:
        return show_centred(canvas, letters, top, colour, elapsed)
    length = letters.width + _SCROLL_GAP
    left = 3 - elapsed // _SCROLL_STEP_MS % length
    canvas.stamp(letters, left, top, colour)
    return canvas.stamp(letters, left + length, top, colour)


def show_labels(canvas: Canvas, labels: Sequence[Label], language: str, elapsed: int, pause_ms: int) -> bool:
    """Shows each label for as long as it takes to read, in rounds that begin with a pause.

    Returns False during the pause, which is left for the caller to paint.
    """
    names = [lettering(label.names.get(language) or label.names["en"]) for label in labels]
    times = [max(name.width, SIZE) * _SCROLL_STEP_MS for name in names]
    into = elapsed % (pause_ms + sum(times)) - pause_ms
    for label, name, ms in zip(labels, names, times, strict=True):
        if 0 <= into < ms:
            show_centred(canvas, label.face(into), 1, WHITE, into)
            caption(canvas, name, 9, WHITE, into)
            return True
        into -= ms
    return False


def _picture(canvas: Canvas, path: tuple[str, ...], elapsed: int) -> Glyph | None:
    if label := canvas.labels.get(path):
        return label.face(elapsed) if label.faces else None
    if path == ("off",):
        return icon("power")
    return next(filter(None, (icon(word, canvas.game) for word in reversed(path))), None)


def _covered_in(covered: frozenset[int], top: int) -> int:
    return len(covered.intersection(rectangle(0, top, SIZE, 5)))


@lru_cache(maxsize=4)
def _layout(covered: frozenset[int]) -> tuple[int, int]:
    return min(_LAYOUTS, key=lambda tops: _covered_in(covered, tops[1]))


@lru_cache(maxsize=4)
def _clearest_band(covered: frozenset[int]) -> int:
    return min(range(SIZE - 6), key=lambda top: (_covered_in(covered, top), abs(top - 5)))


@lru_cache(maxsize=32)
def _clearest_lefts(glyph: Glyph, top: int, covered: frozenset[int]) -> tuple[int, ...]:
    room = SIZE - glyph.width
    best = min(
        range(room + 1), key=lambda left: (hidden_dots(glyph, left, top, covered), abs(left - room // 2))
    )
    if not hidden_dots(glyph, best, top, covered):
        return (best,)
    return best, best + 1 if best < room else best - 1


def _dots(canvas: Canvas, count: int, cursor: int, present: int | None) -> None:
    shown = min(count, SIZE - 2)
    pitch = 2 if shown < SIZE // 2 else 1
    width = (shown - 1) * pitch + 1
    dots = rectangle((SIZE - width) // 2, SIZE - 1, width, 1)[::pitch]
    canvas.fill(dots, dim(GREY, 0.8))
    if present is not None:
        canvas.fill((dots[present * shown // count],), dim(GO, 0.7))
    canvas.fill((dots[cursor * shown // count],), WHITE)
