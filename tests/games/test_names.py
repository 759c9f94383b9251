"""A game is named only in its own folders, and in one short list of defaults and released aliases."""

import re

from benchmarks.harness.programs import ROOT
from engine import game_names

SHARED = ("controller", "engine", "firmware_bridge", "hw_sim")
THE_LIST = "engine/defaults.py"


def files_that_name(game):
    own = (f"engine/{game}/", f"controller/games/{game}/")
    for path in (path for package in SHARED for path in (ROOT / package).rglob("*")):
        name = path.relative_to(ROOT).as_posix()
        if path.is_file() and "__pycache__" not in name and not name.startswith(own):
            text = f"{name}\n{path.read_text(errors='replace')}"
            if re.search(rf"(?<![a-z]){game}(?![a-z])", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower()):
                yield name


def test_no_shared_file_and_no_other_game_names_a_built_in_game():
    assert {game: list(files_that_name(game)) for game in game_names()} == {
        "quartier": [THE_LIST],
        "caylus": [THE_LIST],
    }


def test_the_product_knows_nothing_of_the_examples():
    assert [*files_that_name("gomoku"), *files_that_name("ludo")] == []
