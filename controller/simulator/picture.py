"""A picture of the board as it is lit, for a developer to look at."""

from collections.abc import Mapping, Sequence

from PIL import Image, ImageDraw, ImageFont

from controller.present.lighting.palette import colour_of
from engine.squares import COLUMNS, NAMES, SIZE, Square
from hw_sim import Piece

PITCH = 36
MARGIN = 24
_BACKGROUND = (18, 20, 30)
_LETTERING = (150, 155, 175)


def draw_board(frame: bytes, gamma: float, pieces: Mapping[Square, Sequence[Piece]]) -> Image.Image:
    """Draws the frame, with a ring for a pawn and a square for a block.

    A screen applies gamma itself, so the strip's is undone.
    """
    picture = Image.new("RGB", (SIZE * PITCH + 2 * MARGIN,) * 2, _BACKGROUND)
    pen, font = ImageDraw.Draw(picture), ImageFont.load_default(13)
    for line in range(SIZE):
        middle = MARGIN + (line + 0.5) * PITCH
        pen.text((middle, MARGIN / 2), COLUMNS[line], _LETTERING, font, anchor="mm")
        pen.text((MARGIN / 2, middle), str(line + 1), _LETTERING, font, anchor="mm")
    for index, square in enumerate(NAMES):
        left, top = MARGIN + index % SIZE * PITCH, MARGIN + index // SIZE * PITCH
        seen = tuple(round(255 * (level / 255) ** (1 / gamma)) for level in frame[3 * index : 3 * index + 3])
        pen.rounded_rectangle(_inside(left, top, 2), 5, seen)
        for piece in pieces.get(square, ()):
            outline, inset = (pen.ellipse, 7) if piece.kind == "pawn" else (pen.rectangle, 4)
            outline(_inside(left, top, inset), outline="black", width=6)
            outline(_inside(left, top, inset + 2), outline=colour_of(piece.label), width=3)
    return picture


def _inside(left: int, top: int, inset: int) -> tuple[int, int, int, int]:
    return left + inset, top + inset, left + PITCH - 1 - inset, top + PITCH - 1 - inset
