"""The games by name."""

from collections.abc import Mapping
from importlib import import_module
from pathlib import Path

from engine.errors import LumiboardError
from engine.protocol import SEATING, Game, GameType

GAMES = ("quartier", "caylus")


def game_type(name: str) -> GameType:
    if name not in GAMES:
        raise LumiboardError(f"There is no game {name!r:.40}: choose {' or '.join(GAMES)}.")
    found: GameType = import_module(f"engine.{name}").GAME_TYPE
    return found


def complete_options(name: str, options: Mapping[str, str]) -> dict[str, str]:
    """Checks the options and fills in the defaults."""
    allowed = game_type(name).options
    for option, value in options.items():
        if option not in allowed:
            known = f"its options are {', '.join(allowed)}" if allowed else "it has none"
            raise LumiboardError(f"{name} has no option {option!r:.40}: {known}.")
        if value not in allowed[option]:
            raise LumiboardError(f"{option} cannot be {value!r:.40}: choose {' or '.join(allowed[option])}.")
    return {option: options.get(option, values[0]) for option, values in allowed.items()}


def new_game(
    name: str, players: int, options: Mapping[str, str] | None = None, files: Mapping[str, Path] | None = None
) -> Game:
    """A game for 2 to 4 players. `files` replaces data files, such as `{"map": Path("city.csv")}`."""
    kind = game_type(name)
    if players not in SEATING:
        raise LumiboardError(f"A game takes 2, 3 or 4 players, not {players}.")
    for file in files or {}:
        if file not in kind.files:
            raise LumiboardError(f"{name} has no {file} to replace: its files are {', '.join(kind.files)}.")
    return kind.create(SEATING[players], complete_options(name, options or {}), files or {})
