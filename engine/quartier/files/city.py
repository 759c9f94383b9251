"""Reads a city from a workbook, or from a spreadsheet's export as text.

The 16 × 16 grid is found among whatever else the sheet holds: titles, labels, margins, notes and a legend.
"""

from collections.abc import Sequence
from pathlib import Path

from engine import workbook
from engine.errors import LumiboardError
from engine.quartier.rules.city import CENTRE_SQUARES
from engine.sheet import Row, plain_number, split_sheet
from engine.squares import COLUMNS, NAMES, SIZE
from engine.textfile import printable, read_start, text_of

MAX_BYTES = 256 * 1024

Rows = tuple[tuple[str, ...], ...]
_Line = Sequence[str]
"""A row or a column of the sheet."""

_CELLS = frozenset(kind + mystery for kind in "SW23456C" for mystery in ("", "?"))
_LETTERS = {letter: place for place, letter in enumerate(COLUMNS)}
_NUMBERS = {str(number): number - 1 for number in range(100)}
_SPELLING = "Use S (street), W (white building), 2 to 6 or C (centre); add ? for a mystery square."
_MOST = 12
_FAULTS_SHOWN = 6
_MAX_ROWS = 500
_MAX_COLUMNS = 200


class _MapError(Exception):
    """A fault, before the file's name is put to it."""


def read_rows(path: Path) -> Rows:
    """16 rows of 16 cells, each `S`, `W`, `2` to `6` or `C`, and `?` after a mystery square's."""
    data = read_start(path, workbook.MAX_BYTES + 1, "map")
    try:
        if workbook.is_workbook(data):
            return _from_workbook(data)
        return _checked(_find_grid(split_sheet(text_of(data, path, MAX_BYTES, "map"), _is_square)))
    except _MapError as fault:
        raise LumiboardError(f"The map {printable(str(path))} cannot be used. {fault}") from None


def _from_workbook(data: bytes) -> Rows:
    """The city is on the one sheet that is full of squares. Other sheets may hold anything."""
    try:
        sheets = workbook.read_sheets(data, _MAX_ROWS, _MAX_COLUMNS)
    except LumiboardError as error:
        raise _MapError(error) from None
    squares = {
        name: sum(_is_square(cell) for row in rows or () for cell in row.cells)
        for name, rows in sheets.items()
    }
    # A table of scores is full of 2 to 6 as well, but it has no centre.
    cities = [
        name
        for name, rows in sheets.items()
        if squares[name] >= len(NAMES) // 2
        and any(_spell(cell) == "C" for row in rows or () for cell in row.cells)
    ]
    if not cities and None in sheets.values():
        raise _MapError(
            f"It has a sheet of over {_MAX_ROWS} rows or {_MAX_COLUMNS} columns, the limit: "
            "put the 16 × 16 city on a sheet of its own."
        )
    found = set()
    for name in cities or [max(squares, key=squares.__getitem__, default="")]:
        try:
            found.add(_checked(_find_grid(sheets.get(name) or [])))
        except _MapError as fault:
            raise _MapError(f"On its sheet {name!r:.40}: {fault}" if len(sheets) > 1 else fault) from None
    if len(found) > 1:
        names = ", ".join(f"{name!r:.40}" for name in cities)
        raise _MapError(f"It has different cities on the sheets {names}: hide or remove all but one.")
    return found.pop()


def _is_square(cell: str) -> bool:
    return _spell(cell) in _CELLS


def _spell(cell: str) -> str:
    text = "".join(cell.split()).upper()
    if text.count("?") == 1 and "?" in (text[0], text[-1]):
        return plain_number(text.strip("?")) + "?"
    return text


def _find_grid(sheet: list[Row]) -> list[list[str]]:
    width = max((len(row.cells) for row in sheet), default=0)
    if not sheet:
        raise _MapError("It is empty: a city is 16 rows of 16 squares.")
    if len(sheet) > _MAX_ROWS or width > _MAX_COLUMNS:
        raise _MapError(
            f"It is {len(sheet)} rows by {width} columns, and the limit is {_MAX_ROWS} by {_MAX_COLUMNS}: "
            "put the 16 × 16 city on a sheet of its own."
        )
    typed = [[*row.cells, *[""] * (width - len(row.cells))] for row in sheet]
    rows = [[_spell(cell) for cell in row] for row in typed]
    headers = [row for row in rows if _is_labels(row)]
    margins = [column for column in zip(*rows, strict=True) if _is_labels(column)]

    ys = _grid_lines(rows, margins, "row")
    xs = _grid_lines(list(zip(*(rows[y] for y in ys), strict=True)), headers, "column")
    row_labels = _best_labels([[margin[y] for y in ys] for margin in margins])
    # Some tools leave out the corner cell, which shifts the header one column to the left.
    shifted = [["", *header] for header in headers]
    column_labels = _best_labels([[header[x] for x in xs] for header in headers + shifted])
    for y, label in zip(ys, row_labels, strict=True):
        beyond = rows[y][xs[-1] + 1 : xs[-1] + 2]
        if any(0 < len(cell) <= 2 and cell != label for cell in beyond):
            raise _MapError(
                f"Row {label or ys.index(y) + 1} (line {sheet[y].line}) has more than 16 squares: "
                "remove the extra one."
            )

    ys, xs = _in_order(ys, row_labels, "row"), _in_order(xs, column_labels, "column")
    grid = [[typed[y][x] for x in xs] for y in ys]
    if _are_letters(row_labels) and not _are_letters(column_labels):
        return [list(column) for column in zip(*grid, strict=True)]
    return grid


