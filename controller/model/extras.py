"""What a game brings besides its rules: the package that its `lumiboard.extras` entry point names.

Every part is optional, and each is imported only when it is first needed:

    lights.py   printables.py   commands.py   speech.py   icons.txt   static/   words/
"""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

from controller.words import Words, load_words
from engine import LumiboardError, plugins


def games_with_extras() -> list[str]:
    """This loads no game's rules."""
    games = plugins.registered(plugins.GAMES_GROUP)
    return [game for game in plugins.registered(plugins.EXTRAS_GROUP) if game in games]


def folder(game: str) -> Path | None:
    """None for a game that brings only rules, or is not installed."""
    if point := plugins.registered(plugins.EXTRAS_GROUP).get(game):
        with guarded(game, "extras"):
            return _folder_of(point.module)
    return None


def module(game: str, part: str) -> ModuleType | None:
    """None if the game does not bring that part, or if the part is set aside."""
    if folder(game) and not plugins.failure_of(game, part):
        with guarded(game, part):
            return _module(f"{plugins.registered(plugins.EXTRAS_GROUP)[game].module}.{part}")
    return None


def words(game: str, language: str) -> Words:
    """The table's words alone, if the game brings none or its own are set aside."""
    table = load_words(language)
    if (own := folder(game)) and not plugins.failure_of(game, "words"):
        with guarded(game, "words"):
            return load_words(language, own / "words")
    return table


@contextmanager
def guarded(game: str, part: str) -> Iterator[None]:
    """If the block raises, an outside game's part is set aside and the program goes on after the block."""
    try:
        yield
    except plugins.FAILURES as error:
        if plugins.is_built_in(game):
            raise
        plugins.set_aside(game, part, error)


@plugins.cached
def _folder_of(package: str) -> Path:
    spec = find_spec(package)
    if spec is None or not spec.submodule_search_locations:
        raise LumiboardError(f"its entry point names {package}, which is no installed package")
    return Path(next(iter(spec.submodule_search_locations)))


@plugins.cached
def _module(name: str) -> ModuleType | None:
    return import_module(name) if find_spec(name) else None
