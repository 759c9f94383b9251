"""For a game's `speech.py`."""

from controller.present.speech.lines import Lesson, Line, headline, hint
from controller.present.speech.phrasing import Phrasing

__all__ = ["Lesson", "Line", "Phrasing", "headline", "hint"]
