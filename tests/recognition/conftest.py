import pytest

from benchmarks.quick_hands.games import available
from tests.support.grids import draughts

__all__ = ["draughts"]


@pytest.fixture
def examples():
    with available():
        yield


@pytest.fixture(params=["hall", "reed"])
def kind(request):
    return request.param
