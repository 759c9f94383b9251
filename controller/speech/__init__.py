"""What the board says, and when. See docs/voice.md.

A `Moment` is all that speech may know. The `Narrator` compares each with the last, a game's `Phrasing` finds
the words, and the `Script` lets them out one sentence at a time.
"""

from controller.speech.moment import Moment, moment_of
from controller.speech.narrator import Narrator
from controller.speech.phrasings import has_guide

__all__ = ["Moment", "Narrator", "has_guide", "moment_of"]
