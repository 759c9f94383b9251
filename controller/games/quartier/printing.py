"""What the race's leaflets and printed cards share."""

from pathlib import Path

from controller.present.kit.paper import Paper
from controller.present.lighting.canvas import Canvas
from controller.present.lighting.glyphs import Glyph, stamp
from controller.present.lighting.palette import colour_of
from controller.words import Words, languages, load_words
from engine.squares import SIZE

_LEDS = 7


def all_words() -> list[Words]:
    """The race's phrases in each language."""
    return [load_words(language, Path(__file__).with_name("words")) for language in languages()]


def led_picture(paper: Paper, x: float, y: float, side: float, glyph: Glyph, seat: str = "blue") -> None:
    """As the LEDs show it, so that players know it on the board."""
    canvas = Canvas()
    stamp(canvas, glyph.padded(_LEDS, _LEDS), 0, 0, colour_of(seat))
    frame, pitch = canvas.frame(), side / (_LEDS + 1)
    paper.box(x, y, side, side, "#0a0d21")
    for row in range(_LEDS):
        for column in range(_LEDS):
            colour = frame[3 * (SIZE * row + column) :][:3]
            if any(colour):
                left, top = x + (column + 0.56) * pitch, y + (row + 0.56) * pitch
                paper.box(left, top, 0.88 * pitch, 0.88 * pitch, f"#{colour.hex()}")
