"""The `[mqtt]`, `[web]` and `[owner]` sections of the config."""

import re
from dataclasses import dataclass, field
from typing import Annotated
from urllib.parse import unquote

from msgspec import Meta, Struct

from engine.errors import LumiboardError

_Port = Annotated[int, Meta(ge=0, le=65535)]
_Text = Annotated[str, Meta(max_length=255)]
_Path = Annotated[str, Meta(max_length=4096)]
# The login reaches to the last @, so a password may hold any character.
_ADDRESS = re.compile(
    r"(?:(?P<scheme>[A-Za-z+]+)://)?(?:(?P<login>.*)@)?"
    r"(?:\[(?P<ipv6>[0-9A-Fa-f:.]+)\]|(?P<name>[\w.-]+))(?::(?P<port>[0-9]{1,5}))?(?P<path>/[\w./-]*)?"
)
_PLAIN_SCHEMES = ("mqtt", "tcp", "ws")
_TLS_SCHEMES = ("mqtts", "ssl", "tls", "wss")
_DEFAULT_PORTS = {(False, False): 1883, (False, True): 8883, (True, False): 80, (True, True): 443}
"""By whether it is a WebSocket, and whether it has TLS."""


@dataclass(frozen=True)
class BrokerAddress:
    """Where a broker is. As text it never shows the login."""

    host: str
    port: int
    tls: bool = False
    websocket_path: str = ""
    """Empty for MQTT straight over TCP."""
    user: str = field(default="", repr=False)
    password: str = field(default="", repr=False)

    def __str__(self) -> str:
        place = f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"
        return (
            f"{'wss' if self.tls else 'ws'}://{place}{self.websocket_path}" if self.websocket_path else place
        )


class MqttSettings(Struct, frozen=True, forbid_unknown_fields=True):
    """Which broker the board uses, and how it logs in."""

    broker: _Text = ""
    """HOST:PORT or URL of an outside broker. Empty embeds one."""
    port: _Port = 1883
    """The embedded broker's TCP port. 0 picks a free one."""
    ws_port: _Port = 9001
    """The embedded broker's WebSocket port. 0 picks a free one."""
    tls_port: _Port = 8883
    """The embedded broker's TLS port, while the board has TLS. 0 picks a free one."""
    has_acl: bool = False
    """The outside broker keeps clients out of each other's topics, so seats can be played through it."""
    user: _Text = ""
    password: _Text = ""
    password_file: _Path = ""
    """Read instead of `password`."""
    tls: bool = False
    ca_file: _Path = ""
    """The authority that signed the broker's certificate. Empty trusts the system's."""
    home_assistant: bool = False
    discovery_prefix: Annotated[str, Meta(pattern=r"^[A-Za-z0-9_-]{1,64}$")] = "homeassistant"

    def address(self) -> BrokerAddress:
        """Returns what `broker` says, with the other keys filling in what it leaves out."""
        found = _ADDRESS.fullmatch(self.broker.strip())
        scheme = (found["scheme"] or "mqtt").lower() if found else ""
        if found and scheme in (*_PLAIN_SCHEMES, *_TLS_SCHEMES):
            tls, is_websocket = self.tls or scheme in _TLS_SCHEMES, scheme in ("ws", "wss")
            port = int(found["port"] or _DEFAULT_PORTS[is_websocket, tls])
            path = found["path"] or ""
            if 0 < port < 65536 and (is_websocket or path in ("", "/")):
                user, _, password = (found["login"] or "").partition(":")
                host = found["ipv6"] or found["name"]
                websocket_path = (path or "/mqtt") if is_websocket else ""
                return BrokerAddress(host, port, tls, websocket_path, unquote(user), unquote(password))
        # It is not repeated, because any part of it could be a password.
        raise LumiboardError(
            "The broker's address cannot be read: write HOST:PORT, such as localhost:1883, or a URL such as "
            "mqtts://USER:PASSWORD@HOST:8883. A URL starts with mqtt, mqtts, ws or wss."
        )


class WebSettings(Struct, frozen=True, forbid_unknown_fields=True):
    """Where the pages are served."""

    host: Annotated[str, Meta(min_length=1, max_length=255)] = "127.0.0.1"
    """Where the pages and the embedded broker listen. 0.0.0.0 lets phones in."""
    port: _Port = 8080
    """0 picks a free one."""
    tls: bool = True
    """Beyond loopback, seats are played only over TLS."""
    https_port: _Port = 8443
    """0 picks a free one."""
    cert_file: _Path = ""
    """The owner's certificate. With none, the board makes its own."""
    key_file: _Path = ""
    """The certificate's key, unless that is in `cert_file` too."""
    names: Annotated[tuple[_Text, ...], Meta(max_length=16)] = ()
    """More host names that the pages answer to, besides addresses, localhost and the machine's own name."""
    url: _Text = ""
    """Where phones reach the board, if that is through a reverse proxy: the QR code then leads there."""

    def public_url(self) -> str:
        """Returns `url` with no page or slash at its end."""
        if self.url and not re.fullmatch(r"https?://[^\s/@?#]+(/[^\s?#]*)?", self.url):
            raise LumiboardError('[web] url is not an address: write it like "https://home.example/board".')
        return self.url.rstrip("/").removesuffix("/phone")


class OwnerSettings(Struct, frozen=True, forbid_unknown_fields=True):
    """Who may open the owner's page."""

    password_file: _Path = ""
    """Turns the page on. With none, only `play` has the page, and only for its own machine."""
