"""`lumiboard kit`: the printables, cut files and parts lists."""

from pathlib import Path
from typing import Annotated

import typer

from controller.commands import flags
from engine import LumiboardError, game_names, new_game, plugins
from engine.catalogue import player_counts
from engine.defaults import FILE_ALIASES
from engine.protocol import Game
from engine.textfile import printable


def command(
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FOLDER", help="Where the files go.")
    ] = Path("kit"),
    game: Annotated[str | None, typer.Option(metavar="NAME", help="Print for this game alone.")] = None,
    option: flags.GameOptions = None,
    file: flags.GameFiles = None,
    city: flags.MapFile = None,
    missions: flags.MissionsFile = None,
    deck: flags.DeckFile = None,
    box: flags.BoxFile = None,
    cards: flags.CardsFile = None,
) -> None:
    """Write each game's board and leaflets at true scale, the cut files and the parts lists."""
    from controller.present.kit.printables import write_kit

    files = flags.given(file, map=city, missions=missions, deck=deck, box=box, cards=cards)
    games = _games(game, flags.given_options(option), files)
    try:
        for path in write_kit(output, games):
            print(printable(str(path)))
    except OSError as error:
        raise LumiboardError(
            f"The kit cannot be written in {printable(str(output))} ({error.strerror}): "
            "choose another folder with --output."
        ) from None


def _games(only: str | None, options: dict[str, str], files: dict[str, Path]) -> list[Game]:
    if only is not None:
        return [_game(only, options, files)]
    if unclear := [*options, *(key for key in files if key not in FILE_ALIASES)]:
        raise LumiboardError(
            f"Say with --game which game {unclear[0]!r:.40} is for: {', '.join(game_names())}."
        )
    return [
        _game(name, {}, {key: path for key, path in files.items() if FILE_ALIASES[key].game == name})
        for name in game_names()
    ]


def _game(name: str, options: dict[str, str], files: dict[str, Path]) -> Game:
    """Makes the game for as many players as it takes."""
    with plugins.named_if_failing(name):
        return new_game(name, player_counts(name)[-1], options, files)
