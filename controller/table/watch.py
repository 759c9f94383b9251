"""Keeps comparing the settled reading with the record. It only proposes: the table decides."""

from collections.abc import Callable, Sequence
from functools import cached_property

from controller.payloads import Fix
from controller.sensing import Reading
from controller.settings.table import TimingSettings
from controller.storage.records import Errand
from controller.table.fixes import carries, is_done, repairs
from controller.table.footprint import Footprint, Place, Sight, minus, spots_in
from controller.table.moment import Choice, Moment
from controller.table.recognition import LONG_AGO, Evidence, Option, Verdict, judge, repairing
from controller.table.scatter import scattered_places
from engine.tabletop import Offer, Piece, Spot


class Expectation:
    """What should stand on the board, and what a hand may do to it."""

    def __init__(
        self,
        sight: Sight,
        pieces: Sequence[Piece],
        moment: Moment | None = None,
        last_choice: Callable[[], Choice | None] = lambda: None,
    ) -> None:
        """`moment` is None unless a person is to decide."""
        self.sight = sight
        self.pieces = pieces
        self.footprint = sight.expected(pieces)
        self._moment = moment
        self._last_choice = last_choice

    @cached_property
    def _offers(self) -> list[Offer]:
        return [offer for offer in self._moment.offers if offer.drop] if self._moment else []

    @cached_property
    def moves(self) -> list[Option]:
        return [
            self._option(offer.action, offer.lift, offer.drop, quick=offer.quick) for offer in self._offers
        ]

    @cached_property
    def lifts(self) -> list[Footprint]:
        lifted = dict.fromkeys(offer.lift for offer in self._offers if offer.lift)
        return [self.sight.change(self.pieces, piece, None) for piece in lifted]

    @cached_property
    def hidden(self) -> list[Piece]:
        """The pawns whose going no sensor would notice, such as one on a block over a reed."""
        pawns = (piece for piece in self.pieces if piece.kind == "pawn")
        return [pawn for pawn in pawns if not self.sight.change(self.pieces, pawn, None)]

    @cached_property
    def choice(self) -> Choice | None:
        return self._last_choice()

    @cached_property
    def amendments(self) -> list[Option]:
        if self.choice is None:
            return []
        made = self.choice.offer
        put = made.drop if made else None
        options = [
            self._option(offer.action, put or offer.lift, offer.drop, amends=True)
            for offer in self.choice.alternatives()
        ]
        return [*options, self._option("", put, made.lift, amends=True)] if made and put else options

    def _option(
        self,
        action: str,
        lift: Piece | None,
        drop: Piece | None,
        *,
        amends: bool = False,
        quick: bool = False,
    ) -> Option:
        change = self.sight.change(self.pieces, lift, drop)
        return Option(action, amends, change, lift.spot if lift else None, drop.spot if drop else None, quick)


