"""The `[mqtt]` and `[web]` sections of the config."""

import re
from typing import Annotated

from msgspec import Meta, Struct

from engine.errors import LumiboardError

_Port = Annotated[int, Meta(ge=0, le=65535)]
_Text = Annotated[str, Meta(max_length=255)]
_Path = Annotated[str, Meta(max_length=4096)]
_ADDRESS = re.compile(r"(?:\[(?P<ipv6>[0-9A-Fa-f:.]+)\]|(?P<name>[\w.-]+))(?::(?P<port>[0-9]{1,5}))?")


class MqttSettings(Struct, frozen=True, forbid_unknown_fields=True):
    broker: _Text = ""
    """HOST:PORT of an outside broker. Empty embeds one."""
    port: _Port = 1883
    """The embedded broker's TCP port. 0 picks a free one."""
    ws_port: _Port = 9001
    """The embedded broker's WebSocket port. 0 picks a free one."""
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

    def address(self) -> tuple[str, int]:
        """The outside broker's host and port."""
        found = _ADDRESS.fullmatch(self.broker.strip())
        port = int(found["port"] or (8883 if self.tls else 1883)) if found else 0
        if not found or not 0 < port < 65536:
            raise LumiboardError(
                f"The broker cannot be {self.broker!r:.60}: write HOST:PORT, such as localhost:1883."
            )
        return found["ipv6"] or found["name"], port


class WebSettings(Struct, frozen=True, forbid_unknown_fields=True):
    host: Annotated[str, Meta(min_length=1, max_length=255)] = "127.0.0.1"
    """Where the pages and the embedded broker listen. 0.0.0.0 lets phones in."""
    port: _Port = 8080
    """0 picks a free one."""
    names: Annotated[tuple[_Text, ...], Meta(max_length=16)] = ()
    """More host names that the pages answer to, besides addresses, localhost and the machine's own name."""
