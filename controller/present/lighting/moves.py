"""Which of a seat's moves the lights show, the same in every game: one piece's, once it has been chosen."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from controller.present.lighting.canvas import Squares, indices
from controller.present.lighting.palette import GO, MAGENTA, Colour, colour_of
from controller.present.scene import Scene
from engine.grid import WHOLE_BOARD
from engine.tabletop import Offer

_FEW_MOVES = 4
"""With more than this, the moves of several pieces could not be told apart."""


@lru_cache(maxsize=2)
def narrowed(scene: Scene) -> Scene:
    """Returns the scene with no moves but those of the piece that a hand has lifted, or the menu has lit."""
    kept = scene.begun_offers
    if not (kept or any(piece.label == scene.public.turn for piece in scene.lifted)):
        lifts = {offer.lift for offer in under_cursor(scene)}
        if len(lifts) != 1 or None in lifts:
            return scene
        kept = [offer for offer in scene.offers if offer.lift in lifts]
    actions = {offer.action for offer in kept}
    return replace(scene, offers=[each for each in scene.offers if not each.drop or each.action in actions])


def under_cursor(scene: Scene) -> Sequence[Offer]:
    """Returns the offers that OK leads to: one answer's, or those under the menu's lit word."""
    menu = scene.prompt.menu
    if menu is None or scene.prompt.code == "menu":
        return ()
    word = scene.prompt.default if menu.cursor is None else menu.options[menu.cursor]
    if word and word in scene.answer_offers:
        return (scene.answer_offers[word],)
    path = (*menu.path, word)
    return () if menu.cursor is None else [each for each in scene.offers if each.path[: len(path)] == path]


@lru_cache(maxsize=2)
def in_view(scene: Scene) -> Sequence[Offer]:
    """Returns the moves whose destinations are lit: all, unless many pieces have many between them."""
    moves = [offer for offer in scene.offers if offer.drop]
    lifts = {offer.lift for offer in moves}
    # Pieces that are all alike, such as those that wait in a reserve, have the same destinations.
    is_plain = len(moves) <= _FEW_MOVES or len(moves) >= len(lifts) * len({offer.drop for offer in moves})
    return moves if is_plain or scene.begun_offers else [offer for offer in moves if not offer.lift]


@lru_cache(maxsize=2)
def routes(scene: Scene) -> Sequence[Sequence[Squares]]:
    """Returns each route to light, as the squares of every stop and then of its end."""
    spots = scene.game.tabletop.spots
    offers = under_cursor(scene) or scene.answer_offers.values() or in_view(scene)
    return [
        [indices(spots[spot]) for spot in (*offer.route, offer.drop.spot)]
        for offer in offers
        if offer.route and offer.drop
    ]


@lru_cache(maxsize=2)
def target_colour(scene: Scene) -> Colour:
    """Returns a colour that no seat has. Only a lone pawn off any grid has destinations in its own."""
    own = [piece for piece in scene.pieces if piece.label == scene.public.turn]
    if scene.grid is WHOLE_BOARD and own == [*{offer.lift for offer in scene.offers if offer.drop}]:
        return colour_of(scene.public.turn)
    return MAGENTA if "green" in scene.seats else GO
