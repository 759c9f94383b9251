"""A test may know what a player would: it reads the secrets from the record."""

import resource
from contextlib import contextmanager
from random import Random

from controller.storage.archive import open_archive


def stored_match(data_dir, number):
    with open_archive(data_dir) as archive:
        stored = archive.match(number)
    match = stored.start()
    for action in stored.actions:
        match = match.play(action)
    return match


def sensible_action(match, level="greedy"):
    return match.game.bot(level, Random(match.length)).choose(match.state.view(match.state.actor))


@contextmanager
def full_disk():
    """No file may grow, nor be written past its first byte."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
