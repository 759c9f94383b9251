"""Who sits where, and what the lobby is set to. No function changes the record that it is given."""

from collections.abc import Iterable, Mapping, Sequence

from msgspec.structs import replace

from controller.config.table import GameSettings
from controller.model import evening
from controller.model.names import name_key
from controller.model.position import Position
from controller.model.records import SeatRecord, TableRecord
from controller.model.refusal import RefusalError
from controller.model.seat_history import holders_of, is_newcomer
from controller.payloads import Holder, SeatInfo
from engine import LumiboardError, game_names, game_type
from engine.bots import is_outside
from engine.catalogue import check_players, complete_options, is_available, nearest_player_count
from engine.errors import GameUnavailableError
from engine.protocol import BOT_LEVELS, SEATING

_NEW_SEAT = SeatRecord("bot", level="greedy")


def first_lobby(settings: GameSettings) -> TableRecord:
    settings = settings.fitted()
    names = SEATING[settings.players]
    people = max(0, len(names) - settings.bots)
    seats = {seat: held_by("open" if n < people else settings.bot_level) for n, seat in enumerate(names)}
    options = complete_options(settings.name, settings.options)
    record = TableRecord(settings.name, seats, options, settings.real_die, settings.coach)
    return replace(record, bot_pieces=settings.bot_pieces)


def new_lobby(stored: TableRecord, lobby: TableRecord, *, keeps_phones: bool) -> TableRecord:
    """Returns `lobby` on the board that `stored` describes. Phones may keep their seats, as many as fit."""
    phones = {seat: held for seat, held in stored.seats.items() if held.client and keeps_phones}
    record = replace(on_board_of(lobby, stored), seats=lobby.seats | phones, seq=stored.seq)
    return with_players(record, len(lobby.seats), may_unseat=True)


def playable_lobby(record: TableRecord) -> TableRecord:
    """Returns a lobby with the same people. Its game may have been set aside, uninstalled or changed."""
    record = as_lobby(record)
    game = record.game if is_available(record.game) else game_names()[0]
    allowed = game_type(game).options if game == record.game else {}
    options = {option: value for option, value in record.options.items() if value in allowed.get(option, ())}
    return with_game(replace(record, options={}), game, options, may_unseat=True)


def as_lobby(record: TableRecord) -> TableRecord:
    """Returns the table once its match has left it."""
    options = record.options if record.lobby_options is None else record.lobby_options
    return replace(refreshed(record), match=None, options=options, lobby_options=None)


def awaits_phones(record: TableRecord) -> bool:
    """Returns whether a person's seat has no phone, in a game that cannot be played without."""
    is_open = any(held.holder == "open" for held in record.seats.values())
    return is_open and game_type(record.game).needs_phones


def on_board_of(record: TableRecord, today: TableRecord) -> TableRecord:
    """Returns the record with today's settings of the board itself, which belong to no match."""
    names = ("masked", "brightness", "earlier_brightness", "volume", "talk", "language", "has_reserves")
    return replace(record, **{name: getattr(today, name) for name in names})


def fitted_to(record: TableRecord, seats: Sequence[str]) -> TableRecord:
    """Gives the record just these seats. Whoever holds a colour that the game lacks moves to another."""
    if list(record.seats) == list(seats):
        return record
    spare = [held for seat, held in record.seats.items() if seat not in seats]
    fitted = {seat: record.seats.get(seat) or (spare.pop(0) if spare else _NEW_SEAT) for seat in seats}
    return replace(record, seats=fitted)


def held_by(word: str) -> SeatRecord:
    """Makes a seat from `open`, `buttons` or a bot's level. No request can hold a `module:Name`."""
    if word in BOT_LEVELS or is_outside(word):
        return SeatRecord("bot", level=word)
    return SeatRecord("buttons" if word == "buttons" else "open")


def holder_of(seat: SeatRecord) -> Holder:
    return "buttons" if seat.holder == "open" and seat.used else seat.holder


