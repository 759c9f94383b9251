"""Home Assistant's MQTT discovery: the board appears as one device, read from the public topics."""

import re
from typing import Any

import msgspec

from controller.network import topics
from controller.network.outbox import Outgoing

_PERCENT = re.compile(rb"\s*([0-9]{1,3}(?:\.[0-9]{0,20})?)\s*")
_PARTS = "[value_json.get('sensors'), value_json.get('lights'), value_json.get('storage')]"


def discovery(board: str, prefix: str, release: str) -> list[Outgoing]:
    root = topics.root(board)
    device = f"lumiboard_{board}"
    shared = {
        "device": {"identifiers": [device], "name": f"Lumiboard {board}", "sw_version": release},
        "origin": {"name": "Lumiboard", "sw_version": release},
        "availability_topic": root + topics.STATUS,
        "availability_template": "{{ 'online' if value_json.online else 'offline' }}",
    }
    return [
        Outgoing(
            f"{prefix}/{component}/{device}/{key}/config",
            msgspec.json.encode({"name": key.title(), "unique_id": f"{device}_{key}", **entity, **shared}),
            retain=True,
        )
        for component, key, entity in _entities(root)
    ]


def _entities(root: str) -> list[tuple[str, str, dict[str, Any]]]:
    # Home Assistant shows the text None as "unknown".
    def sensor(key: str, icon: str, template: str) -> tuple[str, str, dict[str, Any]]:
        return "sensor", key, {"icon": icon, "state_topic": root + "state", "value_template": template}

    health = {
        "device_class": "problem",
        "entity_category": "diagnostic",
        "state_topic": root + topics.STATUS,
        "value_template": "{{ 'ON' if " + _PARTS + " | select | rejectattr('ok') | list else 'OFF' }}",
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
    winners = "{{ value_json.winners | join(', ') if value_json.winners else None }}"
    return [
        sensor("turn", "mdi:chess-pawn", "{{ value_json.get('turn') }}"),
        sensor("roll", "mdi:dice-5", "{{ value_json.get('roll') }}"),
        sensor("winner", "mdi:trophy", winners),
        ("binary_sensor", "health", health),
        ("number", "brightness", brightness),
    ]


def read_percent(payload: bytes) -> int | None:
    found = _PERCENT.fullmatch(payload[:64])
    return round(float(found[1])) if found and float(found[1]) <= 100 else None
