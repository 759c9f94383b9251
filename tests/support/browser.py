"""Real Chromium for tests. A conftest.py takes the fixtures with

    from tests.support.browser import chromium, open_page

and a test calls `open_page(url, viewport=..., locale=...)` for each separate browser that it needs.
"""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.harness.play import PATIENCE_SECONDS
from benchmarks.harness.programs import program

PATIENCE_MS = PATIENCE_SECONDS * 1000
_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@contextmanager
def running_chromium(name="chromium-headless-shell"):
    """The shell has the same engine as `chromium`, without its windows, and takes half the time."""
    path = program(name)
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=_FLAGS)
        yield browser
        browser.close()


@pytest.fixture(scope="module")
def chromium():
    """Playwright runs an event loop on this thread, so it must not outlive the module that uses it."""
    with running_chromium() as browser:
        yield browser


@pytest.fixture
def open_page(chromium):
    """Opens a page with storage of its own. Options go to Playwright's `new_context`.

    The test fails on an uncaught exception, a console error or a missing file in any of its pages,
    unless that page was opened with `may_fail=True`. Animations are off unless a test asks for them,
    because painting them with no GPU takes a third of a browser test's time.
    """
    contexts, errors = [], []

    def note_console(message):
        # Tests stop the server on purpose, and the browser logs each attempt to reach it.
        unreachable = "net::ERR_" in message.text or message.text.startswith("WebSocket connection to")
        if message.type == "error" and not unreachable:
            errors.append(f"{message.text} ({message.location.get('url')})")

    def open_one(url=None, may_fail=False, reduced_motion="reduce", **options):
        context = chromium.new_context(reduced_motion=reduced_motion, **options)
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        if not may_fail:
            context.on("weberror", lambda failure: errors.append(failure.error.stack or str(failure.error)))
            context.on("console", note_console)
        page = context.new_page()
        if url:
            page.goto(url)
        return page

    yield open_one
    for context in contexts:
        context.close()
    assert not errors, "The page reported errors:\n" + "\n".join(errors)
