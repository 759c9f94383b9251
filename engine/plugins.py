"""Finds what installed packages plug in, and remembers which plug-ins have been set aside.

A plug-in that is set aside stays so until the process ends, and everything else carries on without it.
"""

import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Final, NamedTuple, TypeVar, cast

from engine.errors import GameUnavailableError, LumiboardError
from engine.textfile import printable

GAMES_GROUP: Final = "lumiboard.games"
EXTRAS_GROUP: Final = "lumiboard.extras"
FAILURES: Final = (Exception, SystemExit)
"""What a plug-in's code may raise without ending the program."""

_OWN_PACKAGE = "lumiboard"


class Failure(NamedTuple):
    """A plug-in, or a part of one, that has been set aside."""

    name: str
    """The game's name."""
    part: str
    """`game`, or a part that the game can do without, such as `lights`."""
    reason: str
    """For the owner's terminal alone: an exception's text may hold a secret of the match."""

    def __str__(self) -> str:
        part = f"The {self.part} of the game {self.name} cannot be used"
        what = f"The game {self.name} is set aside" if self.part == "game" else part
        return f"{what}: {self.reason.rstrip('.')}. Mend or remove it, then start again."


_failures: dict[tuple[str, str], Failure] = {}
_told: set[Failure] = set()
_clearers: list[Callable[[], None]] = [_failures.clear, _told.clear]
_Function = TypeVar("_Function", bound=Callable[..., object])


def cached(function: _Function) -> _Function:
    """A cache of what is installed, which `forget` empties."""
    wrapper = cache(function)
    _clearers.append(wrapper.cache_clear)
    return cast(_Function, wrapper)


def set_aside(name: str, part: str, cause: BaseException | str) -> Failure:
    """The first cause is the one that is kept."""
    reason = cause if isinstance(cause, str) else describe(cause)
    return _failures.setdefault((name, part), Failure(printable(name), part, printable(reason)))


@contextmanager
def named_if_failing(game: str) -> Iterator[None]:
    """For a command that cannot go on without the game: an outside game's exception becomes a message."""
    try:
        yield
    except LumiboardError:
        raise
    except FAILURES as error:
        if is_built_in(game):
            raise
        raise GameUnavailableError(
            f"The game {game} has failed: {describe(error)}. Mend its package."
        ) from error


def failure_of(name: str, part: str) -> Failure | None:
    return _failures.get((name, part))


def failures() -> Sequence[Failure]:
    """The oldest first."""
    return tuple(_failures.values())


def untold_failures() -> Sequence[Failure]:
    """Gives each failure once, to whoever tells the owner."""
    untold = [failure for failure in failures() if failure not in _told]
    _told.update(untold)
    return untold


def unavailable(failure: Failure) -> GameUnavailableError:
    """The error for asking for a game that is set aside. It tells the owner, so nothing else need."""
    _told.add(failure)
    return GameUnavailableError(str(failure))


def describe(error: BaseException) -> str:
    """One line, with the place in the code unless the error was written for a person."""
    if isinstance(error, LumiboardError):
        return f"{error!s:.300}"
    frames = [
        frame for frame in traceback.extract_tb(error.__traceback__) if "importlib" not in frame.filename
    ]
    # The first frame is the caller that caught it.
    place = f" ({frames[-1].filename}, line {frames[-1].lineno})" if frames[1:] else ""
    return f"{type(error).__name__}: {error!s:.300}{place}"


@cached
def registered(group: str) -> dict[str, EntryPoint]:
    """By name, with Lumiboard's own first. Of two with one name, the later is set aside."""
    found: dict[str, EntryPoint] = {}
    for point in sorted(entry_points(group=group), key=lambda p: (not _is_own(p), p.name, package_of(p))):
        first = found.setdefault(point.name, point)
        if first.value != point.value:
            set_aside(f"{point.name} of {package_of(point)}", "game", f"{package_of(first)} has that name")
    return found


def package_of(point: EntryPoint) -> str:
    return point.dist.name if point.dist else point.module


@cached
def is_built_in(game: str) -> bool:
    """A fault in a built-in game is Lumiboard's own, so it is raised and never set aside in silence."""
    point = registered(GAMES_GROUP).get(game)
    return point is not None and _is_own(point)


def forget() -> None:
    """For tests that install a plug-in while the process runs."""
    for clear in _clearers:
        clear()


def _is_own(point: EntryPoint) -> bool:
    return package_of(point) == _OWN_PACKAGE
