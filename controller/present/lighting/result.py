"""The end of a match: a celebration, and then in turn the places, the evening's score and what comes next."""

from controller.present.lighting import lobby, screens, signs
from controller.present.lighting.canvas import CIRCLES, Canvas
from controller.present.lighting.glyphs import Glyph, lettering, picture, small, stacked
from controller.present.lighting.palette import GOLD, WHITE, colour_of, dim, take_turns
from controller.present.lighting.palette import page_at as in_turn
from controller.present.lighting.signs import NEXT, OK
from controller.present.scene import CELEBRATION_MS, Scene
from engine.squares import SIZE

ON_THE_GAME = ("position", "rematch", "keep_board")
"""The pages that are written over the last position."""
_PAGE_MS, _OFFER_MS = 3600, 2400
_WAVE_STEP_MS = 120
_PLACE_MS = 300


def page_at(scene: Scene, elapsed: int) -> tuple[str, int]:
    """Returns the page on show and for how long it has been. `scores` is the game's own to paint."""
    if elapsed < CELEBRATION_MS:
        return "celebration", elapsed
    pages = [("position", _PAGE_MS)] if scene.winning_spots else []
    pages += [("places", _PAGE_MS)]
    # A game that gives its own order has no scores to add.
    pages += [] if hasattr(scene.game.tabletop, "finishing_order") else [("scores", _PAGE_MS)]
    pages += [("evening", _PAGE_MS)] if any(info.wins for info in scene.seats.values()) else []
    words = scene.prompt.menu.options if scene.prompt.menu and scene.has_buttons else ()
    return in_turn([*pages, *((word, _OFFER_MS) for word in words)], elapsed - CELEBRATION_MS)


def paint(canvas: Canvas, scene: Scene, page: str, elapsed: int) -> None:
    if page == "celebration":
        _celebration(canvas, scene, elapsed)
    elif page == "places":
        _places(canvas, scene, elapsed)
    elif page == "evening":
        _evening(canvas, scene)
    elif page != "position":
        lobby.offer(canvas, OK if page == scene.prompt.default else NEXT, picture(page), elapsed)


def _celebration(canvas: Canvas, scene: Scene, elapsed: int) -> None:
    """Draws waves that spread from the centre in the winners' colours, around a crown and their symbols."""
    winners = scene.public.winners or ()
    colours = [colour_of(seat) for seat in winners] or [WHITE]
    for radius, circle in enumerate(CIRCLES):
        wave, behind = divmod(elapsed // _WAVE_STEP_MS - radius, 5)
        canvas.fill(circle, dim(colours[wave % len(colours)], (1.0, 0.7, 0.45, 0.25, 0.15)[behind]))
    words = [(word, seat) for seat in winners for word in ("crown", seat)] or [("crown", "")]
    word, seat = words[take_turns(elapsed, len(words), CELEBRATION_MS // len(words))]
    signs.show(canvas, signs.Sign((picture(word),), GOLD if word == "crown" else colour_of(seat)))


def _places(canvas: Canvas, scene: Scene, elapsed: int) -> None:
    """Shows each seat's symbol on the number of its place, down a stair, the winner first."""
    count = len(scene.places)
    pitch = 4 if count == 4 else 5
    left = (SIZE + pitch - 3 - pitch * count) // 2
    for number, (seat, place) in enumerate(list(scene.places.items())[: 1 + elapsed // _PLACE_MS]):
        figure = stacked(small(picture(seat)), lettering(str(place)).inked("g" if place == 1 else "w"))
        canvas.write(figure, left + number * pitch, 2 * place + 2 - count, colour_of(seat))


def _evening(canvas: Canvas, scene: Scene) -> None:
    """Shows in each seat's corner how many matches it has won, with a crown on any that has."""
    crown = small(picture("crown"))
    for seat, info in scene.seats.items():
        number = lettering(str(min(info.wins, 99))).padded(7, 5)
        above = crown.padded(7, 2).rows if info.wins else ("." * 7,) * 2
        screens.in_corner(canvas, seat, Glyph((*above, *number.rows)))
