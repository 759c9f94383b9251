"""Reads a recording line by line, gzipped or not, as far as it was written."""

import codecs
import gzip
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, TypeVar

import msgspec

from controller.runtime.recording.entries import FORMAT, Entry, Header, Label
from engine.errors import LumiboardError
from engine.textfile import printable

MAX_LINE_BYTES = 8 << 20
_REMEDY = "Use a file just as `--record` wrote it."

T = TypeVar("T")


class RecordingFile:
    """A recording that is open for reading: its header, and an iterator of its entries."""

    def __init__(self, path: Path) -> None:
        self._name = f"The recording {printable(str(path))}"
        self._number = 0
        self._lines = self._read(path)
        first = next(self._lines, b"").removeprefix(codecs.BOM_UTF8)
        try:
            found = msgspec.json.decode(first, type=Label).lumiboard_readings
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            raise LumiboardError(f"{self._name} is no file of Lumiboard readings. {_REMEDY}") from None
        if found > FORMAT:
            raise LumiboardError(
                f"{self._name} has format {found}, and this Lumiboard reads up to {FORMAT}: upgrade it."
            )
        self.header = self._decode(first, msgspec.json.Decoder(Header))

    def __iter__(self) -> Iterator[Entry]:
        decoder: msgspec.json.Decoder[Entry] = msgspec.json.Decoder(Entry)
        for line in self._lines:
            try:
                yield self._decode(line, decoder)
            except LumiboardError:
                # A controller that was killed may have written half of its last line.
                if line.endswith(b"\n"):
                    raise

    def damaged(self, cause: object) -> LumiboardError:
        """The error for the line read last."""
        why = printable(str(cause))[:200].rstrip(".")
        return LumiboardError(f"{self._name} is damaged at line {self._number}: {why}. {_REMEDY}")

    def _decode(self, line: bytes, decoder: msgspec.json.Decoder[T]) -> T:
        try:
            return decoder.decode(line)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise self.damaged(error) from None

    def _read(self, path: Path) -> Iterator[bytes]:
        try:
            with path.open("rb") as file:
                stream: IO[bytes] | gzip.GzipFile = file
                if file.peek(2).startswith(b"\x1f\x8b"):
                    stream = gzip.GzipFile(fileobj=file)
                while line := stream.readline(MAX_LINE_BYTES + 1):
                    self._number += 1
                    if len(line) > MAX_LINE_BYTES:
                        raise self.damaged(f"it is over {MAX_LINE_BYTES >> 20} MiB long")
                    if line.strip():
                        yield line
        except EOFError:
            return
        except (gzip.BadGzipFile, zlib.error) as error:
            raise self.damaged(error) from None
        except OSError as error:
            raise LumiboardError(
                f"{self._name} cannot be read ({error.strerror}): check its path and rights."
            ) from None
