"""Small pictures: icons, letters and die faces.

The files in `data`, and a game's `icons.txt`, hold rows of pictures under their names. A dot is clear, `#`
takes the colour that the caller gives, and the letters of `INKS` are fixed colours.
"""

import re
import unicodedata
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from controller.model import extras
from controller.present.lighting import palette
from controller.present.lighting.palette import Colour
from engine import plugins
from engine.errors import LumiboardError
from engine.textfile import read_text

_ICONS, _FONT = (Path(__file__).parent / "data" / name for name in ("icons.txt", "font.txt"))
_MOST_BYTES = 1 << 18
INKS: dict[str, Colour] = {
    "w": palette.WHITE,
    "-": palette.GREY,
    "g": palette.GOLD,
    "o": palette.ORANGE,
    "c": palette.CYAN,
    "v": palette.VIOLET,
    "m": palette.MAGENTA,
    "r": palette.ALARM,
    "n": palette.GO,
    **{seat[0].upper(): colour for seat, colour in palette.SEAT_COLOURS.items()},
}
_SAME_ICON = {"on": "yes", "off": "no", "keep": "yes", "play": "card", "printed": "card", "bot_pieces": "bot"}
_SPELLINGS = str.maketrans({"œ": "oe", "æ": "ae", "ß": "ss", "’": "'", "–": "-"})
_OUTER_PIPS = ((0, 0), (2, 2), (2, 0), (0, 2), (0, 1), (2, 1))


class Glyph(NamedTuple):
    """A small picture, with one character for each LED."""

    rows: tuple[str, ...]

    @property
    def width(self) -> int:
        return len(self.rows[0])

    @property
    def height(self) -> int:
        return len(self.rows)

    def dots(self) -> list[tuple[int, int, str]]:
        """Returns the column, row and ink of each LED that is lit."""
        return [(x, y, ink) for y, row in enumerate(self.rows) for x, ink in enumerate(row) if ink != "."]

    def padded(self, width: int, height: int) -> "Glyph":
        """Returns it in the middle of a larger picture."""
        above = max(0, height - self.height) // 2
        rows = ("",) * above + self.rows + ("",) * (height - self.height - above)
        return Glyph(tuple(row.center(max(width, self.width), ".") for row in rows))

    @lru_cache(maxsize=256)  # noqa: B019 - a glyph is a small value
    def trimmed(self) -> "Glyph":
        """Returns it without the clear rows and columns at its edges."""
        if not (dots := self.dots()):
            return self
        columns, rows, _ = zip(*dots, strict=True)
        return Glyph(tuple(row[min(columns) : max(columns) + 1] for row in self.rows[rows[0] : rows[-1] + 1]))

    def turned(self, quarters: int) -> "Glyph":
        """Returns it turned clockwise."""
        rows = self.rows
        for _ in range(quarters):
            rows = tuple(map("".join, zip(*reversed(rows), strict=True)))
        return Glyph(rows)

    def inked(self, ink: str) -> "Glyph":
        """Returns it all in one of the fixed colours."""
        return Glyph(tuple(re.sub(r"[^.]", ink, row) for row in self.rows))


def beside(left: Glyph, right: Glyph, gap: int = 1) -> Glyph:
    height = max(left.height, right.height)
    pairs = zip(left.padded(0, height).rows, right.padded(0, height).rows, strict=True)
    return Glyph(tuple(map(("." * gap).join, pairs)))


def stacked(above: Glyph, below: Glyph) -> Glyph:
    width = max(above.width, below.width)
    return Glyph(tuple(row.center(width, ".") for row in (*above.rows, "", *below.rows)))


class Label(NamedTuple):
    """How to show a word that comes from a game's data, such as one of its owner's cards."""

    faces: tuple[Glyph, ...]
    """Shown in turn."""
    names: Mapping[str, str]
    """By language."""
    is_bad_news: bool = False

    def face(self, elapsed: int) -> Glyph:
        return self.faces[palette.take_turns(elapsed, len(self.faces), 1000)]


@cache
def _sheet(path: Path) -> dict[str, Glyph]:
    blocks = re.split(r"\n\s*\n", read_text(path, _MOST_BYTES, "file of pictures").strip())
    tables = [[line.split() for line in block.splitlines()] for block in blocks]
    if any(len(line) != len(table[0]) for table in tables for line in table):
        raise LumiboardError(f"each line of {path} must have one row of every picture that is named above it")
    return {column[0]: Glyph(column[1:]) for table in tables for column in zip(*table, strict=True)}


@plugins.cached
def _icons_of(game: str) -> dict[str, Glyph]:
    if (folder := extras.folder(game)) and (path := folder / "icons.txt").is_file():
        with plugins.guarded(game, "icons"):
            for word, glyph in _sheet(path).items():
                if not 0 < glyph.height <= 7 or glyph.width > 7 or len(set(map(len, glyph.rows))) > 1:
                    raise LumiboardError(
                        f"the picture {word!r:.40} in {path} must be a rectangle of 7 × 7 at most"
                    )
            return _sheet(path)
    return {}


def icon(word: str, game: str = "") -> Glyph | None:
    """Returns a word's 7 × 7 picture: the game's own, else the table's, else that of a game so named."""
    shared = _sheet(_ICONS)
    return _icons_of(game).get(word) or shared.get(_SAME_ICON.get(word, word)) or _icons_of(word).get(word)


def small(glyph: Glyph, game: str = "") -> Glyph:
    """Returns the icon `WORD.small` for the picture of `WORD`, and any other picture as it is."""
    return _small_icons(game).get(glyph.trimmed(), glyph)


@plugins.cached
def _small_icons(game: str) -> dict[Glyph, Glyph]:
    return {
        large.trimmed(): glyph.trimmed()
        for word, glyph in (_sheet(_ICONS) | _icons_of(game)).items()
        if word.endswith(".small") and (large := icon(word.removesuffix(".small"), game))
    }


@lru_cache(maxsize=128)
def lettering(text: str) -> Glyph:
    """Returns a text as a picture, five squares high."""
    font = _sheet(_FONT)
    spelt = unicodedata.normalize("NFKD", text.lower().translate(_SPELLINGS))
    plain = [letter for letter in spelt if not unicodedata.combining(letter)]
    letters = [font.get(letter, font["_"]) for letter in plain or "_"]
    return Glyph(tuple(map(".".join, zip(*(letter.rows for letter in letters), strict=True))))


def picture(word: str, game: str = "") -> Glyph:
    """Returns the word's icon, or else as many of its letters as fit on a sign."""
    return icon(word, game) or lettering(word[:3] if word.isdigit() else word[:2])


@cache
def pips(value: int, points: int, side: int) -> Glyph:
    """Returns a die's face of 3, 5 or 7 squares a side: white pips on `#`, and those beyond `points` red."""
    spots = [*_OUTER_PIPS[: value // 2 * 2], *[(1, 1)] * (value % 2)]
    pitch, edge = 1 + side // 7, side > 3
    inks = {
        (edge + x * pitch, edge + y * pitch): "wr"[number >= points] for number, (x, y) in enumerate(spots)
    }
    return Glyph(tuple("".join(inks.get((x, y), "#") for x in range(side)) for y in range(side)))
