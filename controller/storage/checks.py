"""Finding out whether a database is what was written, without changing it."""

import sqlite3
import struct
from itertools import chain, islice
from pathlib import Path

from controller.storage.database import FORMAT, SCHEMA, DamageError, log_of, newer_format, version_of
from controller.storage.rows import Snapshot, read_match, read_snapshot

NEWEST_MATCHES = 500
"""Start-up checks no more matches than this, so that it takes as long with any number stored."""

_LAST_PLAUSIBLE_FORMAT = 9999
_LOG_HEADER = struct.Struct(">8xI4x8s8x")
_FRAME_HEADER = struct.Struct(">4xI8s8x")
_PAGE_BYTES = 4096
_SUMMED_BYTES = 24
_WORDS = struct.Struct("<II"), struct.Struct(">II")


def refuse_newer(database: sqlite3.Connection, name: Path | str, last_move: Snapshot | None) -> None:
    """A number that only a flipped bit explains is left for `check` to report as damage."""
    version = version_of(database)
    if last_move and last_move.tally.format > FORMAT:
        raise newer_format(str(name), last_move.tally.format, FORMAT)
    # Only format 1 has no `last-move` to say which number it had. The next few numbers get the doubt.
    expected, doubted = (FORMAT, FORMAT + 1) if last_move else (1, 16)
    is_flipped = version > doubted and (version ^ expected).bit_count() == 1
    if FORMAT < version <= _LAST_PLAUSIBLE_FORMAT and not is_flipped:
        raise newer_format(str(name), version, FORMAT)


def check(database: sqlite3.Connection, *, thorough: bool) -> Snapshot:
    """Raises one of `READ_ERRORS` for a damaged file. `thorough` goes beyond the newest matches."""
    schema = tuple(sql for (sql,) in database.execute("SELECT sql FROM sqlite_master ORDER BY rowid"))
    if version_of(database) != FORMAT or schema != SCHEMA:
        raise DamageError("its first page is not as it was written")
    snapshot = read_snapshot(database)
    newest = list(islice(snapshot.tally.numbers(), NEWEST_MATCHES))
    check_structure(database, whole=thorough or len(newest) < NEWEST_MATCHES)
    in_use = [*snapshot.tally.shelved, *filter(None, [snapshot.match])]
    for number in chain(in_use, snapshot.tally.numbers() if thorough else newest):
        read_match(database, number)
    return snapshot


def check_structure(database: sqlite3.Connection, *, whole: bool) -> None:
    for part in ("1",) if whole else ("board", "actions"):
        if database.execute(f"PRAGMA quick_check({part})").fetchone() != ("ok",):
            raise DamageError("it fails SQLite's check")


def check_header(path: Path) -> None:
    """With one of these bits flipped SQLite reads the file, but will never write it or read its log."""
    with path.open("rb") as file:
        if file.read(20)[18:] not in (b"\1\1", b"\2\2"):
            raise DamageError("its header is not as it was written")


def dropped_commits(path: Path) -> int:
    """How many commits of the write-ahead log SQLite will ignore, because a checksum before them fails.

    The layout is in section 4 of SQLite's "Database File Format".
    """
    try:
        log = log_of(path).read_bytes()
    except FileNotFoundError:
        return 0
    frame_bytes = _FRAME_HEADER.size + _PAGE_BYTES
    if len(log) < _LOG_HEADER.size + frame_bytes:
        return 0
    words = _WORDS[log[3] & 1]
    running = _log_checksum(log[:_SUMMED_BYTES], words, (0, 0))
    is_sound = running == struct.unpack_from(">II", log, _SUMMED_BYTES)
    # Frames left over from before the log last started again carry another salt.
    salt = (
        _LOG_HEADER.unpack_from(log)[1] if is_sound else _FRAME_HEADER.unpack_from(log, _LOG_HEADER.size)[1]
    )
    dropped = 0
    for start in range(_LOG_HEADER.size, len(log) - frame_bytes + 1, frame_bytes):
        frame = log[start : start + frame_bytes]
        ends_commit, frame_salt = _FRAME_HEADER.unpack_from(frame)
        if is_sound := is_sound and frame_salt == salt:
            running = _log_checksum(frame[:8] + frame[_FRAME_HEADER.size :], words, running)
            is_sound = running == struct.unpack_from(">II", frame, 16)
        dropped += not is_sound and frame_salt == salt and ends_commit != 0
    return dropped


def _log_checksum(data: bytes, words: struct.Struct, start: tuple[int, int]) -> tuple[int, int]:
    first, second = start
    for even, odd in words.iter_unpack(data):
        first = (first + even + second) & 0xFFFFFFFF
        second = (second + odd + first) & 0xFFFFFFFF
    return first, second
