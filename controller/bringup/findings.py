"""Defines the results of `lumiboard doctor`'s checks, and what several checks share."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from msgspec import Struct

from controller.bringup.words import say
from engine.squares import NAMES, by_column

_MOST_LISTED = 20


class CheckResult(Struct, frozen=True):
    """The result of one check, with what to do if it failed."""

    check: str
    """Its name in English, which scripts may rely on."""
    result: Literal["ok", "warning", "failed", "skipped"]
    detail: str
    remedy: str = ""


def ok(check: str, detail: str) -> CheckResult:
    return CheckResult(check, "ok", detail)


def warning(check: str, detail: str, remedy: str) -> CheckResult:
    return CheckResult(check, "warning", detail, remedy)


def failed(check: str, detail: str, remedy: str = "") -> CheckResult:
    """Returns a failure. `remedy` is left out when the detail is an error's message, which has its own."""
    return CheckResult(check, "failed", detail, remedy)


def skipped(check: str, detail: str) -> CheckResult:
    return CheckResult(check, "skipped", detail)


def check_data_dir(folder: Path) -> CheckResult:
    """Checks that what a command learns could be saved in this folder."""
    nearest = next(path for path in (folder.absolute(), *folder.absolute().parents) if os.path.exists(path))
    if os.path.isdir(nearest) and os.access(nearest, os.W_OK | os.X_OK):
        return ok("Data folder", str(folder))
    return failed("Data folder", say("folder.closed", folder=str(folder)), say("folder.mend"))


def list_squares(indices: Iterable[int]) -> str:
    names = by_column(NAMES[index] for index in indices)
    listed, more = ", ".join(names[:_MOST_LISTED]), len(names) - _MOST_LISTED
    return say("squares.and_more", squares=listed, n=more) if more > 0 else listed
