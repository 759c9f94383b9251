"""Who sits where, and under which name, when a stored match goes on."""

from collections.abc import Mapping

from msgspec.structs import replace

from controller.model import seat_rights, seating
from controller.model.names import name_key
from controller.model.records import Player, SeatRecord, StoredMatch, TableRecord
from controller.model.seat_history import renamed_tenures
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
    stored = with_new_names(stored, _names_taken_over(stored, lobby))
    phones = ((seat, held) for seat in stored.seats for held in seat_rights.phones_of(stored, seat))
    gone = {(seat, held.client) for seat, held in phones if _has_changed_hands(held, stored, lobby)}
    record = seat_rights.with_clients(stored, lambda seat, client: None if (seat, client) in gone else client)
    # The shelf follows each new name as it comes, but an abandoned match has yet to.
    record = with_new_names(record, new_names(record, lobby))
    record = replace(record, seats={seat: replace(held, played_as="") for seat, held in record.seats.items()})
    # A phone that is forgotten has seen secrets, so no seat can stay open to it.
    record = seating.closed(record, record.seats if gone else ())
    return seating.on_board_of(seating.without_votes(replace(record, errands=(), wins={})), lobby)


def new_names(old: TableRecord, new: TableRecord) -> dict[tuple[str, str], str]:
    """Returns the name that each player has taken without leaving the table, by phone and old name."""
    return {
        (before.client, before.name): after.name
        for before in old.seats.values()
        for after in new.seats.values()
        if before.client and (before.client, before.since) == (after.client, after.since)
        if after.name not in ("", before.name)
    }


def with_new_names(stored: TableRecord, names: Mapping[tuple[str, str], str]) -> TableRecord:
    """Renames the players of a stored match. A name that another of them has is left to that one."""
    for seat, held in stored.seats.items():
        name = names.get((held.client or "", held.name))
        if name and seating.seat_named(stored, name) in (None, seat):
            renamed = replace(held, name=name, played_as=held.played_as or held.name)
            tenures = renamed_tenures(stored.tenures, seat, name)
            stored = replace(seating.with_seat(stored, seat, renamed), tenures=tenures)
    return stored


def _names_taken_over(stored: TableRecord, lobby: TableRecord) -> dict[tuple[str, str], str]:
    """Returns the old names that are now on another phone: what seemed a new name was a new owner."""
    return {
        (held.client, held.name): held.played_as
        for held in stored.seats.values()
        if held.client and (namesake := seating.seat_named(lobby, held.played_as))
        if lobby.seats[namesake].client != held.client
    }


def _has_changed_hands(held: SeatRecord, stored: TableRecord, lobby: TableRecord) -> bool:
    """Returns whether the seat's player is now on another phone, or its phone has joined as someone else."""
    if namesake := seating.seat_named(lobby, held.name):
        return lobby.seats[namesake].client != held.client
    shared_by = [held, *seat_rights.seats_held(stored, held.client or "").values()]
    now = [lobby.seats[seat] for seat in seating.seats_of(lobby, held.client)]
    is_with_them = any(
        not each.name or each.since == then.since or name_key(each.name) == name_key(then.name)
        for each in now
        for then in shared_by
    )
    return bool(held.name and now) and not is_with_them
