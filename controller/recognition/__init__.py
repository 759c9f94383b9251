"""Follows each piece through lifts and landings, and says which action, errand or accident explains them.

It only proposes: the table decides. `docs/architecture.md` has the theory of operation.
"""

from controller.recognition.errands import errands_after, errands_to_set_up
from controller.recognition.expectation import Cause, Decision, Expectation, LastMove, Proposal
from controller.recognition.layout import LONG_AGO, Tracked
from controller.recognition.recogniser import Recogniser
from controller.recognition.sight import Sight
from controller.recognition.verdict import STOPS_PLAY, HandState, Verdict

__all__ = [
    "LONG_AGO",
    "STOPS_PLAY",
    "Cause",
    "Decision",
    "Expectation",
    "HandState",
    "LastMove",
    "Proposal",
    "Recogniser",
    "Sight",
    "Tracked",
    "Verdict",
    "errands_after",
    "errands_to_set_up",
]
