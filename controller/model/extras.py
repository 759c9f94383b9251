"""What a game brings besides its rules: the package that its `lumiboard.extras` entry point names.

Every part is optional, and each is imported only when it is first needed:

    lights.py   printables.py   commands.py   speech.py   icons.txt   static/   words/

The built-in games also have files.py, for the owner's page.
"""

from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

from controller.words import Words, load_words
from engine import LumiboardError, plugins


def games_with_extras() -> list[str]:
    """Returns the names of the games that bring extras, without loading any game's rules."""
    games = plugins.registered(plugins.GAMES_GROUP)
    return [game for game in plugins.registered(plugins.EXTRAS_GROUP) if game in games]


@plugins.cached
def folder(game: str) -> Path | None:
    """Returns the folder of a game's extras, or None if it brings none."""
    if point := plugins.registered(plugins.EXTRAS_GROUP).get(game):
        with plugins.guarded(game, "extras"):
            plugins.admit(game, point.module)
            spec = find_spec(point.module)
            if spec is None or not spec.submodule_search_locations:
                raise LumiboardError(f"its entry point names {point.module}, which is no installed package")
            return Path(next(iter(spec.submodule_search_locations)))
    return None


def module(game: str, part: str) -> ModuleType | None:
    """Returns one of a game's modules, or None if it is missing or set aside."""
    return None if plugins.failure_of(game, part) else _imported(game, part)


@plugins.cached
def words(game: str, language: str) -> Words:
    """Returns a game's phrases over the table's, or the table's alone if it has none that can be read."""
    table = load_words(language)
    if (own := folder(game)) and not plugins.failure_of(game, "words"):
        with plugins.guarded(game, "words"):
            return load_words(language, own / "words")
    return table


@plugins.cached
def _imported(game: str, part: str) -> ModuleType | None:
    if folder(game):
        name = f"{plugins.registered(plugins.EXTRAS_GROUP)[game].module}.{part}"
        with plugins.guarded(game, part):
            return import_module(name) if find_spec(name) else None
    return None
