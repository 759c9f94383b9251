"""Reads a spreadsheet into rows of tidy cells, from CSV or from an .xlsx or .ods workbook.

A small workbook can describe a huge sheet, and calamine ends the whole process when it cannot get the memory
for one. So this module also runs as a process of its own, which reads a workbook and answers in JSON.
"""

import csv
import io
import re
import subprocess
import sys
import unicodedata
import zipfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from xml.etree import ElementTree

import msgspec

from engine.errors import LumiboardError, prefixed
from engine.textfile import printable, read_start, text_of

_MAX_TEXT_BYTES = 256 << 10
_MAX_WORKBOOK_BYTES = 4 << 20
_MAX_ROWS = 500
_MAX_COLUMNS = 200
_MAX_UNPACKED_BYTES = 16 << 20
_MAX_SHEETS = 32
_MAX_MEMORY = 256 << 20
_MAX_SECONDS = 20
_MAX_CELL = 100
_DECORATION = re.compile(r"""^=?["'‘’“”]+|["'‘’“”]+$""")
_WHOLE_NUMBER = re.compile(r"\+?0*(\d{1,6})(?:[.,]0*)?(?:E[+-]?0+)?", re.ASCII | re.IGNORECASE)
TOO_LARGE = f"A sheet has over {_MAX_ROWS} rows or {_MAX_COLUMNS} columns: put the city on one of its own."
_UNREADABLE = (
    f"It is damaged, is no workbook, or has cells far beyond the limit of {_MAX_ROWS} rows "
    f"by {_MAX_COLUMNS} columns: save the sheet again on its own, or as CSV."
)


Rows = dict[int, list[str]]
"""Each row's cells, by the line where it starts in the file, from 1."""


class Sheet(msgspec.Struct):
    """A CSV file or one sheet of a workbook, with what makes it look different in a spreadsheet program."""

    rows: Rows | None
    """None for a sheet past the limits."""
    merged: list[tuple[int, int]] = []
    """The row and column, from 1, of the top left cell of each merged range."""
    unsaved: list[tuple[int, int]] = []
    """Those of each formula that has no saved value."""
    hidden_rows: list[int] = []
    hidden_columns: list[int] = []


def plain_number(text: str) -> str:
    """Returns `3` for `3.0`, `3,00` or `03`, and other text as it is."""
    number = _WHOLE_NUMBER.fullmatch(text)
    return number[1] if number else text


