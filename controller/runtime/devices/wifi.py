"""Lists and joins Wi-Fi networks through NetworkManager. It uses D-Bus, so no command line has a password.

A network's name is up to 32 bytes of any kind. Here it is text, with `\\xNN` for each byte that cannot be
shown, and `join` takes it back in that form.
"""

import configparser
import os
import re
import subprocess
import threading
import time
import uuid
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Literal, NamedTuple

import jeepney  # type: ignore[import-untyped]
from jeepney.io.blocking import open_dbus_connection  # type: ignore[import-untyped]

from engine.errors import LumiboardError

_HOTSPOT = "lumiboard-hotspot"
# The fall-back script leaves the radio alone while a profile of this name is being tried.
_TRIAL = "lumiboard-trial"
_CONFIG = Path("/etc/NetworkManager")
_NETPLAN = Path("/etc/netplan")

_CALL_SECONDS = 5.0
_SCAN_SECONDS = 4.0
_JOIN_SECONDS = 45.0
_RETURN_SECONDS = 15.0
_POLL_SECONDS = 0.1

# NetworkManager's names and numbers, from its nm-dbus-interface.h.
_NM = "org.freedesktop.NetworkManager"
_ROOT = "/org/freedesktop/NetworkManager"
_NOTHING = "/"
_WIRELESS, _SECURITY = "802-11-wireless", "802-11-wireless-security"
_TYPE_WIFI = 2
_MODE_HOTSPOT = 3
_DEVICE_DISCONNECTED, _DEVICE_WANTS_ADDRESS, _DEVICE_CONNECTED, _DEVICE_FAILED = 30, 70, 100, 120
_ACTIVATING, _ACTIVATED = 1, 2
_REASON_NOT_FOUND = 53
_REASONS_REFUSED = (7, 8)  # no secrets, supplicant disconnected
_KEY_FLAGS = {"wpa-psk": 0x100, "sae": 0x400, "owe": 0x800}
_PRIVACY_FLAG = 0x1
_TO_DISK = 0x1
_MAX_PRIORITY = 999
_POWER_SAVING_OFF = 2

Code = Literal[
    "no_manager",
    "no_radio",
    "not_allowed",
    "bad_name",
    "bad_password",
    "wrong_password",
    "not_found",
    "failed",
]
# A profile's settings by group and key. Each value is a D-Bus variant: a signature and the value itself.
_Settings = dict[str, dict[str, tuple[str, Any]]]
_joining = threading.Lock()


class Network(NamedTuple):
    """A network in reach. `strength` is a percentage."""

    name: str
    strength: int
    is_open: bool


class WifiState(NamedTuple):
    """What the radio is doing. `connected_to` is "" with no network, and also as a hotspot."""

    connected_to: str
    is_hotspot: bool
    networks: list[Network]


class WifiError(LumiboardError):
    """The Wi-Fi cannot be read or changed. `code` says why, for a page to put in its own words."""

    def __init__(self, code: Code, message: str) -> None:
        super().__init__(message)
        self.code = code


class _Point(NamedTuple):
    """An access point in reach."""

    ssid: bytes
    strength: int
    security: str
    """NetworkManager's `key-mgmt`, "open", or "other"."""


class _Profile(NamedTuple):
    """A Wi-Fi connection that NetworkManager knows."""

    path: str
    name: str
    ssid: bytes
    is_client: bool
    priority: int
    power_saving: int


class _Trial(NamedTuple):
    """What came of trying a network."""

    path: str
    is_up: bool
    was_let_in: bool
    reason: int | None
    """Why NetworkManager gave up, if it has."""


def state() -> WifiState:
    """Returns the networks in reach, strongest first. A hotspot cannot scan, and may list none."""
    with _manager() as manager:
        radio = manager.radio()
        if manager.read(radio, "Device.Wireless")["Mode"] != _MODE_HOTSPOT:
            with suppress(WifiError):
                manager.scan(radio)
        networks: dict[bytes, Network] = {}
        for ssid, strength, security in manager.points(radio):
            networks.setdefault(ssid, Network(_name_of(ssid), strength, security in ("open", "owe")))
        active = manager.active_profile(radio)
        if not active or manager.read(radio, "Device")["State"] != _DEVICE_CONNECTED:
            return WifiState("", False, list(networks.values()))
        name = _name_of(active.ssid) if active.is_client else ""
        return WifiState(name, not active.is_client, list(networks.values()))


