"""Who sits where when a stored match goes on."""

from msgspec.structs import replace

from controller.model import seat_rights, seating
from controller.model.records import Player, SeatRecord, StoredMatch, TableRecord
from engine import game_type
from engine.catalogue import options_of


def stored_table(stored: StoredMatch) -> TableRecord:
    """Returns the table as it was when the match left it. Format 1 kept only the names and the bots."""
    if stored.table:
        return stored.table
    game = stored.summary.game
    seats = {seat: _seat_for(player, game) for seat, player in stored.players.items()}
    return TableRecord(game, seats, options_of(stored.start().game, {}), match=stored.summary.match)


def _seat_for(player: Player, game: str) -> SeatRecord:
    if player.bot:
        return seating.held_by(player.bot)
    had_phone = player.name or game_type(game).needs_phones
    return SeatRecord("phone", player.name) if had_phone else SeatRecord(used=True)


def resumed_table(stored: TableRecord, lobby: TableRecord) -> TableRecord:
    """Returns the table on which a stored match would go on.

    Each seat goes back to its phone, unless the lobby shows that the phone has changed hands. That seat then
    waits, with no phone, until the table grants it.
    """
    phones = (held for seat in stored.seats for held in seat_rights.phones_of(stored, seat))
    gone = {held.client for held in phones if _has_changed_hands(held, lobby)}
    record = seat_rights.with_clients(stored, lambda client: None if client in gone else client)
    # A phone that is forgotten has seen secrets, so no seat can stay open to it.
    record = seating.closed(record, record.seats if gone else ())
    return seating.on_board_of(seating.without_votes(replace(record, errands=())), lobby)


def _has_changed_hands(held: SeatRecord, lobby: TableRecord) -> bool:
    """Returns whether the seat's player is now on another phone, or its phone has joined as someone else."""
    if namesake := seating.seat_named(lobby, held.name):
        return lobby.seats[namesake].client != held.client
    now = next((each for each in lobby.seats.values() if each.client == held.client), held)
    return bool(held.name and now.name) and now.since != held.since
