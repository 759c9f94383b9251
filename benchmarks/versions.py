"""This checkout and an earlier commit, each with its own Python, so that one run can measure both."""

import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from benchmarks.harness.programs import ROOT

_SOURCE_FOLDERS = ("controller", "engine", "firmware_bridge", "hw_sim")


class Version(NamedTuple):
    """A version of Lumiboard: its source, and a Python in which it is installed."""

    name: str
    source: Path
    python: str

    def command(self, prelude: str = "") -> list[str]:
        """Returns the start of a `lumiboard` command line. `prelude` is Python that runs first."""
        # -P keeps the working folder's packages from hiding the installed ones.
        return [self.python, "-P", "-c", f"{prelude}\nfrom controller.commands.main import main\nmain()"]

    def source_lines(self, *folders: str) -> int:
        """Counts the lines of Python and JavaScript, blank lines and comments included."""
        files = [path for folder in folders or _SOURCE_FOLDERS for path in (self.source / folder).rglob("*")]
        return sum(path.read_bytes().count(b"\n") for path in files if path.suffix in (".py", ".js"))


THIS = Version("this checkout", ROOT, sys.executable)


def install(commit: str, folder: Path) -> Version:
    """Installs a commit of this repository in a folder of its own."""
    source, python = folder / "source", str(folder / "venv" / "bin" / "python")
    subprocess.run(["git", "clone", "--quiet", "--no-checkout", ROOT, source], check=True)
    subprocess.run(["git", "-C", source, "checkout", "--quiet", commit], check=True)
    subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
    subprocess.run([python, "-m", "pip", "install", "--quiet", "--editable", source], check=True)
    return Version(commit, source, python)
