"""Shares games out among processes, behind a progress bar."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from typing import Any, TypeVar

from engine import hangs
from engine.errors import LumiboardError

MAX_GAMES = 1_000_000
MAX_JOBS = 256
_LARGEST_BATCH = 20

T = TypeVar("T")


def all_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def play_batches(
    play: Callable[[Sequence[str]], T], games: int, seed: int, jobs: int, quiet: bool
) -> list[T]:
    """Returns what `play` gives for each batch of seeds. Each game has its own, so `jobs` changes none."""
    size = max(1, min(_LARGEST_BATCH, games // (8 * jobs)))
    seeds = [f"{seed}-{number}" for number in range(games)]
    batches = [seeds[start : start + size] for start in range(0, games, size)]
    results = []
    with _workers(min(jobs, len(batches))) as map_batches, progress(games, quiet) as advance:
        for batch, result in zip(batches, map_batches(play, batches), strict=True):
            results.append(result)
            advance(len(batch))
    return results


@contextmanager
def _workers(count: int) -> Iterator[Callable[..., Iterator[Any]]]:
    """Yields a `map` that runs in that many processes."""
    if count == 1:
        yield map
        return
    count = min(count, 61) if sys.platform == "win32" else count  # the most that Windows can wait for
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _follow_parent)
    try:
        yield pool.map
    except BrokenProcessPool:
        raise LumiboardError("A worker process died, perhaps for want of memory: try fewer --jobs.") from None
    except KeyboardInterrupt:
        for worker in multiprocessing.active_children():
            worker.terminate()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _follow_parent() -> None:
    """Makes a worker ignore Ctrl-C, and end when its parent does or a plug-in is stuck."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    hangs.settings.last_resort = hangs.end_process

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=wait, daemon=True).start()


@contextmanager
def progress(games: int, quiet: bool) -> Iterator[Callable[[int], None]]:
    if quiet:
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), refresh_per_second=4) as bar:
        task = bar.add_task("Playing", total=games)
        yield lambda count: bar.advance(task, count)