def check(name: str, password: str) -> None:
    """Raises `WifiError` for a name or password that Wi-Fi cannot take. An open network has no password."""
    if re.search("[\ud800-\udfff]", name) or not 1 <= len(_ssid_of(name)) <= 32:
        raise WifiError("bad_name", "A Wi-Fi name has 1 to 32 characters, or fewer if it has accents.")
    if re.search("[\0-\x1f\ud800-\udfff]", password) or not (
        8 <= len(password.encode()) <= 63 or re.fullmatch("|[0-9a-fA-F]{64}", password)
    ):
        raise WifiError("bad_password", "A Wi-Fi password has 8 to 63 characters, on one line.")


def join(name: str, password: str) -> None:
    """Joins a network and saves it, in about a minute at most. On failure the former connection comes back.

    Until it has worked, the profile is volatile: NetworkManager forgets it when it fails, even if this
    process has been killed, and it never reaches the disk.
    """
    check(name, password)
    if not _joining.acquire(blocking=False):
        raise WifiError("failed", "The board is already trying to join a network: wait a minute.")
    try:
        with _manager() as manager:
            radio = manager.radio()
            former, activation = manager.active_profile(radio), manager.activation(radio)
            try:
                _join(manager, radio, _ssid_of(name), password)
            except WifiError:
                with suppress(WifiError):
                    _go_back(manager, radio, former, activation)
                raise
    finally:
        _joining.release()


def power_saving() -> bool | None:
    """Returns whether the radio saves power now, or will when it next connects. None if that is unknown."""
    try:
        with _manager() as manager:
            radio = manager.radio()
            interface, active = manager.read(radio, "Device")["Interface"], manager.active_profile(radio)
        config = configparser.ConfigParser(strict=False, interpolation=None)
        config.read([_CONFIG / "NetworkManager.conf", *sorted(_CONFIG.glob("conf.d/*.conf"))], "utf-8")
    except (WifiError, OSError, ValueError, configparser.Error):
        return None
    # Left to itself, the Pi's driver saves power.
    default = config.get("connection", "wifi.powersave", fallback="")
    if str(active.power_saving if active and active.power_saving else default) not in (
        str(_POWER_SAVING_OFF),
        "disable",
    ):
        return True
    with suppress(OSError, subprocess.SubprocessError):
        path = {"PATH": f"{os.environ.get('PATH', os.defpath)}:/usr/sbin"}
        command = ["iw", "dev", interface, "get", "power_save"]
        return b": on" in subprocess.run(command, env=path, capture_output=True, timeout=2).stdout
    return False


def has_hotspot() -> bool | None:
    """Returns whether NetworkManager has the hotspot's profile, or None if it cannot be asked."""
    with suppress(WifiError), _manager() as manager:
        return any(profile.name == _HOTSPOT for profile in manager.profiles())
    return None


def emptied_profiles() -> list[Path]:
    """Returns the netplan files of saved networks that a power cut has left empty, as it can on Trixie."""
    emptied = []
    with suppress(OSError):
        for path in sorted(_NETPLAN.glob("90-NM-*.yaml")):
            # Only root may read them, but anyone may see their size.
            with suppress(OSError):
                if not path.stat().st_size:
                    emptied.append(path)
    return emptied


def _name_of(ssid: bytes) -> str:
    def escaped(match: re.Match[str]) -> str:
        return "".join(f"\\x{byte:02x}" for byte in match[0].encode(errors="surrogateescape"))

    text = ssid.decode(errors="surrogateescape")
    return re.sub(r"[\0-\x1f\x7f-\x9f\udc80-\udcff]|\\(?=x[0-9a-f]{2})", escaped, text)


