"""The printed board and the terminal's picture of a game that only names a grid."""

import subprocess

import pytest
from PIL import Image

from benchmarks.harness.programs import program
from controller.present.kit import printables
from engine import new_game
from hw_sim.geometry import PITCH_MM
from tests.games.conftest import examples
from tests.kit.test_names import text_of

__all__ = ["examples"]
pytestmark = pytest.mark.usefixtures("examples")
MARGIN_MM, DOTS_A_MM = 20, 4


@pytest.fixture
def kit(tmp_path, monkeypatch):
    monkeypatch.setattr(printables, "write_cut_files", lambda _: ())
    return lambda game: {path.name for path in printables.write_kit(tmp_path, [new_game(game, 2)])}


def test_the_overlay_has_named_and_chequered_cells_with_a_ring_around_a_sensor(kit, tmp_path):
    assert {"chess-board.pdf", "chess-board-a4.pdf", "chess-lights.pdf"} <= kit("chess")
    names = set(text_of(tmp_path / "chess-board.pdf").split())
    assert {"a1", "e4", "h8"} <= names and "P" not in names
    assert "knight" in text_of(tmp_path / "chess-lights.pdf")
    command = [program("pdftoppm"), "-r", str(25.4 * DOTS_A_MM), "-gray", "-singlefile"]
    subprocess.run([*command, tmp_path / "chess-board.pdf", tmp_path / "board"], check=True)
    with Image.open(tmp_path / "board.pgm") as picture:

        def darkest(across, down):
            x, y = (round((MARGIN_MM + each * PITCH_MM) * DOTS_A_MM) for each in (across, down))
            return picture.crop((x - 2, y - 2, x + 3, y + 3)).getextrema()[0]

        assert darkest(0.5, 0.5) > darkest(2.5, 0.5) > 200
        assert all(darkest(0.5 + x, 0.5 + y) < 220 for x, y in ((0.3, 0), (-0.3, 0), (0, 0.3), (0, -0.3)))


def test_a_game_with_no_grid_gets_no_overlay(kit):
    assert {name for name in kit("ludo") if "ludo" in name} == {"ludo-board.pdf", "ludo-board-a4.pdf"}


def test_the_terminal_follows_the_grid_and_the_ranks():
    from lumiboard_draughts.game import Position

    game = new_game("draughts", 2)
    heading, top, *rest = game.draw(Position(".B.b".ljust(64, ".")).public()).splitlines()
    assert heading.split() == list("abcdefgh") and len(rest) == 7
    assert top.startswith(" 8") and "[blue]Bki[/]" in top and "[blue]B  [/]" in top
