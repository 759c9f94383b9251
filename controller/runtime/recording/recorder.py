"""Writes all that reaches a table to one file, from which `lumiboard readings` plays it again."""

import gzip
import os
from collections.abc import Callable
from contextlib import closing, suppress
from importlib.metadata import version
from itertools import count
from pathlib import Path
from typing import BinaryIO

import msgspec
from msgspec.structs import replace

from controller.config import Config
from controller.inputs import Brightness, Button, Carried, Done, Health, Input, Masking, Pick, Request, Scan
from controller.model.seat_rights import with_clients
from controller.recognition.sensing.calibration import Calibration
from controller.requests import Join, Resume
from controller.runtime.recording import entries
from controller.table import Table
from controller.table.bots import BotChoice
from controller.table.slow_work import Finished
from engine.defaults import FILE_ALIASES
from engine.errors import LumiboardError
from engine.textfile import printable

_FLUSH_MS = 1000


class Recorder:
    """Stands in front of a table: call its `handle` and `tick` in place of the table's own."""

    def __init__(
        self, path: Path, config: Config, calibration: Calibration, report: Callable[[str], None] = print
    ) -> None:
        """`report` is told if writing fails, which ends the recording and never the game."""
        try:
            header = _header(config, calibration)
            self.path, self._file = _create(path)
        except OSError as error:
            raise LumiboardError(
                f"Readings cannot be recorded in {printable(str(path))} ({error.strerror}): "
                "choose a file in a folder that can be written."
            ) from None
        self._stream = gzip.GzipFile("", "wb", 1, self._file, mtime=0)
        self._report = report
        self._origin: int | None = None
        self._scan = self._flushed_at = 0
        self._aliases: dict[str, str] = {}
        self._write(header, flush=True)

    def begin(self, table: Table, now: int) -> None:
        """Notes the table right after `Table.begin`, and again after each restart."""
        self._table = table
        self._origin = now if self._origin is None else self._origin
        record, match = table.record, table.match
        setup, actions = (match.game.setup(), match.actions()) if match else (None, [])
        self._write(
            entries.Boot(
                self._ms(now), with_clients(record, lambda _, client: self._alias(client)), setup, actions
            ),
            flush=True,
        )

    def handle(self, given: Input, now: int) -> None:
        self._note(self._entry(given, self._ms(now)), lambda: self._table.handle(given, now))

    def tick(self, now: int) -> None:
        deadline = self._table.next_deadline()
        if deadline is not None and now >= deadline:
            self._note(entries.Ticked(self._ms(now)), lambda: self._table.tick(now))

    def close(self) -> None:
        with suppress(OSError), closing(self._file):
            self._stream.close()

    def _note(self, entry: entries.Entry, feed: Callable[[], None]) -> None:
        before = self._table.match
        try:
            feed()
        finally:
            # The input that crashes the table is the one that a bug report needs most.
            if change := entries.played(before, self._table.match, entry.ms):
                self._write(change)
            flush = change is not None or entry.ms >= self._flushed_at + _FLUSH_MS
            self._flushed_at = entry.ms if flush else self._flushed_at
            self._write(entry, flush=flush)

    def _entry(self, given: Input, ms: int) -> entries.Entry:
        match given:
            case Scan(raw):
                scan = raw if isinstance(raw, int) else int.from_bytes(raw, "little")
                flips, self._scan = scan ^ self._scan, scan
                return entries.Scanned(ms, f"{flips:x}")
            case Button(name, down):
                return entries.Pressed(ms, name, down)
            case Pick(path, only_points):
                return entries.Picked(ms, path, only_points)
            case Health("sensors", False, detail):
                return entries.Outage(ms, detail)
            case Request(client, via, op):
                if isinstance(op, Join | Resume) and op.code.strip() == self._table.scene().claim_code != "":
                    op = replace(op, code=entries.RIGHT_CODE)
                return entries.Asked(ms, self._alias(client), via, replace(op, id=None))
            case Brightness(percent):
                return entries.Dimmed(ms, percent)
            case Masking(square, is_masked):
                return entries.Masked(ms, square, is_masked)
            case Done(BotChoice(step, action)):
                return entries.Chosen(ms, step, action)
            case Done(Finished("games")):
                return entries.Loaded(ms)
            case Carried():
                return entries.HandCarried(ms)
        return entries.Ticked(ms)

    def _alias(self, client: str) -> str:
        """Returns a stand-in for a client's id, which is its password."""
        return self._aliases.setdefault(client, f"client{len(self._aliases) + 1}")

    def _ms(self, now: int) -> int:
        return now - (self._origin or 0)

    def _write(self, line: msgspec.Struct, *, flush: bool = False) -> None:
        if self._file.closed:
            return
        try:
            self._stream.write(msgspec.json.encode(line) + b"\n")
            if flush:
                self._stream.flush()
        except OSError as error:
            self.close()
            self._report(f"The recording {self.path} has stopped ({error.strerror}). The game goes on.")


def _header(config: Config, calibration: Calibration) -> entries.Header:
    game = config.game.fitted()
    aliased = {key: Path(path).expanduser() for key in FILE_ALIASES if (path := getattr(game, key))}
    paths = aliased | {f"{game.name}/{key}": game.files(game.name)[key] for key in game.data_files}
    return entries.Header(
        entries.FORMAT,
        version("lumiboard"),
        config.sensors.kind,
        replace(game, data_files={}, **dict.fromkeys(FILE_ALIASES, "")),
        config.timing,
        config.sensing,
        calibration,
        {key: path.read_bytes() for key, path in paths.items()},
        config.buttons.fitted,
        bool(config.owner.password_file),
    )


def _create(path: Path) -> tuple[Path, BinaryIO]:
    """Opens a new file. A name that is taken gets a number, so a restart keeps the crash's recording."""
    if path.is_dir():
        raise IsADirectoryError(0, "it is a folder")
    stem, dot, suffixes = path.name.partition(".")
    numbers, free = count(2), path
    while True:
        try:
            # It holds missions and hands.
            return free, os.fdopen(os.open(free, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb")
        except FileExistsError:
            free = path.with_name(f"{stem}-{next(numbers)}{dot}{suffixes}")
