"""The table's record and match. They change only here, and only once the change is on the disk."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from controller.config.table import GameSettings
from controller.inputs import SensorKind
from controller.model import seat_history as tenures
from controller.model.position import PastAction, Position
from controller.model.records import Errand, TableRecord
from controller.payloads import MatchSummary, Via
from controller.recognition import Sight, Tracked, errands_after, errands_to_set_up
from controller.storage import StorageError, Store
from controller.table import log, seating, shelf
from controller.table.chance import Chance
from controller.table.effects import RefusalError
from controller.table.lobby_games import LobbyGames
from controller.table.updates import Resume, Start, Update
from engine import Match
from engine.protocol import Event, Game

_RETRY_MS = 2000
_MOST_UNCHOSEN_ACTIONS = 10_000


class Saved(NamedTuple):
    """What one update replaced, and what came of it."""

    old_record: TableRecord
    old_position: Position | None
    events: Sequence[Event]
    has_new_errands: bool
    resumed: Update | None = None
    """The match as it came from the shelf, if it has just done so."""


class Journal:
    """Completes an update with its rolls, draws and errands, checks it, and saves it."""

    def __init__(
        self, store: Store, record: TableRecord, settings: GameSettings, kind: SensorKind, chance: Chance
    ) -> None:
        self.record = record
        self.position: Position | None = None
        self.hand_move: PastAction | None = None
        """The last action, while a hand may still amend it."""
        self.choices_seq = record.seq
        """The `seq` since which nothing but names and votes has changed."""
        self.failure = ""
        """Why the last save failed, until one succeeds."""
        self.retry_at: int | None = None
        self.shelved: tuple[MatchSummary, ...] = ()
        """Empty outside the lobby."""
        self._must_shelve = False
        self._store = store
        self._kind = kind
        self._chance = chance
        self._lobby_games = LobbyGames(settings)
        self._sight: tuple[Game, object, Sight] | None = None

    @property
    def game(self) -> Game:
        """In the lobby, the game that would start."""
        return self.position.match.game if self.position else self._lobby_games.to_show(self.record)

    @property
    def sight(self) -> Sight:
        return self._sight_of(self.game, self.record)

    def resume(self, record: TableRecord, match: Match | None) -> None:
        """Takes up what was stored, without saving."""
        # First, so that a game that raises below is the one that is blamed.
        self.record = record
        self.position = Position(match) if match else None
        self.record = seating.fitted_to(
            record, (match.game if match else self._lobby_games.to_show(record)).seats
        )
        if match:
            self.record = tenures.assumed(self.record, match)
        elif record.tenures:
            # Its match could not go on, and has been left out.
            self.record = _without_past(self.record)
        self.choices_seq = record.seq
        self._read_shelf()

    def shelve_for(self, lobby: TableRecord) -> None:
        """Drops the match at once, even on a full disk. The next save that succeeds shelves it."""
        self.hand_move, self._must_shelve = None, True
        self.resume(lobby, None)

    def starting(self, start: Start | Resume) -> Update:
        if isinstance(start, Resume):
            return shelf.taken_up(self._store, start)
        record = replace(start.record, match=self._store.next_match_number())
        match = Match.start(start.game or self._lobby_games.to_play(record))
        return Update(record, match, [Event("match_started", {"game": record.game})], sets_up=not start.game)

    def commit(self, update: Update, standing: Sequence[Tracked], now: int) -> Saved:
        """`standing` is what is on the board, for an update that sets it up. Raises `RefusalError`."""
        old_record, old, match = self.record, self.position, update.match
        if match is None and update.record.game != old_record.game:
            self._lobby_games.to_play(update.record)  # A game whose files are broken cannot be chosen.
        game = match.game if match else self._lobby_games.to_show(update.record)
        record = seating.fitted_to(update.record, game.seats)
        position = (
            self._advanced(record, old if old and old.match is match else Position(match)) if match else None
        )
        errands = self._errands(update, position, standing, self._sight_of(game, record))
        is_playing = position is not None and not position.is_over
        record = replace(record, seq=old_record.seq + 1, errands=tuple(errands) if is_playing else ())
        record = self._remembering(record, update)
        self._save(record, position, now, shelve=update.shelves)

        self.record, self.position = record, position
        if not update.keeps_choices:
            self.choices_seq = record.seq
        if position is not old:
            last = update.hand_move
            self.hand_move = last if last and position and position.can_go_back_to(last.before) else None
        steps = position.match.since(old.match if old else None) if position else []
        played = [event for step in steps for event in step.events]
        earlier = sum(len(step.events) for step in steps[: match.length]) if match and update.resumes else 0
        has_new_errands = any(errand not in old_record.errands for errand in errands)
        self._read_shelf()
        return Saved(
            old_record,
            old,
            [*update.events, *played[earlier:]],
            has_new_errands,
            update if update.resumes else None,
        )

    def note_errands(self, errands: tuple[Errand, ...], now: int) -> None:
        """Some are done and others still wait. No client can tell, so `seq` stays."""
        record = replace(self.record, errands=errands)
        self._save(record, self.position, now)
        self.record = record

    def note_route(self, client: str, via: Via) -> None:
        """A seat's views go the way that its client last came. That is saved with the next change."""
        seat = seating.seat_of(self.record, client)
        if seat and self.record.seats[seat].via != via:
            self.record = seating.with_seat(self.record, seat, replace(self.record.seats[seat], via=via))

    def _remembering(self, record: TableRecord, update: Update) -> TableRecord:
        """With who holds the seats, and the table's events. Another match has a past of its own."""
        match, old_seats = update.match, self.record.seats
        steps = match.since(self.position.match) if match and self.position else []
        if record.match != self.record.match:
            record = tenures.assumed(record, match) if update.resumes else _without_past(record)
            old_seats, steps = record.seats, []
        length = match.length if match else 0
        if match:
            record = tenures.followed(record, old_seats, length, {step.last_actor for step in steps})
        return log.noted(record, update.events, length, seating.names_of(record))

    def _advanced(self, record: TableRecord, position: Position) -> Position:
        """Plays what nobody has to choose, so that a roll is stored with the action that asked for it."""
        for _ in range(_MOST_UNCHOSEN_ACTIONS):
            if position.is_chance:
                is_real = position.printed_cards or (record.real_die and position.offers)
                if is_real and record.seats[position.public.turn].holder != "bot":
                    return position
                action = self._chance.outcome(position, record.match or 0)
            elif position.forced:
                action = position.forced
            else:
                return position
            position = Position(position.match.play(action))
        raise RuntimeError("The game goes on and on with no decision for anybody.")

    def _errands(
        self, update: Update, position: Position | None, standing: Sequence[Tracked], sight: Sight
    ) -> Sequence[Errand]:
        old = self.position
        if self._kind == "none":
            return ()
        if position and update.sets_up:
            return errands_to_set_up(standing, position.pieces, sight)
        if position is None or old is None or update.record.match != self.record.match:
            return ()
        if position is old:
            return update.record.errands
        done = update.proposal.done if update.proposal else ()
        needs_ok = update.by not in ("hand", "buttons")
        return errands_after(
            update.record.errands, old.pieces, done, position.pieces, sight, needs_ok=needs_ok
        )

    def _save(
        self, record: TableRecord, position: Position | None, now: int, *, shelve: bool = False
    ) -> None:
        try:
            self._store.save(record, position.match if position else None, shelve=shelve or self._must_shelve)
        except StorageError as error:
            self.failure, self.retry_at = str(error), now + _RETRY_MS
            raise RefusalError(
                "storage", "The board cannot write its record, so nothing has changed."
            ) from error
        self.failure, self.retry_at, self._must_shelve = "", None, False

    def _read_shelf(self) -> None:
        with suppress(StorageError):
            self.shelved = () if self.position else tuple(self._store.archive.shelved())

    def _sight_of(self, game: Game, record: TableRecord) -> Sight:
        if self._sight is None or self._sight[0] is not game or self._sight[1] != record.masked:
            self._sight = game, record.masked, Sight(self._kind, game.tabletop.spots, record.masked)
        return self._sight[2]


def _without_past(record: TableRecord) -> TableRecord:
    return replace(record, tenures=(), table_events=(), table_events_dropped=0)
