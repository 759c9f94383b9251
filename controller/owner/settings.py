"""The settings that the owner's page may change, their forms, and how the config's file is edited."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, get_args

import tomlkit
from msgspec import inspect
from msgspec.structs import replace

from controller.config import MAX_BYTES, Config, annotation_of, check_config, config_of, with_value
from controller.owner.board import OwnedBoard
from engine.atomic_file import PRIVATE, writing_whole
from engine.errors import LumiboardError
from engine.textfile import parse_toml, printable, read_text

Key = tuple[str, str]
"""A section, and a key in it."""
Edits = Mapping[Key, Any]
"""None takes a key out of the file."""

FORMS: Mapping[str, Mapping[str, tuple[str, ...]]] = {
    "build": {
        "sensors": ("kind",),
        "buttons": ("fitted",),
        "strip": ("colour_order", "skip"),
        "lights": ("max_current_ma",),
    },
    "voice": {"board": ("language",), "speech": ("talk", "volume", "sounds", "words_per_minute")},
    "lights": {"lights": ("brightness", "facing", "dim_after_s", "sleep_after_s")},
    "pace": {"timing": ("pace_ms", "countdown_ms", "hold_ms")},
    "home": {"mqtt": ("home_assistant",)},
}
"""Each holds only numbers, switches and choices, so none can name a program, a module or a path."""
_CHOSEN_AT_TABLE = {"language": "board", "brightness": "lights", "volume": "speech", "talk": "speech"}
"""These keys, with their sections, give way to the field of the same name in the table's record."""


class Edited(NamedTuple):
    """The config's file as it would be, and the config that the board would then run with."""

    content: bytes
    config: Config


def keys_of(*forms: str) -> Iterator[Key]:
    for form in forms:
        yield from ((section, key) for section, keys in FORMS[form].items() for key in keys)


def describe_forms() -> dict[str, list[dict[str, Any]]]:
    """Returns each form's fields, as the settings' own types describe them."""
    return {form: [_field(*key) for key in keys_of(form)] for form in FORMS}


def present_values(board: OwnedBoard) -> dict[str, dict[str, Any]]:
    """Returns the settings that are in force, by section and key."""
    values: dict[str, dict[str, Any]] = {}
    for section, key in keys_of(*FORMS):
        at_table = getattr(board.controller.table.record, key) if _is_chosen_at_table(section, key) else None
        configured = getattr(getattr(board.config, section), key)
        values.setdefault(section, {})[key] = configured if at_table is None else at_table
    return values


def change(board: OwnedBoard, values: Mapping[str, Mapping[str, Any]]) -> None:
    """Checks, keeps and applies settings, given by section and key. If one is wrong, none is kept."""
    edits, allowed = {}, set(keys_of(*FORMS))
    for section, keys in values.items():
        for key, value in keys.items():
            if (section, key) not in allowed:
                name = printable(f"[{section:.40}] {key:.40}")
                raise LumiboardError(f"{name} cannot be changed from this page. Nothing was changed.")
            edits[section, key] = checked(section, key, value)
    if edits:
        keep(board, edited(board, edits))
        board.reopen(forgets=[key for section, key in edits if _is_chosen_at_table(section, key)])


def checked(section: str, key: str, value: Any) -> Any:
    """Returns a value as the config would hold it, or raises what is wrong with it."""
    return getattr(getattr(with_value(Config(), section, key, value, f"[{section}] {key}"), section), key)


def is_harmless(section: str, key: str) -> bool:
    """Returns whether a key takes only numbers, a switch or one of a list of words."""
    kind = inspect.type_info(annotation_of(section, key))
    kind = kind.item_type if isinstance(kind, inspect.VarTupleType) else kind
    return isinstance(kind, inspect.BoolType | inspect.IntType | inspect.FloatType | inspect.LiteralType)


def read_document(board: OwnedBoard) -> Any:
    """Returns the file's keys with its comments. It is checked, since it may have been edited by hand."""
    path = board.settings_file
    if not path.exists():
        return tomlkit.parse("# Written by the owner's page.\n")
    text = read_text(path, MAX_BYTES, "config")
    config_of(parse_toml(text, f"The config {printable(str(path))}"), path, board.defaults)
    return tomlkit.parse(text)


def edited(board: OwnedBoard, edits: Edits) -> Edited:
    """Makes the edits in a copy of the file, which keeps its comments, and checks the whole of it."""
    path, document = board.settings_file, read_document(board)
    for (section, key), value in edits.items():
        if value is not None:
            document.setdefault(section, {})[key] = value
        elif key in document.get(section, ()):
            del document[section][key]
    content = tomlkit.dumps(document).encode()
    if len(content) > MAX_BYTES:
        raise LumiboardError(f"The config would be over {MAX_BYTES >> 10} KiB. Shorten its comments.")
    from_file, config = config_of(parse_toml(content.decode()), path, board.defaults), board.config
    # The other keys stay as they are running, which may be as the command line has them.
    for section, key in edits:
        value = getattr(getattr(from_file, section), key)
        config = replace(config, **{section: replace(getattr(config, section), **{key: value})})
    check_config(config)
    return Edited(content, config)


def keep(board: OwnedBoard, new: Edited) -> None:
    """Writes the file. The board runs with it once it is reopened."""
    path = board.settings_file.resolve()
    like = path if path.exists() else path.parent
    with writing_whole(path, PRIVATE, like) as draft:
        draft.write_bytes(new.content)
        draft.chmod(path.stat().st_mode & 0o777 if path.exists() else PRIVATE)
    board.config = new.config


def _is_chosen_at_table(section: str, key: str) -> bool:
    return _CHOSEN_AT_TABLE.get(key) == section


def _field(section: str, key: str) -> dict[str, Any]:
    field, annotation = {"section": section, "key": key}, annotation_of(section, key)
    match inspect.type_info(annotation):
        case inspect.LiteralType():
            return field | {"choices": get_args(annotation)}
        case inspect.IntType(ge=least, le=most):
            return field | {"min": least, "max": most}
    return field
