"""The table's record and match. They change only here, and only once the change is on the disk."""

from collections.abc import Callable, Iterable, Sequence
from random import Random, SystemRandom
from typing import NamedTuple

from msgspec.structs import replace

from controller.config import Config
from controller.model import evening, seating, take_back
from controller.model.light_pieces import Ranks, RealPieces, Step, light_after
from controller.model.log import StepEvent, append_table_events
from controller.model.position import MOST_UNCHOSEN_ACTIONS, PastAction, Position
from controller.model.records import Errand, SeatRecord, TableRecord
from controller.model.refusal import RefusalError
from controller.model.resuming import resumed_table
from controller.model.seat_history import update_seat_history, with_default_seat_history
from controller.model.seat_rights import with_former_phones
from controller.present.publisher import WallClock
from controller.recognition import LONG_AGO, Sight, Tracked, errands_after, errands_to_set_up
from controller.storage import StorageError, Store
from controller.table import changes
from controller.table.commands import Actor, Change, Command, Resume, Start, Update
from controller.table.games import Games
from controller.table.situation import Situation
from engine import Match
from engine.protocol import Event, Game

_RETRY_MS = 2000


class Saved(NamedTuple):
    """An update that has been saved, what it replaced, and what came of it."""

    update: Update
    old_record: TableRecord
    old_position: Position | None
    has_changed_board: bool = False
    """The position is another, or some of its pieces have turned to light or back."""
    events: Sequence[StepEvent] = ()
    has_new_errands: bool = False


class Chance:
    """Decides each roll and draw, from the secure source or from a seed."""

    def __init__(self, seed: int | None = None, dice: Iterable[int] = ()) -> None:
        """`dice` scripts the next rolls."""
        self._seed = seed
        self._dice = iter(dice)

    def outcome(self, position: Position, match_number: int) -> str:
        if position.offers and not position.printed_cards and (face := next(self._dice, None)):
            return position.offers[face - 1].action
        # Seeded by its place in the match, a roll is the same after an undo or a restart.
        place = f"{self._seed}/{match_number}/{position.match.chances}"
        rng = SystemRandom() if self._seed is None else Random(place)
        return rng.choice(position.match.state.actions())


