"""Ludo's lights, which build on the default ones."""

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
    show_word,
)
from lumiboard_ludo.track import CENTRE, HOMES, RING, ROUTES, YARDS

_DIE_ROW = ("B16", "D16", "F16", "J16", "L16", "N16")
_SCORE_ROWS = {"red": ("BCDE", 1), "green": ("KLMN", 1), "blue": ("KLMN", 15), "yellow": ("BCDE", 15)}


def board(canvas: Canvas, scene: Scene, now: int) -> None:
    canvas.fill(indices(RING), dim(WHITE, 0.22))
    canvas.fill(indices([CENTRE]), dim(GOLD, 0.5))
    for seat in scene.game.seats:
        canvas.fill(indices([*YARDS[seat], *HOMES[seat], ROUTES[seat][0]]), dim(colour_of(seat), 0.35))
    default.board(canvas, scene, now)


def turn(canvas: Canvas, scene: Scene, now: int, show: Playing | None) -> None:
    """The roll stays in view as a row of dots below the cross, where it hides no square."""
    default.turn(canvas, scene, now, show)
    canvas.fill(indices(_DIE_ROW[: scene.public.die or 0]), WHITE)


def scoreboard(canvas: Canvas, scene: Scene, now: int) -> None:
    """Pawns in the yards would hide the default's digits, so each pawn at home is a dot along the edge."""
    board(canvas, scene, now)
    canvas.fade(0.4)
    for seat, score in scene.public.scores.items():
        columns, row = _SCORE_ROWS[seat]
        dots = indices(f"{column}{row}" for column in columns[: len(scene.public.steps[seat])])
        canvas.fill(dots, dim(WHITE, 0.2))
        canvas.fill(dots[:score], colour_of(seat))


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
