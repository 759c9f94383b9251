from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.support.plugins import examples_installed, installed

WALK = Path(__file__).with_name("walk.py").read_text()


@pytest.fixture
def install(tmp_path):
    """`install(old, new, lights="...")` installs the game `walk` with its source edited, and those extras."""
    with ExitStack() as stack:

        def install_walk(old="", new="", *, name="walk", **extras):
            assert old in WALK
            folder = tmp_path / "site"
            (package := folder / "outside_walk").mkdir(parents=True)
            (package / "__init__.py").write_text("")
            (package / "rules.py").write_text(WALK.replace(old, new))
            for part, text in extras.items():
                (package / ("icons.txt" if part == "icons" else f"{part}.py")).write_text(text)
            points = {"lumiboard.games": {name: "outside_walk.rules:GAME_TYPE"}}
            stack.enter_context(
                installed(folder, points | ({"lumiboard.extras": {name: "outside_walk"}} if extras else {}))
            )

        install_walk.remove = stack.close
        yield install_walk


@pytest.fixture
def examples(tmp_path):
    with examples_installed(tmp_path):
        yield
