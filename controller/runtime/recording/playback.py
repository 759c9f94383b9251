"""Feeds a recording to a new table, and checks that it records the same actions."""

from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from msgspec.structs import replace

from controller.config import Config
from controller.config.devices import SensorSettings
from controller.inputs import Brightness, Button, Done, Health, Input, Request, Scan
from controller.model.position import Position
from controller.recognition.sensing.calibration import COUNT
from controller.requests import Act
from controller.runtime.recording import entries
from controller.runtime.recording.file import RecordingFile
from controller.storage import Store
from controller.table import Job, Table
from controller.table.bots import Thought
from controller.table.chance import Chance
from engine import CHANCE, LumiboardError, Match, game_type
from engine.defaults import FILE_ALIASES
from engine.squares import INDEX

_SCANS_TO_SETTLE = 50
_FORMAT_1_SLACK_MS = 400
"""The board that wrote format 1 counted a move a little later, and had no quick hops."""


def replay_readings(path: Path) -> dict[str, Any]:
    """What `lumiboard readings` prints. It stops where the replay first differs from the recording."""
    file = RecordingFile(path)
    with TemporaryDirectory() as folder:
        playback = _Playback(file.header, Path(folder))
        for entry in _with_changes_early(file, playback.slack_ms):
            try:
                playback.feed(entry)
            except LumiboardError as error:
                raise file.damaged(error) from None
            if playback.difference:
                break
    if playback.table is None:
        raise file.damaged("it ends before the table has started")
    return {
        "actions": [action for _, action in playback.standing],
        "wrong": playback.table.wrong,
        "prompt": playback.table.prompt.code,
        "difference": playback.difference,
    }


