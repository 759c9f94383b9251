"""Finds what the pages are made of: the board's static files, each game's, and the words."""

from collections.abc import Mapping
from pathlib import Path

from controller.model import extras
from controller.words import OWNER_WORDS, Words, languages, load_words

STATIC = Path(__file__).parent / "static"
PAGE_API = STATIC / "game" / "lumiboard.js"
_LOADED_FILES = ("page.js", "page.css", "simulator.css")
_COUNTS_SENT = 200
_OWNER_SECTIONS = ("owner.", "health.", "language.", "list.")


def game_folders() -> dict[str, Path]:
    """Returns each game's `static` folder, which need not exist."""
    return {game: own / "static" for game in extras.games_with_extras() if (own := extras.folder(game))}


def game_files() -> dict[str, list[str]]:
    """Returns which of the files that a page loads each game has."""
    games = extras.games_with_extras()
    return {game: [name for name in _LOADED_FILES if find_game_file(game, name)] for game in games}


def find_game_file(game: str, name: str) -> Path | None:
    if (folder := extras.folder(game)) is None:
        return None
    static = (folder / "static").resolve()
    try:
        file = (static / name).resolve()
        return file if file.is_relative_to(static) and file.is_file() else None
    except (OSError, ValueError):
        return None


def catalogue(language: str) -> dict[str, object]:
    """Returns a language's phrases, as static/common/i18n.js reads them."""
    table = load_words(language)
    games = {game: _own_phrases(game, table) for game in extras.games_with_extras()}
    return _about(table) | {"table": dict(table.phrases), "games": games}


def owner_catalogue(language: str) -> dict[str, object]:
    """Returns the same for the owner's page, with only the phrases that it uses."""
    words = load_words(language, OWNER_WORDS)
    phrases = {key: phrase for key, phrase in words.phrases.items() if key.startswith(_OWNER_SECTIONS)}
    return _about(words) | {"table": phrases, "games": {}}


def _about(words: Words) -> dict[str, object]:
    return {
        "language": words.language,
        "languages": {code: load_words(code).say("language.name") for code in languages()},
        "plural_forms": [words.plural_form(count) for count in range(_COUNTS_SENT)],
    }


def _own_phrases(game: str, table: Words) -> Mapping[str, str]:
    phrases = extras.words(game, table.language).phrases
    return {key: phrase for key, phrase in phrases.items() if phrase != table.phrases.get(key)}