def _ssid_of(name: str) -> bytes:
    return re.sub(rb"\\x([0-9a-f]{2})", lambda match: bytes([int(match[1], 16)]), name.encode())


def _join(manager: "_Manager", radio: str, ssid: bytes, password: str) -> None:
    deadline = time.monotonic() + _JOIN_SECONDS
    clients = [profile for profile in manager.profiles() if profile.is_client]
    priority = min(_MAX_PRIORITY, 1 + max([0, *(profile.priority for profile in clients)]))
    security = _security(manager.points(radio), ssid, password) or ("wpa-psk" if password else "open")
    for is_last in (False, True):
        settings = _settings(ssid, security, password, priority)
        with manager.trial(radio, settings, deadline) as trial:
            # A hidden network, or any network from a hotspot, is seen only once it has been tried.
            seen = _security(manager.points(radio), ssid, password)
            if seen and seen != security and not is_last:
                security = seen
                continue
            if not trial.is_up:
                raise _failure(trial, bool(seen), bool(password))
            settings["connection"]["id"] = ("s", f"Wi-Fi {_name_of(ssid)}")
            manager.save(trial.path, settings)
            break
    for profile in clients:
        if profile.ssid == ssid:
            # One that stays has a lower priority.
            with suppress(WifiError):
                manager.call(profile.path, "Settings.Connection.Delete")


def _security(points: list[_Point], ssid: bytes, password: str) -> str | None:
    """Returns how to join a network, or None if it is not in sight. Raises if it cannot be joined so."""
    offered = {point.security for point in points if point.ssid == ssid}
    if not offered:
        return None
    # WPA2 comes first, as not every Pi's radio has WPA3.
    for security in ("wpa-psk", "sae") if password else ("open", "owe"):
        if security in offered:
            return security
    if offered == {"other"}:
        raise WifiError("failed", "That network asks for a user name, or uses WEP: choose another.")
    if password:
        raise WifiError("bad_password", "That network is open: leave the password empty.")
    raise WifiError("wrong_password", "That network needs a password.")


def _settings(ssid: bytes, security: str, password: str, priority: int) -> _Settings:
    settings: _Settings = {
        "connection": {
            "id": ("s", _TRIAL),
            "uuid": ("s", str(uuid.uuid4())),
            "type": ("s", _WIRELESS),
            "autoconnect-priority": ("i", priority),
        },
        # Asking by name finds any network, and a hidden one can be in the list of those in reach.
        _WIRELESS: {"ssid": ("ay", ssid), "mode": ("s", "infrastructure"), "hidden": ("b", True)},
        # Phones are given the board's IPv4 address, so IPv6 alone is no success.
        "ipv4": {"method": ("s", "auto"), "may-fail": ("b", False)},
        "ipv6": {"method": ("s", "auto")},
    }
    if security != "open":
        settings[_SECURITY] = {"key-mgmt": ("s", security)} | ({"psk": ("s", password)} if password else {})
    return settings


def _failure(trial: _Trial, is_in_sight: bool, has_password: bool) -> WifiError:
    if trial.was_let_in:
        return WifiError("failed", "The network gave the board no address: check the router.")
    # With WPA3, a wrong password ends as if there were no such network, or does not end in time.
    gave_up = trial.reason in (None, _REASON_NOT_FOUND)
    if has_password and (trial.reason in _REASONS_REFUSED or (gave_up and is_in_sight)):
        return WifiError("wrong_password", "The network did not take that password.")
    if gave_up and not is_in_sight:
        return WifiError("not_found", "No network of that name is in reach: check its spelling and its band.")
    cause = "it did not answer" if gave_up else f"NetworkManager's reason {trial.reason}"
    return WifiError("failed", f"The network did not let the board in ({cause}).")


