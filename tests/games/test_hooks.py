"""What an outside game may define but need not, and the guard around every call into it."""

import pytest

from controller.simulator.bench import Bench
from engine import new_game, plugins

SILENT_DRAW = "drawn=(*self.drawn, action)), []"
TOLD_DRAW = 'drawn=(*self.drawn, action)), [Event("dealt", {"seat": ("red", "blue")[len(self.drawn)]})]'


@pytest.mark.parametrize(
    ("declared", "lights", "invited"),
    [((), "", None), (("dealt",), "", "red"), ((), 'LOOKS = ["dealt"]', "red"), (("dealt",), "1 / 0", "red")],
)
def test_a_seat_is_invited_to_peek_at_what_the_game_says_it_deals(install, declared, lights, invited):
    install(SILENT_DRAW, TOLD_DRAW, lights=lights)
    game = new_game("walk", 2)
    if declared:
        type(game.tabletop).dealing_events = declared
    assert Bench("reed", game).table.scene().look == invited


@pytest.mark.parametrize("error", [ValueError("no"), SystemExit(3)])
def test_a_guard_sets_an_outside_game_aside_and_raises_a_built_in_games_fault(install, error):
    install()
    with pytest.raises(type(error)), plugins.guarded("quartier", "coach"):
        raise error
    with pytest.raises(KeyError), plugins.guarded("walk", "replays", KeyError):
        raise KeyError
    assert not plugins.failures()
    with pytest.raises(PermissionError), plugins.guarded("walk", "coach", then=PermissionError()):
        raise error
    assert [(each.name, each.part) for each in plugins.failures()] == [("walk", "coach")]


@pytest.mark.parametrize("square", [-1, 256])
def test_lights_that_paint_off_the_board_are_named(install, square):
    install(lights=f"def board(canvas, scene, now): canvas.fill([{square}], (9, 9, 9))")
    assert len(Bench("reed", new_game("walk", 2)).frame()) == 768
    assert "a square must be 0 to 255" in str(*plugins.failures())
