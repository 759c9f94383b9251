"""Defines the verdict, which is all that the table learns from the recogniser, and how its state changes."""

from collections.abc import Mapping
from enum import Enum, auto
from typing import NamedTuple

from controller.model.records import Errand
from controller.payloads import Fix
from controller.recognition.expectation import Proposal
from controller.recognition.layout import LONG_AGO
from engine.tabletop import Offer, Piece, Spot


class HandState(Enum):
    """What the players' hands seem to be doing with the pieces, and so what the board does."""

    BLIND = auto()
    """There is no reading, before the first and during an outage."""
    RESTING = auto()
    """Play is free. One bad square may be pointed out meanwhile."""
    HOLDING = auto()
    """An action is being made: its piece is in the air."""
    COUNTING = auto()
    """An action will count if nothing changes."""
    HESITATING = auto()
    """Explanations disagree, and the next touch may yet settle it."""
    ASKING = auto()
    CARRYING = auto()
    """Play waits for errands."""
    DISTURBED = auto()
    """Pieces are out of place, and may yet be on their way back."""
    REPAIRING = auto()
    """Play waits until they are put right."""
    SCATTERED = auto()
    """Several pieces moved at once. Nothing is an action until all are back."""


class Conclusion(Enum):
    """What the plausible explanations come to. If several hold, the first of them counts."""

    NO_READING = auto()
    SWEEP = auto()
    ERRANDS = auto()
    ACTION = auto()
    DOUBT = auto()
    DISORDER = auto()
    IN_HAND = auto()
    ORDER = auto()


_FROM_ANY_STATE = {
    Conclusion.NO_READING: HandState.BLIND,
    Conclusion.SWEEP: HandState.SCATTERED,
    Conclusion.ERRANDS: HandState.CARRYING,
    Conclusion.ACTION: HandState.COUNTING,
    Conclusion.DOUBT: HandState.HESITATING,
    Conclusion.DISORDER: HandState.DISTURBED,
    Conclusion.IN_HAND: HandState.HOLDING,
    Conclusion.ORDER: HandState.RESTING,
}

TRANSITIONS: Mapping[tuple[HandState, Conclusion], HandState] = {
    **{(state, conclusion): after for state in HandState for conclusion, after in _FROM_ANY_STATE.items()},
    # Once the board has spoken up, it does not fall silent at every touch.
    (HandState.ASKING, Conclusion.DOUBT): HandState.ASKING,
    (HandState.REPAIRING, Conclusion.DISORDER): HandState.REPAIRING,
    (HandState.SCATTERED, Conclusion.DISORDER): HandState.REPAIRING,
}

AFTER_A_PAUSE: Mapping[HandState, HandState] = {
    HandState.HOLDING: HandState.ASKING,
    HandState.HESITATING: HandState.ASKING,
    HandState.DISTURBED: HandState.REPAIRING,
}
"""Where a state leads when hands have been still for long enough."""

STOPS_PLAY = frozenset({HandState.CARRYING, HandState.REPAIRING, HandState.SCATTERED})


class Countdown(NamedTuple):
    """A proposal that counts at `due`, unless a piece moves first."""

    proposal: Proposal
    since: int
    due: int


class Verdict(NamedTuple):
    """What the board makes of the pieces at one instant."""

    state: HandState = HandState.BLIND
    countdown: Countdown | None = None
    lifted: frozenset[Piece] = frozenset()
    """The pieces that hands have taken up to make a move."""
    begun_offers: tuple[Offer, ...] = ()
    """The offers that fit what hands have done so far."""
    answers: tuple[Proposal, ...] = ()
    """Any of these may have happened, and a player must say which."""
    likely: Proposal | None = None
    """The answer that OK alone gives."""
    answerable_from: int = LONG_AGO
    """A press of OK that began earlier was meant for something else."""
    fixes: tuple[Fix, ...] = ()
    has_mistakes: bool = False
    """Not all of `fixes` are errands."""
    errands: tuple[Errand, ...] = ()
    """Those that are still to do."""
    is_disordered: bool = False
    """Pieces are out of place, so nothing may be chosen by button or phone. One bad square is no disorder."""
    needs_ok: bool = False
    """The sensors cannot tell when the first fix is done."""
    takes_ok: bool = False
    """OK would say that it is done."""
    hands_busy_until: int = LONG_AGO
    """The piece just moved may yet go on, so nothing should make its move final."""
    suspects: tuple[Spot, ...] = ()
    """The spots that a player may want to mask, the likeliest first."""
    touched_at: int = LONG_AGO
    deadline: int | None = None
    """When the verdict may change with no piece moving."""
