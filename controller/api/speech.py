"""For a game's `speech.py`."""

from controller.speech.lines import Lesson, Line, headline, hint
from controller.speech.phrasing import Phrasing

__all__ = ["Lesson", "Line", "Phrasing", "headline", "hint"]