def _go_back(manager: "_Manager", radio: str, former: _Profile | None, activation: str) -> None:
    """Brings back the former connection, unless it was never left, and the hotspot if that fails."""
    if former and manager.activation(radio) == activation:
        return
    hotspots = [profile for profile in manager.profiles() if profile.name == _HOTSPOT and profile != former]
    for profile in filter(None, (former, *hotspots)):
        with suppress(WifiError):
            (activation,) = manager.call(_ROOT, "ActivateConnection", "ooo", profile.path, radio, _NOTHING)
            if manager.comes_up(activation, time.monotonic() + _RETURN_SECONDS):
                return


@contextmanager
def _manager() -> Iterator["_Manager"]:
    try:
        bus = open_dbus_connection("SYSTEM", auth_timeout=_CALL_SECONDS)
    except (OSError, ValueError, RuntimeError) as error:
        raise WifiError("no_manager", f"NetworkManager cannot be reached over D-Bus ({error}).") from None
    with bus:
        yield _Manager(bus)


class _Manager:
    """NetworkManager's D-Bus objects, by their paths. Every fault is a `WifiError`."""

    def __init__(self, bus: Any) -> None:
        self._bus = bus
        self._saved: set[str] = set()

    def call(self, path: str, method: str, signature: str | None = None, *arguments: object) -> Any:
        interface, _, member = f"{_NM}.{method}".rpartition(".")
        address = jeepney.DBusAddress(path, _NM, interface)
        return self._send(jeepney.new_method_call(address, member, signature, arguments))

    def read(self, path: str, interface: str) -> dict[str, Any]:
        """Returns an object's properties."""
        (values,) = self._send(
            jeepney.Properties(jeepney.DBusAddress(path, _NM, f"{_NM}.{interface}")).get_all()
        )
        return _plain(values)

    def _send(self, message: Any, seconds: float | None = None) -> Any:
        # Starting NetworkManager beside another network manager could cut the Pi off.
        message.header.flags |= jeepney.MessageFlag.no_auto_start
        try:
            reply = self._bus.send_and_get_reply(message, timeout=seconds or _CALL_SECONDS)
        except OSError:
            raise WifiError("no_manager", "NetworkManager does not answer: restart the Pi.") from None
        if reply.header.message_type is not jeepney.MessageType.error:
            return reply.body
        # The error's text is left out, since it may quote a setting.
        error = reply.header.fields[jeepney.HeaderFields.error_name].rpartition(".")[2]
        if error in ("ServiceUnknown", "NameHasNoOwner", "NoReply"):
            raise WifiError("no_manager", "NetworkManager is not running.")
        if error in ("PermissionDenied", "AccessDenied"):
            raise WifiError(
                "not_allowed", "The board may not change the Wi-Fi: run `sudo systemd/install.sh`."
            )
        raise WifiError("failed", f"NetworkManager refused ({error}).")

    def radio(self) -> str:
        """Returns the Wi-Fi device that is in use, or else one that can be."""
        radios = []
        for path in self.call(_ROOT, "GetDevices")[0]:
            with _unless_gone():
                device = self.read(path, "Device")
                if device["DeviceType"] == _TYPE_WIFI and device["State"] >= _DEVICE_DISCONNECTED:
                    radios.append((device["ActiveConnection"] == _NOTHING, path))
        if not radios:
            raise WifiError("no_radio", "There is no usable Wi-Fi radio: set the country with raspi-config.")
        return str(min(radios)[1])

    def scan(self, radio: str) -> None:
        last, deadline = self.read(radio, "Device.Wireless")["LastScan"], time.monotonic() + _SCAN_SECONDS
        self.call(radio, "Device.Wireless.RequestScan", "a{sv}", {})
        while self.read(radio, "Device.Wireless")["LastScan"] == last and time.monotonic() < deadline:
            time.sleep(_POLL_SECONDS)

    def points(self, radio: str) -> list[_Point]:
        """Returns the access points in reach that give a name, strongest first."""
        points, wifi = [], self.read(radio, "Device.Wireless")
        itself = wifi["ActiveAccessPoint"] if wifi["Mode"] == _MODE_HOTSPOT else _NOTHING
        for path in wifi["AccessPoints"]:
            with _unless_gone():
                point = self.read(path, "AccessPoint")
                keys = point["WpaFlags"] | point["RsnFlags"]
                otherwise = "other" if point["Flags"] & _PRIVACY_FLAG else "open"
                security = next((name for name, flag in _KEY_FLAGS.items() if keys & flag), otherwise)
                # For a network that it has not found yet, NetworkManager makes up a point with no address.
                if path != itself and point["HwAddress"] and any(point["Ssid"]):
                    points.append(_Point(point["Ssid"], point["Strength"], security))
        return sorted(points, key=lambda point: -point.strength)

    def profiles(self) -> list[_Profile]:
        """Returns the Wi-Fi profiles."""
        profiles = []
        for path in self.call(f"{_ROOT}/Settings", "Settings.ListConnections")[0]:
            with _unless_gone():
                (settings,) = self.call(path, "Settings.Connection.GetSettings")
                if wifi := _plain(settings.get(_WIRELESS, {})):
                    about = _plain(settings["connection"])
                    is_client = wifi.get("mode", "infrastructure") == "infrastructure"
                    priority, saving = about.get("autoconnect-priority", 0), wifi.get("powersave", 0)
                    profiles.append(_Profile(path, about["id"], wifi["ssid"], is_client, priority, saving))
        return profiles

    def activation(self, radio: str) -> str:
        """Returns the radio's active connection. It has a new path each time that a profile is started."""
        return str(self.read(radio, "Device")["ActiveConnection"])

    def active_profile(self, radio: str) -> _Profile | None:
        if (activation := self.activation(radio)) != _NOTHING:
            with _unless_gone():
                path = self.read(activation, "Connection.Active")["Connection"]
                return next((profile for profile in self.profiles() if profile.path == path), None)
        return None

    def comes_up(self, activation: str, deadline: float) -> bool:
        with _unless_gone():
            while (now := self.read(activation, "Connection.Active")["State"]) <= _ACTIVATING:
                if time.monotonic() > deadline:
                    break
                time.sleep(_POLL_SECONDS)
            return bool(now == _ACTIVATED)
        return False

    @contextmanager
    def trial(self, radio: str, settings: _Settings, deadline: float) -> Iterator[_Trial]:
        """Tries a volatile profile, and tells how that went. Unless it is then saved, it is deleted."""
        # Only a signal has the reason for a failure: the device's own is overwritten at once.
        rule = jeepney.MatchRule(type="signal", interface=f"{_NM}.Device", member="StateChanged", path=radio)
        self._send(jeepney.message_bus.AddMatch(rule))
        with self._bus.filter(rule, queue=deque()) as signals:
            arguments = (settings, radio, _NOTHING, {"persist": ("s", "volatile")})
            path, activation, _ = self.call(
                _ROOT, "AddAndActivateConnection2", "a{sa{sv}}ooa{sv}", *arguments
            )
            signals.clear()
            try:
                is_up = self.comes_up(activation, deadline)
                reasons = {new: reason for new, _, reason in (signal.body for signal in signals)}
                yield _Trial(path, is_up, _DEVICE_WANTS_ADDRESS in reasons, reasons.get(_DEVICE_FAILED))
            finally:
                if path not in self._saved:
                    with suppress(WifiError):
                        self.call(path, "Settings.Connection.Delete")

    def save(self, path: str, settings: _Settings) -> None:
        address = jeepney.DBusAddress(path, _NM, f"{_NM}.Settings.Connection")
        message = jeepney.new_method_call(address, "Update2", "a{sa{sv}}ua{sv}", (settings, _TO_DISK, {}))
        # On Trixie this runs netplan, which is slow on a small Pi.
        self._send(message, 4 * _CALL_SECONDS)
        self._saved.add(path)


def _plain(variants: dict[str, tuple[str, Any]]) -> dict[str, Any]:
    return {name: value for name, (_, value) in variants.items()}


@contextmanager
def _unless_gone() -> Iterator[None]:
    """Skips an object that has gone since it was listed, or that is another user's."""
    try:
        yield
    except WifiError as error:
        if error.code == "no_manager":
            raise
