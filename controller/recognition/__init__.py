"""Follows each piece through lifts and landings, and says which action, errand or accident explains them.

It only proposes: the table decides. `docs/architecture.md` has the theory of operation.
"""

from controller.recognition.errands import errands_after, errands_to_set_up
from controller.recognition.expectation import Cause, Decision, Expectation, LastMove, Proposal
from controller.recognition.recogniser import Recogniser
from controller.recognition.sight import Sight
from controller.recognition.states import State
from controller.recognition.verdict import Verdict

__all__ = [
    "Cause",
    "Decision",
    "Expectation",
    "LastMove",
    "Proposal",
    "Recogniser",
    "Sight",
    "State",
    "Verdict",
    "errands_after",
    "errands_to_set_up",
]
