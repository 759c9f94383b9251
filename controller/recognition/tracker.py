"""Keeps the few layouts that could be true, and their explanations."""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import reduce
from math import inf
from operator import attrgetter
from typing import NamedTuple

from controller.recognition import costs, following
from controller.recognition.expectation import Cause, Expectation, Proposal
from controller.recognition.explanations import Effort, Explainer, Explanation, differ
from controller.recognition.layout import LONG_AGO, Doubt, Layout, Tracked
from controller.recognition.record_changes import after_record_change
from controller.recognition.sensing import Reading
from controller.recognition.touches import RecentChanges, Touch
from engine.squares import Square
from engine.tabletop import Spot

_COST = attrgetter("cost")
_MOST_LAYOUTS = 12
_MOST_TRIED = 48
_MOST_RECENT_TOUCHES = 64
_BEHIND_MS = 4000
"""An unlikely layout is kept this long, in case the next touches bear it out."""


class _Step(NamedTuple):
    """A recent touch, with the layouts before it, so that it can still be taken another way."""

    touch: Touch
    before: list[Layout]


class Tracker:
    """Follows the pieces from a first reading on. It needs no clock, only the time of each reading."""

    def __init__(self, reading: Reading, expectation: Expectation, now: int) -> None:
        self.reading = reading
        self.plausible: list[Explanation] = []
        """The likeliest first."""
        self.is_contested = False
        """Other actions are nearly as likely as those of the best explanation."""
        self.opened = now
        """When the present decision began."""
        self._made_at = now
        self.touched_at: dict[Square, int] = {}
        self.in_question: set[object] = set()
        """The pieces that the board has lost track of. See `question`."""
        self.expectation = expectation
        self._layouts: list[Layout] = []
        self._forget_touches()
        self._rank(following.first_layouts(reading, expectation, now), now)

    def _forget_touches(self) -> None:
        self._changes = RecentChanges()
        self._recent: list[_Step] = []
        self._sweep_ends = LONG_AGO

    @property
    def best(self) -> Explanation:
        return self.plausible[0]

    def see(self, reading: Reading, now: int) -> None:
        is_after_sweep = LONG_AGO < self._sweep_ends < now
        if is_after_sweep or self._changes.is_quiet(now) or len(self._recent) > _MOST_RECENT_TOUCHES:
            self._forget_touches()
        self._changes.add(self.reading, reading, now)
        self.reading, expectation = reading, self.expectation
        touches = self._changes.touches(expectation.sight)
        self.touched_at.update((touch.square, now) for touch in touches if touch.at == now)
        self._replay(touches, now)
        if now <= self._sweep_ends and _fill_only_what_they_empty(touches) and self.is_as_recorded():
            self.believe_record(now)

    def expect(self, expectation: Expectation, cause: Cause | None, now: int) -> None:
        """Takes a change of the record. `cause` is None if the position is the same."""
        before, self.expectation, layouts = self.expectation, expectation, self._layouts
        if cause:
            self._forget_touches()
            arrived_at, self._made_at = self._when_made(cause, now)
            self.opened, self.in_question = now, set()
            layouts = [
                after_record_change(layout, expectation, cause, self._made_at, now)
                for layout in layouts
                if self._may_last(layout, before, cause, arrived_at)
            ]
            likely = [layout for layout in layouts if layout.behind_since is None]
            if expectation.is_playing and not any(layout.away(expectation.sight) for layout in likely):
                # Only another touch could bear the others out, so the lights need not wait for them.
                self._rank(likely, now)
                self._layouts += [
                    each for each in layouts if each.behind_since and now - each.behind_since <= _BEHIND_MS
                ]
                return
        self._rank(layouts if expectation.is_playing else layouts[:1], now)

    def _when_made(self, cause: Cause, now: int) -> tuple[int, int]:
        """Returns when an action's piece arrived, and when hands were done with it."""
        meaning = cause.proposal and cause.proposal.meaning
        move = next((e.move for e in self.plausible if e.move and e.move.proposal.meaning == meaning), None)
        return (move.at, move.done_at) if move else (now, now)

    def believe(self, proposal: Proposal, now: int) -> None:
        """Keeps only the layouts that agree with what a player says has happened."""
        agreeing = [e for e in self.plausible if e.proposal and e.proposal.meaning == proposal.meaning]
        if not agreeing:
            return
        move = agreeing[0].move
        assert move
        mover, done_at = move.mover, move.done_at
        passed_over = {
            e.mover.square
            for e in self.plausible
            if e.mover
            and e.mover.square != mover.square
            and e.mover.left_at < mover.left_at
            and not e.replies
        }

        def settled(piece: Tracked) -> Tracked | None:
            if piece.square and piece.square in passed_over:
                return piece.doubted(Doubt.DENIED)
            if piece.home and piece.stops and mover.left_at < piece.stops[0].came < done_at:
                return piece.doubted(Doubt.UNSURE)  # It took turns with the mover, and may have made several.
            return piece if piece.square or piece.home else None

        self._forget_touches()
        self._layouts = [e.layout.map(settled)._replace(behind_since=None) for e in agreeing]

    def question(self, pieces: Iterable[Tracked]) -> None:
        """Leaves these pieces' actions to a player from now on, except for one that simply lands."""
        self.in_question |= {piece.identity for piece in pieces if piece.home}

    def drop_unlikely(self) -> None:
        """Drops the layouts that the lights do not show, once a player has answered to what they show."""
        self._forget_touches()
        self._layouts = [layout for layout in self._layouts if layout.behind_since is None]

    def mark(self, change: Callable[[Tracked], Tracked], now: int) -> None:
        """Changes the pieces that are out of place, in every layout."""
        sight = self.expectation.sight

        def marked(layout: Layout) -> Layout:
            away = layout.away(sight)
            return layout.map(lambda piece: change(piece) if piece in away or piece.stops else piece)

        self._recent = [_Step(touch, list(map(marked, before))) for touch, before in self._recent]
        self._rank(list(map(marked, self._layouts)), now)

    def is_as_recorded(self, but_for: int = 0, ignoring: Collection[Spot | None] = ()) -> bool:
        """Checks that the reading alone, with no names, fits the record on all but `but_for` squares."""
        sight = self.expectation.sight
        layout = following.match_with_record(self.reading, self.expectation, errands_are_done=True)
        wrong = [piece for piece in layout.away(sight) if not self.expectation.is_spent(piece)]
        spots = [
            spot for piece in wrong if (spot := piece.home or sight.spot_at(piece.square)) not in ignoring
        ]
        # One bad square can hide a pawn and its block, but not two pieces on a tile.
        return sum(min(spots.count(spot), len(sight.squares(spot))) for spot in set(spots)) <= but_for

    def believe_record(self, now: int) -> None:
        """Takes every piece to be where the record has it, and the sensors to be wrong about the rest."""
        layout = following.match_with_record(self.reading, self.expectation, errands_are_done=True)
        away = layout.away(self.expectation.sight)
        self._forget_touches()
        self._rank([layout.map(lambda piece: _vouched_for(piece) if piece in away else piece)], now)

    def _replay(self, touches: Sequence[Touch], now: int) -> None:
        expectation = self.expectation
        before = self._recent[0].before if self._recent else self._layouts
        start = following.sweep_start(before[0], touches, expectation) if expectation.is_playing else None
        if start is not None and self._is_play(before, touches):
            start = None
        followed = touches if start is None else touches[:start]
        kept = 0
        while kept < min(len(followed), len(self._recent)) and self._recent[kept].touch == followed[kept]:
            kept += 1
        if self._sweep_ends >= now:
            kept = min(kept, len(self._recent) - 1) if self._recent else 0
        self._sweep_ends = LONG_AGO if start is None else self._sweep_ends
        layouts = self._recent[kept].before if kept < len(self._recent) else self._layouts
        del self._recent[kept:]
        for touch in followed[kept:]:
            self._recent.append(_Step(touch, layouts))
            layouts = self._followed(layouts, touch)
        if start is not None:
            self._recent.append(_Step(touches[start], layouts))
            self._sweep_ends = touches[start].at + following.SWEEP_MS
            layouts = [following.swept(layout, touches[start:], expectation) for layout in layouts[:1]]
        self._rank(layouts, now, forgets=True)

    def _followed(self, layouts: list[Layout], touch: Touch) -> list[Layout]:
        after = (each for layout in layouts for each in following.follow(layout, touch, self.expectation))
        return sorted(after, key=_COST)[:_MOST_TRIED]

    def _is_play(self, before: list[Layout], touches: Sequence[Touch]) -> bool:
        """Checks whether touches as close together as a sweep's are legal actions, made by quick hands."""
        began, effort = min(touch.at for touch in touches), Effort()
        for layout in reduce(self._followed, touches, before[:1]):
            for found in Explainer(layout, self.expectation, self._made_at, effort).explanations():
                struck = [piece for piece in found.misplaced if piece.moved_at >= began]
                is_sliding = [p.square for p in struck] == [touches[-1].square]
                if (is_sliding or not struck) and (found.proposal or found.begun):
                    return True
        return False

    def _rank(self, layouts: Sequence[Layout], now: int, *, forgets: bool = False) -> None:
        distinct: dict[object, Layout] = {}
        decision = self.expectation.decision
        with_stops = len(layouts) > 1 and decision is not None and decision.looks_ahead
        for layout in sorted(layouts, key=_COST):
            distinct.setdefault(layout.signature(with_stops=with_stops) if len(layouts) > 1 else None, layout)
        explained, least, effort = [], inf, Effort()
        for layout in distinct.values():
            if layout.cost <= least + costs.REMEMBERED:
                explainer = Explainer(layout, self.expectation, self._made_at, effort)
                explained.append(sorted(explainer.explanations(least + costs.PLAUSIBLE), key=_COST))
                least = min(least, explained[-1][0].cost)
        explained.sort(key=lambda found: found[0].cost)
        plausible = (e for found in explained for e in found if e.cost <= least + costs.PLAUSIBLE)
        self.plausible = sorted(
            (
                e._replace(is_unsure=True) if effort.is_spent or self._is_in_question(e) else e
                for e in plausible
            ),
            key=_COST,
        )
        best = self.best
        if not (best.move or best.held or best.misplaced or any(p.stops for p in best.layout.pieces)):
            self.in_question.clear()
        self.is_contested = differ(e for found in explained for e in found if e.cost <= least + costs.CLOSE)
        is_plain = (
            not (best.proposal and best.proposal.amends) or best.cost <= best.layout.cost + costs.AMENDMENT
        )
        if best.replies and is_plain and not best.misplaced:
            # No accident goes on looking like one legal move after another.
            self.plausible = [e for e in self.plausible if not e.misplaced]
        self._layouts = []
        for found in explained[:_MOST_LAYOUTS]:
            layout, excess = found[0].layout, found[0].cost - least
            since = None if excess <= costs.PLAUSIBLE else min(now, layout.behind_since or now)
            is_stale = since is not None and (forgets or self.opened == now) and now - since > _BEHIND_MS
            if excess <= costs.REMEMBERED and not is_stale:
                self._layouts.append(layout._replace(behind_since=since))

    def _is_in_question(self, found: Explanation) -> bool:
        mover = found.mover
        return bool(mover and mover.identity in self.in_question and (mover.stops or not mover.square))

    def _may_last(self, layout: Layout, expectation: Expectation, cause: Cause, arrived_at: int) -> bool:
        """Checks whether a layout outlives this change. An unlikely one may expose a misread move."""
        if layout.behind_since is None:
            return True
        away = layout.away(expectation.sight)
        replying = [p for p in away if expectation.may_reply(p) and not p.doubt and p.left_at >= arrived_at]
        blames_a_piece = any(
            p.home and (p.square or (p.stops and p.doubt)) for p in away if p not in replying
        )
        return cause.by == "hand" and not self.expectation.has_pieces_to_bring and not blames_a_piece


def _fill_only_what_they_empty(touches: Sequence[Touch]) -> bool:
    return {t.square for t in touches if t.lands} <= {t.square for t in touches if not t.lands}


def _vouched_for(piece: Tracked) -> Tracked:
    doubt = Doubt.DENIED if piece.square else Doubt.NONE
    return piece._replace(doubt=doubt, vouched_for=True)
