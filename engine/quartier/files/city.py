"""Reads a city from a workbook, or from a spreadsheet's export as text.

The 16 × 16 grid is found among whatever else the sheet holds: titles, labels, margins, notes and a legend.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from engine.errors import LumiboardError, prefixed
from engine.quartier.rules.city import CELLS, CENTRE_SQUARES
from engine.sheet import TOO_LARGE, Sheet, column_name, plain_number, read_sheets
from engine.squares import COLUMNS, NAMES, SIZE
from engine.textfile import printable

Rows = tuple[tuple[str, ...], ...]
_Line = Sequence[str]
"""A row or a column of the sheet."""

_LETTERS = {letter: place for place, letter in enumerate(COLUMNS)}
_NUMBERS = {str(number): number - 1 for number in range(100)}
_SPELLING = "Use S (street), W (white building), 2 to 6 or C (centre); add ? for a mystery square."
_ENOUGH_LABELS = 12
_FAULTS_SHOWN = 6


def read_rows(path: Path) -> Rows:
    """Returns the city's 16 rows of 16 cells, each spelt as in `CELLS`."""
    sheets = read_sheets(path, "map")
    with prefixed(f"The map {printable(str(path))} cannot be used."):
        return _only_city(sheets)


def _only_city(sheets: dict[str, Sheet]) -> Rows:
    """Reads the one sheet that is full of squares. Other sheets may hold anything."""
    squares = {name: _squares(sheet).values() for name, sheet in sheets.items()}
    # A table of scores is full of 2 to 6 as well, but it has no centre.
    cities = [name for name, cells in squares.items() if len(cells) >= len(NAMES) // 2 and "C" in cells]
    if not cities and any(sheet.rows is None for sheet in sheets.values()):
        raise LumiboardError(TOO_LARGE)
    found = set()
    for name in cities or [max(sheets, key=lambda n: len(squares[n]) + len(sheets[n].unsaved), default="")]:
        sheet = sheets.get(name, Sheet({}))
        try:
            found.add(_checked(_find_grid(sheet.rows or {})))
        except LumiboardError as fault:
            where = f"On its sheet {name!r:.40}: " if len(sheets) > 1 else ""
            raise LumiboardError(f"{where}{' '.join(islice(_unseen_causes(sheet), 3)) or fault}") from None
    if len(found) > 1:
        names = ", ".join(f"{name!r:.40}" for name in cities)
        raise LumiboardError(f"It has different cities on the sheets {names}: hide or remove all but one.")
    return found.pop()


def _squares(sheet: Sheet) -> dict[tuple[int, int], str]:
    """Returns the cells that are spelt like squares, by row and column."""
    cells = {(y, x): _spell(cell) for y, row in (sheet.rows or {}).items() for x, cell in enumerate(row, 1)}
    return {place: cell for place, cell in cells.items() if cell in CELLS}


def _unseen_causes(sheet: Sheet) -> Iterator[str]:
    """Yields each reason why a city that looks right in a spreadsheet program was read otherwise."""
    squares = _squares(sheet)
    rows, columns = Counter(y for y, _ in squares), Counter(x for _, x in squares)
    for y, x in sheet.unsaved:
        yield f"Cell {column_name(x)}{y} is a formula with no saved value: type the value in its place."
    for y, x in sheet.merged:
        if squares.get((y, x), "C") != "C":
            yield f"Cell {column_name(x)}{y} is merged with others: unmerge them, and fill each square."
    hidden = [f"Row {y}" for y in sheet.hidden_rows if rows[y] > SIZE // 2]
    hidden += [f"Column {column_name(x)}" for x in sheet.hidden_columns if columns[x] > SIZE // 2]
    for line in hidden:
        yield f"{line} of the sheet is hidden, and still counts: show it, then correct or delete it."


def _spell(cell: str) -> str:
    text = "".join(cell.split()).upper()
    if text.count("?") == 1 and "?" in (text[0], text[-1]):
        return plain_number(text.strip("?")) + "?"
    return text


def _find_grid(sheet: dict[int, list[str]]) -> list[list[str]]:
    if not sheet:
        raise LumiboardError("It is empty: a city is 16 rows of 16 squares.")
    width = max(map(len, sheet.values()))
    typed = [row + [""] * (width - len(row)) for row in sheet.values()]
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
            raise LumiboardError(
                f"Row {label or ys.index(y) + 1} (line {list(sheet)[y]}) has more than 16 squares: "
                "remove the extra one."
            )

    ys, xs = _in_order(ys, row_labels, "row"), _in_order(xs, column_labels, "column")
    grid = [[typed[y][x] for x in xs] for y in ys]
    if _are_letters(row_labels) and not _are_letters(column_labels):
        return [list(column) for column in zip(*grid, strict=True)]
    return grid


def _are_letters(line: _Line) -> bool:
    return len(_LETTERS.keys() & line) >= _ENOUGH_LABELS


def _is_labels(line: _Line) -> bool:
    return _are_letters(line) or len(_NUMBERS.keys() & line) >= _ENOUGH_LABELS


def _place(label: str) -> int | None:
    return _LETTERS.get(label, _NUMBERS.get(label))


def _grid_lines(lines: Sequence[_Line], crossing_labels: Sequence[_Line], noun: str) -> list[int]:
    """Returns which 16 of the sheet's rows, or columns, hold the city."""
    unlabelled = {at: line for at, line in enumerate(lines) if not _is_labels(line)}
    found = [at for at, line in unlabelled.items() if sum(cell in CELLS for cell in line) > SIZE // 2]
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
        raise LumiboardError(f"It holds no grid of squares: a city is 16 rows of 16 cells. {_SPELLING}")
    labels = _best_labels([[line[at] for at in found] for line in crossing_labels])
    fault = _label_fault(labels, noun) if any(labels) else ""
    remedy = "add what is missing" if len(found) < SIZE else "remove what is extra"
    raise LumiboardError(
        f"It has {len(found)} {noun}s of squares, not 16{fault and f' ({fault})'}: {remedy}."
    )


def _best_labels(candidates: list[list[str]]) -> list[str]:
    """Returns the line that labels the most of the grid, letters before numbers; blanks if there is none."""
    return max(
        candidates,
        key=lambda line: (len({*map(_place, line)} & {*range(SIZE)}), _are_letters(line)),
        default=[""] * SIZE,
    )


def _in_order(found: list[int], labels: list[str], noun: str) -> list[int]:
    """Sorts rows or columns by their labels, so that a sheet with row 16 on top keeps its coordinates."""
    places = [_place(label) for label in labels]
    if set(places) == set(range(SIZE)):
        return [found[places.index(place)] for place in range(SIZE)]
    if len({place - at for at, place in enumerate(places) if place is not None}) > 1:
        raise LumiboardError(
            f"In its labels, {_label_fault(labels, noun)}: correct them, or remove them all."
        )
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
        raise LumiboardError(" ".join([*faults[:_FAULTS_SHOWN], *more, _SPELLING]))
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
    if cell.rstrip("?") in _NUMBERS and cell not in CELLS:
        return f"holds {typed!r:.20}, but a printed building is 2 to 6 high"
    return None if cell in CELLS else f"holds {typed!r:.20}, which is no kind of square"
