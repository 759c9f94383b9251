"""The options that name files."""

from pathlib import Path
from typing import Annotated

import typer

DEFAULT_CONFIG = Path("/etc/lumiboard/lumiboard.toml")


def _file_option(name: str, what: str) -> object:
    # The readers explain a file that cannot be read better than Typer does.
    return typer.Option(name, metavar="FILE", help=what, readable=False, show_default=False)


MapFile = Annotated[Path | None, _file_option("--map", "Your own city, as CSV.")]
MissionsFile = Annotated[Path | None, _file_option("--missions", "Your own missions, as TOML.")]
DeckFile = Annotated[Path | None, _file_option("--deck", "Your own mystery deck, as TOML.")]
BoxFile = Annotated[Path | None, _file_option("--box", "Your own ladders and blocks, as TOML.")]
CardsFile = Annotated[Path | None, _file_option("--cards", "Your own Caylus cards, as TOML.")]
RecordFile = Annotated[Path | None, _file_option("--record", "Record raw readings, for a bug report.")]


def given(**files: Path | None) -> dict[str, Path]:
    return {name: path for name, path in files.items() if path is not None}
