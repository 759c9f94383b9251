"""Feeds a recording to a new table, and checks that it records the same actions."""

import codecs
import gzip
import zlib
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec
from msgspec.structs import replace

from controller.config import Config
from controller.config.devices import ButtonSettings, SensorSettings
from controller.config.network import OwnerSettings
from controller.inputs import Brightness, Button, Carried, Done, Health, Input, Masking, Pick, Request, Scan
from controller.model.position import Position
from controller.recognition.sensing.calibration import COUNT
from controller.requests import Join, Resume
from controller.runtime.recording import entries
from controller.runtime.recording.entries import FORMAT
from controller.storage import Store
from controller.table import Job, Table
from controller.table.bots import BotChoice
from controller.table.journal import Chance
from engine import CHANCE, LumiboardError, Match, game_type
from engine.defaults import FILE_ALIASES
from engine.squares import INDEX
from engine.textfile import printable

_MAX_LINE_BYTES = 8 << 20
_REMEDY = "Use a file just as `--record` wrote it."
_UNREADABLE = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)


def replay_readings(path: Path) -> dict[str, Any]:
    """Returns what `lumiboard readings` prints. The replay stops at its first difference."""
    file = _RecordingFile(path)
    with TemporaryDirectory() as folder:
        playback = _Playback(file.header, Path(folder))
        for entry in file:
            try:
                playback.feed(entry)
            except LumiboardError as error:
                raise file.damaged(error) from None
    if playback.table is None:
        raise file.damaged("it ends before the table has started")
    later = {"recorded_later": playback.recorded_later} if playback.difference else {}
    return {
        "actions": [action for _, action in playback.standing],
        "wrong": playback.table.wrong,
        "prompt": playback.table.prompt.code,
        "difference": playback.difference,
        **later,
    }


class _RecordingFile:
    """Reads a recording's header and then its entries, gzipped or not, as far as it was written."""

    def __init__(self, path: Path) -> None:
        self._name = f"The recording {printable(str(path))}"
        self._number = 0
        self._lines = self._read(path)
        first = next(self._lines, b"").removeprefix(codecs.BOM_UTF8)
        try:
            found = msgspec.json.decode(first, type=entries.Label).lumiboard_readings
        except _UNREADABLE:
            raise LumiboardError(f"{self._name} is no file of Lumiboard readings. {_REMEDY}") from None
        if found > FORMAT:
            raise LumiboardError(
                f"{self._name} has format {found}, and this Lumiboard reads up to {FORMAT}: upgrade it."
            )
        self.header: entries.Header = self._decode(first, entries.Header)

    def __iter__(self) -> Iterator[entries.Entry]:
        for line in self._lines:
            try:
                yield self._decode(line, entries.Entry)
            except LumiboardError:
                # A controller that was killed may have written half of its last line.
                if line.endswith(b"\n"):
                    raise

    def damaged(self, cause: object) -> LumiboardError:
        """Returns the error for the line read last."""
        why = printable(str(cause))[:200].rstrip(".")
        return LumiboardError(f"{self._name} is damaged at line {self._number}: {why}. {_REMEDY}")

    def _decode(self, line: bytes, kind: Any) -> Any:
        try:
            return msgspec.json.decode(line, type=kind)
        except _UNREADABLE as error:
            raise self.damaged(error) from None

    def _read(self, path: Path) -> Iterator[bytes]:
        try:
            with path.open("rb") as file:
                stream = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file
                while line := stream.readline(_MAX_LINE_BYTES + 1):
                    self._number += 1
                    if len(line) > _MAX_LINE_BYTES:
                        raise self.damaged(f"it is over {_MAX_LINE_BYTES >> 20} MiB long")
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


class _RecordedChance(Chance):
    """Gives the rolls and draws that the recording had."""

    def __init__(self) -> None:
        super().__init__(seed=0)
        self.outcomes: deque[str] = deque()

    def outcome(self, position: Position, match_number: int) -> str:
        # What a person entered, from a real die or a printed card, is listed too but never asked for.
        while self.outcomes:
            if (outcome := self.outcomes.popleft()) in position.match.state.actions():
                return outcome
        return super().outcome(position, match_number)


