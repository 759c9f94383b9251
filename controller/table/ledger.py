"""The only way in which the table changes: write the record, then look at the board, then publish."""

from collections.abc import Sequence

from msgspec.structs import replace

from controller.inputs import SensorKind
from controller.settings.table import GameSettings
from controller.storage import StorageError, Store
from controller.storage.records import Errand, TableRecord
from controller.table.chance import Chance
from controller.table.effects import Carry, RefusalError
from controller.table.fixes import errands_between
from controller.table.footprint import Sight
from controller.table.moment import Moment
from controller.table.publisher import Publisher
from controller.table.watch import Expectation, Watch
from engine import LumiboardError, Match, game_type, new_game
from engine.protocol import Event, Game

_RETRY_MS = 2000


class Ledger:
    def __init__(
        self,
        store: Store,
        record: TableRecord,
        settings: GameSettings,
        kind: SensorKind,
        watch: Watch,
        chance: Chance,
    ) -> None:
        self.store = store
        self.record = record
        self.moment: Moment | None = None
        self.watch = watch
        self.publisher = Publisher()
        self.now = 0
        self.ready = False
        """As last published."""
        self.outage: str | None = None
        self.failure = ""
        """Why the last save failed, until one succeeds."""
        self.retry_at: int | None = None
        self._settings = settings
        self._kind = kind
        self._chance = chance
        self._games: dict[object, Game] = {}
        self._sight: tuple[object, Sight] | None = None

    @property
    def match(self) -> Match | None:
        return self.moment.match if self.moment else None

    @property
    def playing(self) -> Moment | None:
        return self.moment if self.moment and not self.moment.is_over else None

    @property
    def game(self) -> Game:
        return self.moment.match.game if self.moment else self.lobby_game(self.record)

    def lobby_game(self, record: TableRecord) -> Game:
        key = record.game, len(record.seats), tuple(record.options.items())
        if key not in self._games:
            files = self._settings.files(record.game)
            try:
                self._games[key] = new_game(record.game, len(record.seats), record.options, files)
            except LumiboardError as error:
                raise RefusalError("bad_setting", str(error)) from error
        return self._games[key]

    @property
    def board_may_decide(self) -> bool:
        """Whether pieces and buttons may act for the seat to decide."""
        moment = self.playing
        if moment is None or moment.seat is None:
            return False
        holder = self.record.seats[moment.seat].holder
        # Deciding for an open seat would close it to the phone that this game needs.
        return holder == "phone" or (holder != "bot" and not game_type(self.record.game).needs_phones)

    @property
    def is_ready(self) -> bool:
        if self.playing is None:
            return True
        watch = self.watch
        has_looked = watch.reading is not None or self.outage is not None
        return (
            has_looked
            and not watch.errands
            and not (watch.verdict.blocked and watch.is_complaining(self.now))
        )

    def change(self, record: TableRecord | None = None, events: Sequence[Event] = ()) -> None:
        """A change that leaves the match as it is."""
        self.commit(record or self.record, self.match, events)

    def commit(
        self,
        record: TableRecord,
        match: Match | None,
        events: Sequence[Event] = (),
        *,
        by_hand: bool = False,
        errands: Sequence[Errand] | None = None,
    ) -> None:
        """`by_hand`: whoever chose this is at the board. `errands` replace those that would be worked out."""
        old_record, old = self.record, self.moment
        moment = (
            self._advance(record, old if old and old.match is match else Moment(match)) if match else None
        )
        game = moment.match.game if moment else self.lobby_game(record)
        sight = self.sight_of(game, record)
        new_errands: Sequence[Errand] = errands or ()
        if errands is None and moment and old and moment is not old:
            new_errands = errands_between(old.pieces, moment.pieces, sight, confirm_unseen=not by_hand)
        is_playing = moment is not None and not moment.is_over
        owed = [*(self.watch.errands if errands is None else ()), *new_errands] if is_playing else []
        record = replace(record, seq=old_record.seq + 1, errands=tuple(owed))
        self._save(record, moment)

        self.record, self.moment = record, moment
        if moment is not old or _seen_alike(record) != _seen_alike(old_record):
            self.watch.expect(self._expectation(sight), owed, self.now)
        if moment and new_errands and (self.watch.errands or not by_hand):
            self.publisher.outbox.append(Carry(moment.pieces, sight.spots))
        if record.match != old_record.match:
            self.publisher.start_log()
        steps = moment.match.since(old.match if old else None) if moment else []
        self._publish(game, old_record, [*events, *(event for step in steps for event in step.events)])

    def resume(self, record: TableRecord, match: Match | None) -> None:
        self.record, self.moment = record, Moment(match) if match else None
        if match:
            self.publisher.start_log(event for step in match.since(None) for event in step.events)
            self.watch.expect(self._expectation(self.sight_of(match.game, record)), record.errands, self.now)
        self.change()

    def republish(self) -> None:
        self.publisher.repeat()
        for held in self.record.seats.values():
            if held.client and held.via == "mqtt":
                self.send_view(held.client)

    def send_view(self, client: str) -> None:
        via = next((held.via for held in self.record.seats.values() if held.client == client), None)
        self.publisher.view(client, via, self.record, self.moment, self.ready)

    def _advance(self, record: TableRecord, moment: Moment) -> Moment:
        """Plays what nobody has to choose, so that a roll is stored with the action that asked for it."""
        while True:
            if moment.is_chance:
                if record.real_die and moment.offers and record.seats[moment.public.turn].holder != "bot":
                    return moment
                action = self._chance.outcome(moment, record.match or 0)
            elif moment.forced:
                action = moment.forced
            else:
                return moment
            moment = Moment(moment.match.play(action))

    def _save(self, record: TableRecord, moment: Moment | None) -> None:
        try:
            self.store.save(record, moment.match if moment else None)
        except StorageError as error:
            self.failure, self.retry_at = str(error), self.now + _RETRY_MS
            raise RefusalError(
                "storage", "The board cannot write its record, so nothing has changed."
            ) from error
        self.failure, self.retry_at = "", None

    def sight_of(self, game: Game, record: TableRecord) -> Sight:
        key = game.name, record.masked
        if self._sight is None or self._sight[0] != key:
            self._sight = key, Sight(self._kind, game.tabletop.spots, record.masked)
        return self._sight[1]

    def _expectation(self, sight: Sight) -> Expectation | None:
        moment, seats = self.playing, self.record.seats
        if moment is None:
            return None
        deciding = moment if self.board_may_decide else None
        return Expectation(sight, moment.pieces, deciding, lambda: moment.last_choice(seats, past_bots=False))

    def _publish(self, game: Game, before: TableRecord, events: Sequence[Event]) -> None:
        publisher, record = self.publisher, self.record
        self.ready = self.is_ready
        publisher.setup(game)
        publisher.state(record, self.moment, self.ready)
        publisher.events(record.seq, events, self.now)
        # A phone that has just lost its seat is told so.
        seated = (*before.seats.values(), *record.seats.values())
        for client, via in {held.client: held.via for held in seated if held.client}.items():
            publisher.view(client, via, record, self.moment, self.ready)


def _seen_alike(record: TableRecord) -> object:
    """What, besides the match, bears on the meaning of a reading."""
    return record.masked, [(held.holder == "bot", held.holder == "phone") for held in record.seats.values()]
