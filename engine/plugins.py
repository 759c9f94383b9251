"""Finds what installed packages plug in, and guards every call into them.

A plug-in that raises or hangs is set aside until the process ends, and everything else carries on without it.
`catching` is the one place that catches such a failure. `guarded` and `named_if_failing` are its usual uses.
"""

import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any, Final, NamedTuple, TypeVar, cast

from engine import hangs
from engine.errors import GameUnavailableError, LumiboardError
from engine.textfile import printable

GAMES_GROUP: Final = "lumiboard.games"
EXTRAS_GROUP: Final = "lumiboard.extras"
_FAILURES: Final = (Exception, SystemExit, hangs.HangError)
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
_hung: set[tuple[str, str]] = set()
_clearers: list[Callable[[], None]] = [
    _failures.clear,
    _told.clear,
    _hung.clear,
    hangs.settings.packages.clear,
]
_Function = TypeVar("_Function", bound=Callable[..., object])
_Hooks = TypeVar("_Hooks", bound=tuple[Any, ...])


def cached(function: _Function) -> _Function:
    """Caches a function of what is installed, until `forget` is called."""
    wrapper = cache(function)
    _clearers.append(wrapper.cache_clear)
    return cast(_Function, wrapper)


def set_aside(name: str, part: str, cause: BaseException | str) -> Failure:
    """Notes that a part has failed. Only its first cause is kept."""
    reason = cause if isinstance(cause, str) else describe(cause)
    if is_hang(cause):
        _hung.add((name, part))
    return _failures.setdefault((name, part), Failure(printable(name), part, printable(reason)))


@contextmanager
def catching(handle: Callable[[BaseException], object], *passing: type[Exception]) -> Iterator[None]:
    """Gives `handle` whatever a plug-in raises in the block, except for the `passing` kinds of error.

    A call that takes too long raises `HangError`. If `handle` returns an exception, that is raised instead.
    Otherwise the program goes on after the block.
    """
    try:
        with hangs.watched(handle):
            yield
    except passing:
        raise
    except _FAILURES as error:
        outcome = handle(error)
        if outcome is error:
            raise
        if isinstance(outcome, BaseException):
            raise outcome from error


def guarded(
    game: str, part: str, *passing: type[Exception], then: Exception | None = None
) -> AbstractContextManager[None]:
    """Sets an outside game's part aside if the block raises, and raises `then` if it is given.

    A built-in game's fault is Lumiboard's own, so it is raised as it is.
    """

    def handle(error: BaseException) -> BaseException | None:
        if is_built_in(game):
            return error
        set_aside(game, part, error)
        return then

    return catching(handle, *passing)


def named_if_failing(game: str) -> AbstractContextManager[None]:
    """Turns an outside game's exception into a message, for a command that cannot go on without the game."""

    def handle(error: BaseException) -> BaseException:
        message = f"The game {game} has failed: {describe(error)}. Mend its package."
        return error if is_built_in(game) else GameUnavailableError(message)

    return catching(handle, LumiboardError)


def hooks_of(own: object, defaults: _Hooks) -> _Hooks:
    """Returns a named tuple of optional hooks, with each default replaced if `own` defines that name."""
    hooks: Any = defaults
    return cast(_Hooks, hooks._make(getattr(own, name, hook) for name, hook in hooks._asdict().items()))


def failure_of(name: str, part: str) -> Failure | None:
    return _failures.get((name, part))


def has_hung(name: str, part: str) -> bool:
    """Checks whether a part was set aside for hanging, so that it is not worth trying on anything else."""
    return (name, part) in _hung


def is_hang(cause: BaseException | str) -> bool:
    return any(isinstance(each, hangs.HangError) for each in (cause, getattr(cause, "__cause__", None)))


def admit(game: str, module: str) -> None:
    """Readies an outside game's module to be imported, or refuses one that has stopped the board before."""
    if not is_built_in(game):
        hangs.refuse_if_hung_before(module)
        hangs.watch_package(module)


def failures() -> Sequence[Failure]:
    """Returns all that is set aside, the oldest first."""
    return tuple(_failures.values())


def untold_failures() -> Sequence[Failure]:
    """Returns each failure once, for the caller to tell the owner."""
    untold = [failure for failure in failures() if failure not in _told]
    _told.update(untold)
    return untold


def unavailable(failure: Failure) -> GameUnavailableError:
    """Returns the error for asking for a game that is set aside, which counts as telling the owner."""
    _told.add(failure)
    return GameUnavailableError(str(failure))


def describe(error: BaseException) -> str:
    """Returns an error as one line, with its place in the code unless it was written for a person."""
    if isinstance(error, LumiboardError | hangs.HangError):
        return f"{error!s:.300}"
    stack = traceback.extract_tb(error.__traceback__)
    frames = [frame for frame in stack if "importlib" not in frame.filename and frame.filename != __file__]
    # The first frame is Lumiboard's call into the plug-in.
    place = f" ({frames[-1].filename}, line {frames[-1].lineno})" if frames[1:] else ""
    return f"{type(error).__name__}: {error!s:.300}{place}"


@cached
def registered(group: str) -> dict[str, EntryPoint]:
    """Returns a group's entry points by name, Lumiboard's own first. A second of one name is set aside."""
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
    """Checks whether the game comes with Lumiboard."""
    point = registered(GAMES_GROUP).get(game)
    return point is not None and _is_own(point)


def forget() -> None:
    """Forgets what is installed and what has failed, for tests that install a plug-in."""
    for clear in _clearers:
        clear()


def _is_own(point: EntryPoint) -> bool:
    return package_of(point) == _OWN_PACKAGE
