"""The files that a backup carries beside the record, and where a restore puts them."""

import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from controller.commands._files import DEFAULT_CONFIG
from controller.config import MAX_BYTES
from engine.defaults import FILE_ALIASES
from engine.textfile import parse_toml, read_text

CONFIG = "lumiboard.toml"
CALIBRATION = "calibration.json"
PASSWORD_KEY = ("mqtt", "password_file")


class NamedFile(NamedTuple):
    """A file that a config names."""

    key: tuple[str, ...]
    """Such as `("game", "map")`."""
    written: str

    @property
    def member(self) -> str:
        """Its name in a backup."""
        return f"{'/'.join(self.key)}/{Path(self.written).name}"

    def path(self, config_file: Path) -> Path:
        return config_file.absolute().parent / Path(self.written).expanduser()


def service_config(data_dir: str | None, board: str | None) -> Path | None:
    """On a real board, with no other board named, it is the service's that is meant."""
    return DEFAULT_CONFIG if data_dir is None and board is None and DEFAULT_CONFIG.parent.is_dir() else None


def settings_in(config_file: Path) -> dict[str, Any]:
    """For a file that `load_config` has accepted."""
    return parse_toml(read_text(config_file, MAX_BYTES, "config"))


def named_files(settings: Mapping[str, Any]) -> Iterator[NamedFile]:
    game = settings.get("game", {})
    keys: list[tuple[str, ...]] = [("game", key) for key in FILE_ALIASES]
    keys += [("game", "data_files", key) for key in game.get("data_files", {})]
    for key in (*keys, ("mqtt", "ca_file"), PASSWORD_KEY):
        value: Any = settings
        for part in key:
            value = value.get(part, {})
        if value:
            yield NamedFile(key, value)


def with_paths(config_file: Path, paths: Mapping[tuple[str, ...], str]) -> bytes:
    """The config with other paths at these keys, and its comments and layout as they were."""
    if not paths:
        return config_file.read_bytes()
    import tomlkit

    text = read_text(config_file, MAX_BYTES, "config")
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        # It has a word processor's quotes, which only `parse_toml` forgives.
        text = tomlkit.dumps(parse_toml(text))
    document = tomlkit.parse(text)
    for (*tables, last), path in paths.items():
        table: Any = document
        for name in tables:
            table = table[name]
        table[last] = path
    return tomlkit.dumps(document).encode()
