"""The file that repeats the table after every commit, outside SQLite.

SQLite takes a damaged write-ahead log for one that a power cut left unfinished, and drops its end without
a word. This file shows that the end is missing, and gives it back.
"""

import os
import struct
import zlib
from contextlib import suppress
from pathlib import Path

import msgspec

from controller.storage.rows import Snapshot

_HEADER = struct.Struct("<II")
"""The length and the CRC-32 of the JSON that follows."""
_PAGE_BYTES = 4096
_MAX_BYTES = 64 << 20
_decode = msgspec.json.Decoder(Snapshot).decode


def encode_last_move(snapshot: Snapshot) -> bytes:
    body = msgspec.json.encode(snapshot)
    data = _HEADER.pack(len(body), zlib.crc32(body)) + body
    # To write part of a page, the system would first have to read it.
    return data + bytes(-len(data) % _PAGE_BYTES)


def read_last_move(path: Path) -> Snapshot | None:
    """None if it is missing or damaged."""
    with suppress(OSError, struct.error, msgspec.DecodeError), path.open("rb") as file:
        length, checksum = _HEADER.unpack(file.read(_HEADER.size))
        if zlib.crc32(body := file.read(min(length, _MAX_BYTES))) == checksum:
            return _decode(body)
    return None


class LastMoveWriter:
    """Overwrites the file in place. The database has the change already, so nothing here waits or fails."""

    def __init__(self, path: Path) -> None:
        self._file = path.open("r+b", buffering=0)

    def write(self, snapshot: Snapshot) -> None:
        with suppress(OSError):
            os.pwrite(self._file.fileno(), encode_last_move(snapshot), 0)
            if hasattr(os, "posix_fadvise"):
                # Linux then starts to write it out at once, and not up to half a minute later.
                os.posix_fadvise(self._file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)

    def close(self) -> None:
        with self._file, suppress(OSError):
            os.fsync(self._file.fileno())
