"""Reads the sheets of an .xlsx or .ods file, within limits.

A small workbook can describe a huge sheet, and calamine ends the whole process when it cannot get the memory
for one. So `workbook_reader` calls it in a process of its own.
"""

import io
import json
import subprocess
import sys
import zipfile
from pathlib import Path
from typing import Any, Final

from engine.errors import LumiboardError
from engine.sheet import Row, tidy_cells

MAX_BYTES: Final = 4 << 20
MAX_UNPACKED_BYTES: Final = 16 << 20
MAX_SHEETS: Final = 32
_MAX_MEMORY = 256 << 20
_MAX_SECONDS = 20
_READER = Path(__file__).with_name("workbook_reader.py")


def is_workbook(data: bytes) -> bool:
    """Both formats are zip archives."""
    return data.startswith(b"PK\x03\x04")


def read_sheets(data: bytes, most_rows: int, most_columns: int) -> dict[str, list[Row] | None]:
    """Each visible sheet's rows that hold anything, by its name. A sheet past the limits has None."""
    _check_size(data)
    limits = [str(limit) for limit in (_MAX_MEMORY, MAX_SHEETS, most_rows, most_columns)]
    try:
        done = subprocess.run(
            [sys.executable, "-P", _READER, *limits], input=data, capture_output=True, timeout=_MAX_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise LumiboardError(
            f"It takes over {_MAX_SECONDS} seconds to read: save the sheet as CSV."
        ) from None
    answer: Any = "unreadable" if done.returncode else json.loads(done.stdout)
    if answer == "unreadable":
        raise LumiboardError(
            f"It is damaged, is no workbook, or has cells far beyond the limit of {most_rows} rows "
            f"by {most_columns} columns: save the sheet again on its own, or as CSV."
        )
    if answer == "too many sheets":
        raise LumiboardError(f"It has over {MAX_SHEETS} sheets, the limit: save the one that counts as CSV.")
    return {name: None if rows is None else _tidy_rows(rows) for name, rows in answer.items()}


def _tidy_rows(rows: list[tuple[int, list[str]]]) -> list[Row]:
    return [Row(number, cells) for number, raw in rows if (cells := tidy_cells(raw))]


def _check_size(data: bytes) -> None:
    if len(data) > MAX_BYTES:
        raise LumiboardError(f"It is too large: the limit is {MAX_BYTES >> 20} MiB. Save the sheet as CSV.")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            unpacked = sum(part.file_size for part in archive.infolist())
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise LumiboardError("It is damaged: save it again, or save the sheet as CSV.") from None
    if unpacked > MAX_UNPACKED_BYTES:
        raise LumiboardError(
            f"It unpacks to over {MAX_UNPACKED_BYTES >> 20} MiB, the limit: save the sheet as CSV."
        )
