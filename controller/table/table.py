"""One table: inputs and the time go in, effects and a scene for the lights come out.

Data goes one way. An input and the present `Situation` give a step, which the `MatchKeeper` carries out.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from msgspec.structs import replace

from controller.inputs import Brightness, Button, Done, Health, Input, Reconnected, Request, Scan
from controller.model.records import TableRecord
from controller.payloads import Message, PartHealth, Prompt
from controller.present.scene import Scene, SecretMenu
from controller.present.speech import Narrator, public_scene_of
from controller.recognition.sensing import Calibration, Reading, Sensors
from controller.storage import StorageError, Store
from controller.table import failing_games, seating, updates
from controller.table.bots import Bots
from controller.table.buttons import Buttons, Press
from controller.table.chance import Chance
from controller.table.claims import Claims
from controller.table.corners import Corners
from controller.table.effects import Effect, Job, Outbox, RefusalError, SwitchOff
from controller.table.history import History
from controller.table.journal import Journal, Saved
from controller.table.match_keeper import MatchKeeper
from controller.table.notices import Notices
from controller.table.prompts import Menus, awaits_phones, code_for, present_word, prompt_for
from controller.table.publisher import Publisher, WallClock, virtual_wall_clock
from controller.table.request_handler import Reply, RequestHandler, response_to
from controller.table.rest import Rest
from controller.table.situation import Situation
from controller.table.taps import Taps, may_tap
from controller.table.updates import Command, Remark, Resume, Start, Update
from controller.table.votes import Votes
from engine import LumiboardError, Match, plugins
from engine.catalogue import is_available
from engine.protocol import Event, Game
from engine.squares import Square, by_column

if TYPE_CHECKING:
    from controller.config import Config

_ADDRESS_REFRESH_MS = 5000
"""The Wi-Fi or the hotspot may come up while the lobby shows the address."""


class _StartError(LumiboardError):
    """The table cannot start as it is set up, which is no fault of its game."""


class Table:
    """Owns the match. It has no thread, socket or clock, so the bench runs it just as a board does."""

    def __init__(
        self,
        config: "Config",
        store: Store,
        calibration: Calibration,
        *,
        seed: int | None = None,
        dice: Iterable[int] = (),
        chance: Chance | None = None,
        wall_clock: WallClock = virtual_wall_clock,
        phone_url: Callable[[], str] = lambda: "http://127.0.0.1:8080/phone",
    ) -> None:
        """`dice` scripts the next rolls; `chance` replaces the source of every roll and draw."""
        timing, kind = config.timing, config.sensors.kind
        self.prompt = Prompt("lobby")
        self.has_resumed = False
        self._config, self._store = config, store
        self._sensors = Sensors(kind, config.sensing, calibration)
        lobby = seating.first_lobby(config.game)
        self._journal = Journal(store, lobby, config.game, kind, chance or Chance(seed, dice))
        self._menus, self._claims = Menus(), Claims(timing.claim_ms)
        self._votes = Votes()
        self._publisher, self._outbox = Publisher(wall_clock, self._claims), Outbox()
        self._buttons = Buttons(self._menus, self._claims, timing)
        self._requests = RequestHandler(History(store), self._claims, self._votes, self._publisher.log)
        self._bots = Bots(timing, seed)
        self._notices, self._phone_url = Notices(), phone_url
        self._rest, self._taps, self._corners = Rest(config.lights), Taps(), Corners()
        self._narrator = Narrator(config.speech, config.board.language)
        self._keeper = MatchKeeper(
            config, self._journal, self._publisher, self._outbox, self._claims, self._votes
        )
        self._health = {"sensors": PartHealth(True), "lights": PartHealth(True)}
        self._prompt_at = 0
        self._refused_at: int | None = None
        self._refusal = ""
        self._reading: Reading | None = None
        self._deadline: int | None = None
        self._scene: Scene | None = None

    def begin(self, now: int, game: Game | None = None, *, fresh: bool = False, start: bool = False) -> None:
        """Resumes an unfinished match if there is one, whatever else is asked.

        Otherwise `game` starts at once between people, with its pieces in place; `start` starts the
        config's table at once; and `fresh` opens the config's lobby, unless a phone has a seat in the last.
        """
        journal, self._keeper.now = self._journal, now
        record, match = self._store.load() or (replace(journal.record, seq=self._store.first_seq()), None)
        self.has_resumed = is_unfinished = match is not None and match.state.actor is not None
        has_phones = any(held.client for held in record.seats.values())
        if not is_unfinished and (game or start or (fresh and not has_phones)):
            record, match = seating.new_lobby(record, journal.record, game), None
        with self._surviving_the_game():
            try:
                journal.resume(record if match else failing_games.playable_lobby(record), match)
                self._start_watching()
                self._keeper.commit(updates.change(self._situation))
                if not is_unfinished and (game or start):
                    self._keeper.commit(updates.start(self._situation, game))
            except RefusalError as refusal:
                if not journal.failure:
                    raise _StartError(refusal) from refusal
                if not (is_unfinished or journal.shelved):
                    raise StorageError(journal.failure) from refusal
                # What is stored is shown under its old `seq`, while the journal keeps trying the disk.
                unchanged = Saved(journal.record, journal.position, (), has_new_errands=False)
                self._outbox.add(self._publisher.change(self._situation, journal.game, unchanged, None))
            self._settle()

    def handle(self, given: Input, now: int) -> None:
        if isinstance(given, Scan) and not self._sensors.feed(given, now):
            # Most scans change nothing, and must cost next to nothing.
            return self.tick(now)
        # What fell due before this input came happens first.
        self.tick(now)
        self._keeper.now = now
        with self._surviving_the_game():
            self._take(given)
            self._settle()
        return None

    def tick(self, now: int) -> None:
        if self._deadline is not None and now >= self._deadline:
            self._keeper.now = now
            with self._surviving_the_game():
                self._settle()
        elif self._narrator.due is not None and now >= self._narrator.due:
            self._outbox.add(self._narrator.tick(now))

    def next_deadline(self) -> int | None:
        """When `tick` next has something to do."""
        deadline, speech = self._deadline, self._narrator.due
        return deadline if speech is None else speech if deadline is None else min(deadline, speech)

    def drain(self) -> list[Effect]:
        return self._outbox.drain()

    def send_at_once(self, send: Callable[[Message], None]) -> None:
        """From now on `send` gets each message as soon as it is made, in the order of `drain`."""
        self._outbox.send = send

    def scene(self) -> Scene:
        """The same object until something changes."""
        if self._scene is None:
            self._scene = self._new_scene()
        return self._scene

    def confirm_carried(self) -> None:
        """A simulated hand has put every piece in its place, seen or unseen. For use in a `Done`."""
        self._keeper.recogniser.note_all_carried(self._keeper.now)

    def note_still_on(self, reason: str) -> None:
        """The answer to `SwitchOff`, when it was refused. For use in a `Done`."""
        self._notices.show(Prompt("still_on", detail=reason), self._keeper.now)

    @property
    def awaits_carrying(self) -> bool:
        return bool(self._keeper.verdict.errands)

    @property
    def awaits_only_ok(self) -> bool:
        """The sensors cannot tell when the next errand is done."""
        return self._keeper.verdict.needs_ok

    @property
    def storage_trouble(self) -> str:
        return self._journal.failure or self._store.notice

    @property
    def bot_trouble(self) -> str:
        return self._bots.failure

    @property
    def match(self) -> Match | None:
        return self._journal.position.match if self._journal.position else None

    @property
    def record(self) -> TableRecord:
        return self._journal.record

    @property
    def wrong(self) -> list[Square]:
        """The squares that the board is asking the players to empty or fill."""
        return by_column({square for fix in self.prompt.fixes for square in fix.source + fix.target})

    @property
    def _situation(self) -> Situation:
        return self._keeper.situation

    @contextmanager
    def _surviving_the_game(self) -> Iterator[None]:
        """If an outside game raises, or another thread has set it aside, its match is shelved."""
        journal = self._journal
        try:
            yield
            if not plugins.is_built_in(journal.record.game):
                # The scene calls the game too, so it cannot wait until it is asked for.
                self.scene()
        except plugins.FAILURES as error:
            if isinstance(error, _StartError):
                raise
            failing_games.blame(journal.record.game, "game", error)
        if not is_available(game := journal.record.game):
            journal.shelve_for(failing_games.playable_lobby(journal.record))
            self._menus.close()
            self._start_watching()
            with suppress(RefusalError):
                self._keeper.commit(
                    updates.change(self._situation, events=[Event("game_failed", {"game": game})])
                )
            self._settle()

    def _start_watching(self) -> None:
        self._keeper.start_watching()
        self._sensors.reset()

    def _take(self, given: Input) -> None:
        now = self._keeper.now
        match given:
            case Scan():
                self._health["sensors"], self._keeper.outage = PartHealth(True), None
                self._keeper.recogniser.see(self._sensors.reading, now, self._sensors.take_glimpses())
                self._note_touch()
            case Button() if self._rest.takes(given, now):
                self._light_up()
            case Button():
                press = self._buttons.feed(given, now)
                self._keeper.is_back_down = self._buttons.is_back_down
                if press:
                    self._obey(press)
            case Request():
                self._answer(given)
            case Done():
                given.finish()
                self._outbox.add(self._requests.take_finished())
            case Health():
                self._note_health(given)
            case Reconnected():
                self._outbox.add(self._publisher.everything(self._situation))
            case Brightness():
                with suppress(RefusalError):
                    self._keeper.commit(
                        updates.set_fields(self._situation, brightness=max(0, min(100, given.percent)))
                    )

    def _note_touch(self) -> None:
        """Besides a move, a piece can wake the board, point at a choice or take a seat."""
        before, after = self._reading, self._sensors.reading
        self._reading = after
        if before is None or after is None or before == after:
            return None
        if self._rest.wakes(self._keeper.now):
            return self._light_up()
        if self._taps.see(before, after, self._situation, self._menus.cursor(self._situation)):
            # The taps are explained, so they must not cast doubt on where the other pieces stand.
            self._keeper.recogniser.note_all_carried(self._keeper.now)
        for seat in self._corners.changed_seats(before, after, self._situation):
            with suppress(RefusalError):
                if step := self._corners.step_for(seat, after, self._situation):
                    self._keeper.commit(step)
        return None

    def _light_up(self) -> None:
        if not self._brightness:
            with suppress(RefusalError):
                self._keeper.commit(
                    updates.set_fields(self._situation, brightness=self._rest.waking_brightness)
                )

    def _obey(self, press: Press) -> None:
        if self._notices.dismiss(self._keeper.now):
            return
        try:
            match self._buttons.step_for(press, self._situation):
                case Remark.CONFIRM:
                    self._keeper.recogniser.confirm(press.began)
                case Remark.DENY:
                    self._keeper.recogniser.deny(self._keeper.now)
                case Remark.VOUCH:
                    self._keeper.recogniser.vouch(self._keeper.now)
                case Command.SHOW_ADDRESS:
                    self._notices.show(Prompt("address", detail=self._phone_url()), self._keeper.now)
                case Command.SWITCH_OFF:
                    self._notices.show(Prompt("off"), self._keeper.now)
                    self._outbox.add([SwitchOff()])
                case Update() | Start() | Resume() as step:
                    self._keeper.commit(step)
        except RefusalError as refusal:
            self._refused_at, self._refusal = self._keeper.now, refusal.reason or refusal.code
            self._note_refusal(refusal)

    def _answer(self, request: Request) -> None:
        self._journal.note_route(request.client, request.via)
        self._claims.note_heard_from(request.client, self._situation)
        self._votes.note_heard_from(request.client, self._situation)
        try:
            outcome = self._requests.handle(request, self._situation)
            if isinstance(outcome, Job):
                self._outbox.add([outcome])
            elif isinstance(outcome, Reply):
                self._outbox.add([response_to(request, outcome.result)])
                if outcome.sends_view:
                    self._outbox.add([self._publisher.view(request.client, request.via, self._situation)])
            else:
                self._keeper.commit(outcome, response_to(request))
        except RefusalError as refusal:
            self._outbox.add([response_to(request, refusal)])
            self._note_refusal(refusal)
        except plugins.FAILURES:
            self._outbox.add([response_to(request, failing_games.refusal())])
            raise

    def _note_refusal(self, refusal: RefusalError) -> None:
        if refusal.code == "not_ready":
            self._keeper.recogniser.hurry(self._keeper.now)

    def _note_health(self, health: Health) -> None:
        if health.part != "sensors" or not health.ok:
            code = "" if health.ok else health.code or f"{health.part}_failed"
            self._health[health.part] = PartHealth(health.ok, health.detail, code)
        if health.part == "sensors" and not health.ok:
            self._sensors.reset()
            self._reading, self._keeper.outage = None, health.detail
            self._keeper.recogniser.see(None, self._keeper.now)

    def _settle(self) -> None:
        """Does all that is due, and publishes what has changed."""
        keeper = self._keeper
        keeper.look()
        if keeper.verdict.countdown and self._rest.is_waking(keeper.now):
            keeper.recogniser.deny(keeper.now)
            keeper.look()
        for press in self._buttons.tick(keeper.now):
            keeper.is_back_down = self._buttons.is_back_down
            self._obey(press)
            keeper.look()
        with suppress(RefusalError):
            self._commit_what_is_due()
        self._show_and_tell()

    def _commit_what_is_due(self) -> None:
        keeper, retry_at = self._keeper, self._journal.retry_at
        if retry_at is not None and keeper.now >= retry_at:
            keeper.commit(updates.change(self._situation))
        keeper.count_moves()
        for due in self._claims.grant_unopposed, self._votes.carried, self._buttons.follow:
            if update := due(self._situation):
                keeper.commit(update)
        self._let_bots_play()

    def _show_and_tell(self) -> None:
        """The prompt, the status, the scene and the speech, which change without a new `seq`."""
        situation, now = self._situation, self._keeper.now
        for client, via in self._claims.take_untold(situation).items():
            self._outbox.add([self._publisher.view(client, via, situation)])
        self._buttons.peeks.follow(situation)
        self._rest.follow(self._brightness)
        self._taps.point(self._menus.cursor(situation), situation)
        prompt = prompt_for(
            situation, self._menus, self._claims.shown(situation), peeker=self._buttons.peeks.owner
        )
        if prompt.claim or self._keeper.changed_at == now:
            self._rest.note_use(now)
        prompt = self._notices.shown(now) or prompt
        if votes := self._votes.shown(situation):
            prompt = replace(prompt, votes=votes)
        if prompt != self.prompt:
            self.prompt, self._prompt_at = prompt, now
        code = "record_unwritable" if situation.failure else self._store.notice_code
        health = self._health | {"storage": PartHealth(not situation.failure, self.storage_trouble, code)}
        self._outbox.add(self._publisher.standing(prompt, health, situation.record.masked, self._brightness))
        self._deadline, self._scene = self._next_settling(situation), None
        self._outbox.add(self._narrator.follow(public_scene_of(self.scene(), situation.record), now))

    def _next_settling(self, situation: Situation) -> int | None:
        times = [
            self._journal.retry_at,
            self._bots.due(situation),
            self._claims.expires,
            situation.verdict.deadline,
            self._notices.ends,
            situation.now + _ADDRESS_REFRESH_MS if situation.awaits_first_phone else None,
            *self._votes.deadlines(),
            *self._buttons.deadlines(),
            *self._rest.deadlines(),
        ]
        return min((time for time in times if time is not None and time > situation.now), default=None)

    def _let_bots_play(self) -> None:
        is_paused = self._menus.is_table_menu_open or self._notices.shown(self._keeper.now) is not None
        is_paused |= self._buttons.peeks.holds_bots(self._situation)
        for may_play in True, False:
            if thinking := self._bots.follow(self._situation, is_paused=is_paused):
                self._outbox.add([thinking])
            if not (may_play and (move := self._bots.move_if_due(self._situation))):
                return
            self._keeper.commit(move)
            self._keeper.look()

    @property
    def _brightness(self) -> int:
        chosen = self._journal.record.brightness
        return self._config.lights.brightness if chosen is None else chosen

    def _new_scene(self) -> Scene:
        situation, buttons = self._situation, self._buttons
        position, countdown = situation.position, situation.verdict.countdown
        peeks, menu, secret = buttons.peeks, self.prompt.menu, self._menus.secret_menu
        shows_address = situation.awaits_first_phone or awaits_phones(situation.record)
        return Scene(
            game=self._journal.game,
            public=position.public if position else None,
            seats=seating.public_seats(situation.record),
            prompt=self.prompt,
            prompt_at=self._prompt_at,
            offers=position.offers if position else (),
            pieces=position.pieces if position else (),
            happenings=tuple(self._publisher.happenings),
            countdown_from=countdown.since if countdown else None,
            refused_at=self._refused_at,
            refusal=self._refusal,
            scoreboard=position is not None and buttons.shows_scoreboard(situation),
            peek=position.match.state.view(peeks.owner).private if position and peeks.is_open else None,
            secret_menu=SecretMenu(secret, buttons.touched_at) if secret else None,
            masked=frozenset(situation.record.masked),
            brightness=self._rest.brightness(situation.now),
            rest=self._rest.state(situation.now),
            language=self._config.board.language,
            waiting=code_for(situation._replace(outage=None, failure=""), self._menus),
            present=present_word(situation.record, menu.path, self._brightness, self._config.speech)
            if menu
            else None,
            peeker=buttons.peeker(situation),
            look=peeks.invited(situation),
            may_tap=may_tap(situation),
            standing=frozenset(piece.square for piece in self._keeper.recogniser.standing() if piece.square),
            draws_pieces=not situation.has_sensors,
            has_buttons=situation.has_buttons,
            address=self._phone_url() if shows_address else "",
        )