def public_seats(record: TableRecord, position: Position | None = None) -> dict[str, SeatInfo]:
    wins = evening.score(record, position.public.winners) if position else record.wins
    return {
        seat: SeatInfo(
            holder_of(held),
            held.name,
            held.level,
            held.abandons,
            held.shelves,
            tuple(holders_of(record.tenures, seat)),
            is_newcomer(record.tenures, seat),
            wins.get(seat, 0),
        )
        for seat, held in record.seats.items()
    }


def seats_of(record: TableRecord, client: str | None) -> list[str]:
    return [seat for seat, held in record.seats.items() if client and held.client == client]


def seat_of(record: TableRecord, client: str, turn: str | None = None) -> str | None:
    """Returns the seat that a phone speaks for: the one whose `turn` it is, or else its first."""
    seats = seats_of(record, client)
    return turn if turn in seats else next(iter(seats), None)


def is_same(one: TableRecord, other: TableRecord) -> bool:
    """Returns whether both have the same match, with the same people in the same seats."""
    first, second = (
        [(each.match, seat, held.holder, held.client, held.name) for seat, held in each.seats.items()]
        for each in (one, other)
    )
    return first == second


def seat_named(record: TableRecord, name: str) -> str | None:
    key = name_key(name)
    return next((seat for seat, held in record.seats.items() if key and name_key(held.name) == key), None)


def names_of(record: TableRecord) -> dict[str, str]:
    return {seat: held.name for seat, held in record.seats.items() if held.name}


def with_seat(record: TableRecord, seat: str, held: SeatRecord) -> TableRecord:
    return replace(record, seats={**record.seats, seat: held})


def closed(record: TableRecord, seats: Iterable[str]) -> TableRecord:
    """Gives those of the seats that are open to the buttons, until the match ends."""
    used = {seat: SeatRecord(used=True) for seat in seats if holder_of(record.seats[seat]) == "open"}
    return replace(record, seats=record.seats | used) if used else record


def refreshed(record: TableRecord) -> TableRecord:
    """Opens the seats that nobody holds and forgets the votes, as between matches."""
    seats = {
        seat: SeatRecord() if held.holder in ("open", "phone") and not held.client else held
        for seat, held in record.seats.items()
    }
    return without_votes(replace(record, seats=seats, errands=()))


def without_votes(record: TableRecord) -> TableRecord:
    seats = {seat: replace(held, abandons=False, shelves=False) for seat, held in record.seats.items()}
    return replace(record, seats=seats)


def check_seat(record: TableRecord, seat: str) -> None:
    if seat not in record.seats:
        raise RefusalError("no_such_seat", f"This table's seats are {', '.join(record.seats)}.")


def with_players(record: TableRecord, players: int, *, may_unseat: bool) -> TableRecord:
    """Changes the number of seats. A phone whose seat goes moves to another, if there is one."""
    try:
        check_players(record.game, players)
    except LumiboardError as error:
        raise RefusalError("bad_setting", str(error)) from error
    seats = {seat: record.seats.get(seat, _NEW_SEAT) for seat in SEATING[players]}
    for old, held in record.seats.items():
        if old in seats or held.holder != "phone":
            continue
        if free := [seat for seat in seats if seats[seat].holder != "phone"]:
            seats[free[-1]] = held
        elif not may_unseat:
            raise RefusalError("seat_taken", f"More than {players} phones are seated: one must leave first.")
    return replace(record, seats=seats)


def with_game(
    record: TableRecord, game: str, options: Mapping[str, str], *, may_unseat: bool = False
) -> TableRecord:
    """Changes the game or its options. The table grows or shrinks to a size that the game takes."""
    kept = record.options if game == record.game else {}
    try:
        record = replace(record, game=game, options=complete_options(game, {**kept, **options}))
    except GameUnavailableError as error:
        # Its own message has the cause of a plug-in's failure, which is for the owner alone.
        raise RefusalError("bad_setting", f"This board plays {', '.join(game_names())}.") from error
    except LumiboardError as error:
        raise RefusalError("bad_setting", str(error)) from error
    return with_players(record, nearest_player_count(game, len(record.seats)), may_unseat=may_unseat)
