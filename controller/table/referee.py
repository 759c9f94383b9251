"""The things that can be done at a table, whether by piece, button, phone or bot."""

from collections.abc import Iterable

from msgspec.structs import replace

from controller.storage.records import Errand, SeatRecord, TableRecord
from controller.table.effects import RefusalError
from controller.table.fixes import errands_between
from controller.table.footprint import Sight
from controller.table.ledger import Ledger
from controller.table.moment import Choice, Moment
from controller.table.recognition import LONG_AGO, Option
from controller.table.seating import holder_of, refreshed, with_seat
from engine import IllegalActionError, MalformedActionError, Match, game_type
from engine.protocol import Event, Game
from engine.squares import Square, by_column


class Referee:
    def __init__(self, ledger: Ledger) -> None:
        self.acted_at = LONG_AGO
        """When a person last did something that a second press of OK must not run on from."""
        self.moved_at = LONG_AGO
        """When a move was last read from the board."""
        self._ledger = ledger

    def playing(self) -> Moment:
        if self._ledger.playing is None:
            raise RefusalError("wrong_stage", "No match is being played.")
        return self._ledger.playing

    def check_ready(self) -> None:
        ledger = self._ledger
        if not ledger.is_ready or ledger.watch.verdict.blocked:
            ledger.watch.complain(ledger.now)
            raise RefusalError(
                "not_ready", "The board is waiting for pieces to be put where the lights show."
            )

    def play(self, action: str, *, by_hand: bool = False) -> None:
        """For the seat to decide."""
        self.check_ready()
        self._play(action, by_hand)

    def accept(self, option: Option) -> None:
        """Records what a hand did on the board."""
        ledger = self._ledger
        choice = ledger.watch.expectation.choice if option.amends and ledger.watch.expectation else None
        if choice:
            self._take_back(choice, option.action)
        else:
            self._play(option.action, by_hand=True)
        self.moved_at = ledger.now

    def undo(self) -> None:
        choice = self.playing().last_choice(self._ledger.record.seats, past_bots=True)
        if choice is None:
            raise RefusalError("illegal", "Nothing can be taken back past a roll, a draw or a reveal.")
        self._take_back(choice, "")

    def close_seat(self) -> None:
        """Whoever has peeked for an open seat holds it."""
        record = self._closed()
        if record is not self._ledger.record:
            self._ledger.change(record)

    def start(self, game: Game | None = None) -> None:
        """A `game` given here starts with its pieces in place."""
        ledger = self._ledger
        record = replace(refreshed(ledger.record), match=ledger.store.next_match_number())
        if game_type(record.game).needs_phones and any(
            held.holder == "buttons" for held in record.seats.values()
        ):
            raise RefusalError(
                "needs_phones", "This game needs a phone for each person: no seat can use the buttons."
            )
        match = Match.start(game or ledger.lobby_game(record))
        errands = () if game else self._setting_up(Moment(match))
        ledger.commit(record, match, [Event("match_started", {"game": record.game})], errands=errands)
        self.acted_at = ledger.now

    def open_lobby(self, events: Iterable[Event] = ()) -> None:
        ledger = self._ledger
        ledger.commit(replace(refreshed(ledger.record), match=None), None, list(events))
        self.acted_at = ledger.now

    def abandon(self) -> None:
        self.playing()
        self.open_lobby([Event("abandoned", {})])

    def give_seat(self, seat: str, held: SeatRecord, record: TableRecord | None = None) -> None:
        if held.holder == "phone":
            event = Event("joined", {"seat": seat, "name": held.name})
        else:
            event = Event("seat_changed", {"seat": seat, "holder": holder_of(held), "level": held.level})
        self._ledger.change(with_seat(record or self._ledger.record, seat, held), [event])

    def mask(self, squares: Iterable[Square]) -> None:
        record, added = self._ledger.record, by_column(squares)
        masked = tuple(by_column({*record.masked, *added}))
        self._ledger.change(replace(record, masked=masked), [Event("masked", {"squares": added})])

    def unmask(self) -> None:
        self._ledger.change(replace(self._ledger.record, masked=()), [Event("unmasked", {})])

    def _play(self, action: str, by_hand: bool) -> None:
        ledger = self._ledger
        try:
            match = self.playing().match.play(action)
        except (IllegalActionError, MalformedActionError) as error:
            raise RefusalError("illegal", "That is not one of your actions now: see your view.") from error
        ledger.commit(self._closed() if by_hand else ledger.record, match, by_hand=by_hand)
        if by_hand:
            self.acted_at = ledger.now

    def _take_back(self, choice: Choice, instead: str) -> None:
        ledger, before = self._ledger, choice.before
        undone = Event("undone", {"seat": before.seat, "action": choice.action})
        match = before.match.play(instead) if instead else before.match
        ledger.commit(ledger.record, match, [undone], by_hand=True)
        self.acted_at = ledger.now

    def _closed(self) -> TableRecord:
        record, seat = self._ledger.record, self.playing().seat
        if seat is None or holder_of(record.seats[seat]) != "open":
            return record
        return with_seat(record, seat, replace(record.seats[seat], used=True))

    def _setting_up(self, first: Moment) -> list[Errand]:
        """Whatever stands on the board comes off, and the game's first pieces go on."""
        ledger = self._ledger
        sight = ledger.sight_of(first.match.game, ledger.record)
        leftovers = _spots_in_use(sight, ledger) - {piece.spot for piece in first.pieces}
        clearing = [Errand(None, None, spot, None) for spot in by_column(leftovers)]
        return clearing + errands_between((), first.pieces, sight, confirm_unseen=False)


def _spots_in_use(sight: Sight, ledger: Ledger) -> set[str]:
    reading = ledger.watch.reading
    return {spot for spot, _ in sight.seen(reading)} if reading else set()
