"""The units and rules that are copied from the checkout's systemd folder, and the hotspot."""

import os
import re
import secrets
import uuid
from pathlib import Path

from controller.commands.installing.system import SETTINGS, Changes, System

COMMAND = "/usr/local/bin/lumiboard"
UNIT = "/etc/systemd/system/lumiboard.service"
NO_HOTSPOT = f"{SETTINGS}/no-hotspot"
NO_NETWORK_MANAGER = (
    "The hotspot needs NetworkManager, which is not running. Use Raspberry Pi OS Bookworm or later."
)
FILES = {
    "lumiboard.service": UNIT,
    "99-lumiboard.rules": "/etc/udev/rules.d/99-lumiboard.rules",
    "polkit/50-lumiboard.rules": "/etc/polkit-1/rules.d/50-lumiboard.rules",
    "wifi-powersave.conf": "/etc/NetworkManager/conf.d/lumiboard-wifi.conf",
}

_PROGRAM = "/opt/lumiboard/bin/lumiboard"
_PROFILE = "/etc/NetworkManager/system-connections/lumiboard-hotspot.nmconnection"
_STARTERS = ("lumiboard-hotspot.timer", "lumiboard-portal.socket")
_UNITS = (*_STARTERS, "lumiboard-hotspot.service", "lumiboard-portal.service")
_HOTSPOT_FILES = {
    "hotspot/fall-back.sh": "/usr/local/lib/lumiboard/hotspot-fall-back",
    "hotspot/dnsmasq.conf": "/etc/NetworkManager/dnsmasq-shared.d/lumiboard.conf",
    **{f"hotspot/{unit}": f"/etc/systemd/system/{unit}" for unit in _UNITS},
}
# No letter that looks like a digit.
_LETTERS = "abcdefghjkmnpqrstuvwxyz"


def write_files(changes: Changes, source: Path, files: dict[str, str] = FILES) -> None:
    for name, target in files.items():
        changes.write(target, (source / name).read_bytes(), 0o755 if name.endswith(".sh") else 0o644)


def link_command(system: System) -> None:
    if not (link := system.path(COMMAND)).is_symlink() or str(link.readlink()) != _PROGRAM:
        link.parent.mkdir(parents=True, exist_ok=True)
        link.unlink(missing_ok=True)
        link.symlink_to(_PROGRAM)


def is_hotspot_declined(system: System) -> bool:
    return os.path.lexists(system.path(NO_HOTSPOT))


def write_hotspot(system: System, changes: Changes, source: Path) -> None:
    """Writes the hotspot's files. A profile that is there keeps its name and its password."""
    write_files(changes, source, _HOTSPOT_FILES)
    changes.remove(NO_HOTSPOT, as_service=True)
    if not (profile := system.path(_PROFILE)).exists() or not profile.stat().st_size:
        password = "".join(secrets.choice(_LETTERS) for _ in range(12))
        template = (source / "hotspot" / profile.name).read_text("utf-8")
        # NetworkManager ignores a profile that others can read.
        changes.write(profile, template.format(uuid=uuid.uuid4(), password=password).encode(), 0o600)
    elif not re.search(rb"(?m)^channel=", kept := profile.read_bytes()):
        # Left to itself, NetworkManager may pick a channel that the country forbids, and then not start.
        changes.write(profile, re.sub(rb"(?m)^band=bg$", rb"\g<0>\nchannel=6", kept), 0o600)


def start_hotspot(system: System) -> None:
    system.attempt("nmcli", "connection", "load", _PROFILE)
    system.attempt("systemctl", "enable", "--now", *_STARTERS)
    system.attempt("systemctl", "try-restart", "lumiboard-portal.service")
    profile = dict(re.findall(r"(?m)^(ssid|psk)=(.*)", system.path(_PROFILE).read_text("utf-8", "replace")))
    password = f"the password {profile['psk']}" if "psk" in profile else "no password of its own"
    system.notes.append(
        f"With no known Wi-Fi, the Pi becomes the hotspot {profile.get('ssid')}, with {password}. "
        "On it, open http://10.42.0.1 to play or to reach the owner's page."
    )


def remove_hotspot(system: System) -> None:
    files = [path for path in map(system.path, (*_HOTSPOT_FILES.values(), _PROFILE)) if path.exists()]
    # One by one, since an earlier release has only some, and systemctl refuses a list with a missing one.
    for unit in _UNITS:
        if any(path.name == unit for path in files):
            system.attempt("systemctl", *(("disable", "--now") if unit in _STARTERS else ("stop",)), unit)
    for path in files:
        path.unlink()
        if path.parent.name == "lumiboard" and not any(path.parent.iterdir()):
            path.parent.rmdir()
    if files:
        system.attempt("systemctl", "daemon-reload")
        system.succeeds("nmcli", "connection", "reload")
