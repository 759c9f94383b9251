import pytest

from controller.words import catalogue
from tests.games.conftest import examples
from tests.support.grids import chess, draughts

__all__ = ["chess", "draughts", "examples"]


@pytest.fixture(autouse=True)
def _no_words_are_missing(caplog):
    """The board only logs a missing phrase or a failure of speech, and plays on."""
    catalogue._warn_once.cache_clear()
    yield
    logged = [each for each in caplog.get_records("call") if each.name.startswith("controller.")]
    assert not logged, logged[0].getMessage() + (logged[0].exc_text or "")
