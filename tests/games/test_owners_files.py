"""The owner's page replaces only the built-in games' files."""

import tomllib

import pytest

from controller.config import Config, load_config
from controller.owner import game_files
from controller.owner.board import OwnedBoard


@pytest.mark.parametrize(("game", "stays"), [("walk", True), ("quartier", False)])
def test_an_uploaded_city_takes_the_place_of_the_races_map_and_not_a_plug_ins(install, tmp_path, game, stays):
    install()
    (path := tmp_path / "board.toml").write_text(f'[game]\nname = "{game}"\ndata_files = {{ map = "old" }}')
    board, city = OwnedBoard(None, load_config(path), None, path, Config()), game_files.Upload("new", b"")
    content, config = game_files.edited(board, {}, {"map": city})
    assert config.game.files("quartier") == {"map": tmp_path / city.kept_as}
    assert ["data_files" in tomllib.loads(content.decode())["game"], "map" in config.game.data_files] == [
        stays
    ] * 2
