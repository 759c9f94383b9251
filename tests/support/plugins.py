"""Installs plug-ins for one test and its subprocesses, as pip would: with metadata on the path."""

import os
import sys
import tomllib
from contextlib import contextmanager
from importlib import invalidate_caches
from pathlib import Path
from unittest import mock

from engine import plugins

EXAMPLES = Path(__file__).parents[2] / "examples"


@contextmanager
def installed(folder, entry_points, package="outside", sources=()):
    """`entry_points` is by group, then by name. The modules are in `folder` or in `sources`."""
    metadata = folder / f"{package}-1.0.dist-info"
    metadata.mkdir(parents=True, exist_ok=True)
    (metadata / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {package}\nVersion: 1.0\n")
    lines = [
        line
        for group, points in entry_points.items()
        for line in (f"[{group}]", *(f"{name} = {value}" for name, value in points.items()))
    ]
    (metadata / "entry_points.txt").write_text("\n".join(lines))
    paths = [str(path) for path in (folder, *sources)]
    inherited = filter(None, [*paths, os.environ.get("PYTHONPATH")])
    with (
        mock.patch.object(sys, "path", [*paths, *sys.path]),
        mock.patch.dict(os.environ, PYTHONPATH=os.pathsep.join(inherited)),
    ):
        invalidate_caches()
        plugins.forget()
        try:
            yield
        finally:
            plugins.forget()
            for name, module in list(sys.modules.items()):
                if str(vars(module).get("__file__")).startswith(str(folder)):
                    del sys.modules[name]


def examples_installed(folder):
    """`with examples_installed(tmp_path):` makes Gomoku and Ludo playable."""
    sources, entry_points = [path.parent for path in EXAMPLES.glob("*/pyproject.toml")], {}
    for source in sources:
        project = tomllib.loads((source / "pyproject.toml").read_text())["project"]
        for group, points in project["entry-points"].items():
            entry_points.setdefault(group, {}).update(points)
    return installed(folder / "examples-metadata", entry_points, "examples", sources)
