"""All that the table learns from the recogniser."""

from typing import NamedTuple

from controller.model.records import Errand
from controller.payloads import Fix
from controller.recognition.expectation import Proposal
from controller.recognition.layout import LONG_AGO
from controller.recognition.states import State
from engine.tabletop import Spot


class Countdown(NamedTuple):
    """A proposal that counts at `due`, unless a piece moves first."""

    proposal: Proposal
    since: int
    due: int


class Verdict(NamedTuple):
    """What the board makes of the pieces at one instant."""

    state: State = State.BLIND
    countdown: Countdown | None = None
    answers: tuple[Proposal, ...] = ()
    """Any of these may have happened, and a player must say which."""
    likely: Proposal | None = None
    """The answer that OK alone gives."""
    is_piece_unseen: bool = False
    """The question is where a piece has gone that no sensor shows, and it may still be in a hand."""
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
