"""The race on the physical board: its pieces, what they may do, and why not."""

from collections.abc import Iterator, Sequence
from typing import Final

from engine.basics import BasicTabletop
from engine.protocol import Seat
from engine.quartier.rules.actions import BLOCK, DICE, MOVE, ROLL, STAY, names_in, plays_of, zipline_action
from engine.quartier.rules.city import CENTRE, DOORS, DOORSTEPS, Zipline
from engine.quartier.rules.components import Card, Components
from engine.quartier.rules.paths import POINTS, distance, distances
from engine.quartier.rules.terrain import FACES, Terrain, terrain_of
from engine.quartier.views import Public
from engine.squares import INDEX, NAMES, Square, by_column, mask_of
from engine.tabletop import Offer, Piece, Price, Reason

_LADDER: Final = Price(1, "ladder")
_DIE_FACES: Final = tuple(Offer(action, (str(face),)) for face, action in zip(FACES, DICE, strict=True))

_Answer = tuple[str, dict[str, int | str]]


class RaceTabletop(BasicTabletop):
    """Lists the pieces, and what hands and buttons may do with them."""

    dealing_events = ("mission_drawn", "card_kept")

    def __init__(self, components: Components, real_cards: bool = False) -> None:
        self._real_cards = real_cards
        self._components = components
        self._kept = [card for card in components.cards_in_play() if card.keep]

    def pieces(self, public: Public) -> Sequence[Piece]:
        """Returns the blocks, and then the pawns that may stand on them."""
        blocks = [Piece("block", str(height), square) for square, height in public.blocks.items()]
        return blocks + [Piece("pawn", seat, square) for seat, square in public.pawns.items()]

    def light_pieces(self, public: Public) -> Sequence[Piece]:
        return [Piece("block", str(public.blocks[square]), square) for square in public.spread]

    def finishing_order(self, public: Public) -> Sequence[Seat]:
        return public.order

    def offers(self, public: Public) -> Sequence[Offer]:
        seat = public.turn
        if seat is None:
            return ()
        terrain = terrain_of(self._components.city, public)
        if public.phase in ("setup", "answer"):
            return list(_blocks(public, seat, terrain))
        if public.phase == "roll":
            return [Offer(ROLL, (ROLL,), default=True), *self._cards_and_ziplines(public, seat, terrain)]
        if public.aiming:
            card = self._components.cards[public.aiming]
            return [offer._replace(path=offer.path[-1:]) for offer in _plays(card, public, seat)]
        if public.phase != "move":
            return ()
        offers = list(self._moves(public, seat, terrain))
        if public.may_stay:
            # A kept card may have moved the pawn since the roll.
            is_waiting = public.door_shut and INDEX[public.pawns[seat]] in DOORS
            offers.append(Offer(STAY, (STAY,), (public.pawns[seat],), default=is_waiting))
        if not public.tailwind:
            offers += self._cards_and_ziplines(public, seat, terrain)
        return offers

    def die_faces(self, public: Public) -> Sequence[Offer]:
        return _DIE_FACES if public.phase == "die" else ()

    def printed_cards(self, public: Public) -> Sequence[Offer]:
        """Returns every card of the deck, whoever may hold it."""
        if not self._real_cards or public.turn is None:
            return ()
        if public.phase == "mission":
            keys = self._components.missions[public.turn]
            return [Offer(f"mission {key}", ("mission", key), (key,), secret=True) for key in keys]
        cards = self._components.cards_in_play() if public.phase == "draw" else []
        return [Offer(f"draw {card.id}", ("draw", card.id), secret=True) for card in cards]

    def forced(self, public: Public) -> str | None:
        if public.phase != "move" or public.moves or public.ladder_moves:
            return None
        return STAY if len(self.offers(public)) == 1 else None

    def explain(self, public: Public, square: Square) -> Reason:
        terrain = terrain_of(self._components.city, public)
        if public.phase in ("setup", "answer"):
            code, args = _for_block(terrain, public, square)
        elif public.phase == "move" and public.turn:
            code, args = _for_pawn(terrain, public, public.turn, square)
        else:
            code, args = "roll_first" if public.phase in ("roll", "die") else "not_now", {}
        return Reason(code, {"square": square, **args})

    def _cards_and_ziplines(self, public: Public, seat: Seat, terrain: Terrain) -> Iterator[Offer]:
        """Yields the plays of every card that the others think the seat could hold, then its ziplines."""
        if public.players[seat].cards and not public.card_played:
            for card in self._kept:
                if card.keep == ("after_roll" if public.phase == "move" else "before_roll"):
                    yield from _plays(card, public, seat)
        if public.players[seat].zipline == "held":
            for site in _likeliest_ziplines(terrain, INDEX[public.pawns[seat]]):
                end, other = NAMES[site[0]], NAMES[site[1]]
                yield Offer(zipline_action(site), ("zipline", end[0], f"{end}-{other}"), (end, other))

    def _moves(self, public: Public, seat: Seat, terrain: Terrain) -> Iterator[Offer]:
        # These may end in a draw or a reveal. The whole mission deck counts, or timing would show the key.
        keys = () if public.players[seat].found else self._components.missions[seat]
        consequential = terrain.city.mysteries | mask_of(keys)
        last_stops = _last_possible_stops(public, seat, terrain) | CENTRE
        quick = last_stops & mask_of(public.moves) & ~consequential & ~terrain.blocked
        # To someone who counts, a zipline's far end is the next square after a piece on its near end.
        taken = {*public.pawns.values(), *public.blocks}
        far_ends = (ends[1 - near] for ends in public.ziplines for near in (0, 1) if ends[near] in taken)
        hops = ~(consequential | mask_of(far_ends))
        pawn = Piece("pawn", seat, public.pawns[seat])
        for square in by_column(public.moves + public.ladder_moves):
            index = INDEX[square]
            yield Offer(
                MOVE[index],
                ("move", square),
                (square,),
                pawn,
                Piece("pawn", seat, square),
                quick=bool(quick >> index & 1),
                on_the_way=not last_stops >> index & 1,
                quick_if_carried=bool(hops >> index & 1),
                price=_LADDER if square in public.ladder_moves else None,
            )


