"""Ends a call into a plug-in that goes on for too long, by raising `HangError` in it.

No call is timed, so a healthy plug-in pays nothing. Ten times a second, one thread looks at the stack of
each thread that is in a `watched` block. If it keeps finding the same call into a plug-in's package, that
call hangs. It counts its own looks and not the clock, so a machine that is suspended loses no time.

The main thread is interrupted by a signal, which also ends a sleep or a wait for a lock. No other thread
can be woken from those, so work that runs in `retried_if_stuck` leaves its thread behind.
"""

import ctypes
import gc
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, InvalidStateError
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from importlib.util import find_spec
from inspect import CO_GENERATOR
from pathlib import Path
from types import FrameType
from typing import Any, Final, NoReturn, TypeVar

from engine.errors import LumiboardError
from engine.textfile import printable

DEFAULT_LIMIT_MS: Final = 5000
_TIMES_FOR_A_BOT = 6
_LOOK_MS = 100
_STUCK_AFTER_MS = 2000
"""A call that is still going on so long after it was interrupted cannot be interrupted."""
_SIGNAL = getattr(signal, "SIGURG", None)
"""Nothing else uses this one, and it does no harm without a handler. Windows lacks it."""

T = TypeVar("T")


class HangError(BaseException):
    """A call has taken too long. A plug-in's `except Exception` does not catch this."""


class _StuckError(BaseException):
    """A thread has been given up."""


@dataclass
class Settings:
    """What the program that runs the games may set."""

    limit_ms: int = DEFAULT_LIMIT_MS
    packages: set[str] = field(default_factory=set)
    """The top-level packages whose code is watched."""
    earlier_hangs: str = ""
    """Stacks as `faulthandler` writes them, of calls that could not be interrupted in an earlier run."""
    on_look: Callable[[bool], None] = lambda _: None
    """Is told at each look whether the main thread is in a call into a plug-in that still has time."""
    last_resort: Callable[[HangError, str], None] = lambda _error, _file: None
    """Is told of a call that can be neither interrupted nor left behind, and of the file that it is in."""


@dataclass(eq=False, slots=True)
class _Block:
    """One `watched` block."""

    handle: Callable[[BaseException], object] | None
    is_bot: bool
    hang: HangError | None = None


@dataclass(eq=False, slots=True)
class _Watch:
    """One thread, while it is in any block."""

    base: FrameType
    """The function that entered the outermost block. A call is the first frame of a plug-in beyond it."""
    outcome: "Future[Any] | None"
    blocks: list[_Block] = field(default_factory=list)
    is_new: bool = True
    call: FrameType | None = None
    spent_ms: int = 0
    interruptions: int = 0
    is_given_up: bool = False


settings: Final = Settings()
_watches: dict[int, _Watch] = {}
_outcomes: dict[int, "Future[Any]"] = {}
"""Of the work in `retried_if_stuck`, by thread."""
_started = threading.Lock()
_main = threading.main_thread().ident


def watch_package(module: str) -> None:
    """Has the code of a module's top-level package watched from now on."""
    if (package := module.partition(".")[0]) not in ("engine", "controller"):
        settings.packages.add(package)
        if _started.acquire(blocking=False):
            settings.on_look(False)
            threading.Thread(target=_keep_looking, name="hangs", daemon=True).start()


def refuse_if_hung_before(module: str) -> None:
    """Raises `LumiboardError` if a module's top-level package could not be interrupted in an earlier run."""
    if settings.earlier_hangs and (spec := find_spec(module.partition(".")[0])):
        places = [f"{folder}{os.sep}" for folder in spec.submodule_search_locations or ()] or [
            str(spec.origin)
        ]
        for place in places:
            if f'File "{place}'.encode("ascii", "backslashreplace").decode() in settings.earlier_hangs:
                raise LumiboardError("it hung when the board last ran, and could not be interrupted")


@contextmanager
def watched(
    handle: Callable[[BaseException], object] | None = None, *, is_bot: bool = False
) -> Iterator[None]:
    """Raises `HangError` if one call into a plug-in takes too long in the block. A bot has longer.

    If the thread is stuck and cannot raise it, another thread gives it to `handle`.
    """
    thread, block = threading.get_ident(), _Block(handle, is_bot)
    if (watch := _watches.get(thread)) is None:
        watch = _watches[thread] = _Watch(_entering_function(), _outcomes.get(thread))
        if thread == _main and _SIGNAL:
            _handle_signal()
    watch.blocks.append(block)
    try:
        yield
    finally:
        watch.blocks.remove(block)
        if not watch.blocks:
            del _watches[thread]
        if watch.interruptions > 1:
            sys.settrace(None)
        if watch.is_given_up:
            raise _StuckError
        # Whatever the plug-in has made of the interruption, it has failed.
        if block.hang:
            raise block.hang from None


def retried_if_stuck(work: Callable[[], T]) -> T:
    """Does work on a new thread, and again on another if that gets stuck in a plug-in.

    By then the plug-in has been set aside, and the work must do without it.
    """
    while True:
        outcome: Future[T] = Future()
        name = threading.current_thread().name
        threading.Thread(target=_work_out, args=(work, outcome), name=name, daemon=True).start()
        with suppress(_StuckError):
            return outcome.result()


