"""Reads the board's own files as the service would, and adds what this version needs to them."""

import secrets
from collections.abc import MutableMapping
from contextlib import suppress
from pathlib import Path

import tomlkit

from controller.backup.spare_calibration import sound_calibration_file
from controller.commands.installing.system import SETTINGS, Changes, InstallError, System
from controller.config import MAX_BYTES, Config, load_config
from controller.owner.password import new_password
from controller.recognition.sensing import Calibration
from controller.runtime.network.addresses import is_loopback, own_hosts
from controller.runtime.network.certificate import certificate_for
from controller.storage.archive import has_unfinished_match, open_archive
from controller.storage.schema import DamageError
from engine import LumiboardError, new_game, plugins
from engine.atomic_file import PRIVATE
from engine.textfile import read_text

CONFIG = f"{SETTINGS}/lumiboard.toml"
_BROKER_PASSWORD = f"{SETTINGS}/mqtt-password"


def read_all(system: System, source: Path) -> Config:
    """Returns the config, once it, the record and the calibration have been read. None of them is changed.

    A board with no config gets the shipped one.
    """
    if not system.path(CONFIG).exists():
        with Changes(system) as changes:
            changes.write(CONFIG, (source / "lumiboard.toml").read_bytes(), as_service=True)
            changes.commit()
    with system.as_service():
        config = load_config(system.path(CONFIG))
        folder = system.path(config.board.folder)
        # Damage that the board mends when it starts is no reason to keep the old version.
        with suppress(DamageError), open_archive(folder) as archive:
            for summary in archive.all_but(()) if archive else ():
                if archive and summary.status in ("playing", "shelved"):
                    archive.match(summary.match)
        Calibration.load(sound_calibration_file(system.path(config.board.calibration_file)))
        game = config.game.fitted()
        try:
            with plugins.named_if_failing(game.name):
                new_game(game.name, game.players, game.options, game.files(game.name))
        except LumiboardError:
            # The board starts without the game's files for as long as it has a match to finish.
            if not has_unfinished_match(folder):
                raise
    return config


def certificate_and_key(system: System, config: Config) -> bytes | None:
    """Returns what the board shows over TLS, which it makes if need be. None if it has no TLS."""
    if not config.web.tls:
        return None
    with system.as_service():
        (folder := system.path(config.board.folder)).mkdir(0o700, parents=True, exist_ok=True)
        certificate = certificate_for(config.web, folder)
        # One that TLS refuses would keep both the board and mosquitto from starting.
        certificate.server_context()
    return certificate.chain_pem + certificate.key_pem


def uses_own_mosquitto(config: Config) -> bool:
    host = config.mqtt.address().host.lower() if config.mqtt.broker else None
    return host is not None and (is_loopback(host) or host in own_hosts())


def broker_password(system: System, changes: Changes) -> str:
    """Returns the board's password for mosquitto, which is made if there is none."""
    if not (password := _stored(system, _BROKER_PASSWORD)):
        password = secrets.token_hex(24)
        changes.write(_BROKER_PASSWORD, f"{password}\n".encode(), PRIVATE, as_service=True)
    if not password.isprintable():
        raise InstallError(f"{_BROKER_PASSWORD} is not one line of text. Delete it, to have a new one made.")
    return password


def make_owner_password(system: System, changes: Changes, config: Config) -> str | None:
    """Returns a new password for the owner's page, or None if there is one already or the page is off."""
    if not (file := config.owner.password_file) or _stored(system, file):
        return None
    password = new_password()
    changes.write(file, f"{password}\n".encode(), PRIVATE, as_service=True)
    return password


def update(system: System, changes: Changes, config: Config, *, distrusts_broker: bool) -> Config:
    """Gives the config an `[owner]` section if it has none, and returns it as it will then be."""
    path = system.path(CONFIG)
    with system.as_service():
        text, mode = read_text(path, MAX_BYTES, "config"), path.stat().st_mode & 0o777
    document = tomlkit.parse(text)
    if "owner" not in document:
        document["owner"] = {"password_file": "owner-password"}
    if distrusts_broker and config.mqtt.has_acl and isinstance(mqtt := document["mqtt"], MutableMapping):
        mqtt["has_acl"] = False
    if document.as_string() == text:
        return config
    draft = changes.write(path, document.as_string().encode(), mode, as_service=True)
    with system.as_service():
        return load_config(draft)


def _stored(system: System, name: str) -> str:
    with system.as_service():
        path = system.path(name)
        return read_text(path, 4096, "password file").strip() if path.exists() else ""
