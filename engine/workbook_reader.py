"""The process that `workbook` starts. A workbook comes on standard input, and its cells go out as JSON."""

import io
import json
import sys
from contextlib import suppress

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

_MAX_CELL = 100


def _limit_memory(most: int) -> None:
    # Not every system has such a limit. Without it, a failure still ends only this process.
    with suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (most, most))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def _rows(sheet: CalamineSheet, most_rows: int, most_columns: int) -> list[tuple[int, list[str]]] | None:
    if sheet.height > most_rows or sheet.width > most_columns:
        return None
    first = sheet.start[0] + 1 if sheet.start else 1
    rows = enumerate(sheet.to_python(), first)
    return [(number, [str(cell).strip()[:_MAX_CELL] for cell in row]) for number, row in rows]


def _read(data: bytes, most_sheets: int, most_rows: int, most_columns: int) -> object:
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [
            sheet.name
            for sheet in book.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
        ]
        if len(names) > most_sheets:
            return "too many sheets"
        return {name: _rows(book.get_sheet_by_name(name), most_rows, most_columns) for name in names}
    except CalamineError:
        return "unreadable"


if __name__ == "__main__":
    memory, *limits = map(int, sys.argv[1:])
    _limit_memory(memory)
    json.dump(_read(sys.stdin.buffer.read(), *limits), sys.stdout)
