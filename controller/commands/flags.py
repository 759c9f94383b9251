"""The flags that several commands share: those that name files, and those that give a game its options."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from controller.config.table import expand_home
from engine.defaults import FILE_ALIASES, OPTION_ALIASES
from engine.errors import LumiboardError

DEFAULT_CONFIG = Path("/etc/lumiboard/lumiboard.toml")


def flag(text: str, metavar: str, *names: str) -> Any:
    """Declares a flag with no default to show. A file's reader explains a bad path better than Typer does."""
    return typer.Option(*names, metavar=metavar, help=text, show_default=False, readable=False)


MapFile = Annotated[Path | None, flag(FILE_ALIASES["map"].help, "FILE", "--map")]
MissionsFile = Annotated[Path | None, flag(FILE_ALIASES["missions"].help, "FILE", "--missions")]
DeckFile = Annotated[Path | None, flag(FILE_ALIASES["deck"].help, "FILE", "--deck")]
BoxFile = Annotated[Path | None, flag(FILE_ALIASES["box"].help, "FILE", "--box")]
CardsFile = Annotated[Path | None, flag(FILE_ALIASES["cards"].help, "FILE", "--cards")]
RecordFile = Annotated[Path | None, flag("Record raw readings, for a bug report.", "FILE", "--record")]
RulesOption = Annotated[str | None, flag(OPTION_ALIASES["rules"].help, "NAME", "--rules")]
LibraryOption = Annotated[str | None, flag(OPTION_ALIASES["library"].help, "NAME", "--library")]
GameOptions = Annotated[
    list[str] | None,
    flag("One of the game's options: see `lumiboard games`. Repeatable.", "KEY=VALUE", "--option"),
]
GameFiles = Annotated[
    list[str] | None, flag("Your own version of a game's file. Repeatable.", "KEY=PATH", "--file")
]


def check_pace(pace: float | None, longest: int) -> None:
    if pace is not None and not 0 <= pace <= longest:
        raise LumiboardError(f"--pace cannot be {pace}: use 0 to {longest} seconds.")


def given(pairs: Sequence[str] | None = None, **aliases: Path | None) -> dict[str, Path]:
    """Returns the files that `--file` and its aliases name."""
    named = {key: str(path) for key, path in aliases.items() if path is not None}
    return {key: expand_home(path) for key, path in _merged("--file", "KEY=PATH", pairs, named).items()}


def given_options(pairs: Sequence[str] | None = None, **aliases: str | None) -> dict[str, str]:
    """Returns the options that `--option` and its aliases set."""
    named = {key: value for key, value in aliases.items() if value is not None}
    return _merged("--option", "KEY=VALUE", pairs, named)


def _merged(name: str, form: str, pairs: Sequence[str] | None, named: dict[str, str]) -> dict[str, str]:
    for pair in pairs or ():
        key, _, value = (part.strip() for part in pair.partition("="))
        if not key or not value:
            raise LumiboardError(
                f"{name} cannot be {pair!r:.60}: write {form}. `lumiboard games` has the keys."
            )
        if named.setdefault(key, value) != value:
            raise LumiboardError(f"{key!r:.40} is given twice, with different values: keep one.")
    return named
