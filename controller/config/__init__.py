"""The config: one TOML file, in which every key has a default."""

import difflib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct, field, inspect
from msgspec.structs import replace

from controller.config.devices import (
    ButtonSettings,
    LightSettings,
    SensingSettings,
    SensorSettings,
    SpeechSettings,
    StripSettings,
    check_pins,
)
from controller.config.network import MqttSettings, OwnerSettings, WebSettings
from controller.config.table import BoardSettings, GameSettings, TimingSettings, expand_home
from engine import hangs, plugins
from engine.bots import is_outside, parse_level
from engine.catalogue import check_file, check_players, complete_options, is_available, spelt_as_installed
from engine.defaults import FILE_ALIASES
from engine.errors import LumiboardError, prefixed
from engine.textfile import WRITE_PATHS, allowed_values, printable, read_toml

MAX_BYTES = 64 * 1024
_PATH_KEYS = {
    "board": ("data_dir",),
    "game": tuple(FILE_ALIASES),
    "mqtt": ("password_file", "ca_file"),
    "web": ("cert_file", "key_file"),
    "owner": ("password_file",),
}
_UNQUOTED = (inspect.BoolType, inspect.IntType, inspect.FloatType)


class Config(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """All the settings, with one field for each section of the file."""

    board: BoardSettings = field(default_factory=BoardSettings)
    game: GameSettings = field(default_factory=GameSettings)
    timing: TimingSettings = field(default_factory=TimingSettings)
    sensing: SensingSettings = field(default_factory=SensingSettings)
    sensors: SensorSettings = field(default_factory=SensorSettings)
    buttons: ButtonSettings = field(default_factory=ButtonSettings)
    strip: StripSettings = field(default_factory=StripSettings)
    lights: LightSettings = field(default_factory=LightSettings)
    mqtt: MqttSettings = field(default_factory=MqttSettings)
    web: WebSettings = field(default_factory=WebSettings)
    speech: SpeechSettings = field(default_factory=SpeechSettings)
    owner: OwnerSettings = field(default_factory=OwnerSettings)


def load_config(
    path: Path, defaults: Config | None = None, before_game: Callable[[Config], None] = lambda _: None
) -> Config:
    """Reads a config. Its paths are relative to its folder, and `defaults` has what it leaves out.

    Checking `[game]` loads that game, so it comes last, and `before_game` is given all the rest.
    """
    return config_of(read_toml(path, MAX_BYTES, "config"), path, defaults, before_game)


def config_of(
    sections: dict[str, Any],
    path: Path,
    defaults: Config | None = None,
    before_game: Callable[[Config], None] = lambda _: None,
) -> Config:
    """Does what `load_config` would if the file held these sections."""
    place = f"In the config {printable(str(path))}:"
    with prefixed(place):
        config = defaults or Config()
        for section, values in sections.items():
            if section != "game":
                config = _with_section(config, section, values, path.parent)
    hangs.settings.limit_ms = config.timing.plugin_ms
    before_game(config)
    with prefixed(place):
        if "game" in sections:
            config = _with_section(config, "game", sections["game"], path.parent)
        check_config(config)
    return config


def annotation_of(section: str, key: str) -> Any:
    """Returns the type of a setting, with its limits."""
    return next(each.type for each in msgspec.structs.fields(getattr(Config(), section)) if each.name == key)


def with_value(config: Config, section: str, key: str, value: Any, name: str) -> Config:
    """Checks one value as the file's would be. `name` is how errors call it, such as `--board`."""
    settings = getattr(config, section)
    annotation = annotation_of(section, key)
    kind = inspect.type_info(annotation)
    if isinstance(kind, inspect.LiteralType) and isinstance(value, str):
        value = next((word for word in kind.values if str(word).lower() == value.strip().lower()), value)
    try:
        checked = msgspec.convert(value, annotation)
    except msgspec.ValidationError as error:
        shown = "that" if key in ("password", "broker") or "@" in str(value) else printable(f"{value!r:.60}")
        quoted = isinstance(value, str) and isinstance(kind, _UNQUOTED)
        allowed = allowed_values(kind) + (", with no quotes" if quoted else "")
        raise LumiboardError(f"{name} cannot be {shown}: use {allowed}.") from error
    return replace(config, **{section: replace(settings, **{key: checked})})


def check_config(config: Config) -> None:
    """Checks what no single key can show, such as a pin with two jobs."""
    check_pins(config.sensors, config.buttons, config.strip)
    _check_game(config.game)
    if config.mqtt.broker:
        config.mqtt.address()
    config.web.public_url()
    if config.web.key_file and not config.web.cert_file:
        raise LumiboardError("[web] has a key_file but no cert_file: set both, or neither.")
    config.speech.command_words()


def _check_game(game: GameSettings) -> None:
    # A board whose plug-in has broken still starts, with the other games.
    if is_available(game.name) or not plugins.failure_of(game.name, "game"):
        complete_options(game.name, game.options)
        for key in game.data_files:
            check_file(game.name, key)


def _with_game_spelt(config: Config, written: dict[str, Any]) -> Config:
    """Corrects the letter case of the game and the bot level, and checks a written count of players."""
    name, level = spelt_as_installed(config.game.name), config.game.bot_level.strip()
    if "players" in written and is_available(name):
        check_players(name, config.game.players)
    with prefixed("[game] bot_level is wrong."):
        # Reading a config runs no bot's code: an outside bot is imported when a table needs it.
        level = level if is_outside(level) else parse_level(level)
    return replace(config, game=replace(config.game, name=name, bot_level=level))


def _with_section(config: Config, section: str, values: Any, folder: Path) -> Config:
    sections = Config.__struct_fields__
    if section not in sections or not isinstance(values, dict):
        what = (
            f"section [{section:.40}]" if isinstance(values, dict) else f"key {section:.40} outside a section"
        )
        raise _unknown(what, section, sections, "The sections are")
    keys = getattr(config, section).__struct_fields__
    for key, value in values.items():
        if key not in keys:
            raise _unknown(f"key {key:.40} in [{section}]", key, keys, "Its keys are")
        if key in _PATH_KEYS.get(section, ()) and isinstance(value, str) and value:
            value = _path(value, folder, f"[{section}] {key}")
        elif key == "data_files" and isinstance(value, dict):
            value = {
                file: _path(path, folder, f"[game] data_files.{file:.40}") if isinstance(path, str) else path
                for file, path in value.items()
            }
        elif key == "voice" and isinstance(value, dict):
            value = {language: _voice(voice, folder) for language, voice in value.items()}
        config = with_value(config, section, key, value, f"[{section}] {key}")
    return _with_game_spelt(config, values) if section == "game" else config


def _voice(value: Any, folder: Path) -> Any:
    is_path = isinstance(value, str) and value not in ("", "espeak-ng") and not SpeechSettings.hub_file(value)
    return _path(value, folder, "[speech] voice") if is_path else value


def _path(value: str, folder: Path, name: str) -> str:
    # In double quotes, the \t and \n of C:\temp\new are a tab and a line end.
    if any(char < " " for char in value):
        raise LumiboardError(f"{name} cannot be {value!r:.60}. {WRITE_PATHS}")
    return str(folder.absolute() / expand_home(value))


def _unknown(what: str, name: str, known: tuple[str, ...], lead: str) -> LumiboardError:
    homes = [
        section
        for section in Config.__struct_fields__
        if name in getattr(Config(), section).__struct_fields__
    ]
    close = difflib.get_close_matches(name.lower(), known, n=1)
    hint = f" Did you mean {close[0]}?" if close else ""
    if homes:
        hint = f" It belongs in [{'] or ['.join(homes)}]."
    return LumiboardError(f"there is no {printable(what)}.{hint} {lead} {', '.join(known)}.")
