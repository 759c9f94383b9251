"""Quartier Central: fetch your secret key, then race to the central district."""

from engine.protocol import GameType
from engine.quartier.game import Race, create, game_from_position, restore
from engine.quartier.views import Private, Public

GAME_TYPE = GameType(
    name=Race.name,
    options={},
    files=("map", "missions", "deck", "box"),
    needs_phones=False,
    create=create,
    restore=restore,
    public_type=Public,
    private_type=Private,
)

__all__ = ["GAME_TYPE", "Race", "game_from_position"]
