"""The table's one loop. An input is decided, committed and presented, until nothing more is due.

              ┌──── until nothing is due ────┐
    input ─▶ decide ───────────────────▶ commit ─▶ present
             a handler reads the         saves,    messages, lights
             situation, and returns      then      and speech
             commands                    applies

`Table._run` has the order. Handlers keep only what is theirs alone, such as which button is down. Whatever
two of them share is in the `Situation`, and changes only by a command.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial

from msgspec.structs import replace

from controller.config import Config
from controller.inputs import (
    Brightness,
    Button,
    Carried,
    Done,
    Health,
    Input,
    Masking,
    Pick,
    Reconnected,
    Request,
    Scan,
    StillOn,
)
from controller.model import seating
from controller.model.records import TableRecord
from controller.model.refusal import RefusalError, game_failed
from controller.payloads import Message, PartHealth, Prompt
from controller.present.publisher import WallClock, virtual_wall_clock
from controller.present.scene import Scene
from controller.recognition import Verdict
from controller.recognition.sensing import Calibration, Reading
from controller.storage import StorageError, Store
from controller.table import changes
from controller.table.board.controls import Controls
from controller.table.bots import Bots
from controller.table.commands import (
    Asker,
    Attempt,
    Carry,
    Change,
    Command,
    Confirm,
    Effect,
    Handler,
    HandOver,
    Heard,
    Job,
    Remark,
    Reply,
    Resume,
    SaveErrands,
    ShowAddress,
    ShowResetCode,
    Start,
    SwitchOff,
    Update,
)
from controller.table.games import Games
from controller.table.journal import Chance, Journal, Saved
from controller.table.phones import claims, votes
from controller.table.phones.requests import Phones
from controller.table.pieces import Pieces, count_move
from controller.table.presenter import Presenter
from controller.table.situation import AWAY_MS, SeatClaim, Situation
from controller.table.slow_work import NotReadyError, SlowWork
from controller.words import languages
from engine import LumiboardError, Match, hangs, plugins
from engine.catalogue import is_available
from engine.protocol import Event
from engine.squares import Square, by_column

_MOST_ROUNDS = 1000
"""Far more than one input ever needs. A handler that never finishes then cannot stop the board."""


class Table:
    """Owns the match and the time. It has no thread, socket or clock, so a bench runs it as a board does."""

    def __init__(
        self,
        config: Config,
        store: Store,
        calibration: Calibration,
        *,
        seed: int | None = None,
        chance: Chance | None = None,
        wall_clock: WallClock = virtual_wall_clock,
        phone_url: Callable[[], str] = lambda: "http://127.0.0.1:8080/phone",
    ) -> None:
        """`chance` replaces the source of every roll and draw."""
        hangs.settings.limit_ms = config.timing.plugin_ms
        self.has_resumed = False
        self._config, self._store = config, store
        self._now = 0
        self._deadline: int | None = None
        self._slow_work = SlowWork()
        games = Games(config.game, store, self._slow_work)
        self._journal = Journal(store, config, chance or Chance(seed), games, wall_clock)
        self._pieces = Pieces(config, calibration)
        self._controls = Controls(config)
        self._bots = Bots(config.timing, seed)
        self._presenter = Presenter(config, store, wall_clock, phone_url)
        self._phones = Phones(store, self._slow_work, games, self._presenter.log)
        self._claim: SeatClaim | None = None

    # The loop

    def _run(self, handlers: Iterable[Handler] = ()) -> None:
        """Runs the handlers of one input, then all that is due, and presents the result."""
        for handler in handlers:
            self._step(handler)
        # After any of these has done something, all are asked again from the first.
        due: list[Handler] = [
            claims.advance,  # One that has lost its point must not be granted.
            self._pieces.advance,  # The others read its verdict.
            self._controls.advance,  # A long press comes before a move that counts at the same instant.
            self._journal.retry_save,
            count_move,
            self._slow_work.advance,
            votes.advance,
            self._let_bots_play,  # People go first.
            self._controls.update_menu,  # It offers what is left to choose.
        ]
        for _ in range(_MOST_ROUNDS):
            if not any(map(self._step, due)) and not self._present():
                break
        else:
            self._present()
        self._deadline = self._next_deadline(self._situation)

    def _present(self) -> bool:
        """Shows the table as it is. Returns whether that began or ended a lesson, which bots wait for."""
        was_teaching = self._presenter.is_teaching
        self._presenter.show(self._situation, self._journal.game, self._controls, self._pieces.standing())
        return self._presenter.is_teaching != was_teaching

    def _step(self, handler: Handler, asker: Asker = None) -> bool:
        """Asks a handler what should happen, and commits it. Returns whether anything did."""
        has_happened = False
        try:
            for command in handler(self._situation):
                self._commit(command, asker)
                has_happened = True
        except NotReadyError as needed:
            self._step(partial(self._slow_work.wait_for, needed, Attempt(handler, asker)), asker)
        except RefusalError as refusal:
            self._refuse(asker, refusal)
        except BaseException:
            self._refuse(asker, game_failed())
            raise
        return has_happened

    def _decide(self, given: Input) -> list[Handler]:
        """Gives an input to the part that it belongs to, and returns the handlers that then decide."""
        match given:
            case Scan():
                self._presenter.note_health(Health("sensors", True))
                return [partial(self._controls.touch, *self._pieces.see(self._now))]
            case Button():
                return [partial(self._controls.button, given)]
            case Pick():
                return [partial(self._controls.pick, given)]
            case Request():
                return [partial(self._phones.hear, given)]
            case Brightness(percent):
                return [partial(changes.set_brightness, percent=percent)]
            case Masking(square, is_masked):
                return [
                    lambda situation: [(changes.mask if is_masked else changes.unmask)(situation, [square])]
                ]
            case Carried():
                return [lambda _: [Remark.ALL_CARRIED]]
            case Done(finish):
                finish()
            case StillOn(reason):
                self._controls.show_notice(Prompt("still_on", detail=reason), self._now)
            case Reconnected():
                self._presenter.publish_again(self._situation)
            case Health("sensors", ok, detail) if not ok:
                self._presenter.note_health(given)
                self._pieces.lose_sensors(detail, self._now)
            case Health(part) if part != "sensors":
                self._presenter.note_health(given)
        return []

    def _commit(self, command: Command, asker: Asker) -> None:
        request = asker if isinstance(asker, Request) else None
        match command:
            case Attempt():
                self._step(command.handler, command.asker or asker)
            case Update() | Start() | Resume():
                self._save(command, request)
            case SaveErrands(errands):
                self._journal.save_errands(errands, self._now)
                self._pieces.expect(self._situation)
            case Heard(phone):
                self._journal.hear(phone, self._now)
            case Confirm() | Remark():
                self._pieces.tell(command, self._now)
            case SeatClaim():
                self._claim = command
            case Reply() if request:
                self._presenter.reply(request, command, self._situation)
            case HandOver():
                self._controls.peeks.drawer = None
            case ShowAddress():
                self._controls.show_notice(Prompt("address", detail=self._presenter.phone_url()), self._now)
            case ShowResetCode():
                self._controls.show_reset_code(self._now)
            case SwitchOff():
                self._controls.show_notice(Prompt("off"), self._now)
                self._presenter.emit([command])
            case Job():
                self._presenter.emit([command])

    def _save(self, change: Change, request: Request | None = None) -> None:
        """Changes the record. Nothing is published, lit or said until it is on the disk."""
        change = votes.ended_by_move(change, self._situation)
        saved = self._journal.save(change, self._pieces.standing, self._now)
        self._pieces.expect(self._situation, saved)
        situation = self._situation
        self._presenter.publish(situation, self._journal.game, saved, request)
        is_at_the_board = saved.update.by in ("hand", "buttons")
        if (
            situation.position
            and saved.has_new_errands
            and (situation.verdict.errands or not is_at_the_board)
        ):
            self._presenter.emit([Carry(situation.real_pieces, situation.sight.spots)])
        if saved.update.record.brightness == saved.old_record.brightness:  # That may be an automation.
            self._controls.idle.note_use(self._now)

    def _refuse(self, asker: Asker, refusal: RefusalError) -> None:
        if isinstance(asker, Request):
            self._presenter.reply(asker, Reply(refusal), self._situation)
        elif asker == "buttons":
            self._controls.show_refusal(refusal, self._now)
        if asker and refusal.code == "not_ready":
            self._pieces.tell(Remark.HURRY, self._now)

    def _let_bots_play(self, situation: Situation) -> list[Command]:
        is_paused = self._controls.pauses_bots(situation) or self._presenter.is_teaching
        return self._bots.advance(situation, is_paused=is_paused)

    def _next_deadline(self, situation: Situation) -> int | None:
        times = [
            situation.verdict.deadline,
            self._journal.retry_at,
            self._bots.deadline(situation),
            situation.open_claim.ends(situation) if situation.open_claim else None,
            *(at + AWAY_MS for at in situation.heard_at.values()),
            *self._controls.deadlines(situation),
        ]
        return min((time for time in times if time is not None and time > self._now), default=None)

    @property
    def _situation(self) -> Situation:
        journal = self._journal
        return Situation(
            now=self._now,
            config=self._config,
            record=journal.record,
            position=journal.position,
            real=journal.real,
            shelved=() if journal.position else self._store.shelved,
            shelved_tables=self._store.shelved_tables,
            choices_seq=journal.choices_seq,
            was_ready=self._presenter.was_ready,
            last_decision=journal.last_decision,
            hand_move=journal.hand_move,
            acted_at=journal.acted_at,
            decided_at=journal.decided_at,
            failure=journal.failure,
            sight=journal.sight,
            verdict=self._pieces.verdict,
            outage=self._pieces.outage,
            is_back_down=self._controls.is_back_down,
            is_loading=self._slow_work.keeps_buttons_waiting,
            drawer=self._controls.peeks.drawer,
            answered_at=self._presenter.answered_at,
            claim=self._claim,
            heard_at=journal.heard_at,
        )

    # What drives the loop

    def begin(
        self, now: int, *, fresh: bool = False, start: bool = False, forgets: Collection[str] = ()
    ) -> None:
        """Takes up the stored table. An unfinished match resumes, whatever else is asked.

        Otherwise `start` starts the config's table at once, and `fresh` opens the config's lobby.
        `forgets` names choices made at the table, such as `language`, that give way to the config's.
        """
        self._now, journal = now, self._journal
        lobby = seating.first_lobby(self._config.game)
        record, match = self._store.load() or (replace(lobby, seq=self._store.first_seq()), None)
        self.has_resumed = match is not None and match.state.actor is not None
        if not self.has_resumed and (start or fresh):
            record, match = seating.new_lobby(record, lobby, keeps_phones=not start), None
        record = replace(record, **dict.fromkeys(forgets))
        if record.language not in languages():
            record = replace(record, language=None)
        refusal = None
        with self._slow_work.done_at_once(), self._surviving_the_game():
            try:
                self._take_up(record if match else seating.playable_lobby(record), match)
                self._save(changes.change(self._situation))
                if start and not self.has_resumed:
                    self._save(changes.start(self._situation))
            except RefusalError as error:
                if not (journal.failure and (self.has_resumed or self._situation.shelved)):
                    refusal = error
                else:
                    # What is stored is shown under its old `seq`, while the journal keeps trying the disk.
                    unchanged = Saved(changes.change(self._situation), journal.record, journal.position)
                    self._presenter.publish(self._situation, journal.game, unchanged, None)
            if refusal is None:
                self._run()
        if refusal:
            raise StorageError(journal.failure) if journal.failure else LumiboardError(refusal)

    def handle(self, given: Input, now: int) -> None:
        # Most scans change nothing, and must cost next to nothing.
        is_news = not isinstance(given, Scan) or self._pieces.sensors.feed(given, now)
        # What fell due before this input came happens first.
        self.tick(now)
        if is_news:
            self._now = now
            with self._surviving_the_game():
                self._run(self._decide(given))

    def tick(self, now: int) -> None:
        """Tells the table the time."""
        if (self._deadline is not None and now >= self._deadline) or self._presenter.speak(now):
            self._now = now
            with self._surviving_the_game():
                self._run()

    def next_deadline(self) -> int | None:
        """Returns when `tick` next has something to do."""
        deadline, speech = self._deadline, self._presenter.speech_due
        return deadline if speech is None else speech if deadline is None else min(deadline, speech)

    def _take_up(self, record: TableRecord, match: Match | None) -> None:
        journal = self._journal
        journal.take_up(record, match)
        self._presenter.start_log(journal.record, match)
        self._pieces.start(journal.record, journal.position, journal.sight)

    @contextmanager
    def _surviving_the_game(self) -> Iterator[None]:
        """Shelves the match of an outside game that raises or hangs, or that another thread has set aside."""
        with plugins.catching(self._blame_game, StorageError):
            yield
        if not is_available(game := self.record.game):
            self._journal.drop_match()
            self._controls.menus.close()
            with self._slow_work.done_at_once():
                self._take_up(seating.playable_lobby(self.record), None)
            failed = Event("game_failed", {"game": game})
            self._run([lambda situation: [changes.change(situation, events=[failed])]])

    def _blame_game(self, error: BaseException) -> None:
        with plugins.guarded(self.record.game, "game"):
            raise error

    # What the table shows

    def drain(self) -> list[Effect]:
        """Returns the effects made since the last call, the oldest first."""
        return self._presenter.drain()

    def send_at_once(self, send: Callable[[Message], None]) -> None:
        """Has `send` get each message as soon as it is made, in the order of `drain`."""
        self._presenter.send = send

    def scene(self) -> Scene:
        """Returns what the lights may show. It is the same object until something changes."""
        return self._presenter.scene

    @property
    def prompt(self) -> Prompt:
        return self._presenter.prompt

    @property
    def record(self) -> TableRecord:
        return self._journal.record

    @property
    def match(self) -> Match | None:
        return self._journal.position.match if self._journal.position else None

    @property
    def verdict(self) -> Verdict:
        return self._pieces.verdict

    @property
    def reading(self) -> Reading | None:
        """What the sensors feel, masked or not."""
        return self._pieces.reading

    @property
    def health(self) -> Mapping[str, PartHealth]:
        return self._presenter.health

    @property
    def wrong(self) -> list[Square]:
        """The squares that the board is asking the players to empty or fill."""
        return by_column({square for fix in self.prompt.fixes for square in fix.source + fix.target})

    @property
    def storage_trouble(self) -> str:
        return self._journal.failure or self._store.notice

    @property
    def bot_trouble(self) -> str:
        return self._bots.failure
