"""Finds each game by its entry point in the group `lumiboard.games`, and checks it as it loads."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from importlib.metadata import EntryPoint
from pathlib import Path
from typing import Any

import msgspec

from engine import plugins
from engine.defaults import DEFAULT_GAME
from engine.errors import GameUnavailableError, LumiboardError
from engine.protocol import CHANCE, RESERVED_PRIVATE, RESERVED_PUBLIC, SEATING, Game, GameType, Public
from engine.squares import NAMES
from engine.tabletop import TabletopHooks

_LONGEST_WORD = 64


@plugins.cached
def _loaded() -> dict[str, GameType]:
    return {}


def game_names() -> tuple[str, ...]:
    """Returns the games that can be played now, the default first."""
    names = sorted(plugins.registered(plugins.GAMES_GROUP), key=lambda name: name != DEFAULT_GAME)
    return tuple(filter(is_available, names))


def is_available(name: str) -> bool:
    """Returns whether a game is installed and passes its checks. The first call loads it."""
    point = plugins.registered(plugins.GAMES_GROUP).get(name)
    if point is None or plugins.failure_of(name, "game"):
        return False
    if name not in _loaded():
        with plugins.catching(lambda error: plugins.set_aside(name, "game", error)):
            _load(point)
    return not plugins.failure_of(name, "game")


def spelt_as_installed(text: str) -> str:
    """Returns the name that a person meant, whatever the letter case and spaces."""
    names = plugins.registered(plugins.GAMES_GROUP)
    return text if text in names else next((n for n in names if n.lower() == text.strip().lower()), text)


def game_type(name: str) -> GameType:
    """Returns a game's declaration. Raises `GameUnavailableError` if the game cannot be played."""
    if is_available(name):
        return _loaded()[name]
    if failure := plugins.failure_of(name, "game"):
        raise plugins.unavailable(failure)
    if not (names := game_names()):
        raise GameUnavailableError("No game is installed. In a checkout, run: pip install --editable .")
    raise GameUnavailableError(
        f"There is no game {name!r:.40}: choose {' or '.join(names)}, or install the package that has it."
    )


def player_counts(name: str) -> tuple[int, ...]:
    """Returns the numbers of players that a game takes, from the fewest to the most."""
    return game_type(name).players or ()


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
    """Returns the options that a game was made with, as far as its `setup()` tells them."""
    setup, allowed = game.setup(), game_type(game.name).options
    told = setup["options"] if isinstance(setup.get("options"), dict) else setup
    own = {option: told[option] for option, values in allowed.items() if told.get(option) in values}
    return complete_options(game.name, {**otherwise, **own})


def new_game(
    name: str, players: int, options: Mapping[str, str] | None = None, files: Mapping[str, Path] | None = None
) -> Game:
    """Makes a game. `files` replaces data files, as in `{"map": Path("city.csv")}`."""
    check_players(name, players)
    for file in files or {}:
        check_file(name, file)
    return game_type(name).create(SEATING[players], complete_options(name, options or {}), files or {})


def _load(point: EntryPoint) -> None:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,31}", point.name):
        raise LumiboardError("a game's name is 1 to 32 letters, digits, - or _")
    plugins.admit(point.name, point.module)
    kind = _check_declaration(point.load(), point.name)
    # The entry point may only pass on what another package defines.
    plugins.admit(point.name, kind.public_type.__module__)
    counts = _playable_counts(kind)
    # From here on the game's own code may look itself up, as `restore` does.
    _loaded()[point.name] = kind if kind.players == counts else replace(kind, players=counts)
    # The built-in games pass this in the test suite, which keeps it out of a Pi's start-up.
    if not plugins.is_built_in(point.name):
        check_opening(kind, counts[0])


