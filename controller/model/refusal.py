"""The error with which the table turns down a request or a press."""

from collections.abc import Iterator
from contextlib import contextmanager

from controller.payloads import ErrorCode
from engine import plugins
from engine.errors import GameUnavailableError


class RefusalError(Exception):
    """Something asked by phone or by button cannot be done. Nothing has changed."""

    def __init__(self, code: ErrorCode, message: str, reason: str = "") -> None:
        """`reason` is finer than the code, for the board to put into words of its own."""
        super().__init__(message)
        self.reason = reason or code
        self.code: ErrorCode = code


def game_failed() -> RefusalError:
    """Returns the refusal for a game that has failed. It never gives the cause, which may hold a secret."""
    return RefusalError("game_failed", "That game has failed or is not installed: see the board's log.")


@contextmanager
def refused_if_failing(game: str, part: str) -> Iterator[None]:
    """Turns an outside game's exception or hang into a refusal, and sets that part of the game aside."""
    if plugins.has_hung(game, part):
        raise game_failed()
    try:
        with plugins.guarded(game, part, RefusalError, GameUnavailableError, then=game_failed()):
            yield
    except GameUnavailableError as error:
        raise game_failed() from error
