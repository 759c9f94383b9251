"""Errors whose message is meant for a person."""

from collections.abc import Iterator
from contextlib import contextmanager


class LumiboardError(Exception):
    """Names the cause and the remedy. The command line prints it without a traceback."""


class MalformedActionError(LumiboardError, ValueError):
    """The text is no action of this game."""


class IllegalActionError(LumiboardError, ValueError):
    """The action exists, but is not allowed now."""


class GameUnavailableError(LumiboardError):
    """The game is not installed, or is set aside. Its stored matches are sound, and must be kept."""


@contextmanager
def prefixed(place: str) -> Iterator[None]:
    """Puts `place`, such as the name of a file, before the message of any `LumiboardError`."""
    try:
        yield
    except LumiboardError as error:
        raise LumiboardError(f"{place} {error}") from None
