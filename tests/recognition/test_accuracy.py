"""A slice of the accuracy benchmark: one game of each sort."""

import pytest

from benchmarks.accuracy.__main__ import missed_targets
from benchmarks.accuracy.games import Case, Tally, measure, play_game
from controller.recognition.pacing import Pacing


@pytest.mark.parametrize("kind", ["hall", "reed"])
@pytest.mark.parametrize("game", ["quartier", "caylus"])
@pytest.mark.parametrize("style", ["tapping", "clumsy", "overlapping", "mixed"])
def test_a_game_is_recorded_as_it_was_meant(game, kind, style):
    tally = Tally()
    play_game(Case(game, kind, style), seed=0, number=1, tally=tally)
    assert (tally.wrong, tally.jams, tally.by_piece > 0) == ([], [], True)


def test_the_benchmark_goes_red_if_every_move_is_quick(monkeypatch):
    monkeypatch.setattr(Pacing, "wait_ms", lambda *_, **__: 300)
    case = Case("quartier", "reed", "tapping")
    assert any("recorded" in fault for fault in missed_targets({case: measure(case, 300)}))


def test_a_pawn_that_goes_on_after_the_board_has_asked_is_recorded_as_meant():
    tally = Tally()
    play_game(Case("quartier", "reed", "parking"), seed=2232, number=26, tally=tally)
    assert (tally.wrong, tally.jams, tally.actions > 0) == ([], [], True)