def _with_changes_early(lines: Iterable[entries.Entry], ms: int) -> Iterator[entries.Entry]:
    """Each recorded change comes this long before its time, so that its dice are ready for an early table."""
    waiting: deque[entries.Entry] = deque()
    for entry in lines:
        while waiting and waiting[0].ms + ms <= entry.ms:
            yield waiting.popleft()
        if isinstance(entry, entries.Played) or not ms:
            yield entry
        else:
            waiting.append(entry)
    yield from waiting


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
        self.slack_ms = _FORMAT_1_SLACK_MS if header.lumiboard_readings == 1 else 0
        """How much sooner or later than in the recording a change may come."""
        self.table: Table | None = None
        self.standing: list[tuple[tuple[int, int], dict[str, Any]]] = []
        """Each action under its match and its place in it."""
        self.difference: dict[str, Any] | None = None
        paths = {key: folder / str(number) for number, key in enumerate(header.files)}
        for key, path in paths.items():
            path.write_bytes(header.files[key])
        aliased = {key: str(paths.get(key, "")) for key in FILE_ALIASES}
        own = {key.partition("/")[2]: str(path) for key, path in paths.items() if "/" in key}
        self._config = Config(
            game=replace(header.game, data_files=own, bot_level="random", **aliased),
            timing=replace(header.timing, quick_hops=False) if self.slack_ms else header.timing,
            sensing=header.sensing,
            sensors=SensorSettings(kind=header.sensors),
        )
        self._calibration = header.calibration
        self._chance = _RecordedChance()
        self._expected: deque[entries.Played] = deque()
        self._jobs: deque[Job] = deque()
        self._scan = self._matches = 0
        self._pressed_at: int | None = None

    def feed(self, entry: entries.Entry) -> None:
        if isinstance(entry, entries.Played):
            self._expected.append(entry)
            return
        self._chance.outcomes = deque(self._expected[0].outcomes if self._expected else ())
        if isinstance(entry, entries.Boot):
            self.table = self._boot(entry)
        elif self.table is None:
            raise LumiboardError("the table has not started yet")
        else:
            before, number = self.table.match, self.table.record.match
            if (given := self._input(self.table, entry)) is None:
                self.table.tick(entry.ms)
            else:
                self.table.handle(given, entry.ms)
            self._matches += self.table.record.match not in (number, None)
            self._pressed_at = entry.ms if isinstance(entry, entries.Pressed) else self._pressed_at
            self._compare(self.table, before, entry.ms)
        self._jobs += [job for job in self.table.drain() if isinstance(job, Job) and job.lane == "bots"]

    def _boot(self, boot: entries.Boot) -> Table:
        # The file has the bots' choices, and must never make this process import a module that it names.
        seats = {
            seat: replace(held, level=held.level and "random") for seat, held in boot.record.seats.items()
        }
        record, match = replace(boot.record, seats=seats), None
        if boot.setup is not None:
            match = Match.replay(game_type(record.game).restore(boot.setup), boot.actions)
        spots = {spot for errand in record.errands for spot in (errand.source, errand.target) if spot}
        if match and (set(match.game.seats) != set(record.seats) or not spots <= INDEX.keys()):
            raise LumiboardError("the seats or squares do not belong to the match")
        store = Store.in_memory()
        # Starting counts as a change, and requests must find the `seq` that they name.
        store.save(replace(record, seq=record.seq - 1, match=1 if match else None), match)
        self._matches = self._matches or int(match is not None)
        self._jobs.clear()
        table = Table(self._config, store, self._calibration, chance=self._chance)
        table.begin(boot.ms)
        return table

    def _input(self, table: Table, entry: entries.Entry) -> Input | None:
        match entry:
            case entries.Scanned():
                return Scan(self._raw(entry.flips))
            case entries.Pressed():
                return Button(entry.name, entry.down)
            case entries.Outage():
                return Health("sensors", False, entry.detail)
            case entries.Asked(op=Act() as op) if self.slack_ms:
                # Its `seq` was counted by another version, so the recording says whether it was stale.
                was_played = any(change.ms == entry.ms for change in self._expected)
                return Request(
                    entry.client, entry.via, replace(op, seq=table.record.seq if was_played else -1)
                )
            case entries.Asked():
                return Request(entry.client, entry.via, entry.op)
            case entries.Dimmed():
                return Brightness(entry.percent)
            case entries.Carried():
                return Done(table.confirm_carried)
            case entries.Chosen():
                while self._jobs:
                    thought = self._jobs.popleft().work()
                    if isinstance(thought, Thought) and thought.step == entry.step:
                        return Done(Thought(entry.step, entry.action, thought.deliver))
        return None

    def _raw(self, flips: str) -> int | bytes:
        is_hall = self._config.sensors.kind == "hall"
        try:
            self._scan ^= int(flips, 16)
            raw = self._scan.to_bytes(entries.HALL_BYTES if is_hall else COUNT // 8, "little")
        except (ValueError, OverflowError):
            raise LumiboardError(f"that is no scan of {self._config.sensors.kind} sensors") from None
        return raw if is_hall else self._scan

    def _compare(self, table: Table, before: Match | None, ms: int) -> None:
        found = entries.played(before, table.match, ms)
        slack_ms = 0 if ms == self._pressed_at else self.slack_ms
        is_due = self._expected and (found or self._expected[0].ms + slack_ms <= ms)
        expected = self._expected.popleft() if is_due else None
        if (found and (found.kept, found.steps)) != (expected and (expected.kept, expected.steps)):
            if (
                before
                and self.slack_ms
                and self._pressed_at is not None
                and ms - self._pressed_at <= 2 * self.slack_ms
            ):
                # The buttons walked other menus then, so what they chose is taken from the file.
                actions, found = before.actions(), expected
                if expected:
                    actions[expected.kept :] = [action for _, action in expected.steps]
                self.table = self._boot(entries.Boot(ms, table.record, before.game.setup(), actions))
                for _ in range(_SCANS_TO_SETTLE):
                    self.table.handle(Scan(self._raw("0")), ms)
            else:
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
