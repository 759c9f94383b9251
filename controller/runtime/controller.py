"""A running controller: one table, with the drivers, the network and the clock around it."""

import gc
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from controller.config import Config
from controller.inputs import Health, Input, Post, Request, StillOn
from controller.model.seating import seat_of
from controller.payloads import Message
from controller.present.lighting import Output, paint
from controller.recognition.sensing import Calibration
from controller.runtime.devices import Devices
from controller.runtime.devices.gpio import PinFactory
from controller.runtime.devices.pi import power_off
from controller.runtime.devices.speaker import Speaker
from controller.runtime.notify import Notifier
from controller.runtime.recording.recorder import Recorder
from controller.runtime.serving import Network
from controller.runtime.workers import Inbox, Lane, now_ms
from controller.storage import Store
from controller.table import Carry, Job, SwitchOff, Table
from engine import LumiboardError, plugins

if TYPE_CHECKING:
    from aiohttp.web import AbstractRouteDef

# Python's 5 ms would let any busy thread hold up a scan or an answer for that long, many times over.
_SWITCH_SECONDS = 0.0001
_DARK_SECONDS = 1.0


class Simulation(Protocol):
    """What `play` adds to a controller."""

    @property
    def pin_factory(self) -> PinFactory: ...

    def routes(self, cut_power: Callable[[], None], post: Post) -> "Iterable[AbstractRouteDef]": ...

    def lay_out(self, table: Table) -> None:
        """Puts a new process's pieces where the record has them."""

    def carry(self, carry: Carry, table: Table, now: int) -> None: ...

    def act(self, table: Table, now: int) -> Input | None:
        """Moves pieces if it is time to, and may have something to tell the table."""


