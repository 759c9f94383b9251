"""The game on the physical board: workers go between their camps and the road, where the provost stands."""

from collections import Counter
from collections.abc import Mapping, Sequence

from engine.basics import BasicTabletop
from engine.caylus.actions import TAKES_WORKERS, legal_actions
from engine.caylus.layout import CAMPS, ROAD, TILE_AT
from engine.caylus.position import Position, hidden_cards
from engine.caylus.rules import AMOUNTS, Rules
from engine.caylus.views import CaylusPublic, Player
from engine.protocol import Action, Seat
from engine.squares import Square
from engine.tabletop import Offer, Piece, Price, Reason, Spot

PROVOST = "provost"
_DECISION_PHASES = ("mulligan", "actions", "provost", "buildings", "castle")


class CaylusTabletop(BasicTabletop):
    """Says where the pawns stand, and what a pawn or a button can do."""

    tiles = (*(tile.squares for tile in ROAD), *CAMPS.values())

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self.reserves = {CAMPS[seat][0]: seat for seat in rules.seats}

    def pieces(self, public: CaylusPublic) -> Sequence[Piece]:
        waiting = [_in_camp(seat) for seat, player in public.players.items() for _ in range(player.workers)]
        provost = [_provost_on(public.provost)] if public.provost else []
        return [*_on_the_road(public), *waiting, *provost]

    def spent_pieces(self, public: CaylusPublic) -> Sequence[Piece]:
        """Returns the workers that may go home early: all on the road, once the buildings are paying out."""
        return _on_the_road(public) if public.phase == "buildings" else ()

    def offers(self, public: CaylusPublic) -> Sequence[Offer]:
        actions = self._possible_actions(public)
        ways_to_pay = Counter(action.rpartition(" ")[0] for action in actions)
        is_worker_quick = _goes_on_after_a_worker(public)
        return [_offer(public, action, ways_to_pay, is_worker_quick) for action in actions]

    def forced(self, public: CaylusPublic) -> str | None:
        actions = self._possible_actions(public)
        return actions[0] if len(actions) == 1 else None

    def explain(self, public: CaylusPublic, square: Square) -> Reason:
        if public.turn is None or public.phase not in ("actions", "provost"):
            return Reason("not_now", {})
        if square not in TILE_AT:
            return Reason("not_on_road", {})
        number = TILE_AT[square].number
        if number > len(public.road):
            return Reason("not_built", {"number": number})
        explain = _explain_worker if public.phase == "actions" else _explain_provost
        return explain(public, public.players[public.turn], number)

    def _possible_actions(self, public: CaylusPublic) -> Sequence[Action]:
        """Returns what the player could do if their hand held every card that it might hold."""
        seat = public.turn
        if seat is None or public.phase not in _DECISION_PHASES or public.drawing:
            return ()
        hand = hidden_cards(self._rules, public, seat) if public.players[seat].hand_size else ()
        return legal_actions(Position.from_view(self._rules, public, {seat: hand}))


def _spot(number: int | str) -> Spot:
    return ROAD[int(number) - 1].spot


def _in_camp(seat: Seat) -> Piece:
    return Piece("pawn", seat, CAMPS[seat][0])


def _on_the_road(public: CaylusPublic) -> list[Piece]:
    tiles = zip(public.road, ROAD, strict=False)
    return [Piece("pawn", building.worker, tile.spot) for building, tile in tiles if building.worker]


def _provost_on(number: int | str) -> Piece:
    return Piece("pawn", PROVOST, _spot(number))


def _offer(
    public: CaylusPublic, action: Action, ways_to_pay: Mapping[str, int], is_worker_quick: bool
) -> Offer:
    words = tuple(action.split())
    verb = words[0]
    if verb == "worker":
        worker, spot = _in_camp(public.turn or ""), _spot(words[1])
        return Offer(
            action,
            words,
            (spot,),
            worker,
            worker._replace(spot=spot),
            quick=is_worker_quick,
            foreseeable=True,
            price=Price(AMOUNTS.fee, "denier"),
        )
    if verb == "provost":
        source, target = _provost_on(public.provost or 1), _provost_on(words[1])
        steps = abs(int(words[1]) - (public.provost or 1))
        price = Price(steps, "denier")
        return Offer(
            action,
            words,
            (target.spot,),
            source,
            target,
            on_the_way=steps < AMOUNTS.provost_reach,
            price=price,
            foreseeable=True,
        )
    if len(words) == 3 and ways_to_pay[" ".join(words[:2])] == 1:
        words = words[:2]
    if verb == "convert":
        return Offer(action, words, (_spot(words[1]),))
    if verb == "build":
        return Offer(action, words, (_spot(len(public.road) + 1),), secret=True)
    return Offer(action, words, (_spot(public.resolving),) if public.resolving else ())


def _goes_on_after_a_worker(public: CaylusPublic) -> bool:
    """Checks that someone could still draw a card. If not, the round may end, and the worker be final."""
    return any(
        player.deniers >= AMOUNTS.fee * (2 if seat == public.turn else 1)
        for seat, player in public.players.items()
        if seat not in public.passed and (player.deck_size or player.discards)
    )


def _explain_worker(public: CaylusPublic, player: Player, number: int) -> Reason:
    building = public.road[number - 1]
    if building.kind not in TAKES_WORKERS:
        return Reason("takes_no_worker", {"number": number, "card": building.card})
    if building.worker:
        return Reason("worker_there", {"number": number, "seat": building.worker})
    if not player.workers:
        return Reason("no_worker_left", {})
    if player.deniers < AMOUNTS.fee:
        return Reason("too_few_deniers", {"deniers": AMOUNTS.fee})
    return Reason("worker_can_go", {"number": number, "card": building.card, "deniers": AMOUNTS.fee})


def _explain_provost(public: CaylusPublic, player: Player, number: int) -> Reason:
    steps = abs(number - (public.provost or 0))
    if not steps:
        return Reason("provost_there", {"number": number})
    if steps > AMOUNTS.provost_reach:
        return Reason("provost_too_far", {"steps": steps, "limit": AMOUNTS.provost_reach})
    if steps > player.deniers:
        return Reason("too_few_deniers", {"deniers": steps})
    return Reason("provost_can_go", {"number": number, "deniers": steps})
