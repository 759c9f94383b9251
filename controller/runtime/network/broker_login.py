"""Where a broker is and how the board logs in, checked before the first attempt."""

import socket
import ssl
from dataclasses import dataclass, field
from pathlib import Path

from paho.mqtt.client import Client, MQTTv5, MQTTv311, WebsocketConnectionError
from paho.mqtt.enums import CallbackAPIVersion

from controller.config.network import BrokerAddress, MqttSettings
from controller.runtime.network.addresses import is_loopback, own_hosts
from engine.errors import LumiboardError
from engine.textfile import read_text

_PASSWORD_BYTES = 4096
_CERTIFICATES_BYTES = 2**21


@dataclass(frozen=True)
class BrokerLogin:
    """All that paho needs to reach a broker, and the words for when it cannot."""

    address: BrokerAddress
    private: bool
    """The broker keeps clients out of each other's topics."""
    is_embedded: bool = False
    """The broker is the board's own, which speaks only MQTT 3.1.1 and serves no other board."""
    user: str = ""
    password: str = field(default="", repr=False)
    tls: ssl.SSLContext | None = None

    @classmethod
    def outside(cls, settings: MqttSettings) -> "BrokerLogin":
        """Returns the login for the broker in the settings. One in its URL wins over the other keys."""
        address = settings.address()
        user, password = address.user or settings.user, address.password or settings.password
        if settings.password_file and not address.password:
            text = read_text(Path(settings.password_file), _PASSWORD_BYTES, "[mqtt] password_file")
            password = text.strip("\r\n")
        if password and not user:
            raise LumiboardError("[mqtt] has a password but no user: set user too.")
        if settings.ca_file and not address.tls:
            raise LumiboardError("[mqtt] has a ca_file but tls is off: set tls = true, or remove ca_file.")
        tls = _tls_context(settings.ca_file) if address.tls else None
        return cls(address, settings.has_acl, user=user, password=password, tls=tls)

    @property
    def crosses_a_network_in_the_clear(self) -> bool:
        host = self.address.host.lower()
        return not (self.tls or is_loopback(host) or host in own_hosts())

    def new_client(self, client_id: str, *, mqtt5: bool) -> Client:
        path = self.address.websocket_path
        client = Client(
            CallbackAPIVersion.VERSION2,
            client_id,
            protocol=MQTTv5 if mqtt5 else MQTTv311,
            transport="websockets" if path else "tcp",
            reconnect_on_failure=False,
        )
        if path:
            client.ws_set_options(path)
        if self.user:
            client.username_pw_set(self.user, self.password or None)
        if self.tls:
            client.tls_set_context(self.tls)
        return client

    def __str__(self) -> str:
        return str(self.address)

    def unreachable(self, error: Exception) -> str:
        if isinstance(error, ssl.SSLCertVerificationError):
            cause = f"its certificate is not trusted ({error.verify_message.rstrip('.')})"
            return self.trouble(cause, "Check [mqtt] ca_file and the broker's name")
        if self.tls and isinstance(error, ssl.SSLError | ConnectionResetError):
            return self.trouble("it does not answer in TLS", "Check its port, and [mqtt] tls")
        if isinstance(error, WebsocketConnectionError):
            return self.trouble("it does not answer as a WebSocket", "Check its port and its path")
        if isinstance(error, socket.gaierror | UnicodeError):
            return self.trouble("its name is unknown", "Check the name and the network")
        cause = "connection refused" if isinstance(error, ConnectionRefusedError) else "no answer"
        return self.trouble(cause, "Check that it is running at that address")

    def refused(self, reason: str) -> str:
        return self.trouble(f"it refused the board ({reason.lower()})", "Check [mqtt] user and password")

    def trouble(self, cause: str, remedy: str) -> str:
        return (
            f"Cannot use the broker at {self}: {cause}. {remedy}. Play goes on, and the board keeps trying."
        )


def _tls_context(ca_file: str) -> ssl.SSLContext:
    if not ca_file:
        return ssl.create_default_context()
    text = read_text(Path(ca_file), _CERTIFICATES_BYTES, "[mqtt] ca_file")
    try:
        # Given nothing at all, Python would trust the system's authorities instead.
        context = ssl.create_default_context(cadata=text.encode("ascii", "ignore").decode() or "empty")
    except (ssl.SSLError, ValueError):
        raise LumiboardError(
            f"[mqtt] ca_file {ca_file} holds no certificate. Give a PEM file, with a BEGIN CERTIFICATE line."
        ) from None
    # From Python 3.13 this is on, and refuses an authority that was made as mosquitto's manual says.
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    return context
