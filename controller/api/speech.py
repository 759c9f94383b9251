"""For a game's `speech.py`."""

from controller.present.speech.phrasing import Lesson, Line, Phrasing, headline, hint

__all__ = ["Lesson", "Line", "Phrasing", "headline", "hint"]