def _likeliest_ziplines(terrain: Terrain, pawn: int) -> list[Zipline]:
    """Returns the free sites by the way that each would give the pawn to the door, and then by nearness."""
    there = distances(terrain.grid, 1 << pawn, POINTS, inwards=False)
    onwards = distances(terrain.grid, DOORSTEPS, POINTS, inwards=True)

    def rank(site: Zipline) -> tuple[int, int]:
        return min((there[near] + onwards[far], there[near]) for near, far in (site, site[::-1]))

    return sorted(terrain.free_zipline_sites(), key=rank)


def _last_possible_stops(public: Public, seat: Seat, terrain: Terrain) -> int:
    """Returns the squares where the pawn has too few points left for another step, however it came there."""
    grid, start = terrain.grid, 1 << INDEX[public.pawns[seat]]
    even, points = (public.roll or 0) % 2 == 0, public.points or 0
    plain, climbing = grid.spend(start, even, points)
    ladder = public.players[seat].ladders > 0
    passing = plain[-2] if ladder else 0
    for spent, squares in enumerate((climbing if ladder else plain)[:-1]):
        affordable = sum(grid.by_cost[: points - spent])
        # Walked with the other parity, a step leads back to where it can be taken from.
        passing |= squares & (grid.walk(affordable, not even) | grid.slide(grid.buildings))
    return plain[-1] & ~passing


def _blocks(public: Public, seat: Seat, terrain: Terrain) -> Iterator[Offer]:
    sites = names_in(terrain.free_whites & ~mask_of(public.pawns.values()))
    heights = sorted(set(public.players[seat].blocks if public.phase == "setup" else public.box))
    # OK alone takes the first, which is the tallest, and Next goes on from the lowest.
    for height in heights[-1:] + heights[:-1]:
        label = str(height)
        for square in sites:
            path = ("block", label, square[0], square)
            yield Offer(BLOCK[height][INDEX[square]], path, (square,), drop=Piece("block", label, square))


def _plays(card: Card, public: Public, seat: Seat) -> Iterator[Offer]:
    for action in plays_of(card, (rival for rival in public.pawns if rival != seat)):
        path = tuple(action.split())
        yield Offer(action, path, tuple(public.pawns[rival] for rival in path[2:]), secret=bool(card.keep))


def _for_block(terrain: Terrain, public: Public, square: Square) -> _Answer:
    if not terrain.city.whites >> INDEX[square] & 1:
        return "not_white", {}
    if terrain.city.mysteries >> INDEX[square] & 1:
        return "mystery", {}
    if square in public.blocks:
        return "has_block", {"height": public.blocks[square]}
    return ("occupied", {"seat": seat}) if (seat := public.seat_on(square)) else ("free", {})


def _for_pawn(terrain: Terrain, public: Public, seat: Seat, square: Square) -> _Answer:
    start, goal = INDEX[public.pawns[seat]], 1 << INDEX[square]
    die, points = public.roll or 0, public.points or 0
    if square == public.pawns[seat]:
        return "here" if public.may_stay else "must_leave", {}
    if goal & CENTRE:
        if square in public.moves:
            return "reachable", {"cost": 0}
        if not public.players[seat].found:
            return "needs_key", {}
        if public.tailwind and DOORS.get(start) == INDEX[square]:
            return "needs_die", {}
        if DOORS.get(start) == INDEX[square]:
            has_just_eased = public.door_eases and public.door_shut
            return "needs_six", {"die": die, "needs": public.players[seat].door + has_just_eased}
        return "needs_door", {"needs": public.players[seat].door}
    if rival := public.seat_on(square):
        return "occupied", {"seat": rival}

    plain, climbing = terrain.grid.spend(1 << start, die % 2 == 0, points)
    for code, legal, reach in (
        ("reachable", public.moves, plain),
        ("by_ladder", public.ladder_moves, climbing),
    ):
        if square in legal:
            return code, {"cost": next(cost for cost, squares in enumerate(reach) if squares & goal)}
    cost = distance(terrain.grid, start, goal, POINTS)
    if cost > points:
        return "too_far", {"cost": cost, "points": points}
    return "needs_even" if die % 2 else "needs_odd", {"die": die}
