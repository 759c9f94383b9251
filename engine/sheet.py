"""Splits a spreadsheet's text export into tidy cells."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable
from typing import NamedTuple

_SEPARATORS = ",;\t| "
_MAX_CELL = 1000
_DECORATION = re.compile(r"""^=?["'‘’“”]+|["'‘’“”]+$""")
_ONE_QUOTED_CELL = re.compile(r'"([^"]*)"')
_PADDING = re.compile(r"[,;\t]$", re.MULTILINE)
_WHOLE_NUMBER = re.compile(r"\+?0*(\d{1,6})(?:[.,]0*)?(?:E[+-]?0+)?", re.ASCII | re.IGNORECASE)


class Row(NamedTuple):
    """One row of a sheet."""

    line: int
    """Where it starts in the file, from 1."""
    cells: tuple[str, ...]


def split_sheet(text: str, expected: Callable[[str], object]) -> list[Row]:
    """The rows that hold anything, split by the separator that gives the most `expected` cells.

    Cells come without outer spaces, quotes or invisible characters, and `3.0` comes as `3`.
    """
    # A title may open a quote and never close it, which would swallow the file, and whole lines may
    # have been saved as single cells: so also try line by line.
    readings = (
        _split(text, separator, line_by_line)
        for separator in _SEPARATORS
        if separator in text or separator == ","
        for line_by_line in ((False, True) if '"' in text or _PADDING.search(text) else (False,))
    )
    return max(readings, key=lambda rows: sum(bool(expected(cell)) for row in rows for cell in row.cells))


def tidy_cells(raw: Iterable[str]) -> tuple[str, ...]:
    """One row's cells, up to the last that holds anything."""
    cells = [_tidy(cell) if cell else "" for cell in raw]
    while cells and not cells[-1]:
        cells.pop()
    return tuple(cells)


def plain_number(text: str) -> str:
    """`3` for `3.0`, `3,00` or `03`. Other text is left as it is."""
    number = _WHOLE_NUMBER.fullmatch(text)
    return number[1] if number else text


def _split(text: str, separator: str, line_by_line: bool) -> list[Row]:
    if separator == " ":
        text = re.sub(r"[^\S\n]+", " ", text)
    pieces = enumerate(_unwrapped_lines(text)) if line_by_line else [(0, text)]
    rows = []
    for lines_before, piece in pieces:
        reader = csv.reader(io.StringIO(piece), delimiter=separator, skipinitialspace=True)
        line = 1
        try:
            for raw in reader:
                if cells := tidy_cells(raw):
                    rows.append(Row(lines_before + line, cells))
                line = reader.line_num + 1
        except csv.Error:  # a cell of absurd length: this is not the separator
            return []
    return rows


def _unwrapped_lines(text: str) -> list[str]:
    """A spreadsheet that expects another separator opens each line into one cell, and saves it so."""
    lines = [line.rstrip(_SEPARATORS) for line in text.split("\n")]
    wrapped = [_ONE_QUOTED_CELL.fullmatch(line) for line in lines]
    if 2 * sum(map(bool, wrapped)) <= sum(map(bool, lines)):  # only a title or a note
        return lines
    return [cell[1] if cell else line for cell, line in zip(wrapped, lines, strict=True)]


def _tidy(cell: str) -> str:
    cell = cell.strip()[:_MAX_CELL]
    if not cell.isascii():
        visible = (char for char in cell if unicodedata.category(char) != "Cf")
        cell = unicodedata.normalize("NFKC", "".join(visible))
    return plain_number(_DECORATION.sub("", cell.strip()).strip())
