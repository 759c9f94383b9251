"""Quartier Central: fetch your secret key, then race to the central district."""

from engine.protocol import GameType
from engine.quartier.game import OPTIONS, Race, create, game_from_position, keep_board, restore
from engine.quartier.views import Private, Public
from engine.tabletop import Supply

GAME_TYPE = GameType(
    name=Race.name,
    options=OPTIONS,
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
    quick_options={"setup": "quick"},
    keep_board=keep_board,
)

__all__ = ["GAME_TYPE", "Race", "game_from_position"]
