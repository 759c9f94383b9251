"""`lumiboard games`: the installed games, and the plug-ins that are set aside."""

import json
import sys
from dataclasses import asdict
from typing import Annotated, Any

import typer

from controller.model import extras
from engine import game_names, game_type, plugins
from engine.catalogue import player_counts
from engine.textfile import printable

_MODULES = ("lights", "printables", "commands", "speech")
_DATA = ("icons.txt", "static", "words")


def command(as_json: Annotated[bool, typer.Option("--json", help="Print the list as JSON.")] = False) -> None:
    """List the games with their players, options, files and pieces, and name any plug-in that fails."""
    games = {name: _facts(name) for name in game_names()}
    if as_json:
        print(json.dumps({"games": games, "set_aside": [each._asdict() for each in plugins.failures()]}))
    else:
        print("\n\n".join(_in_words(name, facts) for name, facts in games.items()))
    if plugins.failures():
        sys.exit(1)


def _facts(name: str) -> dict[str, Any]:
    kind, folder = game_type(name), extras.folder(name)
    brought = [part for part in _MODULES if extras.module(name, part)]
    return {
        "package": plugins.package_of(plugins.registered(plugins.GAMES_GROUP)[name]),
        "players": player_counts(name),
        "options": dict(kind.options),
        "files": kind.files,
        "box": [asdict(supply) for supply in kind.box],
        "extras": brought + [part for part in _DATA if folder and (folder / part).exists()],
    }


def _in_words(name: str, facts: dict[str, Any]) -> str:
    rows = {
        "Players": list(map(str, facts["players"])),
        "Options": [f"{option}={'|'.join(values)}" for option, values in facts["options"].items()],
        "Files": facts["files"],
        "Pieces": [
            f"{each['count']} × {each['kind']} {each['label'] or 'for each seat'}" for each in facts["box"]
        ],
        "Extras": facts["extras"],
    }
    lines = [f"  {title:<8} {', '.join(items)}" for title, items in rows.items() if items]
    return "\n".join(map(printable, [f"{name} (from {facts['package']})", *lines]))
