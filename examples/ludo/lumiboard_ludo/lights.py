"""Ludo's lights. The scoreboard is left to the default."""

from collections.abc import Mapping
from typing import Any

from controller.api.lights import (
    GOLD,
    WHITE,
    Canvas,
    Playing,
    Scene,
    Show,
    colour_of,
    default,
    dim,
    indices,
    ripple,
    show_die,
    show_word,
)
from lumiboard_ludo.track import CENTRE, HOMES, RING, ROUTES, YARDS

# In the seat's colour, the die would look like more squares to go to.
_DIE_COLOUR = (170, 215, 215)


def board(canvas: Canvas, scene: Scene, now: int) -> None:
    canvas.fill(indices(RING), dim(WHITE, 0.22))
    canvas.fill(indices([CENTRE]), dim(GOLD, 0.5))
    for seat in scene.game.seats:
        canvas.fill(indices([*YARDS[seat], *HOMES[seat], ROUTES[seat][0]]), dim(colour_of(seat), 0.35))
    default.board(canvas, scene, now)


def turn(canvas: Canvas, scene: Scene, now: int, show: Playing | None) -> None:
    """The die stays in view until the move is made."""
    default.turn(canvas, scene, now, show)
    is_choosing = scene.prompt.menu is not None and scene.prompt.menu.cursor is not None
    if scene.public.die and show is None and not is_choosing:
        show_die(canvas, scene.public.die, _DIE_COLOUR)


def _captured(canvas: Canvas, args: Mapping[str, Any], elapsed: int) -> None:
    ripple(canvas, indices([args["square"]]), colour_of(args["rival"]), elapsed)


def _came_home(canvas: Canvas, args: Mapping[str, Any], elapsed: int) -> None:
    canvas.needed.update(indices(HOMES[args["seat"]]))
    show_word(canvas, "home", colour_of(args["seat"]))


SHOWS = {
    **default.SHOWS,
    "captured": Show(500, _captured),
    "came_home": Show(900, _came_home, is_sign=True),
}
