"""Reads the fields of a table that a person typed."""

import re
from collections.abc import Mapping
from typing import Any

from engine.errors import LumiboardError


def entries(table: object, names: tuple[str, ...], required: tuple[str, ...] = ()) -> dict[str, Any]:
    """Returns a table by its proper names, whatever their letter case, hyphens and spaces."""
    if not isinstance(table, Mapping):
        raise LumiboardError(f"Expected a table of {', '.join(names)}, not {table!r:.40}.")
    proper = {name.replace("_", ""): name for name in names}
    found = {}
    for written, value in table.items():
        name = proper.get(re.sub(r"[\s_-]", "", str(written).lower()))
        if name is None:
            raise LumiboardError(f"{written!r:.40} is unknown: the names are {', '.join(names)}.")
        if name in found:
            raise LumiboardError(f"{name} is given twice: keep one.")
        found[name] = value
    for name in required:
        if name not in found:
            raise LumiboardError(f"{name} is missing: give each of {', '.join(required)}.")
    return found


def whole(value: object, name: str, least: int, most: int) -> int:
    if isinstance(value, str) and re.fullmatch(r"\s*[+-]?[0-9]{1,4}\s*", value):
        value = int(value)
    if isinstance(value, bool) or not isinstance(value, int | float) or value not in range(least, most + 1):
        raise LumiboardError(f"{name} cannot be {value!r:.40}: give a whole number from {least} to {most}.")
    return int(value)
