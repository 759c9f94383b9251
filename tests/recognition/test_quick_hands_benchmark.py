"""The benchmark of quick hands counts what it should, when faults are planted below it."""

from random import Random

import pytest

from benchmarks.quick_hands.__main__ import missed_targets
from benchmarks.quick_hands.games import available, game_of
from benchmarks.quick_hands.lines import pgn_lines, seeded_line
from benchmarks.quick_hands.moves import Line
from benchmarks.quick_hands.tally import Case, play_game
from controller.simulator.bench import Bench
from hw_sim import World

CASE = Case("draughts", "reed", "calm")
LINE = ["move c3 d4", "move f6 e5", "jump d4 f6", "jump g7 e5"]


@pytest.fixture(autouse=True)
def games():
    with available():
        yield


def test_a_clean_game_counts_its_moves_and_no_fault():
    tally = play_game(CASE, 0, 0, LINE)
    assert (tally.moves, len(tally.delays), missed_targets({CASE: tally})) == (4, 4, [])


def test_a_wrong_move_is_counted_with_its_script(monkeypatch):
    """The sensors report b4 for a piece that lands on d4."""
    scan = World.scan
    monkeypatch.setattr(World, "scan", lambda world: _moved_left(scan(world)))
    tally = play_game(CASE, 0, 0, LINE[:1])
    (account,) = tally.wrong
    assert (tally.standing, tally.jams) == (1, [])
    assert "recorded move c3 b4 for move c3 d4" in account and "-c3" in account and "--only 0" in account
    assert missed_targets({CASE: tally})


def _moved_left(reading):
    d4 = sum(1 << 16 * row + column for row in (8, 9) for column in (6, 7))
    return reading & ~d4 | (reading & d4) >> 4


def test_a_wrong_move_that_is_amended_is_counted_but_not_as_standing(monkeypatch):
    """The piece is felt on b4 for 60 scans, and then where it is."""
    scan, landed = World.scan, []

    def scan_late(world):
        reading = scan(world)
        landed.extend([reading] * (reading != _moved_left(reading)))
        return _moved_left(reading) if len(landed) < 60 else reading

    monkeypatch.setattr(World, "scan", scan_late)
    tally = play_game(CASE, 0, 0, LINE[:2])
    assert (len(tally.wrong), tally.standing, tally.jams) == (1, 0, [])


def test_a_board_that_feels_nothing_is_a_jam(monkeypatch):
    scan = Bench._scan
    monkeypatch.setattr(Bench, "_scan", lambda bench: scan(bench) if bench.now < 0 else None)
    tally = play_game(CASE, 0, 0, LINE)
    assert (len(tally.jams), tally.wrong, tally.delays) == (1, [], [])
    assert missed_targets({CASE: tally})


def test_seeded_lines_have_chains_as_one_action_and_as_several():
    whole, hops = (
        Line(game_of(name), seeded_line(game_of(name), Random(1))) for name in ("draughts", "hops")
    )
    chains = [move for move in map(hops.move_from, range(len(hops.actions))) if move.actions > 1]
    assert chains and all(len(move.victims) == move.actions == len(move.stops) - 1 for move in chains)
    assert any(len(move.stops) > 2 for move in whole.steps)


def test_the_games_of_a_pgn_file_become_lines(tmp_path):
    (path := tmp_path / "games.pgn").write_text("1. e4 e5 2. Nf3 *\n\n1. d4 *\n")
    assert pgn_lines(game_of("chess"), path) == [["e2e4", "e7e5", "g1f3"], ["d2d4"]]


def test_a_king_that_is_lifted_beside_a_knight_that_just_landed_is_recorded_as_played():
    tally = play_game(Case("chess", "reed", "snatching"), 5104, 43)
    assert (tally.wrong, tally.jams) == ([], []) and len(tally.delays) == tally.moves > 40
