"""The real table on a virtual clock, fed nothing but raw scans of a simulated board and button edges."""

from collections import deque
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from controller.config import Config
from controller.inputs import Button, ButtonName, Carried, Health, Input, Request, Scan, SensorKind
from controller.model.light_pieces import Step, light_after
from controller.model.position import Position
from controller.model.records import TableRecord
from controller.model.seating import held_by
from controller.payloads import Message, Response
from controller.present.lighting import Output, paint
from controller.recognition.sensing import scan_rate
from controller.requests import BotPieces, Op
from controller.runtime.recording.recorder import Recorder
from controller.simulator.calibrated import calibrated
from controller.simulator.hand import on_squares
from controller.storage import Store
from controller.table import Carry, Job, SwitchOff, Table
from controller.table.journal import Chance
from engine import CHANCE, Match
from engine.catalogue import options_of
from engine.protocol import Game
from engine.squares import NAMES, Square
from hw_sim import World

PRESS_MS = 100
_BOOT_MS = 1000
_KEPT_MESSAGES = 10_000
_WIRING_FAULTS = ("wiring", "cross")


class Timed(NamedTuple):
    """A player's action, and when it was recorded."""

    ms: int
    seat: str
    action: str


class Bench:
    """A table on a simulated board, with no thread: time passes only in `wait`."""

    def __init__(
        self,
        kind: SensorKind = "hall",
        game: Game | None = None,
        *,
        bots: Mapping[str, str] | None = None,
        dice: Iterable[int] = (),
        seed: int = 0,
        faults: Iterable[str] = (),
        config: Config | None = None,
        store: Store | None = None,
        carries: bool = False,
        record: Path | None = None,
        bot_pieces: BotPieces = "carried",
    ) -> None:
        """A `game` starts with its pieces in place and `bots` (seat to level) seated, with `bot_pieces`.

        With no game, the store's match resumes or the config's lobby opens. `faults` are there from boot.
        `carries` moves the pieces for bots and phones. `record` names a file of readings, which `close` ends.
        The clock reads 0 once the table has seen the board.
        """
        config = config or Config()
        self.config = replace(config, sensors=replace(config.sensors, kind=kind))
        self.store = store or Store.in_memory()
        self.carries = carries
        self.now = -_BOOT_MS
        self.world = World(kind, seed, lambda: self.now)
        self.messages: deque[Message] = deque(maxlen=_KEPT_MESSAGES)
        """What the table has published, the latest last."""
        self.powered = False
        self._seed, self._dice = seed, iter(dice)
        self._period = round(1000 / scan_rate(kind, config.sensors.scan_hz))
        self._scan_at = self.now
        self._linked = True
        self._match: Match | None = None
        self._times: dict[int, int] = {}

        faults = sorted(faults, key=lambda fault: not fault.startswith(_WIRING_FAULTS))
        while faults and faults[0].startswith(_WIRING_FAULTS):
            self.world.inject(faults.pop(0))
        self.calibration = calibrated(self.world)
        self.recorder = Recorder(record, self.config, self.calibration) if record else None
        if game:
            seats = {seat: held_by((bots or {}).get(seat, "open")) for seat in game.seats}
            options = options_of(game, config.game.options if game.name == config.game.name else {})
            number = self.store.next_match_number()
            table = TableRecord(game.name, seats, options, config.game.real_die, match=number)
            match = Match.start(game)
            table = replace(table, bot_pieces=bot_pieces)
            light = light_after(table, Step((), Position(match).pieces, False, ()))
            self.store.save(replace(table, light_pieces=light), match)
        self.power_on()
        self.place_pieces()
        for fault in faults:
            self.world.inject(fault)
        self.wait(_BOOT_MS)

    @property
    def match(self) -> Match:
        if self.table.match is None:
            raise LookupError("The table is in its lobby: no match has started.")
        return self.table.match

    @property
    def public(self) -> Any:
        return self.match.state.view().public

    @property
    def actions(self) -> list[Timed]:
        """The players' actions that stand, each with the time at which it was recorded."""
        steps = self.table.match.since(None) if self.table.match else []
        return [
            Timed(self._times.get(step.length, 0), step.last_actor, step.action)
            for step in steps
            if step.last_actor and step.last_actor != CHANCE
        ]

    def frame(self) -> bytes:
        """Returns what the LEDs show now, after gamma, brightness and the current limit: red, green and blue
        for each square, by `engine.squares.INDEX`. With the power off they are dark.
        """
        if not self.powered:
            return bytes(3 * len(NAMES))
        scene = self.table.scene()
        return Output(self.config.lights).finish(paint(scene, self.now), scene.brightness)

    @property
    def leds(self) -> dict[Square, tuple[int, int, int]]:
        """`frame()` by square."""
        frame = self.frame()
        return dict(zip(NAMES, zip(frame[::3], frame[1::3], frame[2::3], strict=True), strict=True))

    def save_png(self, path: Path | str) -> None:
        """Writes a picture of `frame()`, with an outline of each piece on the board."""
        from controller.simulator.picture import draw_board

        draw_board(self.frame(), self.config.lights.gamma, self.world.pieces()).save(path, "PNG")

    def wait(self, ms: int, until: Callable[[], object] | None = None) -> bool:
        """Lets time pass. Returns whether `until` came true, which ends the wait early."""
        end = self.now + ms
        while not (until and until()):
            deadline = self.table.next_deadline() if self.powered else None
            is_tick = deadline is not None and deadline < self._scan_at
            due = deadline if deadline is not None and is_tick else self._scan_at
            if due > end:
                self.now = end
                return False
            self.now = due
            if is_tick:
                self.post(None)
            else:
                self._scan_at += self._period
                self._scan()
        return True

    def perform(self, gestures: Iterable[int]) -> None:
        """Runs a habit of `hw_sim`."""
        for ms in gestures:
            self.wait(ms)

    def press(self, name: ButtonName, ms: int = PRESS_MS) -> None:
        self.post(Button(name, True))
        self.wait(ms)
        self.post(Button(name, False))

    def hold(self, name: ButtonName) -> None:
        self.press(name, self.config.timing.hold_ms + PRESS_MS)

    def move(self, source: str, target: str, ms: int = 300) -> None:
        """Carries the top piece through the air. It returns as the hand starts to put it down.

        Each end is a cell of the game's grid, or else a square.
        """
        cells = self.table.scene().grid.cells
        self.world.lift(max(cells.get(source, (source,)), key=lambda square: len(self.world.at(square))))
        self.wait(ms)
        self.world.drop(min(cells.get(target, (target,)), key=lambda square: len(self.world.at(square))))

    def ask(self, client: str, op: Op) -> Response:
        """Sends a phone's request, and returns the answer to it."""
        self.post(Request(client, "web", op))
        topic = f"client/{client}/response"
        answer = next(message for message in reversed(self.messages) if message.topic == topic)
        return msgspec.json.decode(answer.payload, type=Response)

    def place_pieces(self) -> None:
        """Puts on the board just what the record says, at once."""
        scene = self.table.scene()
        self.world.arrange(on_squares(scene.real_pieces, scene.game.tabletop.spots, self.world.pieces()))

    def power_off(self) -> None:
        """Kills the controller with no warning. Only its store survives."""
        self.powered = False

    def power_on(self) -> None:
        if not self.powered:
            chance = Chance(self._seed, self._dice)
            self.table = Table(self.config, self.store, self.calibration, seed=self._seed, chance=chance)
            self._jobs: deque[Job] = deque()
            self.table.begin(self.now)
            if self.recorder:
                self.recorder.begin(self.table, self.now)
            self.powered = self._linked = True
            self._match = self.table.match
            self._follow_up()

    def restart(self) -> None:
        self.power_off()
        self.power_on()

    def close(self) -> None:
        if self.recorder:
            self.recorder.close()

    def post(self, given: Input | None) -> None:
        """Gives the table an input. None only tells it the time."""
        if not self.powered:
            return
        table = self.recorder or self.table
        if given is None:
            table.tick(self.now)
        else:
            table.handle(given, self.now)
        self._follow_up()

    def run_job(self, job: Job) -> None:
        """Does slow work at once. A test may replace this, to have it take time."""
        self.post(job.work())

    def _scan(self) -> None:
        if self.world.kind == "none":
            return
        if self.world.plugged:
            self._linked = True
            self.post(Scan(self.world.scan()))
        elif self._linked:
            self._linked = False
            self.post(Health("sensors", False, "The serial cable is unplugged.", "pico_silent"))

    def _follow_up(self) -> None:
        match = self.table.match
        if match is not self._match:
            for step in match.since(self._match) if match else ():
                self._times[step.length] = self.now
            self._match = match
        if not (effects := self.table.drain()):
            return
        self.messages.extend(effect for effect in effects if isinstance(effect, Message))
        for effect in effects:
            if isinstance(effect, SwitchOff):
                self.power_off()
            elif isinstance(effect, Carry) and self.carries:
                self.place_pieces()
                self.post(Carried())
        self._run_in_turn(effect for effect in effects if isinstance(effect, Job))

    def _run_in_turn(self, jobs: Iterable[Job]) -> None:
        """Queues the jobs that a job leads to. Nested, a long match of bots would overflow the stack."""
        is_running = bool(self._jobs)
        self._jobs.extend(jobs)
        while self._jobs and not is_running:
            self.run_job(self._jobs[0])
            self._jobs.popleft()
