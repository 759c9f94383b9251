"""A test may know what a player would: it reads the secrets from the record."""

import resource
import subprocess
import sys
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


_KILLED_COMMAND = """
import os, sys
folder, steps = sys.argv.pop(1), [int(sys.argv.pop(1))]
def count(event, args):
    if event in ("os.rename", "os.link") and str(args[0]).startswith(folder):
        steps[0] -= 1
        if not steps[0]:
            os._exit(9)
sys.addaudithook(count)
from controller.commands.main import main
main()
"""


def is_killed_at(step, folder, *arguments):
    """Runs a command that dies just before it renames or links a file in `folder` for the Nth time."""
    command = [sys.executable, "-c", _KILLED_COMMAND, *map(str, (folder, step, *arguments))]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode in (0, 9), done.stderr
    return done.returncode == 9


def files_in(folder):
    """Returns every file's contents by its path, but for the locks."""
    return {
        path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and "lock" not in path.name
    }


def no_file_over(size):
    """Returns options for `lumiboard`, under which a larger file meets a full disk."""
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))}


@contextmanager
def full_disk():
    """No file may grow, nor be written past its first byte."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
