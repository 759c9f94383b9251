"""Checks that what a command learns could be saved."""

import os
from pathlib import Path

from controller.commands.bringup.findings import Finding, failed, ok


def check_data_dir(folder: Path) -> Finding:
    nearest = next(path for path in (folder.absolute(), *folder.absolute().parents) if os.path.exists(path))
    if os.path.isdir(nearest) and os.access(nearest, os.W_OK | os.X_OK):
        return ok("Data folder", str(folder))
    remedy = "Run as the user who owns it (sudo -u lumiboard), or change [board] data_dir."
    return failed("Data folder", f"This user cannot write in {folder}.", remedy)
