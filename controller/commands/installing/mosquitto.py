"""Lumiboard's files for mosquitto, and whether they can stand beside what the broker's owner has set."""

import re
import subprocess
import threading
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from controller.commands.installing.system import Changes, System, execute

FOLDER = "/etc/mosquitto"
_PORTS = (1883, 8883)
_ACLS = ("lumiboard.acl", "lumiboard_tls.acl")
# Each needs only those before it, so that mosquitto can start however few have been written.
_NAMES = ("lumiboard.passwd", "lumiboard.pem", *_ACLS, "conf.d/lumiboard.conf", "conf.d/lumiboard_tls.conf")
_DATABASE = "/var/lib/mosquitto/mosquitto.db"
_INCLUDE = f"include_dir {FOLDER}/conf.d"
_ACCESS = re.compile(r"allow_anonymous|(password|acl|psk)_file|per_listener_settings")
_PLUGIN = re.compile(r"(auth_|global_)?plugin.*|auth_opt_.*")
_OUTSIDE_A_TRIAL = re.compile(rf"pid_file|user|log_.*|persistence.*|bind_interface|{_PLUGIN.pattern}")
_TRIAL_SECONDS = 10


class _Part(NamedTuple):
    """A listener's lines, a bridge's, or those that come before either in a file."""

    file: Path
    lines: list[list[str]]

    @property
    def is_ours(self) -> bool:
        return f"conf.d/{self.file.name}" in _NAMES


def files_for(system: System, source: Path, board: str, secret: str, pem: bytes | None) -> dict[str, bytes]:
    """Returns each file by its name under `FOLDER`. With no `pem`, seats are played on the plain port."""

    def shipped(*names: str) -> bytes:
        joined = b"".join((source / "mosquitto" / name).read_bytes() for name in names)
        return joined.replace(b"/v1/table/", f"/v1/{board}/".encode())

    with_seats = shipped("lumiboard_seats.acl", "lumiboard.acl")
    files = {
        "lumiboard.passwd": _accounts(system, secret),
        "lumiboard.acl": shipped("lumiboard.acl") if pem else with_seats,
        "conf.d/lumiboard.conf": shipped("lumiboard.conf"),
    }
    if pem:
        tls = shipped("lumiboard_tls.conf")
        files |= {"lumiboard.pem": pem, "lumiboard_tls.acl": with_seats, "conf.d/lumiboard_tls.conf": tls}
    return files


def obstacles(system: System, files: Mapping[str, bytes]) -> list[str]:
    """Returns why these files would break the owner's broker, or would not keep the seats' secrets on it."""
    parts = list(_parts(system, files))
    if not any(part.is_ours for part in parts):
        return [f"{FOLDER}/mosquitto.conf has no line `{_INCLUDE}`"]
    if found := [fault for part in parts if not part.is_ours and (fault := _fault(part))]:
        return found
    error = _trial(system, files)
    return [f"mosquitto would not start with Lumiboard's settings: {error}"] if error else []


def is_broken_by_ours(system: System) -> bool:
    """Returns whether the files that an earlier run has installed are what keeps mosquitto from starting."""
    paths = {name: system.path(FOLDER) / name for name in _NAMES}
    installed = {name: path.read_bytes() for name, path in paths.items() if path.exists()}
    without = {name: content for name, content in installed.items() if not name.endswith(".conf")}
    return bool(installed != without and _trial(system, installed) and not _trial(system, without))


def write(system: System, changes: Changes, files: Mapping[str, bytes]) -> None:
    """Makes `files` the only ones of Lumiboard's, but for any that the owner's own settings name."""
    named = {line[-1] for part in _parts(system, {}) for line in part.lines}
    is_first = not system.path(f"{FOLDER}/conf.d/lumiboard.conf").exists()
    if files and is_first and system.path(_DATABASE).exists():
        system.notes.append(
            "mosquitto has run here before, and now carries only Lumiboard's topics. If other programs use "
            f"it, add rules for theirs to {FOLDER}/lumiboard.acl, and again after each upgrade."
        )
    for name in reversed(_NAMES):
        if name not in files and f"{FOLDER}/{name}" not in named:
            changes.remove(f"{FOLDER}/{name}")
    for name in sorted(files, key=_NAMES.index):
        if name.endswith(".conf"):
            changes.write(f"{FOLDER}/{name}", files[name])
        else:
            # mosquitto wants these to be its own, and closed to everyone else.
            system.run("chown", "mosquitto:", changes.write(f"{FOLDER}/{name}", files[name], 0o600))


def remove(system: System) -> None:
    with Changes(system) as changes:
        write(system, changes, {})
        changes.commit()


def withdraw(system: System) -> None:
    """Removes only what mosquitto reads by itself, so that any accounts that the owner has added stay."""
    for name in reversed(_NAMES):
        if name.endswith(".conf"):
            (system.path(FOLDER) / name).unlink(missing_ok=True)