def end_process(error: HangError, _file: str = "") -> NoReturn:
    """Ends at once, since a thread that is stuck would hold up any other way out."""
    with suppress(OSError, ValueError):
        message = f"A plug-in cannot be interrupted: {error}. Mend or remove it, then start again."
        print(f"lumiboard: {printable(message)}", file=sys.stderr, flush=True)
    os._exit(1)


def _work_out(work: Callable[[], T], outcome: "Future[T]") -> None:
    _outcomes[threading.get_ident()] = outcome
    try:
        outcome.set_result(work())
    except BaseException as error:
        with suppress(InvalidStateError):  # The thread has been given up.
            outcome.set_exception(error)
    finally:
        del _outcomes[threading.get_ident()]


def _entering_function() -> FrameType:
    """Returns the frame of the `with`, beyond the frames of context managers, which leave the stack."""
    frame = sys._getframe(2)
    while frame.f_back and (frame.f_code.co_flags & CO_GENERATOR or frame.f_code.co_name == "__enter__"):
        frame = frame.f_back
    return frame


def _keep_looking() -> None:
    while True:
        time.sleep(_LOOK_MS / 1000)
        has_time = {thread: _look(thread, watch) for thread, watch in _watches.copy().items()}
        settings.on_look(has_time.get(_main or 0, False))


def _look(thread: int, watch: _Watch) -> bool:
    """Charges a thread's call for one look, and acts if that is overdue. Returns whether it has time left."""
    was_new, watch.is_new = watch.is_new, False
    if was_new or watch.is_given_up:
        return False
    with _collecting_no_garbage():
        frames, blocks = _plug_in_frames(sys._current_frames().get(thread), watch), watch.blocks.copy()
    if not (frames and blocks) or _waits_for_the_disk(thread):
        return False
    if frames[-1] is not watch.call:
        watch.call, watch.spent_ms, watch.interruptions = frames[-1], 0, 0
    watch.spent_ms += _LOOK_MS
    limit_ms = settings.limit_ms * (_TIMES_FOR_A_BOT if any(block.is_bot for block in blocks) else 1)
    if watch.spent_ms <= limit_ms:
        return True
    place = next((each for each in frames if not each.f_code.co_filename.startswith("<")), frames[-1])
    file, line = place.f_code.co_filename, place.f_lineno
    hang = blocks[-1].hang or HangError(
        f"it did not answer within {limit_ms / 1000:g} s ({file}, line {line})"
    )
    blocks[-1].hang = hang
    if watch.spent_ms <= limit_ms + _STUCK_AFTER_MS:
        _interrupt(thread, watch)
    elif watch.outcome:
        watch.is_given_up = True
        for block in blocks:
            if block.handle:
                block.handle(hang)
        with suppress(InvalidStateError):
            watch.outcome.set_exception(_StuckError())
    else:
        settings.last_resort(hang, file)
    return False


@contextmanager
def _collecting_no_garbage() -> Iterator[None]:
    """Protects `sys._current_frames`, which can deadlock Python 3.11 if garbage is collected meanwhile."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _plug_in_frames(frame: FrameType | None, watch: _Watch) -> list[FrameType]:
    """Returns the frames of plug-ins within a watch, the innermost first, and none under pdb."""
    frames = []
    while frame and frame is not watch.base:
        package = str(frame.f_globals.get("__name__")).partition(".")[0]
        if package == "bdb":
            return []
        if package in settings.packages:
            frames.append(frame)
        frame = frame.f_back
    return frames if frame else []


def _waits_for_the_disk(thread: int) -> bool:
    """Checks whether Linux has the thread waiting for a disk, as it may be while a plug-in is imported."""
    task = next((each.native_id for each in threading.enumerate() if each.ident == thread), None)
    with suppress(OSError):
        return Path(f"/proc/self/task/{task}/stat").read_bytes().rpartition(b") ")[2].startswith(b"D")
    return False


def _interrupt(thread: int, watch: _Watch) -> None:
    if thread == _main and _SIGNAL:
        signal.pthread_kill(thread, _SIGNAL)
        return
    raise_in = ctypes.pythonapi.PyThreadState_SetAsyncExc
    target, error = ctypes.c_ulong(thread), ctypes.py_object(HangError)
    with _collecting_no_garbage():
        top = sys._current_frames().get(thread)
        is_in_call = _plug_in_frames(top, watch)[-1:] == [watch.call]
        # The thread must not run on into Lumiboard's code between this last check and the raise. Python may
        # switch threads after a call, but not after a loop has fetched its item.
        for now in iter(sys._current_frames, None):
            if is_in_call and thread in now and now[thread] is top:
                raise_in(target, error)
            break


@cache
def _handle_signal() -> None:
    signal.signal(signal.SIGURG, _on_signal)


def _on_signal(_: int, frame: FrameType | None) -> None:
    """Raises in the main thread, unless that has left the overdue call in the meantime."""
    watch = _watches.get(threading.get_ident())
    if watch and any(block.hang for block in watch.blocks):
        frames = _plug_in_frames(frame, watch)
        if frames and frames[-1] is watch.call:
            watch.interruptions += 1
            if watch.interruptions > 1:
                # The plug-in catches everything, so it is interrupted in its `except` as well.
                for each in frames:
                    each.f_trace = _raise_at_line
                sys.settrace(lambda *_: None)
            raise HangError


def _raise_at_line(_frame: FrameType, event: str, _: object) -> Any:
    if event == "line":
        raise HangError
    return _raise_at_line
