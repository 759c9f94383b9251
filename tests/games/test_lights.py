"""An outside game's lights, and the bench's ways of showing them."""

import pytest
from PIL import Image

from controller.config import Config
from controller.config.devices import LightSettings
from controller.present.lighting.glyphs import icon
from controller.simulator.bench import Bench
from controller.simulator.picture import MARGIN, PITCH
from engine import new_game, plugins
from engine.squares import INDEX


def walking(**options):
    return Bench("reed", new_game("walk", 2), **options)


def test_the_default_lights_show_pieces_and_offers(install):
    install()
    leds = walking().leds
    assert leds["C3"] == leds["E3"] == (255, 9, 11)
    assert leds["G3"] == leds["C9"] == (0, 0, 0)
    assert leds["A9"][2] > 150 > max(leds["A9"][:2])


def test_a_game_replaces_one_painter_and_keeps_the_others(install):
    install(lights="def board(canvas, scene, now):\n    canvas.fill([255], (0, 255, 0))")
    leds = walking().leds
    assert (leds["P16"], leds["A9"], leds["C3"]) == ((0, 255, 0), (0, 0, 0), (255, 9, 11))


@pytest.mark.parametrize(
    "lights", ["1 / 0", "def turn(*_): 1 / 0", "def board(c, s, n): c.fill([0], (1, 2))"]
)
def test_lights_that_fail_are_named_and_give_way_to_the_default(install, lights):
    install(lights=lights)
    assert walking().leds["C3"] == (255, 9, 11)
    assert [(each.name, each.part) for each in plugins.failures()] == [("walk", "lights")]


def test_a_games_icons_are_its_own_however_the_file_was_saved(install):
    install(icons="\ufeffwalk key\r\n#.. ###\r\n.#.\t...  \r\n \r\n\r\nstep\r\n#\r\n")
    assert icon("walk").rows == ("#..", ".#.")
    assert icon("key", "walk") != icon("key", "quartier") and icon("step", "quartier") is None


def test_ragged_icons_are_named_and_left_out(install):
    install(icons="walk\n##\n#")
    assert icon("walk") is None and "rectangle" in str(*plugins.failures())


def test_the_frame_is_what_the_strip_gets():
    def frame(**lights):
        return Bench("reed", new_game("caylus", 2), config=Config(lights=LightSettings(**lights))).frame()

    assert len(frame()) == 768 and not any(frame(brightness=0))
    assert sum(frame(gamma=1.0)) > sum(frame()) > sum(frame(brightness=40)) > 0
    assert 256 + sum(frame(gamma=1.0, max_current_ma=600)) / 255 * 20 <= 600


def test_the_picture_shows_the_frame_and_no_power_shows_nothing(install, tmp_path):
    install()
    bench = walking()
    assert bytes(bench.leds["C3"]) == bench.frame()[3 * INDEX["C3"] :][:3]
    bench.save_png(tmp_path / "lights.png")
    with Image.open(tmp_path / "lights.png") as picture:
        assert picture.getpixel((MARGIN + 2.5 * PITCH, MARGIN + 2.5 * PITCH)) == pytest.approx(
            (255, 55, 60), abs=2
        )
    bench.power_off()
    assert not any(bench.frame())
