"""Who sits where when a stored match goes on."""

from msgspec.structs import replace

from controller.model import seating
from controller.model.names import name_key
from controller.model.records import SeatRecord, StoredMatch, TableRecord
from engine import game_type
from engine.catalogue import options_of


def stored_table(stored: StoredMatch) -> TableRecord:
    """Returns the table as it was when the match left it. Format 1 kept only the names and the bots."""
    if stored.table:
        return stored.table
    game = stored.summary.game
    seats = {
        seat: seating.held_by(player.bot)
        if player.bot
        else SeatRecord("phone", player.name)
        if player.name or game_type(game).needs_phones
        else SeatRecord(used=True)
        for seat, player in stored.players.items()
    }
    return TableRecord(game, seats, options_of(stored.start().game, {}), match=stored.summary.match)


def resumed_table(stored: TableRecord, lobby: TableRecord) -> TableRecord:
    """Returns the table on which a stored match would go on.

    Each seat goes back to its phone, unless the lobby shows that the phone has changed hands. That seat then
    waits, with no phone, until the table grants it.
    """
    phones = (*stored.seats.values(), *(held for each in stored.former_phones.values() for held in each))
    gone = {held.client for held in phones if held.client and _has_changed_hands(held, lobby)}
    record = seating.with_clients(stored, lambda client: None if client in gone else client)
    # A phone that is forgotten has seen secrets, so no seat can stay open to it.
    record = seating.closed(record, record.seats if gone else ())
    return seating.on_board_of(seating.without_votes(replace(record, errands=())), lobby)


def _has_changed_hands(held: SeatRecord, lobby: TableRecord) -> bool:
    """Returns whether the seat's player is now on another phone, or its phone has joined as someone else."""
    name = name_key(held.name)
    return bool(name) and any(
        now.client != held.client
        if name_key(now.name) == name
        else now.client == held.client and now.since != held.since
        for now in lobby.seats.values()
        if now.client
    )