class _Playback:
    """A new table that is fed one entry at a time, and compared with the recording after each."""

    def __init__(self, header: entries.Header, folder: Path) -> None:
        self._is_before_format_3 = header.lumiboard_readings < 3
        """It does not note slow work. Its bots waited by other rules, so they play when it says so, and its
        menus had another order, so a press chooses what it says."""
        self._has_reserves = header.lumiboard_readings >= 4
        self.table: Table | None = None
        self.standing: list[tuple[tuple[int, int], dict[str, Any]]] = []
        """Each action under its match and its place in it."""
        self.difference: dict[str, Any] | None = None
        self.recorded_later: list[dict[str, Any]] = []
        """The players' actions in the rest of the file. After a difference they are only listed."""
        paths = {key: folder / str(number) for number, key in enumerate(header.files)}
        for key, path in paths.items():
            path.write_bytes(header.files[key])
        aliased = {key: str(paths.get(key, "")) for key in FILE_ALIASES}
        own = {key.partition("/")[2]: str(path) for key, path in paths.items() if "/" in key}
        game = replace(header.game, bot_pieces="carried") if self._is_before_format_3 else header.game
        self._config = Config(
            game=replace(game, data_files=own, bot_level="random", **aliased),
            timing=replace(header.timing, amend_ms=0, pace_ms=0)
            if self._is_before_format_3
            else header.timing,
            sensing=header.sensing,
            sensors=SensorSettings(kind=header.sensors),
            buttons=ButtonSettings(fitted=header.has_buttons),
            owner=OwnerSettings(password_file="never read" if header.has_password else ""),
        )
        self._calibration = header.calibration
        self._chance = _RecordedChance()
        self._expected: entries.Played | None = None
        self._thinking: deque[Job] = deque()
        self._loading: deque[Job] = deque()
        self._choice: BotChoice | None = None
        self._scan = self._matches = 0

    def feed(self, entry: entries.Entry) -> None:
        if self.difference:
            steps = entry.steps if isinstance(entry, entries.Played) else []
            self.recorded_later += [
                {"ms": entry.ms, "seat": seat, "action": action} for seat, action in steps if seat != CHANCE
            ]
        elif isinstance(entry, entries.Played):
            self._expected = entry
            self._chance.outcomes = deque(action for actor, action in entry.steps if actor == CHANCE)
        elif isinstance(entry, entries.Boot):
            self.table = self._boot(entry)
            self._collect_jobs(self.table)
        elif (table := self.table) is None:
            raise LumiboardError("the table has not started yet")
        else:
            before, number = table.match, table.record.match
            given = self._input(entry, table)
            if self._choice and self._is_bots_time(table):
                table.handle(Done(self._choice), entry.ms)
                self._choice = None
            if self._is_before_format_3 and isinstance(given, Button):
                self._point_at_recorded_action(table, entry.ms)
            if given is None:
                table.tick(entry.ms)
            else:
                table.handle(given, entry.ms)
            self._collect_jobs(table)
            while self._loading and self._is_before_format_3:
                table.handle(self._loading.popleft().work(), entry.ms)
                self._collect_jobs(table)
            self._matches += table.record.match not in (number, None)
            self._compare(entries.played(before, table.match, entry.ms), entry.ms)
            self._expected, self._chance.outcomes = None, deque()

    def _point_at_recorded_action(self, table: Table, ms: int) -> None:
        """Moves an open menu's cursor to the action that the coming press chose."""
        menu = table.prompt.menu
        if menu and menu.cursor is not None and self._expected and self._expected.steps:
            action = self._expected.steps[0][1]
            paths = {offer.action: offer.path for offer in table.scene().offers}
            if path := (action,) if action in menu.options else paths.get(action):
                table.handle(Pick(path, only_points=True), ms)

    def _is_bots_time(self, table: Table) -> bool:
        steps, match = self._expected.steps if self._expected else (), table.match
        return not self._is_before_format_3 or bool(steps and match and steps[0][0] == match.state.actor)

    def _collect_jobs(self, table: Table) -> None:
        for job in table.drain():
            if isinstance(job, Job) and job.lane != "answers":
                (self._thinking if job.lane == "bots" else self._loading).append(job)

    def _boot(self, boot: entries.Boot) -> Table:
        # The file has the bots' choices, and must never make this process import a module that it names.
        seats = {
            seat: replace(held, level=held.level and "random") for seat, held in boot.record.seats.items()
        }
        record, match = replace(boot.record, seats=seats, has_reserves=self._has_reserves), None
        if boot.setup is not None:
            match = Match.replay(game_type(record.game).restore(boot.setup), boot.actions)
        spots = {spot for errand in record.errands for spot in (errand.source, errand.target) if spot}
        if match and (set(match.game.seats) != set(record.seats) or not spots <= INDEX.keys()):
            raise LumiboardError("the seats or squares do not belong to the match")
        store = Store.in_memory()
        # Starting counts as a change, and requests must find the `seq` that they name.
        store.save(replace(record, seq=record.seq - 1, match=1 if match else None), match)
        self._matches = self._matches or int(match is not None)
        self._thinking.clear()
        self._loading.clear()
        table = Table(self._config, store, self._calibration, chance=self._chance)
        table.begin(boot.ms)
        return table

    def _input(self, entry: entries.Entry, table: Table) -> Input | None:
        match entry:
            case entries.Scanned():
                return Scan(self._raw(entry.flips))
            case entries.Pressed():
                return Button(entry.name, entry.down)
            case entries.Picked():
                return Pick(entry.path, entry.only_points)
            case entries.Outage():
                return Health("sensors", False, entry.detail)
            case entries.Asked(op=op):
                if isinstance(op, Join | Resume) and op.code == entries.RIGHT_CODE:
                    op = replace(op, code=table.scene().claim_code)
                return Request(entry.client, entry.via, op)
            case entries.Dimmed():
                return Brightness(entry.percent)
            case entries.Masked():
                return Masking(entry.square, entry.is_masked)
            case entries.HandCarried():
                return Carried()
            case entries.Loaded() if self._loading:
                return self._loading.popleft().work()
            case entries.Chosen():
                while self._thinking:
                    choice = self._thinking.popleft().work().finish
                    if isinstance(choice, BotChoice) and choice.step == entry.step:
                        self._choice = BotChoice(entry.step, entry.action, choice.deliver)
                        break
        return None

    def _raw(self, flips: str) -> int | bytes:
        is_hall = self._config.sensors.kind == "hall"
        try:
            self._scan ^= int(flips, 16)
            raw = self._scan.to_bytes(2 * COUNT if is_hall else COUNT // 8, "little")
        except (ValueError, OverflowError):
            raise LumiboardError(f"that is no scan of {self._config.sensors.kind} sensors") from None
        return raw if is_hall else self._scan

    def _compare(self, found: entries.Played | None, ms: int) -> None:
        expected = self._expected
        if (found and (found.kept, found.steps)) != (expected and (expected.kept, expected.steps)):
            self.difference = {"ms": ms, "recorded": _spelt(expected), "replayed": _spelt(found)}
        if found is None:
            return
        while self.standing and self.standing[-1][0] > (self._matches, found.kept):
            self.standing.pop()
        for place, (seat, action) in enumerate(found.steps, found.kept + 1):
            if seat != CHANCE:
                shown = {"ms": ms, "match": self._matches, "seat": seat, "action": action}
                self.standing.append(((self._matches, place), shown))


def _spelt(change: entries.Played | None) -> list[str]:
    return ([action for _, action in change.steps] or ["undo"]) if change else []
