"""The example packages and the tutorial. `.ci/play-from-wheel` also installs the examples for real."""

import re

from tests.support.plugins import EXAMPLES
from tests.support.programs import ROOT


def test_the_tutorial_builds_the_gomoku_example_line_for_line():
    page = (ROOT / "docs" / "first-game.md").read_text()
    (project,) = re.findall(r"(?ms)^```toml\n(.*?)^```", page)
    *parts, tests = re.findall(r"(?ms)^```python\n(.*?)^```", page)
    files = {"pyproject.toml": project, "lumiboard_gomoku.py": "\n\n".join(parts), "test_gomoku.py": tests}
    assert files == {name: (EXAMPLES / "gomoku" / name).read_text() for name in files}