def column_name(number: int) -> str:
    """Returns `A` for 1, and `AA` for 27."""
    return column_name((number - 1) // 26) + chr(ord("A") + (number - 1) % 26) if number else ""


def read_sheets(path: Path, what: str) -> dict[str, Sheet]:
    """Returns each visible sheet by its name. `what` names the file in messages, as in "map"."""
    data = read_start(path, _MAX_WORKBOOK_BYTES + 1, what)
    # Both kinds of workbook are ZIP archives.
    text = None if data.startswith(b"PK\x03\x04") else text_of(data, path, _MAX_TEXT_BYTES, what, "CSV")
    with prefixed(f"The {what} {printable(str(path))} cannot be used."):
        return _read_in_another_process(data) if text is None else {"": _read_csv(text)}


def _read_csv(text: str) -> Sheet:
    rows = _split(text)
    # A spreadsheet that expects another separator opens each line into one cell, and saves it so.
    if 2 * sum(any(cells[1:]) for cells in rows.values()) < sum(map(any, rows.values())):
        rows = _split("\n".join("".join(rows.get(line, [])[:1]) for line in range(1, max(rows) + 1)))
    rows = _tidy_rows(rows.items())
    fits = len(rows) <= _MAX_ROWS and all(len(cells) <= _MAX_COLUMNS for cells in rows.values())
    return Sheet(rows if fits else None)


def _split(text: str) -> Rows:
    import clevercsv

    dialect = clevercsv.Sniffer().sniff(text[:20_000], ",;\t|")
    reader = csv.reader(
        io.StringIO(text), delimiter=(dialect and dialect.delimiter) or " ", skipinitialspace=True
    )
    rows, line = {}, 1
    try:
        for cells in reader:
            if reader.line_num > line + 15:
                raise LumiboardError(f'Line {line} opens a quote (") and never closes it: remove the quote.')
            rows[line], line = cells, reader.line_num + 1
    except csv.Error:
        raise LumiboardError(f"Line {line} has a huge cell: check that this is the right file.") from None
    return rows


def _tidy_rows(rows: Iterable[tuple[int, Iterable[object]]]) -> Rows:
    """Strips cells of outer spaces, quotes and invisible characters, and drops the empty rows."""
    tidy = {}
    for line, raw in rows:
        cells = [_tidy(str(cell)) for cell in raw]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            tidy[line] = cells
    return tidy


def _tidy(cell: str) -> str:
    visible = (char for char in cell.strip()[:_MAX_CELL] if unicodedata.category(char) != "Cf")
    cell = unicodedata.normalize("NFKC", "".join(visible))
    return plain_number(_DECORATION.sub("", cell.strip()).strip())


def _read_in_another_process(data: bytes) -> dict[str, Sheet]:
    if len(data) > _MAX_WORKBOOK_BYTES:
        raise LumiboardError(f"It is over {_MAX_WORKBOOK_BYTES >> 20} MiB, the limit: save the sheet as CSV.")
    try:
        command = [sys.executable, "-P", "-m", __name__]
        done = subprocess.run(command, input=data, capture_output=True, timeout=_MAX_SECONDS)
    except subprocess.TimeoutExpired:
        raise LumiboardError(f"It takes over {_MAX_SECONDS} s to read: save the sheet as CSV.") from None
    answer: str | dict[str, Sheet]
    answer = _UNREADABLE if done.returncode else msgspec.json.decode(done.stdout, type=str | dict[str, Sheet])
    if isinstance(answer, str):
        raise LumiboardError(answer)
    return answer


def _read_workbook(file: io.BytesIO) -> str | dict[str, Sheet]:
    """Returns the sheets, or why they are refused. It runs in the other process, so it may crash."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    archive = zipfile.ZipFile(file)
    if sum(part.file_size for part in archive.infolist()) > _MAX_UNPACKED_BYTES:
        return f"It unpacks to over {_MAX_UNPACKED_BYTES >> 20} MiB, the limit: save the sheet as CSV."
    book = CalamineWorkbook.from_filelike(io.BytesIO(file.getvalue()))
    names = [
        each.name
        for each in book.sheets_metadata
        if each.visible == SheetVisibleEnum.Visible and each.typ == SheetTypeEnum.WorkSheet
    ]
    if len(names) > _MAX_SHEETS:
        return f"It has over {_MAX_SHEETS} sheets, the limit: save the one that counts as CSV."
    sheets = {name: Sheet(None) for name in names}
    for name, sheet in sheets.items():
        cells = book.get_sheet_by_name(name)
        top, left = cells.start or (0, 0)
        if cells.height <= _MAX_ROWS and left + cells.width <= _MAX_COLUMNS:
            sheet.rows = _tidy_rows(enumerate(([""] * left + row for row in cells.to_python()), top + 1))
    # calamine gives only values. The rest only explains faults, so a sound city does not depend on it.
    with suppress(KeyError, ValueError, MemoryError, ElementTree.ParseError):
        small = {name: sheet for name, sheet in sheets.items() if sheet.rows is not None}
        (_note_ods_layout if "content.xml" in archive.namelist() else _note_xlsx_layout)(archive, small)
    return sheets


def _xml(archive: zipfile.ZipFile, part: str) -> ElementTree.Element:
    """Parses one part of a workbook, and drops the namespaces from its tags and attributes."""
    root = ElementTree.fromstring(archive.read(part))
    for each in root.iter():
        each.tag = each.tag.rpartition("}")[2]
        each.attrib = {name.rpartition("}")[2]: value for name, value in each.items()}
    return root


def _note_xlsx_layout(archive: zipfile.ZipFile, sheets: dict[str, Sheet]) -> None:
    columns = {column_name(number): number for number in range(1, _MAX_COLUMNS + 1)}

    def place(cells: str) -> tuple[int, int]:
        letters, digits, _ = re.split(r"(\d+)", cells, maxsplit=1)
        return int(digits), columns[letters]

    parts = {each.get("Id"): each.attrib["Target"] for each in _xml(archive, "xl/_rels/workbook.xml.rels")}
    for entry in _xml(archive, "xl/workbook.xml").iter("sheet"):
        if (sheet := sheets.get(entry.attrib["name"])) is None:
            continue
        for each in _xml(archive, "xl/" + parts[entry.get("id")].removeprefix("/xl/")).iter():
            is_hidden = each.get("hidden") in ("1", "true")
            if each.tag == "row" and is_hidden:
                sheet.hidden_rows.append(int(each.attrib["r"]))
            elif each.tag == "col" and is_hidden:
                last = min(int(each.attrib["max"]), _MAX_COLUMNS)
                sheet.hidden_columns += range(int(each.attrib["min"]), last + 1)
            elif each.tag == "mergeCell":
                sheet.merged.append(place(each.attrib["ref"]))
            elif each.find("f") is not None and not each.findtext("v") and each.get("t") != "str":
                sheet.unsaved.append(place(each.attrib["r"]))


def _note_ods_layout(archive: zipfile.ZipFile, sheets: dict[str, Sheet]) -> None:
    def numbered(elements: Iterable[ElementTree.Element], way: str) -> dict[int, ElementTree.Element]:
        found: list[ElementTree.Element] = []
        for each in elements:
            found += [each] * min(int(each.get(f"number-{way}-repeated", 1)), _MAX_ROWS - len(found))
        return dict(enumerate(found, 1))

    for table in _xml(archive, "content.xml").iter("table"):
        if (sheet := sheets.get(table.get("name", ""))) is None:
            continue
        columns = numbered(table.iter("table-column"), "columns")
        rows = numbered(table.iter("table-row"), "rows")
        for hidden, lines in ((sheet.hidden_columns, columns), (sheet.hidden_rows, rows)):
            hidden += [n for n, line in lines.items() if line.get("visibility", "visible") != "visible"]
        for y, row in rows.items():
            for x, cell in numbered(row, "columns").items():
                if {cell.get(f"number-{way}-spanned", "1") for way in ("rows", "columns")} != {"1"}:
                    sheet.merged.append((y, x))
                if cell.get("formula") and not cell.get("value-type") and not len(cell):
                    sheet.unsaved.append((y, x))


if __name__ == "__main__":
    # Not every system has such limits. Without them, a failure still ends only this process.
    with suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (_MAX_MEMORY, _MAX_MEMORY))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    sys.stdout.buffer.write(msgspec.json.encode(_read_workbook(io.BytesIO(sys.stdin.buffer.read()))))
