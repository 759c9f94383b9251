"""Starts and ends the programs that make and play sound."""

import os
import signal
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from typing import TypeAlias

from engine.errors import LumiboardError

Program: TypeAlias = "subprocess.Popen[bytes]"


def start_program(command: Sequence[str]) -> Program:
    """Starts a program with unbuffered pipes, in a group of its own so that its children end with it."""
    pipe = subprocess.PIPE
    try:
        return subprocess.Popen(command, 0, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True)
    except OSError as error:
        raise LumiboardError(f"{command[0]} cannot be run ({error.strerror})") from error


def kill(program: Program) -> None:
    if program.returncode is None:
        with suppress(ProcessLookupError, PermissionError):
            if hasattr(os, "killpg"):
                os.killpg(program.pid, signal.SIGKILL)
            else:  # Windows has no process groups
                program.kill()


def failure_of(name: str, program: Program, complaint: bytes) -> LumiboardError:
    """Describes a program that has ended, by the last line of its standard error."""
    last_line = complaint.decode(errors="replace").strip().rpartition("\n")[2]
    return LumiboardError(f"{name} failed ({last_line[:300] or f'status {program.returncode}'})")
