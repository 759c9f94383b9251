"""One table: inputs and the time go in, effects and a scene for the lights come out."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import TYPE_CHECKING

from msgspec.structs import replace

from controller.inputs import Brightness, Button, Done, Health, Input, Reconnected, Request, Scan
from controller.payloads import Message, PartHealth, Prompt
from controller.scene import Scene
from controller.sensing import Calibration, Sensors
from controller.storage import StorageError, Store
from controller.storage.records import SeatRecord, TableRecord
from controller.table.bots import Bots
from controller.table.chance import Chance
from controller.table.claims import Claims
from controller.table.controls import Controls
from controller.table.desk import Desk
from controller.table.dialogue import Dialogue
from controller.table.effects import Effect, RefusalError
from controller.table.ledger import Ledger
from controller.table.referee import Referee
from controller.table.seating import first_lobby, public_seats
from controller.table.watch import Watch
from engine import LumiboardError, Match
from engine.catalogue import complete_options
from engine.protocol import Game
from engine.squares import Square, by_column

if TYPE_CHECKING:
    from controller.config import Config


class Table:
    def __init__(
        self,
        config: "Config",
        store: Store,
        calibration: Calibration,
        *,
        seed: int | None = None,
        dice: Iterable[int] = (),
        chance: Chance | None = None,
    ) -> None:
        """`dice` scripts the next rolls; `chance` replaces the source of every roll and draw."""
        timing, kind = config.timing, config.sensors.kind
        self.prompt = Prompt("lobby")
        self.has_resumed = False
        self._prompt_at = 0
        self._config = config
        self._sensors = Sensors(kind, config.sensing, calibration)
        self._health = {"sensors": PartHealth(True), "lights": PartHealth(True)}
        self._watch = Watch(timing)
        lobby, chance = first_lobby(config.game), chance or Chance(seed, dice)
        self._ledger = ledger = Ledger(store, lobby, config.game, kind, self._watch, chance)
        self._referee = referee = Referee(ledger)
        self._claims = Claims(ledger, referee, timing.claim_ms)
        self._dialogue = Dialogue(ledger, referee)
        self._controls = Controls(ledger, referee, self._dialogue, self._claims, timing)
        self._desk = Desk(ledger, referee, self._claims)
        self._bots = Bots(ledger, referee, timing, seed)
        self._deadline: int | None = None
        self._scene: Scene | None = None

    def begin(self, now: int, game: Game | None = None, *, fresh: bool = False, start: bool = False) -> None:
        """Resumes an unfinished match if there is one, whatever else is asked.

        Otherwise `game` starts at once between people, with its pieces in place; `start` starts the
        config's table at once; and `fresh` opens the config's lobby, unless a phone has a seat in the last.
        """
        ledger, store = self._ledger, self._ledger.store
        ledger.now = now
        record, match = store.load() or (replace(ledger.record, seq=store.first_seq()), None)
        self.has_resumed = is_unfinished = match is not None and match.state.actor is not None
        has_phones = any(held.client for held in record.seats.values())
        if not is_unfinished and (game or start or (fresh and not has_phones)):
            record, match = _reset(record, ledger.record, game), None
        try:
            ledger.resume(record, match)
            if not is_unfinished and (game or start):
                self._referee.start(game)
        except RefusalError as refusal:
            raise (StorageError(ledger.failure) if ledger.failure else LumiboardError(refusal)) from refusal
        self._settle()

    def handle(self, given: Input, now: int) -> None:
        if isinstance(given, Scan) and not self._sensors.feed(given, now):
            # Most scans change nothing, and must cost next to nothing.
            return self.tick(now)
        # What fell due before this input came happens first.
        self.tick(now)
        ledger = self._ledger
        ledger.now = now
        match given:
            case Scan():
                ledger.outage, self._health["sensors"] = None, PartHealth(True)
                self._watch.see(self._sensors.reading, now)
            case Button():
                self._controls.handle(given)
            case Request():
                self._desk.handle(given)
            case Done():
                given.finish()
            case Health():
                self._note_health(given)
            case Reconnected():
                ledger.republish()
            case Brightness():
                with suppress(RefusalError):
                    ledger.change(replace(ledger.record, brightness=max(0, min(100, given.percent))))
        return self._settle()

    def tick(self, now: int) -> None:
        if self._deadline is not None and now >= self._deadline:
            self._ledger.now = now
            self._settle()

    def next_deadline(self) -> int | None:
        """When `tick` next has something to do."""
        return self._deadline

    def drain(self) -> list[Effect]:
        outbox = self._ledger.publisher.outbox
        effects, outbox[:] = outbox[:], []
        return effects

    def express_states(self, send: Callable[[Message], None]) -> None:
        """From now on a state may go to `send` as soon as it is saved, before the rest is worked out."""
        self._ledger.publisher.express = send

    def scene(self) -> Scene:
        """The same object until something changes."""
        if self._scene is None:
            self._scene = self._new_scene()
        return self._scene

    def confirm_carried(self) -> None:
        """What OK says when the sensors cannot see that a piece was carried. For use in a `Done`."""
        if self._watch.needs_word:
            self._watch.take_word(self._ledger.now)

    @property
    def awaits_carrying(self) -> bool:
        return bool(self._watch.errands)

    @property
    def awaits_only_ok(self) -> bool:
        """All that the sensors can see of the carrying is done."""
        return self._watch.needs_word and not self._watch.difference

    @property
    def storage_trouble(self) -> str:
        return self._ledger.failure or self._ledger.store.notice

    @property
    def match(self) -> Match | None:
        return self._ledger.match

    @property
    def record(self) -> TableRecord:
        return self._ledger.record

    @property
    def wrong(self) -> list[Square]:
        """The squares that the board is asking the players to empty or fill."""
        return by_column({square for fix in self.prompt.fixes for square in fix.source + fix.target})

    def _note_health(self, health: Health) -> None:
        if health.part != "sensors":
            self._health[health.part] = PartHealth(health.ok, health.detail)
        elif not health.ok:
            self._ledger.outage, self._health["sensors"] = health.detail, PartHealth(False, health.detail)
            self._sensors.reset()
            self._watch.see(None, self._ledger.now)

    def _settle(self) -> None:
        """Does all that is due, and publishes what has changed."""
        ledger, watch = self._ledger, self._watch
        now = ledger.now
        self._controls.tick()
        with suppress(RefusalError):
            if ledger.retry_at is not None and now >= ledger.retry_at:
                ledger.change()
            if watch.verdict.move and watch.due is not None and now >= watch.due and not ledger.failure:
                self._referee.accept(watch.verdict.move)
            if ledger.is_ready != ledger.ready and not ledger.failure:
                ledger.change()
        is_paused = self._dialogue.table_menu is not None
        self._bots.update(paused=is_paused)
        if self._bots.play_if_due():
            self._bots.update(paused=is_paused)

        prompt = self._dialogue.prompt(self._claims.shown, peeking=self._controls.is_peeking)
        if prompt != self.prompt:
            self.prompt, self._prompt_at = prompt, now
        ledger.publisher.prompt(prompt)
        storage = PartHealth(not ledger.failure, self.storage_trouble)
        ledger.publisher.status(self._health | {"storage": storage}, ledger.record.masked, self._brightness)
        times = [ledger.retry_at, self._bots.due, self._claims.expires, *watch.deadlines()]
        self._deadline = min(
            (t for t in times + self._controls.deadlines() if t is not None and t > now), default=None
        )
        self._scene = None

    @property
    def _brightness(self) -> int:
        chosen = self._ledger.record.brightness
        return self._config.lights.brightness if chosen is None else chosen

    def _new_scene(self) -> Scene:
        ledger, controls, moment = self._ledger, self._controls, self._ledger.moment
        return Scene(
            game=ledger.game,
            public=moment.public if moment else None,
            seats=public_seats(ledger.record),
            prompt=self.prompt,
            prompt_at=self._prompt_at,
            offers=moment.offers if moment else (),
            pieces=moment.pieces if moment else (),
            happenings=tuple(ledger.publisher.happenings),
            countdown_from=self._watch.counting_since,
            refused_at=controls.refused_at,
            scoreboard=controls.shows_scoreboard and moment is not None,
            peek=moment.match.state.view(moment.seat).private if moment and controls.is_peeking else None,
            masked=frozenset(ledger.record.masked),
            brightness=self._brightness,
        )


def _reset(stored: TableRecord, lobby: TableRecord, game: Game | None) -> TableRecord:
    """A new lobby on the same board."""
    if game:
        options = complete_options(game.name, lobby.options if game.name == lobby.game else {})
        lobby = replace(lobby, game=game.name, options=options, seats=dict.fromkeys(game.seats, SeatRecord()))
    return replace(lobby, seq=stored.seq, masked=stored.masked, brightness=stored.brightness)
