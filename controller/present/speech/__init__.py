"""What the board says, and when. See docs/voice.md.

A `PublicScene` is all that speech may know. The `Narrator` compares each with the last, a game's `Phrasing`
finds the words, and the `Script` lets them out one sentence at a time.
"""

from controller.present.speech.narrator import Narrator
from controller.present.speech.phrasing import has_guide

__all__ = ["Narrator", "has_guide"]
