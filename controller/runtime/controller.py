"""A running controller: one table, with the drivers, the network and the clock around it."""

import gc
import signal
import sys
import threading
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from datetime import datetime
from pathlib import Path
from queue import SimpleQueue
from typing import TYPE_CHECKING, Protocol

from controller.config import Config
from controller.inputs import Health, Input, Post, Request, StillOn
from controller.model.seating import seat_of
from controller.payloads import Message
from controller.present.lighting import Output, paint
from controller.recognition.sensing import Calibration
from controller.runtime.devices import Devices
from controller.runtime.devices.gpio import PinFactory
from controller.runtime.devices.pi import shut_down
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
_BEING_SET_UP = "The owner is setting the board up."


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
    """Runs a table. One thread owns the match: others call only `stop`, `post`, `soon` and `cut_power`."""

    def __init__(
        self,
        config: Config,
        calibration: Calibration,
        report: Callable[[str], None],
        *,
        seed: int | None = None,
        simulation: Simulation | None = None,
        record: Path | None = None,
        forgets: Collection[str] = (),
    ) -> None:
        """`report` is told of trouble that does not stop play. `record` names a file for raw readings.

        `forgets` names choices made at the table, such as `language`, that give way to the config's.
        """
        self._config, self._calibration, self._report = config, calibration, report
        self._seed, self._simulation = seed, simulation
        self._record, self._forgets = record, forgets
        self.recorder: Recorder | None = None
        self._inbox = Inbox()
        self.post = self._inbox.post
        self._chores: SimpleQueue[tuple[Callable[[], None], Future[None]]] = SimpleQueue()
        self._notifier = Notifier()
        routes = simulation.routes(self.cut_power, self._inbox.post) if simulation else None
        self.network = Network(config, self._inbox, self._has_seat, simulator_routes=routes)
        self._running, self._powered, self._driving = ExitStack(), ExitStack(), ExitStack()
        self._devices: Devices | None = None
        self._troubles: dict[str, Health] = {}
        self._broker_health: Health | None = None
        self._speaker: Speaker | None = None
        self._now = 0
        self._stopping = False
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
        if self._record:
            self.recorder = Recorder(self._record, self._config, self._calibration, self._report)
            running.callback(self.recorder.close)
        self._open_table(fresh=fresh, at_once=at_once)
        if self._simulation:
            self._simulation.lay_out(self.table)
        # Its owner can mend a board that cannot play only for as long as it serves their page.
        self._start_devices(keeps_trying=bool(self._config.owner.password_file) and not self._simulation)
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

    def soon(self, chore: Callable[[], None]) -> "Future[None]":
        """Has the thread that owns the match do something between two inputs. If that raises, it ends."""
        self._chores.put((chore, done := Future[None]()))
        self._inbox.wake()
        return done

    def cut_power(self) -> None:
        """Has the table and the drivers lose all that is not in the record, and start again."""
        self.soon(lambda: self._restart(_DARK_SECONDS))

    def lend_devices(self) -> None:
        """Stops the drivers and the speaker until `reopen`, so that a check of the hardware can use them."""
        self._driving.close()
        if self._config.sensors.kind != "none":
            self._inbox.post(Health("sensors", False, _BEING_SET_UP, "not_set_up"))

    def reopen(self, config: Config, calibration: Calibration, forgets: Collection[str] = ()) -> None:
        """Takes the table up again from its record, or from a restored one, with these settings.

        Its ports and its broker stay as they are.
        """
        if self.recorder:
            self.recorder.close()
            self._report(
                f"The recording {self.recorder.path} ends here, since the owner has changed the board."
            )
            self.recorder = None
        if config.mqtt.home_assistant != self._config.mqtt.home_assistant:
            self.network.use_home_assistant(config.mqtt.home_assistant)
        self._config, self._calibration, self._forgets = config, calibration, forgets
        self._restart(0, lays_out=True)

    def close(self) -> None:
        self._notifier.send(b"STOPPING=1")
        self._running.close()

    def _has_seat(self, client: str) -> bool:
        """Any thread may call this, since a record never changes."""
        return bool(client and seat_of(self.table.record, client))

    def _open_store(self) -> None:
        self._store = Store.open(self._config.board.folder)
        self._powered.callback(self._store.close)
        self._powered.callback(self._driving.close)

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
        table.begin(self._now, fresh=fresh, start=at_once, forgets=self._forgets)
        self._forgets = ()
        # Only now has it a record, which the network's threads read.
        self.table = table
        # After `begin`, whose state must wait in the outbox until the network has started.
        self.table.send_at_once(self._publish)
        if self.recorder:
            self.recorder.begin(self.table, self._now)
        self._scene = self.table.scene()

    def _start_devices(self, *, keeps_trying: bool) -> None:
        self._output = Output(self._config.lights)
        if not self._simulation or self._config.speech.names_its_own_output:
            self._speaker = Speaker(self._config.speech, self._report)
            self._driving.callback(self._speaker.close)
        pins = self._simulation.pin_factory if self._simulation else None
        devices = Devices(self._config, self._calibration, self._inbox.post, self._draw, pin_factory=pins)
        devices.start(keeps_trying=keeps_trying)
        self._devices = devices
        self._driving.callback(self._stop_devices, devices)

    def _stop_devices(self, devices: Devices) -> None:
        self._devices = self._speaker = None
        devices.stop()

    def _restart(self, dark_seconds: float, *, lays_out: bool = False) -> None:
        # A power cut must not start the drivers beside a check that has borrowed them.
        has_devices = lays_out or self._devices is not None
        self._powered.close()
        time.sleep(dark_seconds)
        while arrival := self._inbox.take(0):
            # The broker's connection lives on, and tells of each change only once.
            if isinstance(arrival[0], Health) and arrival[0].part == "broker":
                self._report_health(arrival[0])
        self._open_store()
        self._open_table()
        if broker := self._broker_health:
            self._inbox.post(broker)
        if self._simulation and lays_out:
            self._simulation.lay_out(self.table)
        if has_devices:
            self._start_devices(keeps_trying=True)
        self._dispatch()

    def _draw(self, now: int) -> bytes:
        scene = self._scene
        return self._output.finish(paint(scene, now), scene.brightness)

    def _turn(self) -> None:
        while not self._chores.empty():
            chore, done = self._chores.get()
            chore()
            done.set_result(None)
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
        if self._simulation and self._devices and (word := self._simulation.act(self.table, self._now)):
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
            if self._devices:
                self._devices.wake_lights(is_asleep=scene.rest == "asleep")

    def _publish(self, message: Message) -> None:
        self.network.publish(message)
        if self._speaker:
            chosen = self.table.record.volume
            self._speaker.hear(message, self._config.speech.volume if chosen is None else chosen)

    def _ask_to_power_off(self) -> StillOn | None:
        """Asks the Pi to switch off. If it agrees, systemd stops this process as it would any other."""
        try:
            shut_down("PowerOff")
        except LumiboardError as error:
            self._report(str(error))
            return StillOn(str(error))
        return None

    def _report_health(self, health: Health) -> None:
        part = health.part
        if part == "broker":
            self._broker_health = health
        before = self._troubles.pop(part, None)
        if health.detail == _BEING_SET_UP:
            return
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
