"""The fixture `make_bench`. pytest finds it wherever Lumiboard is installed."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from controller.simulator.bench import Bench


@pytest.fixture
def make_bench(request: pytest.FixtureRequest) -> Iterator[Callable[..., "Bench"]]:
    """`make_bench(game, players, options, files, sensors=..., **more)` gives a `Bench` with that match begun.

    `more` goes to `Bench`. The test fails if a plug-in is set aside while it runs.
    """
    # Every run of pytest loads this module, so the product is imported only for a test that uses it.
    from controller.simulator.bench import Bench
    from engine import new_game, plugins
    from engine.catalogue import player_counts

    earlier = set(plugins.failures())

    def make(
        game: str,
        players: int | None = None,
        options: Mapping[str, str] | None = None,
        files: Mapping[str, Path] | None = None,
        *,
        sensors: Any = "hall",
        **more: Any,
    ) -> Bench:
        bench = Bench(sensors, new_game(game, players or player_counts(game)[0], options, files), **more)
        request.addfinalizer(bench.close)
        return bench

    yield make
    if failures := [str(failure) for failure in plugins.failures() if failure not in earlier]:
        # Otherwise the tests that follow would find the game missing, and fail for no fault of theirs.
        plugins.forget()
        pytest.fail("\n".join(failures), pytrace=False)