class Watch:
    def __init__(self, timing: TimingSettings) -> None:
        self.reading: Reading | None = None
        """None before the first reading and during an outage."""
        self.expectation: Expectation | None = None
        """None unless a match is being played."""
        self.errands: list[Errand] = []
        self.difference: Footprint = {}
        self.verdict = Verdict()
        self.counting_since: int | None = None
        self.changed_at = LONG_AGO
        """When a piece last moved."""
        self._timing = timing
        self._since: dict[Place, int] = {}
        self._doubted: set[Place] = set()
        self._scatter: set[Place] = set()
        """What is still to be put back after a sleeve."""
        self._opened = self._blinked = LONG_AGO
        self._complain_at: int | None = None

    def expect(self, expectation: Expectation | None, errands: Sequence[Errand], now: int) -> None:
        """The record has changed. A difference that this makes is nobody's move."""
        self.expectation, self.errands, self._opened = expectation, list(errands), now
        self._scatter = set()
        self._compare(LONG_AGO)
        self._judge(now)

    def see(self, reading: Reading | None, now: int) -> None:
        if self.reading is None:
            self._blinked = now
        if not self._scatter and now - self.changed_at >= self._timing.complain_ms:
            self._scatter = scattered_places(self._loose(), self._since)
        self.reading, before = reading, self.difference
        if self._compare(now):
            self.changed_at = now
            if self._scatter:
                self._follow_repair(before)
        self._judge(now)

    @property
    def due(self) -> int | None:
        """When the move in the verdict counts."""
        if self.counting_since is None:
            return None
        return self.counting_since + (
            self._timing.quick_ms if self.verdict.quick else self._timing.countdown_ms
        )

    def deadlines(self) -> list[int | None]:
        return [self.due, self._complain_at]

    def is_complaining(self, now: int) -> bool:
        """A piece on its way from one square to another is not wrong yet."""
        return self._complain_at is not None and now >= self._complain_at

    def complain(self, now: int) -> None:
        if self._complain_at is not None:
            self._complain_at = min(self._complain_at, now)

    def fixes(self, now: int) -> tuple[list[Fix], bool]:
        """What to put right, and whether all of it is plain carrying."""
        if self.expectation is None:
            return [], False
        sight, pieces = self.expectation.sight, self.expectation.pieces
        if not self.errands:
            if not self.is_complaining(now):
                return [], False
            return repairs(self.verdict.unexplained, pieces, sight) + self._likely_owners(), False
        fixes, rest = carries(self.errands, self.difference, sight)
        sources = {sight.squares(errand.source) for errand in self.errands}
        is_plain = bool(fixes) and all(fix.source in sources for fix in fixes)
        return fixes + (
            repairs(rest, pieces, sight) if self.is_complaining(now) or not fixes else []
        ), is_plain

    @property
    def can_take_word(self) -> bool:
        """Whether OK may say that the errands are done: the sensors can be wrong about one spot at most."""
        return bool(self.errands or self._scatter) and len(spots_in(self.difference)) <= 1

    @property
    def needs_word(self) -> bool:
        """Whether only OK can end the errands."""
        return self.can_take_word and (self.reading is None or any(errand.unseen for errand in self.errands))

    def take_word(self, now: int) -> None:
        self.errands, self._scatter = [], set()
        self._since = dict.fromkeys(self._since, LONG_AGO)
        self._judge(now)

    def doubt_move(self, now: int) -> None:
        """A player says that the move being counted down was not made."""
        if self.verdict.move:
            self._doubted.update(place for place, count in self.verdict.move.change.items() if count > 0)
            self._judge(now)

    def suspects(self) -> list[Spot]:
        """The spots that a player may want to mask, the oldest trouble first."""
        places = sorted(self.difference, key=self._since.__getitem__)
        return list(dict.fromkeys(spot for spot, _ in places))

    def _loose(self) -> Footprint:
        if self.errands:
            return self.verdict.unexplained
        return self.difference if self.verdict.blocked else {}

    def _follow_repair(self, before: Footprint) -> None:
        newcomers = self.difference.keys() - before.keys() if before else set()
        self._scatter = (self._scatter | newcomers) & self.difference.keys()
        if not self._scatter and self.expectation:
            # Any of the strays may have been one of these, so a person must say that they are back.
            owed = {errand.target for errand in self.errands}
            hidden = [pawn for pawn in self.expectation.hidden if pawn.spot not in owed]
            self.errands += [Errand(pawn.kind, pawn.label, None, pawn.spot, unseen=True) for pawn in hidden]

    def _likely_owners(self) -> list[Fix]:
        """A piece that has just come from nowhere is probably a pawn that the sensors could not see."""
        odd = self.verdict.unexplained
        is_new = all(count > 0 and self._since[place] >= self._opened for place, count in odd.items())
        if not (self.expectation and is_new and odd == self.difference):
            return []
        sight = self.expectation.sight
        return [Fix(pawn.kind, pawn.label, (), sight.squares(pawn.spot)) for pawn in self.expectation.hidden]

    def _compare(self, stamp: int) -> bool:
        if self.expectation is None:
            difference = {}
        elif self.reading is None:
            # What was known stays known: an outage is not an empty board.
            self.difference = {}
            return False
        else:
            difference = minus(self.expectation.sight.seen(self.reading), self.expectation.footprint)
            self.errands = [errand for errand in self.errands if not is_done(errand, difference)]
        if difference == self.difference and difference.keys() == self._since.keys():
            return False
        known = self.difference or difference
        self._since = {
            place: self._since.get(place, stamp) if known.get(place) == count else stamp
            for place, count in difference.items()
        }
        self._doubted &= difference.keys()
        self.difference = difference
        return True

    def _judge(self, now: int) -> None:
        before, expectation = self.verdict, self.expectation
        if not self.difference or expectation is None:
            self.verdict = Verdict()
        elif self.errands:
            self.verdict = Verdict(unexplained=carries(self.errands, self.difference, expectation.sight)[1])
        else:
            evidence = Evidence(self.difference, self._since, self._doubted, self._opened, self._blinked)
            if self._scatter:
                self.verdict = repairing(evidence, expectation.moves)
            else:
                self.verdict = judge(evidence, expectation.moves + expectation.amendments, expectation.lifts)
            if self.verdict.scattered:
                self._doubted.update(place for place, count in self.difference.items() if count > 0)

        if self.verdict.move != before.move:
            self.counting_since = now if self.verdict.move else None
        if not self.verdict.unexplained:
            self._complain_at = None
        elif self._complain_at is None:
            self._complain_at = now + self._timing.complain_ms
