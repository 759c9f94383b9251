"""Decides how long a landing must rest before it counts. Nothing here depends on a secret."""

from collections import defaultdict, deque
from collections.abc import Mapping

from controller.config.table import TimingSettings
from controller.recognition.expectation import Expectation
from controller.recognition.explanations import Explanation
from controller.recognition.following import LONGEST_PAUSE_MS
from controller.recognition.layout import LONG_AGO, Doubt
from engine.squares import INDEX, Square
from engine.tabletop import Spot

_AT_REST_MS = 250
"""A piece that has stood for less than this when OK is pressed is still on the move."""
_SLIDING_MS = 600
_MOVES_REMEMBERED = 6
_MOVES_OF_A_HABIT = 2


class Pacing:
    """Learns which seats count their way along, and times each landing by that."""

    def __init__(self, timing: TimingSettings) -> None:
        self._timing = timing
        self._counted: dict[str, deque[bool]] = defaultdict(lambda: deque(maxlen=_MOVES_REMEMBERED))
        """For each seat's latest long moves, whether the piece touched the board on the way."""
        self._glimpsed_at: dict[int, int] = {}

    def glimpse(self, glimpsed_at: Mapping[int, int]) -> None:
        """Notes when each square, by index, last showed a magnet, however briefly."""
        self._glimpsed_at.update(glimpsed_at)

    def forget_players(self) -> None:
        self._counted.clear()

    def counting_seats(self) -> list[str]:
        return [seat for seat, moves in self._counted.items() if moves and moves[-1]]

    def learn(self, move: Explanation, expectation: Expectation) -> None:
        assert move.proposal and move.mover
        if move.mover.home and not move.mover.left_unseen:
            if self._has_counted(move, expectation):
                self._counted[move.proposal.seat].append(True)
            elif self._is_hop(move, expectation):
                self._counted[move.proposal.seat].append(False)

    def wait_ms(self, move: Explanation, expectation: Expectation, *, is_alone: bool) -> int:
        """Returns the countdown's length. `is_alone` says that no other piece that matters was touched."""
        assert move.proposal and move.mover
        offer, mover, timing = move.proposal.offer, move.mover, self._timing
        is_whole = offer and len(move.proposal.done) > len(offer.also)
        is_watched = mover.home and mover.left_at > LONG_AGO and not mover.doubt
        if not (offer and is_alone and is_watched and is_whole) or move.proposal.amends:
            return timing.countdown_ms
        if offer.quick and not mover.left_unseen:
            return timing.quick_ms
        if not (offer.quick_if_carried and timing.quick_hops) or self._has_counted(move, expectation):
            return timing.countdown_ms
        seat = move.proposal.seat
        is_hop = not mover.left_unseen and self._is_hop(move, expectation) and not self._always_counts(seat)
        return timing.quick_ms if is_hop or self._never_counts(seat) else timing.countdown_ms

    def wait_after_ok_ms(self, move: Explanation, expectation: Expectation, rested_ms: int) -> int:
        """Returns the countdown's length once OK is pressed, after the piece has rested for `rested_ms`.

        OK ends the countdown only of a piece that has come to rest.
        """
        assert move.proposal and move.mover
        offer = move.proposal.offer
        is_early = rested_ms < _AT_REST_MS
        can_be_amended = offer is None or offer.quick or offer.quick_if_carried
        if not can_be_amended and (move.proposal.amends or self._may_go_on(move, expectation, rested_ms)):
            return LONGEST_PAUSE_MS
        return _SLIDING_MS if is_early else 0

    def pause_ms(self, move: Explanation, expectation: Expectation) -> int:
        """Returns for how long after its landing a recorded move may turn out to be only a pause."""
        assert move.proposal
        offer, seat = move.proposal.offer, move.proposal.seat
        counts = any(self._counted[seat]) or self._has_counted(move, expectation)
        return LONGEST_PAUSE_MS if offer and offer.on_the_way and counts else 0

    def _may_go_on(self, move: Explanation, expectation: Expectation, rested_ms: int) -> bool:
        assert move.proposal and move.proposal.offer and move.mover
        if not move.proposal.offer.on_the_way:
            return False
        if rested_ms < _AT_REST_MS or self.pause_ms(move, expectation):
            return True
        if self._is_hop(move, expectation) or self._never_counts(move.proposal.seat):
            return False
        # If a piece of no seat went on, that would be taken for the next player's move.
        return rested_ms < _SLIDING_MS or move.mover.label not in expectation.seats

    def _never_counts(self, seat: str) -> bool:
        return len(self._counted[seat]) >= _MOVES_OF_A_HABIT and not any(self._counted[seat])

    def _always_counts(self, seat: str) -> bool:
        """Checks whether the seat counted its latest moves, so that a seeming hop hides a missed tap."""
        return sum(list(self._counted[seat])[-_MOVES_OF_A_HABIT:]) == _MOVES_OF_A_HABIT

    def _has_counted(self, move: Explanation, expectation: Expectation) -> bool:
        mover = move.mover
        assert mover
        if not mover.home or mover.stops:
            return bool(mover.stops)
        squares = (s for spot in _first_steps(move, expectation) for s in expectation.sight.spots[spot])
        return any(self._was_glimpsed(square, mover.left_at) for square in squares if square != mover.square)

    def _was_glimpsed(self, square: Square, since: int) -> bool:
        return self._glimpsed_at.get(INDEX[square], LONG_AGO) >= since > LONG_AGO

    def _is_hop(self, move: Explanation, expectation: Expectation) -> bool:
        assert move.proposal and move.mover
        is_direct = move.mover.home and not move.mover.stops and move.mover.doubt is Doubt.NONE
        return bool(is_direct) and move.proposal.spot not in _first_steps(move, expectation)


def _first_steps(move: Explanation, expectation: Expectation) -> set[Spot]:
    """Returns where a piece that is counted along is first seen: next door, or past what hides a touch."""
    sight, mover = expectation.sight, move.mover
    assert mover and mover.home
    taken = {
        sight.spot_of[piece.square]
        for piece in move.layout.pieces
        if piece.square and piece != mover and sight.look_alike(piece.kind, mover.kind)
    }
    passed = [mover.home]
    found: set[Spot] = set()
    for spot in passed:
        for near in sight.neighbours(spot) - found:
            found.add(near)
            if near in taken or near in sight.masked_spots:
                passed.append(near)
    return found - {mover.home}
