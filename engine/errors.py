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
def prefixed(place: str, kind: type[Exception] = LumiboardError) -> Iterator[None]:
    """Raises any error of that kind as a `LumiboardError` that begins with `place`, such as a file's name."""
    try:
        yield
    except kind as error:
        raise LumiboardError(f"{place} {error}") from None
