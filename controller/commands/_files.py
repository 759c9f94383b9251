"""The flags that name files, and those that give a game its options."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from controller.config.table import expand_home
from engine.defaults import FILE_ALIASES, OPTION_ALIASES
from engine.errors import LumiboardError

DEFAULT_CONFIG = Path("/etc/lumiboard/lumiboard.toml")


def _file_option(name: str, what: str) -> object:
    # The readers explain a file that cannot be read better than Typer does.
    return typer.Option(name, metavar="FILE", help=what, readable=False, show_default=False)


def _file_alias(key: str) -> object:
    return _file_option(f"--{key}", FILE_ALIASES[key].help)


def _text_option(name: str, metavar: str, what: str) -> object:
    return typer.Option(name, metavar=metavar, help=what, show_default=False)


MapFile = Annotated[Path | None, _file_alias("map")]
MissionsFile = Annotated[Path | None, _file_alias("missions")]
DeckFile = Annotated[Path | None, _file_alias("deck")]
BoxFile = Annotated[Path | None, _file_alias("box")]
CardsFile = Annotated[Path | None, _file_alias("cards")]
RecordFile = Annotated[Path | None, _file_option("--record", "Record raw readings, for a bug report.")]
RulesOption = Annotated[str | None, _text_option("--rules", "NAME", OPTION_ALIASES["rules"].help)]
LibraryOption = Annotated[str | None, _text_option("--library", "NAME", OPTION_ALIASES["library"].help)]
GameOptions = Annotated[
    list[str] | None,
    _text_option("--option", "KEY=VALUE", "One of the game's options: see `lumiboard games`. Repeatable."),
]
GameFiles = Annotated[
    list[str] | None, _text_option("--file", "KEY=PATH", "Your own version of a game's file. Repeatable.")
]


def given(pairs: Sequence[str] | None = None, **aliases: Path | None) -> dict[str, Path]:
    """Returns the files that `--file` and its aliases name."""
    named = {key: str(path) for key, path in aliases.items() if path is not None}
    return {key: expand_home(path) for key, path in _merged("--file", "KEY=PATH", pairs, named).items()}


def given_options(pairs: Sequence[str] | None = None, **aliases: str | None) -> dict[str, str]:
    """Returns the options that `--option` and its aliases set."""
    named = {key: value for key, value in aliases.items() if value is not None}
    return _merged("--option", "KEY=VALUE", pairs, named)


def _merged(flag: str, form: str, pairs: Sequence[str] | None, named: dict[str, str]) -> dict[str, str]:
    for pair in pairs or ():
        key, _, value = (part.strip() for part in pair.partition("="))
        if not key or not value:
            raise LumiboardError(
                f"{flag} cannot be {pair!r:.60}: write {form}. `lumiboard games` has the keys."
            )
        if named.setdefault(key, value) != value:
            raise LumiboardError(f"{key!r:.40} is given twice, with different values: keep one.")
    return named