def _check_declaration(kind: object, name: str) -> GameType:
    if not isinstance(kind, GameType):
        raise LumiboardError(f"its entry point names a {type(kind).__name__}, and must name a GameType")
    if kind.name != name:
        raise LumiboardError(f"its GameType is called {kind.name!r:.40}, and its entry point {name!r}")
    if isinstance(kind.files, str):
        raise LumiboardError(f"its files must be a tuple, such as ({kind.files!r:.40},)")
    for option, values in kind.options.items():
        if isinstance(values, str) or not values or not all(map(_is_word, (option, *values))):
            raise LumiboardError(f"its option {option!r:.40} must have a tuple of short texts as its values")
    quick = kind.quick_options
    if not isinstance(quick, Mapping) or any(quick[key] not in kind.options.get(key, ()) for key in quick):
        raise LumiboardError(f"its quick_options are {quick!r:.60}, and must give values of its own options")
    if not (kind.keep_board is None or callable(kind.keep_board)):
        raise LumiboardError("its keep_board must be a function of a game and its last public view")
    if kind.players is not None and not (kind.players and set(kind.players) <= set(SEATING)):
        raise LumiboardError(f"its players are {kind.players!r:.40}, and must be some of 2, 3 and 4")
    if not issubclass(kind.public_type, Public):
        raise LumiboardError("its public_type must extend engine.protocol.Public")
    _check_fields(kind.public_type, RESERVED_PUBLIC, "public")
    _check_fields(kind.private_type, RESERVED_PRIVATE, "private")
    return kind


def _playable_counts(kind: GameType) -> tuple[int, ...]:
    """Returns the player counts that a game declares, or else those for which it can be made."""
    if kind.players is not None:
        return tuple(sorted(set(kind.players)))
    counts: list[int] = []
    refusals: list[BaseException] = []
    for count, seats in SEATING.items():
        with plugins.catching(lambda error: error if plugins.is_hang(error) else refusals.append(error)):
            if tuple(_with_defaults(kind, count).seats) == seats:
                counts.append(count)
    if not counts:
        raise refusals[0] if refusals else LumiboardError("its game does not keep the seats that it is given")
    return tuple(counts)


def check_opening(kind: GameType, players: int) -> None:
    """Tries once all that the lobby and the first turn will ask of a game."""
    game = _with_defaults(kind, players)
    if game.name != kind.name or tuple(game.seats) != SEATING[players]:
        raise LumiboardError("its game must keep the name of its GameType, and the seats that it is given")
    kind.restore(msgspec.json.decode(msgspec.json.encode(game.setup())))
    _ = game.coach
    spots = game.tabletop.spots
    if sorted(square for squares in spots.values() for square in squares) != sorted(NAMES):
        raise LumiboardError("each of the 256 squares must belong to exactly one of its tabletop's spots")
    state = game.start()
    public, view = state.view().public, state.view(game.seats[0])
    msgspec.json.encode(view)
    _check_fields(public, RESERVED_PUBLIC, "public")
    _check_fields(view.private, RESERVED_PRIVATE, "private")
    pieces = list(game.tabletop.pieces(public))
    if not set(plugins.hooks_of(game.tabletop, TabletopHooks()).light_pieces(public)) <= set(pieces):
        raise LumiboardError("its tabletop's light_pieces must all be among its pieces")
    if state.actor not in (None, CHANCE):
        pieces += [piece for offer in game.tabletop.offers(public) if (piece := offer.drop)]
    for piece in pieces:
        if piece.spot not in spots or piece.kind not in ("pawn", "block"):
            raise LumiboardError(f"{piece!r:.80} must be a pawn or a block on one of its tabletop's spots")


def _with_defaults(kind: GameType, players: int) -> Game:
    return kind.create(SEATING[players], {option: values[0] for option, values in kind.options.items()}, {})


def _is_word(text: object) -> bool:
    return isinstance(text, str) and 0 < len(text) <= _LONGEST_WORD


def _check_fields(view: Any, reserved: Iterable[str], which: str) -> None:
    if taken := sorted(set(getattr(view, "__struct_fields__", ())).intersection(reserved)):
        raise LumiboardError(
            f"the table already publishes {' and '.join(taken)}, so its {which} view needs another name"
        )