class Journal:
    """Completes a change with its rolls, its draws and the pieces to be carried, and saves it."""

    record: TableRecord
    game: Game
    """In the lobby, the game that would start."""
    sight: Sight

    def __init__(
        self, store: Store, config: Config, chance: Chance, games: Games, wall_clock: WallClock
    ) -> None:
        self.position: Position | None = None
        self.real: RealPieces | None = None
        self.last_decision: PastAction | take_back.Obstacle = "nothing"
        self.hand_move: PastAction | None = None
        self.choices_seq = 0
        self.acted_at = self.decided_at = LONG_AGO
        self.heard_at: dict[str, int] = {}
        self.failure = ""
        self.retry_at: int | None = None
        self._must_shelve = False
        self._store, self._chance, self._kind = store, chance, config.sensors.kind
        self._games, self._wall_clock, self._bot_pieces = games, wall_clock, config.game.bot_pieces

    def take_up(self, record: TableRecord, match: Match | None) -> None:
        """Starts from what was stored, without saving."""
        # First, so that a game that raises below is the one that is blamed.
        self.record = record
        self.position = Position(match) if match else None
        self.game = match.game if match else self._games.to_show(record)
        self.sight = Sight(self._kind, self.game.tabletop.spots, record.masked)
        record = seating.fitted_to(record, self.game.seats)
        if match:
            record = with_default_seat_history(record, match)
        elif record.tenures:
            # Its match could not go on, and has been left out.
            record = _without_past(record)
        self.record, self.choices_seq, self.last_decision = record, record.seq, "nothing"
        self.real = self._real_pieces(record, self.position)

    def drop_match(self) -> None:
        """Has the next save that succeeds shelve the match. It leaves the table even on a full disk."""
        self.hand_move, self._must_shelve = None, True

    def save(self, change: Change, standing: Callable[[], Sequence[Tracked]], now: int) -> Saved:
        """Saves a change, or raises `RefusalError`. `standing` gives the pieces on the board."""
        update = self._as_update(change)
        old_record, old, match = self.record, self.position, update.match
        if match is None and update.record.game != old_record.game:
            self._games.to_play(update.record)  # A game whose files are broken cannot be chosen.
        game = match.game if match else self._games.to_show(update.record)
        record, sight = seating.fitted_to(update.record, game.seats), self.sight
        if game is not self.game or record.masked != old_record.masked:
            sight = Sight(self._kind, game.tabletop.spots, record.masked)
        position = None
        if match:
            position = old if old and old.match is match else Position(match)
            position = self._play_unchosen(record, position, update.by)
        record = self._with_light_pieces(record, update, position)
        real = self._real_pieces(record, position)
        errands = self._errands(update, real, standing, sight)
        is_playing = position is not None and not position.is_over
        record = replace(record, seq=old_record.seq + 1, errands=tuple(errands) if is_playing else ())
        record = self._with_history(record, update)
        seconds, is_move = int(self._wall_clock(now).timestamp()), position not in (None, old)
        winners = old.public.winners if old else None
        record = evening.with_score(record, old_record, winners, seconds, is_move=is_move)
        if position:
            # A stored match has had its own seats all along.
            was = record if record.match != old_record.match else old_record
            record = take_back.with_final_steps(record, was, position.match)
        last_decision = take_back.last_decision(record, position)
        self._write(record, position, now, shelve=update.shelves)

        self.record, self.position, self.game, self.sight = record, position, game, sight
        has_changed_board = position is not old or bool(real and self.real and real.light != self.real.light)
        self.real = real
        if not update.keeps_choices:
            self.choices_seq = record.seq
        self.last_decision, by_hand = last_decision, update.hand_move or self.hand_move
        is_open = by_hand and isinstance(last_decision, PastAction) and by_hand.is_same_as(last_decision)
        self.hand_move = by_hand if is_open else None
        if update.by in ("hand", "buttons") or record.match != old_record.match:
            self.acted_at = now
        if update.person:
            self.decided_at = now
        # A phone that has just sat down is there, but those of a resumed match have yet to show it.
        newly_heard = LONG_AGO if update.resumes else now
        clients = {seat: held.client for seat, held in record.seats.items() if held.client}
        self.heard_at = {client: self.heard_at.get(client, newly_heard) for client in clients.values()}
        if update.person in clients:
            self.heard_at[clients[update.person]] = now
        known = match if update.resumes else old.match if old else None
        steps = position.match.since(known) if position else []
        events = [(0, event) for event in update.events]
        events += [(step.length, event) for step in steps for event in step.events]
        has_new_errands = any(errand not in old_record.errands for errand in errands)
        return Saved(update, old_record, old, has_changed_board, events, has_new_errands)

    def save_errands(self, errands: tuple[Errand, ...], now: int) -> None:
        record = replace(self.record, errands=errands)
        self._write(record, self.position, now)
        self.record = record

    def hear(self, phone: SeatRecord, now: int) -> None:
        for seat in seating.seats_of(self.record, phone.client):
            self.record = seating.with_seat(
                self.record, seat, replace(self.record.seats[seat], via=phone.via)
            )
            self.heard_at = self.heard_at | {phone.client or "": now}

    def retry_save(self, situation: Situation) -> list[Command]:
        """Tries the disk again, a while after it has failed."""
        is_due = self.retry_at is not None and situation.now >= self.retry_at
        return [changes.change(situation)] if is_due else []

    def _as_update(self, change: Change) -> Update:
        match change:
            case Start(record, keeps_board):
                finished = self.position if keeps_board else None
                game = self._games.to_play_again(finished) if finished else self._games.to_play(record)
                record = replace(record, match=self._store.next_match_number())
                started = Event("match_started", {"game": record.game})
                return Update(record, Match.start(game), [started], sets_up=True, keeps_board=keeps_board)
            case Resume(number, granted, closes_seats):
                then, match = self._games.to_resume(number)
                record = resumed_table(then, self.record)
                record = with_former_phones(replace(record, seats={**record.seats, **granted}), record.seats)
                record = seating.closed(record, record.seats if closes_seats else ())
                resumed = Event("resumed", {"match": number, "game": record.game})
                return Update(record, match, [resumed], sets_up=True, resumes=True)
        return change

    def _with_history(self, record: TableRecord, update: Update) -> TableRecord:
        """Adds who holds the seats, and the table's events. Another match has a past of its own."""
        match, old_seats = update.match, self.record.seats
        steps = match.since(self.position.match) if match and self.position else []
        if record.match != self.record.match:
            record = with_default_seat_history(record, match) if update.resumes else _without_past(record)
            old_seats, steps = record.seats, []
        length = match.length if match else 0
        if match:
            record = with_former_phones(record, old_seats)
            record = update_seat_history(record, old_seats, length, {step.last_actor for step in steps})
        return append_table_events(record, update.events, length - len(steps), seating.names_of(record))

    def _with_light_pieces(
        self, record: TableRecord, update: Update, position: Position | None
    ) -> TableRecord:
        """Notes which pieces of no seat are made of light. A stored match goes on as it began."""
        old, is_same_match = self.position, record.match == self.record.match
        if (position is old and position) or update.resumes:
            return record
        if position is None or not is_same_match:
            record = replace(record, bot_pieces=record.bot_pieces or self._bot_pieces)
        before = old.pieces if old and (is_same_match or update.keeps_board) else ()
        put_down = old.put_down_by(position) if position and old and update.person else ()
        step = Step(before, position.pieces if position else (), update.by == "bot", put_down)
        return replace(record, light_pieces=light_after(record, step))

    def _real_pieces(self, record: TableRecord, position: Position | None) -> RealPieces | None:
        return RealPieces(record, position, has_sensors=self._kind != "none") if position else None

    def _play_unchosen(self, record: TableRecord, position: Position, by: Actor) -> Position:
        """Plays what nobody has to choose, so that a roll is stored with the action that asked for it."""
        for _ in range(MOST_UNCHOSEN_ACTIONS):
            if position.is_chance:
                if take_back.is_entered(record, position) or (
                    by != "bot" and _bot_must_wait(record, position)
                ):
                    return position
                action = self._chance.outcome(position, record.match or 0)
            elif position.forced:
                action = position.forced
            else:
                return position
            position = Position(position.match.play(action))
        raise RuntimeError("The game goes on and on with no decision for anybody.")

    def _errands(
        self,
        update: Update,
        real: RealPieces | None,
        standing: Callable[[], Sequence[Tracked]],
        sight: Sight,
    ) -> Sequence[Errand]:
        """Returns the pieces that people must move for the board to agree with the new position."""
        old = self.real
        if self._kind == "none" or real is None:
            return ()
        ranks = Ranks(old.ranks if old else {}, real.ranks)
        if update.sets_up:
            return errands_to_set_up(standing(), real.pieces, sight, ranks)
        if old is None or update.record.match != self.record.match:
            return ()
        done = update.proposal.done if update.proposal else ()
        needs_ok = update.by not in ("hand", "buttons")
        waiting = update.record.errands
        return errands_after(waiting, old.pieces, done, real.pieces, sight, needs_ok=needs_ok, ranks=ranks)

    def _write(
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


def _bot_must_wait(record: TableRecord, position: Position) -> bool:
    """Returns whether the pending roll or draw is a bot's, and would make a person's decision final."""
    is_bots = position.seat is not None and record.seats[position.seat].holder == "bot"
    return is_bots and isinstance(take_back.last_decision(record, position), PastAction)


def _without_past(record: TableRecord) -> TableRecord:
    return replace(
        record, tenures=(), table_events=(), table_events_dropped=0, former_phones={}, final_steps=0
    )
