"""A NetworkManager with one radio, on the stand-in Pi's own system bus. It starts as the hotspot.

Its states, reasons and rights follow what NetworkManager 1.42 did with the kernel's simulated radios.
"""

import itertools
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from jeepney import DBusAddress, HeaderFields, MessageType, new_error, new_method_return, new_signal

from tests.hardware.standin.bus import service_on_bus_of

NM = "org.freedesktop.NetworkManager"
ROOT = "/org/freedesktop/NetworkManager"
CABLE, RADIO = f"{ROOT}/Devices/1", f"{ROOT}/Devices/2"
WIFI, SECURITY = "802-11-wireless", "802-11-wireless-security"
HOTSPOT = "lumiboard-hotspot"
_KEY_FLAGS = {"": 0, "wpa-psk": 0x188, "sae": 0x488, "wpa-eap": 0x288}
_UNAVAILABLE, _DISCONNECTED, _CONFIGURING, _WANTS_ADDRESS, _CONNECTED, _FAILED = 20, 30, 50, 70, 100, 120


@dataclass
class Router:
    ssid: bytes
    password: str = ""
    strength: int = 50
    security: str = "wpa-psk"
    is_hidden: bool = False
    gives_address: bool = True
    hangs_in: int = 0
    """A device state that a join never gets past."""


@dataclass
class Profile:
    settings: dict
    storage: str = "disk"

    def get(self, group, key, default=None):
        return self.settings.get(group, {}).get(key, ("", default))[1]

    @property
    def name(self):
        return self.get("connection", "id")


class _RefusedError(Exception):
    pass