def _accounts(system: System, secret: str) -> bytes:
    """Returns the password file, with the board's account and any that its owner has added."""
    old = system.path(FOLDER) / "lumiboard.passwd"
    lines = old.read_bytes().splitlines() if old.exists() else []
    with TemporaryDirectory() as scratch:
        # Hashed in a file, because a password on the command line would show in ps.
        (file := Path(scratch, "accounts")).touch(0o600)
        file.write_text(f"lumiboard:{secret}\n", "utf-8")
        execute("mosquitto_passwd", "-U", file)
        others = (line + b"\n" for line in lines if not line.startswith(b"lumiboard:"))
        return file.read_bytes() + b"".join(others)


def _parts(system: System, ours: Mapping[str, bytes], file: Path | None = None) -> Iterator[_Part]:
    """Yields the settings in the order in which mosquitto would read them, if it had `ours`."""
    folder = system.path(FOLDER)
    planned = {folder / name: content for name, content in ours.items()}
    if file is None:
        file = folder / "mosquitto.conf"
        if not file.exists():
            planned[file] = _INCLUDE.encode()
    part = _Part(file, [])
    content = planned[file] if file in planned else b"" if part.is_ours else file.read_bytes()
    for words in map(str.split, content.decode(errors="surrogateescape").splitlines()):
        if not words or words[0].startswith("#"):
            continue
        if words[0] in ("listener", "connection", "include_dir") and part.lines:
            yield part
            part = _Part(file, [])
        if words[0] != "include_dir":
            part.lines.append(words)
        elif file == folder / "mosquitto.conf":
            included = system.path(" ".join(words[1:]))
            found = {*included.glob("*.conf"), *(path for path in planned if path.parent == included)} - {
                file
            }
            for path in sorted(found, key=lambda path: (path.name.lower(), path.name)):
                yield from _parts(system, ours, path)
    if part.lines:
        yield part


def _fault(part: _Part) -> str | None:
    """Returns how a part of the owner's stands in the way, if it does."""
    (key, *values), first = part.lines[0], f"`{' '.join(part.lines[0])}` in {part.file}"
    if key == "connection":
        return f"{first} is a bridge, which could pass the seats' secrets on"
    if key == "listener":
        if values and values[0] in map(str, _PORTS):
            return f"{first} takes a port that Lumiboard's settings open"
        if not any(["acl_file", f"{FOLDER}/{name}"] in part.lines for name in _ACLS):
            return f"{first} opens a port without Lumiboard's access rules"
    for words in part.lines:
        # Lumiboard's settings give each port its own rules, so rules for all ports would stop counting.
        is_for_all = key != "listener" and _ACCESS.fullmatch(words[0])
        is_rival = is_for_all or words[0] in ("port", "bind_address") or _PLUGIN.fullmatch(words[0])
        if is_rival and words != ["per_listener_settings", "true"]:
            return f"`{words[0]}` in {part.file} sets who may connect, or where"
    return None


def _trial(system: System, ours: Mapping[str, bytes]) -> str | None:
    """Starts mosquitto as it would be with `ours`, and returns any error. None if it cannot be tried.

    It has a network of its own, and no bridge, plug-in, log or database, so the working one is not disturbed.
    """
    with TemporaryDirectory() as scratch:
        copies = {f"{FOLDER}/{name}": Path(scratch, Path(name).name) for name in ours}
        for name, content in ours.items():
            copies[f"{FOLDER}/{name}"].write_bytes(content)
        (included := Path(scratch, "included")).mkdir()
        for number, part in enumerate(_parts(system, ours)):
            lines = [] if part.lines[0][0] == "connection" else part.lines
            text = "".join(_for_trial(system, words, copies, number) for words in lines)
            (included / f"{number:04}.conf").write_text(text, "utf-8", "surrogateescape")
        (main := Path(scratch, "main")).write_text(f"user root\nlog_dest stderr\ninclude_dir {included}\n")
        unshare = ("unshare", "--net") if system.is_real else ("unshare", "--net", "--map-root-user")
        command = (*unshare, "env", "PATH=/usr/sbin:/usr/local/sbin:/usr/bin", "mosquitto", "-c", str(main))
        with suppress(OSError), subprocess.Popen(command, stderr=subprocess.PIPE, errors="replace") as trial:
            (limit := threading.Timer(_TRIAL_SECONDS, trial.kill)).start()
            try:
                for line in trial.stderr or ():
                    if error := re.match(r"(?:\d+: )?(?:Error: )(.*)", line):
                        return error[1].rstrip(".")
                    if line.rstrip().endswith(" running"):
                        break
            finally:
                limit.cancel()
                trial.kill()
    return None


def _for_trial(system: System, words: list[str], copies: Mapping[str, Path], number: int) -> str:
    key, value = words[0], " ".join(words[1:])
    if _OUTSIDE_A_TRIAL.fullmatch(key):
        return ""
    if key == "listener" and value:
        # Its address is not on the trial's network, and port 0 means a socket file that is in use.
        value = f"{number + 1 if words[1] == '0' else words[1]} 0.0.0.0"
    elif key.endswith(("file", "path")):
        value = str(copies.get(value) or system.path(value))
    return f"{key} {value}\n"