class Controller:
    """Runs a table. `start`, `run` and `close` belong to one thread, which owns the match."""

    def __init__(
        self,
        config: Config,
        calibration: Calibration,
        report: Callable[[str], None],
        *,
        seed: int | None = None,
        simulation: Simulation | None = None,
        record: Path | None = None,
        resets_language: bool = False,
    ) -> None:
        """`report` is told of trouble that does not stop play. `record` names a file for raw readings.

        With `resets_language`, the board starts in the config's language, whichever the table had chosen.
        """
        self._config, self._calibration, self._report = config, calibration, report
        self._seed, self._simulation = seed, simulation
        self._record, self._resets_language = record, resets_language
        self.recorder: Recorder | None = None
        self._inbox = Inbox()
        self._output = Output(config.lights)
        self._notifier = Notifier()
        routes = simulation.routes(self.cut_power, self._inbox.post) if simulation else None
        self.network = Network(config, self._inbox, self._has_seat, simulator_routes=routes)
        self._running, self._powered = ExitStack(), ExitStack()
        self._troubles: dict[str, Health] = {}
        self._speaker: Speaker | None = None
        self._now = 0
        self._stopping = self._power_is_cut = False
        self._dead_thread = self._storage_trouble = self._bot_trouble = ""

    def start(self, *, fresh: bool = False, at_once: bool = False) -> None:
        """Starts everything. With no match to resume, `fresh` opens the config's lobby; `at_once` plays."""
        running = self._running
        self._watch_threads()
        running.callback(self.network.stop)
        running.callback(self._powered.close)
        self._open_store()
        # A port that is in use must be found out before a match is started.
        self.network.reserve_ports()
        self._lanes = {name: Lane(name, self._inbox) for name in ("bots", "games", "answers", "power")}
        for lane in self._lanes.values():
            running.callback(lane.add, None)
        speech = self._config.speech
        # A simulator speaks through its page, unless its config names something else.
        if not self._simulation or speech.command or speech.device or speech.voice:
            self._speaker = Speaker(speech, self._report)
            running.callback(self._speaker.close)
        if self._record:
            self.recorder = Recorder(self._record, self._config, self._calibration, self._report)
            running.callback(self.recorder.close)
        self._open_table(fresh=fresh, at_once=at_once)
        if self._simulation:
            self._simulation.lay_out(self.table)
        self._start_devices()
        self.network.start()
        self._dispatch()
        # Searching all that has been loaded for garbage would stop every thread for several scans.
        gc.freeze()
        self._notifier.send(b"READY=1")

    def run(self, *, until_over: bool = False) -> None:
        was_playing = False
        while not self._stopping:
            match = self.table.match
            if until_over and was_playing and match and match.state.actor is None:
                break
            was_playing = match is not None and match.state.actor is not None
            self._turn()
        if self._dead_thread:
            raise LumiboardError(
                f"The {self._dead_thread} thread failed, as shown above. The match is saved: start again."
            )

    def stop(self) -> None:
        """Ends `run`, from any thread or a signal handler."""
        self._stopping = True
        self._inbox.wake()

    def cut_power(self) -> None:
        """Has the table and the drivers lose all that is not in the record, and start again. Thread-safe."""
        self._power_is_cut = True
        self._inbox.wake()

    def close(self) -> None:
        self._notifier.send(b"STOPPING=1")
        self._running.close()

    def _has_seat(self, client: str) -> bool:
        """Any thread may call this, since a record never changes."""
        return bool(client and seat_of(self.table.record, client))

    def _open_store(self) -> None:
        self._store = Store.open(self._config.board.folder)
        self._powered.callback(self._store.close)

    def _open_table(self, *, fresh: bool = False, at_once: bool = False) -> None:
        self._now = now_ms()
        table = Table(
            self._config,
            self._store,
            self._calibration,
            seed=self._seed,
            wall_clock=lambda _: datetime.now().astimezone(),
            phone_url=lambda: self.network.phone_url,
        )
        table.begin(self._now, fresh=fresh, start=at_once, resets_language=self._resets_language)
        self._resets_language = False
        # Only now has it a record, which the network's threads read.
        self.table = table
        # After `begin`, whose state must wait in the outbox until the network has started.
        self.table.send_at_once(self._publish)
        if self.recorder:
            self.recorder.begin(self.table, self._now)
        self._scene = self.table.scene()

    def _start_devices(self) -> None:
        pins = self._simulation.pin_factory if self._simulation else None
        self._devices = Devices(
            self._config, self._calibration, self._inbox.post, self._draw, pin_factory=pins
        )
        self._devices.start()
        self._powered.callback(self._devices.stop)

    def _restart(self) -> None:
        self._powered.close()
        time.sleep(_DARK_SECONDS)
        while self._inbox.take(0):
            pass
        self._power_is_cut = False
        self._open_store()
        self._open_table()
        if broker := self._troubles.get("broker"):
            self._inbox.post(broker)
        self._start_devices()

    def _draw(self, now: int) -> bytes:
        scene = self._scene
        return self._output.finish(paint(scene, now), scene.brightness)

    def _turn(self) -> None:
        if self._power_is_cut:
            self._restart()
        wait = self._notifier.interval
        if (deadline := self.table.next_deadline()) is not None:
            wait = min(wait, max(0, deadline - now_ms()) / 1000)
        if arrival := self._inbox.take(wait):
            self._now = max(self._now, arrival[1])
            self._handle(arrival[0])
        else:
            self._now = now_ms()
            (self.recorder or self.table).tick(self._now)
        self._dispatch(arrival[0] if arrival else None)
        if self._simulation and (word := self._simulation.act(self.table, self._now)):
            self._handle(word)
            self._dispatch()
        self._notifier.watchdog()

    def _handle(self, given: Input) -> None:
        if isinstance(given, Health):
            self._report_health(given)
        (self.recorder or self.table).handle(given, self._now)

    def _dispatch(self, cause: Input | None = None) -> None:
        is_for_stranger = isinstance(cause, Request) and not self._has_seat(cause.client)
        if self._storage_trouble != (trouble := self.table.storage_trouble):
            self._storage_trouble = trouble
            self._report(trouble or "The record can be written again.")
        if self._bot_trouble != (trouble := self.table.bot_trouble) and trouble:
            self._bot_trouble = trouble
            self._report(trouble)
        for failure in plugins.untold_failures():
            self._report(str(failure))
        for effect in self.table.drain():
            if isinstance(effect, Message):
                self._publish(effect)
            elif isinstance(effect, Job):
                lane = self._lanes[effect.lane]
                (lane.add_last if is_for_stranger and effect.lane == "answers" else lane.add)(effect.work)
            elif isinstance(effect, SwitchOff) and self._simulation:
                self.stop()  # The computer is not a simulated board's to switch off.
            elif isinstance(effect, SwitchOff):
                self._lanes["power"].add(self._ask_to_power_off)
            elif self._simulation:
                self._simulation.carry(effect, self.table, self._now)
        # Last, because painting a frame would hold up the messages far longer than they hold up the frame.
        if (scene := self.table.scene()) is not self._scene:
            self._scene = scene
            self._devices.wake_lights(is_asleep=scene.rest == "asleep")

    def _publish(self, message: Message) -> None:
        self.network.publish(message)
        if self._speaker:
            chosen = self.table.record.volume
            self._speaker.hear(message, self._config.speech.volume if chosen is None else chosen)

    def _ask_to_power_off(self) -> StillOn | None:
        """Asks the Pi to switch off. If it agrees, systemd stops this process as it would any other."""
        try:
            power_off()
        except LumiboardError as error:
            self._report(str(error))
            return StillOn(str(error))
        return None

    def _report_health(self, health: Health) -> None:
        part = health.part
        before = self._troubles.pop(part, None)
        if not health.ok:
            self._troubles[part] = health
            if health != before:
                self._report(health.detail)
        elif before:
            self._report(f"The {part} {'is' if part == 'broker' else 'are'} back.")

    def _watch_threads(self) -> None:
        """Stops the board if a thread dies, since it would only look alive. systemd starts it again."""
        hook = threading.excepthook

        def died(failure: threading.ExceptHookArgs) -> None:
            hook(failure)
            self._dead_thread = failure.thread.name if failure.thread else "worker"
            self.stop()

        self._running.callback(setattr, threading, "excepthook", hook)
        self._running.callback(sys.setswitchinterval, sys.getswitchinterval())
        threading.excepthook = died
        sys.setswitchinterval(_SWITCH_SECONDS)


@contextmanager
def stopped_by_signals(controller: Controller) -> Iterator[None]:
    """Closes the controller on the way out, however that comes."""
    with ExitStack() as stack:
        for number in (signal.SIGINT, signal.SIGTERM):
            stack.callback(signal.signal, number, signal.signal(number, lambda *_: controller.stop()))
        stack.callback(controller.close)
        yield
