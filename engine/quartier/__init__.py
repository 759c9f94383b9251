"""Quartier Central: fetch your secret key, then race to the central district."""

from engine.protocol import GameType
from engine.quartier.game import Race, create, game_from_position, restore
from engine.quartier.views import Private, Public
from engine.tabletop import Supply

GAME_TYPE = GameType(
    name=Race.name,
    options={"draws": ("board", "printed")},
    files=("map", "missions", "deck", "box"),
    needs_phones=False,
    create=create,
    restore=restore,
    public_type=Public,
    private_type=Private,
    players=(2, 3, 4),
    box=(
        Supply("pawn", 1),
        # One of each height for each of four seats, and two spares.
        *(Supply("block", 6, str(height)) for height in range(2, 7)),
    ),
)

__all__ = ["GAME_TYPE", "Race", "game_from_position"]
