import os
from pathlib import Path

import pytest

from benchmarks.harness.programs import node_package
from tests.support.browser import chromium, open_page  # noqa: F401

_SERIOUS = """async () => (await axe.run({resultTypes: ["violations"]})).violations
  .filter(({impact}) => ["serious", "critical"].includes(impact))
  .map(({id, nodes}) => `${id}: ${nodes.slice(0, 3).map((node) => node.html + node.failureSummary)}`)"""
_AT_REST = """() => document.getAnimations()
  .every(({effect, playState}) => effect.getTiming().iterations > 9 || playState != "running")"""


@pytest.fixture
def brisk(tmp_path):
    """Options of `play` with which nothing waits for a person's sake."""
    timing = "quick_ms = 0\ncountdown_ms = 50\nok_guard_ms = 0\namend_ms = 0\npace_ms = 0\nhold_ms = 5000"
    (tmp_path / "brisk.toml").write_text(f"[timing]\n{timing}\n[sensors]\nkind = 'hall'\n[strip]\nfps = 10")
    return "--config", tmp_path / "brisk.toml"


@pytest.fixture
def look():
    """Checks a screen once: axe-core finds nothing serious, and nothing is wider than the screen.

    With SCREENSHOTS=FOLDER in the environment, it also saves a picture.
    """
    axe, seen = (node_package("axe-core") / "axe.min.js").read_text(), set()

    def look_at(page, name):
        if name in seen:
            return
        seen.add(name)
        if page.evaluate("!window.axe"):
            page.evaluate(f"() => {{ {axe} }}")
        page.wait_for_function(_AT_REST)
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=Path(folder, f"{name}.png"))
        assert page.evaluate(_SERIOUS) == [], name
        assert page.evaluate(
            "[...document.querySelectorAll('html, main')].every(e => e.scrollWidth <= innerWidth)"
        ), name

    return look_at
