"""The phones' address, scrolled across the board."""

from urllib.parse import urlsplit

from controller.present.lighting.canvas import Canvas
from controller.present.lighting.glyphs import Glyph, lettering, picture, stamp
from controller.present.lighting.palette import CYAN, WHITE
from engine.squares import SIZE

# Slower than a menu's word, because this is to be typed as it goes by.
_STEP_MS = 170


def pass_ms(url: str) -> int:
    """How long it takes to go by once."""
    return (_letters(url).width + SIZE) * _STEP_MS


def show(canvas: Canvas, url: str, elapsed: int) -> None:
    phone = picture("phone")
    stamp(canvas, phone, (SIZE - phone.width) // 2, 1, CYAN)
    stamp(canvas, _letters(url), SIZE - 1 - elapsed % pass_ms(url) // _STEP_MS, 10, WHITE)


def _letters(url: str) -> Glyph:
    """As little as a phone needs: it adds the scheme itself, and the home page is the phones' page."""
    parts = urlsplit(url)
    return lettering(parts.netloc + parts.path.removesuffix("/phone"))