class NetworkManager:
    def __init__(self):
        self.routers = [
            Router(b"Home", "correct horse", 60),
            Router(b"Home", "correct horse", 82),
            Router(b"Next door", "battery staple", 35, "sae"),
            Router("Café".encode(), "", 48, ""),
            Router(b"Attic", "under the roof", 40, is_hidden=True),
        ]
        self.has_radio = True
        self.seconds_to_join = 0.05
        self.refused = set()
        """Rights that polkit refuses, such as "network-control", and methods that fail, such as "Update2"."""
        self.rights_used = set()
        self.profiles = {}
        self.started = []
        """The name of each profile that has been started."""
        self.scans = 0
        self._numbers = itertools.count(1)
        self._asked_for = set()
        self._active = self._activation = self._due = None
        self._state = _DISCONNECTED
        self.connect(self.add_profile(HOTSPOT, b"Lumiboard", "made for this board", mode="ap"))

    @property
    def connected(self):
        """The name of the profile that is up: HOTSPOT, "Wi-Fi Home" after a join, or None."""
        return self.profiles[self._active].name if self._state == _CONNECTED else None

    @property
    def saved(self):
        """The password of each network that is on the disk, by its SSID, leaving out the hotspot."""
        kept = [each for each in self.profiles.values() if each.storage == "disk" and each.name != HOTSPOT]
        return {each.get(WIFI, "ssid"): each.get(SECURITY, "psk", "") for each in kept}

    def add_profile(self, name, ssid, password, mode="infrastructure", priority=0):
        settings = {
            "connection": {"id": ("s", name), "autoconnect-priority": ("i", priority)},
            WIFI: {"ssid": ("ay", ssid), "mode": ("s", mode)},
            SECURITY: {"key-mgmt": ("s", "wpa-psk"), "psk": ("s", password)},
        }
        return self._add(Profile(settings))

    def connect(self, path):
        """Has a profile up already, or none."""
        self._active, self._state = path, _CONNECTED if path else _DISCONNECTED
        self._activation = path and f"{ROOT}/ActiveConnection/{next(self._numbers)}"

    def serve(self, connection):
        self._connection = connection
        with suppress(ConnectionError), connection:
            while True:
                if self._due and time.monotonic() >= self._due:
                    self._finish()
                with suppress(TimeoutError):
                    call = connection.receive(timeout=self._due and max(0, self._due - time.monotonic()))
                    if call.header.message_type is MessageType.method_call:
                        connection.send(self._reply(call))

    def _reply(self, call):
        path, member = call.header.fields[HeaderFields.path], call.header.fields[HeaderFields.member]
        try:
            if member in self.refused:
                raise _RefusedError(f"{NM}.Settings.Failed")
            return new_method_return(call, *(getattr(self, member)(path, *call.body) or ()))
        except KeyError:
            return new_error(call, "org.freedesktop.DBus.Error.UnknownMethod")
        except _RefusedError as error:
            # The worst that an error's text could do is to quote the whole call.
            return new_error(call, str(error), "s", (repr(call.body),))

    def GetDevices(self, _):
        return "ao", ([CABLE, RADIO],)

    def GetAll(self, path, interface):
        active = self.profiles.get(self._active)
        is_hotspot = active and active.name == HOTSPOT
        # The hotspot is listed like any other network, and so is one that is being looked for.
        own = active and Router(active.get(WIFI, "ssid"), strength=0)
        is_made_up = own and (is_hotspot or self._state == _CONFIGURING)
        points = {
            f"{ROOT}/AccessPoint/{number}": {
                "Ssid": ("ay", router.ssid if self._is_seen(router) else b""),
                "HwAddress": ("s", "" if router is own and not is_hotspot else f"02:00:00:00:00:{number:02}"),
                "Strength": ("y", router.strength),
                "Flags": ("u", int(bool(router.security))),
                "WpaFlags": ("u", 0),
                "RsnFlags": ("u", _KEY_FLAGS[router.security]),
            }
            for number, router in enumerate([own, *self.routers] if is_made_up else self.routers)
        }
        objects = {
            (CABLE, "Device"): {"DeviceType": ("u", 1), "State": ("u", _CONNECTED)},
            (RADIO, "Device"): {
                "DeviceType": ("u", 2),
                "Interface": ("s", "standin0"),
                "State": ("u", self._state if self.has_radio else _UNAVAILABLE),
                "ActiveConnection": ("o", self._activation or "/"),
            },
            (RADIO, "Device.Wireless"): {
                "Mode": ("u", 3 if is_hotspot else 2),
                "ActiveAccessPoint": ("o", f"{ROOT}/AccessPoint/0" if is_made_up else "/"),
                "LastScan": ("x", self.scans),
                "AccessPoints": ("ao", list(points)),
            },
            (self._activation, "Connection.Active"): {
                "Connection": ("o", self._active),
                "State": ("u", 2 if self._state == _CONNECTED else 1),
            },
        } | {(point, "AccessPoint"): values for point, values in points.items()}
        return "a{sv}", (objects[path, interface.removeprefix(f"{NM}.")],)

    def RequestScan(self, _, options):
        self._need("wifi.scan")
        self.scans += 1

    def ListConnections(self, _):
        return "ao", (list(self.profiles),)

    def GetSettings(self, path):
        return "a{sa{sv}}", (self.profiles[path].settings | {SECURITY: {}},)

    def AddAndActivateConnection2(self, _, settings, device, point, options):
        self._need("network-control", "settings.modify.system")
        path = self._add(Profile(settings, options.get("persist", ("s", "disk"))[1]))
        return "ooa{sv}", (path, self._start(path), {})

    def ActivateConnection(self, _, path, device, point):
        self._need("network-control", *["wifi.share.protected"] * (self.profiles[path].name == HOTSPOT))
        return "o", (self._start(path),)

    def Update2(self, path, settings, flags, arguments):
        self._need("settings.modify.system")
        profile = self.profiles[path]
        self.profiles[path] = Profile(settings or profile.settings, "disk" if flags & 1 else profile.storage)
        return "a{sv}", ({},)

    def Delete(self, path):
        self._need("settings.modify.system")
        del self.profiles[path]
        if path == self._active:
            self._stop()

    def _need(self, *rights):
        self.rights_used.update(f"{NM}.{right}" for right in rights)
        if self.refused.intersection(rights):
            raise _RefusedError(f"{NM}.PermissionDenied")

    def _add(self, profile):
        path = f"{ROOT}/Settings/{next(self._numbers)}"
        self.profiles[path] = profile
        return path

    def _is_seen(self, router):
        return not router.is_hidden or router.ssid in self._asked_for

    def _start(self, path):
        self._stop()
        self.started.append(self.profiles[path].name)
        self._active, self._activation = path, f"{ROOT}/ActiveConnection/{next(self._numbers)}"
        self._due = time.monotonic() + self.seconds_to_join
        self._enter(_CONFIGURING)
        return self._activation

    def _stop(self):
        self._enter(_DISCONNECTED)
        if self._active in self.profiles and self.profiles[self._active].storage == "volatile":
            del self.profiles[self._active]
        self._active = self._activation = self._due = None

    def _finish(self):
        profile, self._due = self.profiles[self._active], None
        if profile.name == HOTSPOT:
            return self._enter(_CONNECTED)
        wanted = profile.get(WIFI, "ssid"), profile.get(SECURITY, "key-mgmt", "")
        if profile.get(WIFI, "hidden"):
            self._asked_for.add(wanted[0])
        router = next((r for r in self.routers if self._is_seen(r) and (r.ssid, r.security) == wanted), None)
        if not router:
            return self._fail(53)
        if router.hangs_in:
            return self._enter(router.hangs_in)
        if router.password != profile.get(SECURITY, "psk", ""):
            return self._fail(53 if router.security == "sae" else 7)
        self._enter(_WANTS_ADDRESS)
        return self._enter(_CONNECTED) if router.gives_address else self._fail(5)

    def _fail(self, reason):
        self._enter(_FAILED, reason)
        self._stop()

    def _enter(self, state, reason=0):
        emitter = DBusAddress(RADIO, interface=f"{NM}.Device")
        self._connection.send(new_signal(emitter, "StateChanged", "uuu", (state, self._state, reason)))
        self._state = state


@contextmanager
def network_manager_of(pi):
    """`pi` is a StandInPi, or anything else whose `environment` has a DBUS_SYSTEM_BUS_ADDRESS."""
    with service_on_bus_of(pi, NM, NetworkManager()) as manager:
        yield manager
