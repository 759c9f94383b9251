"""Examining a data folder before play, and putting sound files in place of damaged ones."""

import shutil
import sqlite3
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from controller.storage.checks import check, check_header, check_structure, dropped_commits, refuse_newer
from controller.storage.database import (
    READ_ERRORS,
    DamageError,
    cannot_read,
    connect_untouched,
    is_damage,
    log_of,
)
from controller.storage.folder import DataFolder, drafting, give_to_owner, keep, replace_database
from controller.storage.last_move import encode_last_move, read_last_move
from controller.storage.losses import Losses
from controller.storage.rows import Snapshot, Tally, read_head, read_match, unused_numbers
from controller.storage.salvage import salvage
from controller.storage.salvaged import Salvaged, beyond_any_seq, empty_record
from controller.storage.upgrade import from_format_1, is_format_1


class Finding(NamedTuple):
    """The state of a data folder, and what must be done before it is written to."""

    snapshot: Snapshot
    replacement: Salvaged | None = None
    """What the database must be made again from."""
    kept_as: Path | None = None
    """Where the present database goes."""
    notice: str = ""
    is_another_record: bool = False
    """The spare files belong to the record that this one replaces."""


def examine(folder: DataFolder, *, thorough: bool, damage: Exception | None, take_restored: bool) -> Finding:
    """Changes nothing. `damage` is what the caller has already met."""
    try:
        try:
            if take_restored and (restored := DataFolder(folder.restored)).has_record:
                return _restored(folder, restored)
            if not folder.has_record:
                empty = empty_record()
                return Finding(empty.snapshot, empty)
            if damage is None:
                return _undamaged(folder, thorough)
        except READ_ERRORS as error:
            if not is_damage(error):
                raise
            damage = error
        return _damaged(folder, damage, salvage(folder))
    except (sqlite3.Error, OSError) as error:
        raise cannot_read(folder.path, error) from error


def mend(folder: DataFolder, finding: Finding) -> None:
    """Cut short at any point, it leaves a folder that the next start mends."""
    if finding.replacement:
        if finding.kept_as:
            finding.kept_as.parent.mkdir(0o700, exist_ok=True)
        replace_database(folder.database, finding.snapshot, finding.replacement.rows, finding.kept_as)
        note_damage(folder, finding.notice if not finding.is_another_record else "")
    if finding.is_another_record and finding.kept_as:
        _set_spares_aside(folder, DataFolder(finding.kept_as.parent))
    if finding.replacement or not folder.last_move.exists():
        with drafting(folder.last_move) as draft:
            draft.write_bytes(encode_last_move(finding.snapshot))
    if finding.is_another_record:
        shutil.rmtree(folder.restored, ignore_errors=True)


def note_damage(folder: DataFolder, notice: str) -> None:
    """A board with no screen may start twice before anyone looks."""
    if notice:
        with suppress(OSError), folder.damage_log.open("a", encoding="utf-8", errors="replace") as log:
            log.write(f"{datetime.now():%Y-%m-%d %H:%M} {notice}\n")
        give_to_owner(folder.damage_log)


def read_whole(database: sqlite3.Connection) -> Salvaged:
    """Raises one of `READ_ERRORS` unless all of it is sound."""
    snapshot = check(database, thorough=True)
    return Salvaged(snapshot, sorted(read_match(database, n) for n in snapshot.tally.numbers()), Losses())


def _undamaged(folder: DataFolder, thorough: bool) -> Finding:
    last_move = read_last_move(folder.last_move)
    spares = _spare_tallies(folder, last_move)
    with closing(connect_untouched(folder.database)) as database:
        refuse_newer(database, folder.database, last_move)
        check_header(folder.database)
        if dropped_commits(folder.database):
            raise DamageError("its write-ahead log is cut short")
        if is_format_1(database):
            check_structure(database, whole=True)
            upgraded = from_format_1(folder.database, connect_untouched)
            if spares:
                return _taking_over(folder, upgraded, in_place=True)
            if upgraded.losses:
                return _damaged(folder, DamageError("some of it makes no sense"), upgraded)
            return Finding(upgraded.snapshot, upgraded, folder.free_name("format-1-{}.db"))
        snapshot = check(database, thorough=thorough)
        if any(tally.identity != snapshot.tally.identity for tally in spares):
            return _taking_over(folder, read_whole(database), in_place=True)
    if any(tally.seq > snapshot.tally.seq for tally in spares):
        raise DamageError("its latest changes are missing")
    if last_move is None and (folder.last_move.exists() or folder.copy.exists()):
        raise DamageError(f"the file {folder.last_move.name}, which vouches for it, cannot be read")
    return Finding(snapshot)


def _damaged(folder: DataFolder, damage: Exception, salvaged: Salvaged) -> Finding:
    kept_as = folder.free_name("damaged-{}.db")
    cause = "its text is garbled" if isinstance(damage, UnicodeError) else f"{damage!s:.100}"
    kept = f" The damaged file is kept as {kept_as.name}." if folder.database.exists() else ""
    notice = (
        f"{folder.database} was damaged ({cause}), and play goes on in a new file. {salvaged.losses}{kept}"
    )
    return Finding(salvaged.snapshot, salvaged, kept_as, notice)


def _restored(folder: DataFolder, restored: DataFolder) -> Finding:
    try:
        with closing(connect_untouched(restored.database)) as database:
            return _taking_over(folder, read_whole(database))
    except READ_ERRORS as error:
        if not is_damage(error):
            raise
        return _taking_over(folder, salvage(restored))


def _taking_over(folder: DataFolder, record: Salvaged, *, in_place: bool = False) -> Finding:
    """Another record takes this folder, with numbers beyond all that the folder has given out.

    `in_place`: someone has copied it over the database, so only the spares are left of the last one.
    """
    snapshot, kept_as, notice = record.snapshot, None, ""
    tally = snapshot.tally
    if folder.has_record:
        kept_as = folder.free_name("replaced-{}") / ("copied-in.db" if in_place else folder.database.name)
        notice = f"The record that was there has been replaced, and is kept in {kept_as.parent}."
        before = salvage(folder).snapshot.tally
        tally = replace(
            tally,
            seq=max(tally.seq, before.seq),
            highest_match=max(tally.highest_match, before.highest_match),
        )
    # Wherever the record comes from, it may have been played on since it was copied.
    tally = replace(
        tally,
        identity=Tally().identity,
        seq=beyond_any_seq(tally.seq),
        unused=unused_numbers((row.id for row in record.rows), tally.highest_match),
    )
    snapshot = Snapshot(tally, snapshot.table and replace(snapshot.table, seq=tally.seq), snapshot.actions)
    notice = f"{notice} {record.losses}".strip() if record.losses else notice
    return Finding(snapshot, record._replace(snapshot=snapshot), kept_as, notice, is_another_record=True)


def _spare_tallies(folder: DataFolder, last_move: Snapshot | None) -> list[Tally]:
    tallies = [last_move.tally] if last_move else []
    with suppress(*READ_ERRORS), closing(connect_untouched(folder.copy)) as copy:
        tallies.append(read_head(copy).tally)
    return tallies


def _set_spares_aside(folder: DataFolder, aside: DataFolder) -> None:
    give_to_owner(aside.path)
    for path in (folder.copy, log_of(folder.copy), folder.last_move):
        keep(path, aside.path / path.name)
        path.unlink(missing_ok=True)
