"""The recogniser's states, and what leads from one to another."""

from collections.abc import Mapping
from enum import Enum, auto


class State(Enum):
    """What the board is doing about the pieces."""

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


class Finding(Enum):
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
    Finding.NO_READING: State.BLIND,
    Finding.SWEEP: State.SCATTERED,
    Finding.ERRANDS: State.CARRYING,
    Finding.ACTION: State.COUNTING,
    Finding.DOUBT: State.HESITATING,
    Finding.DISORDER: State.DISTURBED,
    Finding.IN_HAND: State.HOLDING,
    Finding.ORDER: State.RESTING,
}

TRANSITIONS: Mapping[tuple[State, Finding], State] = {
    **{(state, finding): after for state in State for finding, after in _FROM_ANY_STATE.items()},
    # Once the board has spoken up, it does not fall silent at every touch.
    (State.ASKING, Finding.DOUBT): State.ASKING,
    (State.REPAIRING, Finding.DISORDER): State.REPAIRING,
    (State.SCATTERED, Finding.DISORDER): State.REPAIRING,
}

AFTER_A_PAUSE: Mapping[State, State] = {
    State.HOLDING: State.ASKING,
    State.HESITATING: State.ASKING,
    State.DISTURBED: State.REPAIRING,
}
"""Where a state leads when hands have been still for long enough."""

STOPS_PLAY = frozenset({State.CARRYING, State.REPAIRING, State.SCATTERED})
