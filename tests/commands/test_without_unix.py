"""The commands that are not about real hardware, in a Python that lacks what Windows lacks."""

import json
import subprocess
import sys

import pytest

from benchmarks.harness.play import PATIENCE_SECONDS, Play
from tests.support.owner import OwnerClient

WITHOUT_UNIX = """
import os, select, signal, socket, sys
# These go by the name of the system, which is still Unix here. For that reason asyncio keeps AF_UNIX.
import asyncio, filelock, platformdirs, psutil, subprocess
for module in "fcntl termios pty tty resource grp pwd".split():
    sys.modules[module] = None
for module, names in {
    os: "pread pwrite getuid geteuid chown fchown fchmod fchdir fdatasync fork killpg openpty O_DIRECTORY",
    signal: "SIGKILL SIGHUP SIGALRM SIGUSR1",
    socket: "SO_REUSEPORT TCP_QUICKACK TCP_USER_TIMEOUT MSG_DONTWAIT",
}.items():
    for name in names.split():
        vars(module).pop(name, None)
from controller.commands.main import main
main()
"""


def without_unix(tmp_path, *arguments):
    done = subprocess.run(
        [sys.executable, "-c", WITHOUT_UNIX, *map(str, arguments)],
        capture_output=True,
        cwd=tmp_path,
        env={"HOME": str(tmp_path), "PYTHONIOENCODING": "cp1252"},
        timeout=PATIENCE_SECONDS,
    )
    assert (done.returncode, done.stderr.decode("cp1252")) == (0, "")
    return done.stdout.decode("cp1252")


@pytest.mark.parametrize("sensors", ["hall", "reed", "none"])
def test_a_match_is_played_and_stored(tmp_path, sensors):
    match = "--players", 2, "--bots", 2, "--pace", 0, "--seed", 1, "--exit-when-over"
    ports = "--http-port", 0, "--mqtt-port", 0, "--mqtt-ws-port", 0
    folder = "--data-dir", tmp_path / "Łódź"
    assert "Match 1 is over" in without_unix(tmp_path, "play", "--sensors", sensors, *match, *ports, *folder)
    assert len(json.loads(without_unix(tmp_path, "history", "--json", *folder))) == 1


@pytest.mark.parametrize("command", ["--help", "games", "selfplay --games 2", "map check"])
def test_the_other_commands_run(tmp_path, command):
    assert without_unix(tmp_path, *command.split())


def test_the_owners_page_opens_and_keeps_a_setting(tmp_path):
    with Play(tmp_path, "--sensors", "none", command=(sys.executable, "-c", WITHOUT_UNIX)) as play:
        owner = OwnerClient(play.url)
        assert owner.ask("PUT", "/settings", {"board": {"language": "fr"}})["board"] == {"language": "fr"}
        assert [owner.send("GET", path).status for path in ("", "/findings", "/backup")] == [200] * 3
