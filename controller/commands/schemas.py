"""JSON Schemas of the topics, from the code's own types: `python -m controller.commands.schemas FOLDER`."""

import json
import sys
from pathlib import Path
from typing import Any

from msgspec.json import schema, schema_components

from controller import payloads, requests
from engine import GAMES, game_type

_DIALECT = {"$schema": "https://json-schema.org/draft/2020-12/schema"}


def schemas() -> dict[str, dict[str, Any]]:
    """Returns the schema of each topic. `state-GAME` and `view-GAME` hold for a match that has started."""
    types = {
        "status": payloads.Status,
        "setup": payloads.Setup,
        "state": payloads.TableState,
        "prompt": payloads.Prompt,
        "event": payloads.EventPayload,
        "speech": payloads.Speech,
        "sound": payloads.Sound,
        "request": requests.Op,
        "response": payloads.Response,
        "view": payloads.SeatView,
    }
    found = {topic: schema(kind) for topic, kind in types.items()}
    for game in map(game_type, GAMES):
        for topic, own in (("state", game.public_type), ("view", game.private_type)):
            parts, definitions = schema_components([types[topic], own])
            found[f"{topic}-{game.name}"] = {"allOf": list(parts), "$defs": definitions}
    return {name: _DIALECT | body for name, body in found.items()}


if __name__ == "__main__":
    for name, body in schemas().items():
        Path(sys.argv[1], f"{name}.json").write_text(json.dumps(body, indent=1) + "\n", "utf-8")
