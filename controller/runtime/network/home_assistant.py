"""Home Assistant's MQTT discovery: the board appears as one device, read from the public topics."""

import re
from typing import Any

import msgspec

from controller.inputs import Brightness
from controller.payloads import Message
from controller.runtime.network import topics

_PERCENT = re.compile(rb"\s*([0-9]{1,3}(?:\.[0-9]{0,20})?)\s*")
_PARTS = ", ".join(f"value_json.get('{part}')" for part in ("sensors", "buttons", "lights", "storage"))
_EVENT_TYPES = (
    *("match_started", "joined", "seat_changed", "undone", "abandoned", "shelved", "resumed"),
    *("round_started", "rolled", "moved", "won", "game_over"),
)
_PLAYER = (
    "{{ (value_json.seats[value_json.turn].name or value_json.turn) if value_json.get('turn') else None }}"
)


def discovery(board: str, prefix: str, release: str) -> list[Message]:
    root = topics.root(board)
    device = f"lumiboard_{board}"
    shared = {
        "device": {"identifiers": [device], "name": f"Lumiboard {board}", "sw_version": release},
        "origin": {"name": "Lumiboard", "sw_version": release},
        "availability_topic": root + topics.STATUS,
        "availability_template": "{{ 'online' if value_json.online else 'offline' }}",
    }
    return [
        Message(
            f"{prefix}/{component}/{device}/{key}/config",
            msgspec.json.encode({"name": key.title(), "unique_id": f"{device}_{key}", **entity, **shared}),
            retain=True,
        )
        for component, key, entity in _entities(root)
    ]


def _entities(root: str) -> list[tuple[str, str, dict[str, Any]]]:
    # Home Assistant shows the text None as "unknown".
    def sensor(key: str, icon: str, template: str, **more: Any) -> tuple[str, str, dict[str, Any]]:
        entity = {"icon": icon, "state_topic": root + "state", "value_template": template}
        return "sensor", key, entity | more

    health = {
        "device_class": "problem",
        "entity_category": "diagnostic",
        "state_topic": root + topics.STATUS,
        "value_template": "{{ 'ON' if [" + _PARTS + "] | select | rejectattr('ok') | list else 'OFF' }}",
        "json_attributes_topic": root + topics.STATUS,
    }
    brightness = {
        "icon": "mdi:brightness-6",
        "state_topic": root + topics.STATUS,
        "value_template": "{{ value_json.get('brightness') }}",
        "command_topic": root + topics.SET_BRIGHTNESS,
        "min": 0,
        "max": 100,
        "unit_of_measurement": "%",
    }
    # Home Assistant counts a light's brightness to 255, and the board to 100.
    light = {
        "schema": "template",
        "icon": "mdi:checkerboard",
        "state_topic": root + topics.STATUS,
        "state_template": "{{ 'on' if value_json.get('brightness') else 'off' }}",
        "brightness_template": "{{ (value_json.get('brightness', 0) * 2.55) | round | int }}",
        "command_topic": root + topics.SET_BRIGHTNESS,
        "command_on_template": (
            "{{ [1, (brightness / 2.55) | round | int] | max if brightness is defined else 'on' }}"
        ),
        "command_off_template": "off",
    }
    # Home Assistant drops an event whose type is not listed, so any other code is "other".
    kind = f"value_json.code if value_json.code in {list(_EVENT_TYPES)} else 'other'"
    event = {
        "icon": "mdi:bell-ring",
        "state_topic": root + topics.EVENT,
        "event_types": [*_EVENT_TYPES, "other"],
        "value_template": "{{ dict(value_json, event_type=(" + kind + ")) | tojson }}",
    }
    winners = "{{ value_json.winners | join(', ') if value_json.winners else None }}"
    stages = ["lobby", "playing", "over"]
    return [
        sensor("stage", "mdi:flag-checkered", "{{ value_json.stage }}", device_class="enum", options=stages),
        sensor("player", "mdi:account", _PLAYER),
        sensor("turn", "mdi:chess-pawn", "{{ value_json.get('turn') }}"),
        sensor("roll", "mdi:dice-5", "{{ value_json.get('roll') }}"),
        sensor("winner", "mdi:trophy", winners),
        ("binary_sensor", "health", health),
        ("number", "brightness", brightness),
        ("light", "light", light),
        ("event", "event", event),
    ]


def read_brightness(payload: bytes) -> Brightness | None:
    """Returns what a message on `brightness/set` asks for, or None if it makes no sense."""
    if (word := payload[:64].strip().lower()) in (b"on", b"off"):
        return Brightness(None if word == b"on" else 0)
    found = _PERCENT.fullmatch(payload[:64])
    return Brightness(round(float(found[1]))) if found and float(found[1]) <= 100 else None
