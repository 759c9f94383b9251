"""Who is credited with each seat of a match."""

from collections.abc import Iterable

from msgspec.structs import replace

from controller.payloads import SeatHolder
from controller.storage.records import Player, TableRecord, Tenure


def holders_of(tenures: Iterable[Tenure], seat: str) -> list[SeatHolder]:
    """Those who have decided something for the seat, in order, each under the last name that they took."""
    people: list[Tenure] = []
    for tenure in tenures:
        if tenure.seat == seat and tenure.is_same_player and people:
            people[-1] = replace(
                people[-1], name=tenure.name, has_played=people[-1].has_played or tenure.has_played
            )
        elif tenure.seat == seat:
            people.append(tenure)
    holders: list[SeatHolder] = []
    for person in people:
        is_back = holders and (holders[-1].name, holders[-1].bot) == (person.name, person.bot)
        if person.has_played and not is_back:
            holders.append(SeatHolder(person.name, person.bot, person.step))
    return holders


def players_of(table: TableRecord) -> dict[str, Player]:
    """A seat that has not been played yet goes under whoever holds it."""
    players = {}
    for seat, held in table.seats.items():
        holders = holders_of(table.tenures, seat) or [SeatHolder(held.name, held.level, 0)]
        name = next((holder.name for holder in reversed(holders) if holder.name), "")
        player = Player(name, holders[-1].bot)
        players[seat] = replace(player, holders=holders) if len(holders) > 1 else player
    return players
