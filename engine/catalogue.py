"""The games by name. Built-in or not, each is an entry point in the group `lumiboard.games`."""

import re
from collections.abc import Mapping
from importlib.metadata import EntryPoint
from pathlib import Path
from typing import NamedTuple

from engine import plugins
from engine.admission import check_declaration, check_opening, playable_counts
from engine.defaults import DEFAULT_GAME
from engine.errors import GameUnavailableError, LumiboardError
from engine.protocol import SEATING, Game, GameType


class _Admitted(NamedTuple):
    """A game that has loaded and passed its checks."""

    kind: GameType
    player_counts: tuple[int, ...]


@plugins.cached
def _admitted() -> dict[str, _Admitted]:
    return {}


def game_names() -> tuple[str, ...]:
    """The games that can be played now, the default first."""
    names = sorted(plugins.registered(plugins.GAMES_GROUP), key=lambda name: name != DEFAULT_GAME)
    return tuple(filter(is_available, names))


def is_available(name: str) -> bool:
    """False for a game that is not installed, or is set aside."""
    point = plugins.registered(plugins.GAMES_GROUP).get(name)
    if point is None or plugins.failure_of(name, "game"):
        return False
    if name not in _admitted():
        with plugins.catching(lambda error: plugins.set_aside(name, "game", error)):
            _admit(point)
    return not plugins.failure_of(name, "game")


def spelt_as_installed(text: str) -> str:
    """The name that a person meant, whatever the letter case and spaces."""
    names = plugins.registered(plugins.GAMES_GROUP)
    return text if text in names else next((n for n in names if n.lower() == text.strip().lower()), text)


def game_type(name: str) -> GameType:
    """Raises `GameUnavailableError` for a game that is not installed, or is set aside."""
    return _find(name).kind


def player_counts(name: str) -> tuple[int, ...]:
    """From the fewest to the most."""
    return _find(name).player_counts


def nearest_player_count(name: str, players: int) -> int:
    return min(player_counts(name), key=lambda count: abs(count - players))


def check_players(name: str, players: int) -> None:
    if players not in (counts := player_counts(name)):
        *others, last = counts
        choice = f"{', '.join(map(str, others))} or {last}" if others else last
        raise LumiboardError(f"{name} takes {choice} players, not {players}.")


def check_file(name: str, file: str) -> None:
    if file not in (files := game_type(name).files):
        known = f"its files are {', '.join(files)}" if files else "it has no files"
        raise LumiboardError(f"{name} has no file {file!r:.40} to replace: {known}.")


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


def options_of(game: Game, otherwise: Mapping[str, str]) -> dict[str, str]:
    """The options that a game was made with, as far as its `setup()` tells them."""
    setup, allowed = game.setup(), game_type(game.name).options
    told = setup["options"] if isinstance(setup.get("options"), dict) else setup
    own = {option: told[option] for option, values in allowed.items() if told.get(option) in values}
    return complete_options(game.name, {**otherwise, **own})


def new_game(
    name: str, players: int, options: Mapping[str, str] | None = None, files: Mapping[str, Path] | None = None
) -> Game:
    """`files` replaces data files, such as `{"map": Path("city.csv")}`."""
    check_players(name, players)
    for file in files or {}:
        check_file(name, file)
    return game_type(name).create(SEATING[players], complete_options(name, options or {}), files or {})


def _find(name: str) -> _Admitted:
    if is_available(name):
        return _admitted()[name]
    if failure := plugins.failure_of(name, "game"):
        raise plugins.unavailable(failure)
    if not (names := game_names()):
        raise GameUnavailableError("No game is installed. In a checkout, run: pip install --editable .")
    raise GameUnavailableError(
        f"There is no game {name!r:.40}: choose {' or '.join(names)}, or install the package that has it."
    )


def _admit(point: EntryPoint) -> None:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,31}", point.name):
        raise LumiboardError("a game's name is 1 to 32 letters, digits, - or _")
    kind = check_declaration(point.load(), point.name)
    counts = playable_counts(kind)
    # From here on the game's own code may look itself up, as `restore` does.
    _admitted()[point.name] = _Admitted(kind, counts)
    # The built-in games pass this in the test suite, which keeps it out of a Pi's start-up.
    if not plugins.is_built_in(point.name):
        check_opening(kind, counts[0])
