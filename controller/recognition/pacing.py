"""Decides how long a landing must rest before it counts. Nothing here depends on a secret."""

from collections import defaultdict, deque
from typing import NamedTuple

from controller.config.table import TimingSettings
from controller.recognition.expectation import Decision, Expectation, Proposal
from controller.recognition.explanations import Explanation
from controller.recognition.following import LONGEST_PAUSE_MS
from controller.recognition.layout import LONG_AGO, Layout, Tracked
from controller.recognition.sight import Sight
from engine.tabletop import Spot

_AT_REST_MS = 250
"""A piece that has stood for less than this when OK is pressed is still on the move."""
_SLIDING_MS = 600
_MOVES_REMEMBERED = 6
_MOVES_OF_A_HABIT = 2


class Landing(NamedTuple):
    """A move by hand, and how its main piece came."""

    proposal: Proposal
    mover: Tracked
    has_counted: bool = False
    """It touched the board on the way."""
    is_hop: bool = False
    """It was carried straight past squares on which it could have been counted."""


class Pacing:
    """Learns which seats count their way along, and times each landing by that."""

    def __init__(self, timing: TimingSettings) -> None:
        self._timing = timing
        self._counted: dict[str, deque[bool]] = defaultdict(lambda: deque(maxlen=_MOVES_REMEMBERED))
        """For each seat's latest long moves, whether the piece touched the board on the way."""

    def forget_players(self) -> None:
        self._counted.clear()

    def counting_seats(self) -> list[str]:
        return [seat for seat, moves in self._counted.items() if moves and moves[-1]]

    def landing(self, move: Explanation, expectation: Expectation) -> Landing:
        proposal, mover, sight = move.proposal, move.mover, expectation.sight
        assert proposal and mover
        if not mover.home or mover.home in expectation.reserves:
            return Landing(proposal, mover)  # It has no way to count along.
        if mover.stops:
            return Landing(proposal, mover, has_counted=True)
        steps = _first_steps(mover, mover.home, move.layout, sight)
        glimpses = (square for square, at in expectation.glimpses if at >= mover.left_at > LONG_AGO)
        has_counted = any(square != mover.square and sight.spot_of[square] in steps for square in glimpses)
        is_hop = not (mover.doubt or proposal.spot in steps or sight.are_next_door(mover.home, proposal.spot))
        return Landing(proposal, mover, has_counted, is_hop=is_hop)

    def learn(self, move: Landing) -> None:
        if move.mover.home and not move.mover.left_unseen and (move.has_counted or move.is_hop):
            self._counted[move.proposal.seat].append(move.has_counted)

    def wait_ms(self, move: Landing, decision: Decision | None, *, is_alone: bool) -> int:
        """Returns the countdown's length. `is_alone` says that no other piece that matters was touched."""
        offer, mover, seat, timing = move.proposal.offer, move.mover, move.proposal.seat, self._timing
        is_whole = offer and len(move.proposal.done) > len(offer.also)
        is_watched = mover.home and mover.left_at > LONG_AGO and not (mover.doubt or mover.may_be_two)
        if not (offer and decision and is_alone and is_watched and is_whole) or move.proposal.amends:
            return timing.countdown_ms
        if decision.is_part_of_another(offer):
            return timing.countdown_ms
        if offer.quick and not (offer.on_the_way or mover.left_unseen):
            return timing.quick_ms
        if not (offer.quick or (offer.quick_if_carried and timing.quick_hops)) or move.has_counted:
            return timing.countdown_ms
        is_hop = move.is_hop and not (mover.left_unseen or self._always_counts(seat))
        # A habit is weak evidence, and is not needed where the rival's reply can end the countdown.
        is_habit = self._never_counts(seat) and not decision.looks_ahead
        return timing.quick_ms if is_hop or is_habit else timing.countdown_ms

    def wait_after_ok_ms(self, move: Landing, expectation: Expectation, rested_ms: int) -> int:
        """Returns the countdown's length once OK is pressed, after the piece has rested for `rested_ms`.

        OK ends the countdown only of a piece that has come to rest.
        """
        offer = move.proposal.offer
        if offer and not (offer.quick or offer.quick_if_carried):
            may_go_on = offer.on_the_way and self._may_go_on(move, expectation, rested_ms)
            if may_go_on or move.proposal.amends:
                return LONGEST_PAUSE_MS
        return _SLIDING_MS if rested_ms < _AT_REST_MS else 0

    def pause_ms(self, move: Landing) -> int:
        """Returns for how long after its landing a recorded move may turn out to be only a pause."""
        offer, seat = move.proposal.offer, move.proposal.seat
        counts = any(self._counted[seat]) or move.has_counted
        return LONGEST_PAUSE_MS if offer and offer.on_the_way and counts else 0

    def _may_go_on(self, move: Landing, expectation: Expectation, rested_ms: int) -> bool:
        if rested_ms < _AT_REST_MS or self.pause_ms(move):
            return True
        if move.is_hop or self._never_counts(move.proposal.seat):
            return False
        # If a piece of no seat went on, that would be taken for the next player's move.
        return rested_ms < _SLIDING_MS or move.mover.label not in expectation.seats

    def _never_counts(self, seat: str) -> bool:
        return len(self._counted[seat]) >= _MOVES_OF_A_HABIT and not any(self._counted[seat])

    def _always_counts(self, seat: str) -> bool:
        """Checks whether the seat counted its latest moves, so that a seeming hop hides a missed tap."""
        return sum(list(self._counted[seat])[-_MOVES_OF_A_HABIT:]) == _MOVES_OF_A_HABIT


def _first_steps(mover: Tracked, home: Spot, layout: Layout, sight: Sight) -> set[Spot]:
    """Returns where a piece that is counted along is first seen: next door, or past what hides a touch."""
    alike = [piece for piece in layout.pieces if piece != mover and sight.look_alike(piece.kind, mover.kind)]
    hiding = sight.masked_spots | {sight.spot_at(piece.square) for piece in alike}
    passed = [home]
    found: set[Spot] = set()
    for spot in passed:
        near = sight.neighbours(spot) - found
        found |= near
        passed += near & hiding
    return found - {home}
