"""Which rules of the race are due for a player. Only the public view is read."""

from collections.abc import Collection, Iterator

from engine.protocol import Seat
from engine.quartier import Race
from engine.quartier.rules.city import DOORSTEPS
from engine.quartier.rules.position import FIRST_BATCH
from engine.quartier.rules.terrain import FACES, terrain_of
from engine.quartier.views import Public
from engine.squares import mask_of

_FIRST_ROUNDS = 4
"""After these, the first rules have been met in play. So a restart does not bring them back."""
_BLOCKS_TO_TEACH_IN = 10
"""People place this many in the time that the rules of the first move take."""


def rules_now(race: Race, public: Public, seat: Seat) -> Iterator[str]:
    """Yields the rules of the decision that the seat is making, the most pressing first."""
    if public.phase == "setup":
        yield from ("blocks", "story", "mission")
    elif public.phase == "answer":
        yield from ["answer", "blocks"] if public.spread else ["answer"]
    elif public.phase == "roll":
        yield from _before_moving(public, seat)
    elif public.phase == "move":
        if not public.moves and not public.door_shut:
            yield "staying"
        yield from _of_moving(race, public, seat, mask_of(public.moves + public.ladder_moves))
        yield from _before_moving(public, seat)


def rules_ahead(race: Race, public: Public, seat: Seat, people: Collection[Seat]) -> Iterator[str]:
    """Yields the rules that may matter by the end of the seat's next turn, whatever is rolled."""
    player, here = public.players[seat], mask_of([public.pawns[seat]])
    if player.blocks:
        yield from ("blocks", "story", "mission")
    # The first move has more rules than fit between two turns, so they begin a turn sooner.
    is_in_first_batch = len(player.blocks) > max(0, len(race.components.box.blocks) - FIRST_BATCH)
    if is_in_first_batch or sum(len(public.players[each].blocks) for each in people) > _BLOCKS_TO_TEACH_IN:
        return
    yield from _before_moving(public, seat)
    yield from _of_moving(race, public, seat, _reach(race, public, seat))
    if not public.round:
        return
    if public.round <= _FIRST_ROUNDS and any(player.tally) and not here & DOORSTEPS:
        yield "staying"
    seekers = [each for each, other in public.players.items() if not other.found]
    if any(here & mask_of(race.missions[rival]) for rival in seekers if rival != seat):
        yield "must_leave"
    if public.phase == "answer" or any(_may_find_key(race, public, each, each in people) for each in seekers):
        yield from ["answer", "blocks"] if public.spread else ["answer"]


def _before_moving(public: Public, seat: Seat) -> Iterator[str]:
    player = public.players[seat]
    if public.round <= _FIRST_ROUNDS:
        yield from ("story", "mission", "roll")
    if player.zipline == "held":
        yield from ("zipline", "riding")
    if player.cards:
        yield "kept_card"


def _of_moving(race: Race, public: Public, seat: Seat, reach: int) -> Iterator[str]:
    player = public.players[seat]
    if public.round <= _FIRST_ROUNDS:
        yield from ["points", "parity", "ladders"] if player.ladders else ["points", "parity"]
    # Every square that could hide the key counts, so that nobody can guess which one does.
    if not player.found and reach & mask_of(race.missions[seat]):
        yield "key"
    if reach & race.city.mysteries:
        yield "mystery"
    if any((reach | mask_of([public.pawns[seat]])) & mask_of(ends) for ends in public.ziplines):
        yield "riding"


def _may_find_key(race: Race, public: Public, seat: Seat, is_person: bool) -> bool:
    """A bot waits for the lesson with its die on the table. A person may not."""
    moves = mask_of(public.moves + public.ladder_moves) if seat == public.turn else 0
    return bool((_reach(race, public, seat) if is_person else moves) & mask_of(race.missions[seat]))


def _reach(race: Race, public: Public, seat: Seat) -> int:
    """Returns the squares that the seat's next turn may reach, with a second move that a card may give."""
    grid = terrain_of(race.city, public).grid
    boosts = (card.amount for card in race.components.cards_in_play() if card.effect == "points")
    points = max(FACES) + (max(boosts, default=0) if public.players[seat].cards else 0)

    def moves_from(squares: int) -> int:
        return grid.spend(squares, False, points)[1][-1] | grid.spend(squares, True, points)[1][-1]

    first = moves_from(mask_of([public.pawns[seat]]))
    return first | moves_from(first & race.city.mysteries)