def _are_letters(line: _Line) -> bool:
    return len(_LETTERS.keys() & line) >= _MOST


def _is_labels(line: _Line) -> bool:
    return _are_letters(line) or len(_NUMBERS.keys() & line) >= _MOST


def _place(label: str) -> int | None:
    return _LETTERS.get(label, _NUMBERS.get(label))


def _grid_lines(lines: Sequence[_Line], crossing_labels: Sequence[_Line], noun: str) -> list[int]:
    """Which 16 of the sheet's rows, or columns, hold the city."""
    unlabelled = {at: line for at, line in enumerate(lines) if not _is_labels(line)}
    found = [at for at, line in unlabelled.items() if sum(cell in _CELLS for cell in line) > SIZE // 2]
    if len(found) < SIZE:
        # Badly filled lines count too, so that the error can name their squares.
        found = [
            at
            for at, line in unlabelled.items()
            if at in found
            or sum(0 < len(cell) <= 2 for cell in line) >= SIZE // 2
            or (any(line) and any(_place(labels[at]) is not None for labels in crossing_labels))
        ]
    if len(found) == SIZE:
        return found
    if not found:
        raise _MapError(f"It holds no grid of squares: a city is 16 rows of 16 cells. {_SPELLING}")
    labels = _best_labels([[line[at] for at in found] for line in crossing_labels])
    fault = _label_fault(labels, noun) if any(labels) else ""
    remedy = "add what is missing" if len(found) < SIZE else "remove what is extra"
    raise _MapError(f"It has {len(found)} {noun}s of squares, not 16{fault and f' ({fault})'}: {remedy}.")


def _best_labels(candidates: list[list[str]]) -> list[str]:
    """The line that labels the most of the grid, letters before numbers; blanks if there is none."""
    return max(
        candidates,
        key=lambda line: (len({*map(_place, line)} & {*range(SIZE)}), _are_letters(line)),
        default=[""] * SIZE,
    )


def _in_order(found: list[int], labels: list[str], noun: str) -> list[int]:
    """Labels outrank position, so a sheet with row 16 on top keeps its coordinates."""
    places = [_place(label) for label in labels]
    if set(places) == set(range(SIZE)):
        return [found[places.index(place)] for place in range(SIZE)]
    if len({place - at for at, place in enumerate(places) if place is not None}) > 1:
        raise _MapError(f"In its labels, {_label_fault(labels, noun)}: correct them, or remove them all.")
    return found


def _label_fault(labels: list[str], noun: str) -> str:
    wanted = list(_LETTERS) if _are_letters(labels) else [str(place + 1) for place in range(SIZE)]
    repeated = [f"{noun} {label} is repeated" for label in wanted if labels.count(label) > 1]
    missing = [f"{noun} {label} is missing" for label in wanted if label not in labels]
    extra = [f"{noun} {label!r:.12} is extra" for label in labels if label and label not in wanted]
    return " and ".join((repeated + missing + extra)[:3])


def _checked(grid: list[list[str]]) -> Rows:
    typed = dict(zip(NAMES, (cell for row in grid for cell in row), strict=True))
    if _spell(typed[CENTRE_SQUARES[0]]) == "C" and not any(typed[square] for square in CENTRE_SQUARES[1:]):
        # The centre was one merged cell, which is saved as its top left square.
        typed |= dict.fromkeys(CENTRE_SQUARES, "C")
    faults = [f"{square} {fault}." for square, cell in typed.items() if (fault := _cell_fault(square, cell))]
    if faults:
        unshown = len(faults) - _FAULTS_SHOWN
        more = [f"Other wrong squares: {unshown}."] if unshown > 0 else []
        raise _MapError(" ".join([*faults[:_FAULTS_SHOWN], *more, _SPELLING]))
    cells = tuple(map(_spell, typed.values()))
    return tuple(cells[start : start + SIZE] for start in range(0, len(cells), SIZE))


def _cell_fault(square: str, typed: str) -> str | None:
    cell = _spell(typed)
    if square in CENTRE_SQUARES:
        found = f"holds {typed!r:.20}" if cell else "is empty"
        return None if cell == "C" else f"{found}, but it is in the centre and must be C"
    if not cell:
        return "is empty"
    if cell in ("C", "C?"):
        return "is C, but the centre is H8, I8, H9 and I9 only"
    if cell.rstrip("?") in _NUMBERS and cell not in _CELLS:
        return f"holds {typed!r:.20}, but a printed building is 2 to 6 high"
    return None if cell in _CELLS else f"holds {typed!r:.20}, which is no kind of square"
