"""Runs all of the board's networking behind one object. The slow libraries load only in `start`."""

import secrets
import socket
from collections.abc import Callable, Iterable
from contextlib import AsyncExitStack, ExitStack
from typing import TYPE_CHECKING

from controller.config import Config
from controller.config.network import BrokerAddress
from controller.payloads import Message
from controller.runtime.network import topics
from controller.runtime.network.addresses import LOOPBACK, is_loopback, listen, reachable_host
from controller.runtime.network.gate import Gate
from controller.runtime.workers import Inbox

if TYPE_CHECKING:
    from ssl import SSLContext

    from aiohttp.typedefs import Handler
    from aiohttp.web import AbstractRouteDef

    from controller.runtime.network.mqtt import MqttSide
    from controller.runtime.web.hub import Hub


class Network:
    """Starts and stops the web server and MQTT, and publishes each message to both."""

    def __init__(
        self,
        config: Config,
        inbox: Inbox,
        has_seat: Callable[[str], bool],
        *,
        simulator_routes: "Iterable[AbstractRouteDef] | None" = None,
    ) -> None:
        self._config, self._post, self._simulator_routes = config, inbox.post, simulator_routes
        self._gate = Gate(inbox.post, inbox.post_last, has_seat)
        # A guessable id would let anyone push the board off its broker.
        self._client_id = f"lumiboard{secrets.token_hex(16)}"
        self._running = ExitStack()
        self._sides: tuple[MqttSide, Hub] | None = None
        self._mqtt: MqttSide | None = None
        """Set before the pages are served, unlike `_sides`."""
        self._bound_to = LOOPBACK
        self.http_port = 0
        self.mqtt_port: int | None = None
        """The embedded broker's, like `mqtt_ws_port`. None with an outside broker."""
        self.mqtt_ws_port: int | None = None
        self.https_port: int | None = None
        """None while the board has no TLS, like `mqtt_tls_port`."""
        self.mqtt_tls_port: int | None = None
        self.fingerprint = ""
        """Of the certificate."""
        self.owner_page: Handler | None = None
        """Answers all under `/owner`. It must be set before `start`."""

    @property
    def url(self) -> str:
        """Returns the pages' address for a browser on this machine."""
        return f"http://{LOOPBACK}:{self.http_port}"

    @property
    def phone_url(self) -> str:
        """Returns the address for phones. It is looked up each time, since the Wi-Fi may come up late."""
        root = self._config.web.public_url() or f"http://{self.reachable_host}:{self.http_port}"
        return f"{root}/phone"

    @property
    def reachable_host(self) -> str:
        return reachable_host(self._bound_to)

    def reserve_ports(self) -> None:
        """Binds the ports, before `start`. Raises `LumiboardError` for an unusable port or certificate."""
        web, mqtt = self._config.web, self._config.mqtt
        self._pages = self._listen(web.port, "the web page", "--http-port or [web] port")
        self._bound_to, self.http_port = next(iter(self._pages)).getsockname()[:2]
        if not mqtt.broker:
            self._tcp = self._listen(mqtt.port, "the embedded broker", "--mqtt-port or [mqtt] port")
            self._ws = self._listen(mqtt.ws_port, "MQTT over WebSocket", "--mqtt-ws-port or [mqtt] ws_port")
            self.mqtt_port, self.mqtt_ws_port = _port_of(self._tcp), _port_of(self._ws)
        if web.tls and not is_loopback(self._bound_to):
            self._reserve_tls_ports()

    def _reserve_tls_ports(self) -> None:
        from controller.runtime.network.certificate import certificate_for

        web, mqtt = self._config.web, self._config.mqtt
        certificate = certificate_for(web, self._config.board.folder)
        tls, self.fingerprint = certificate.server_context(), certificate.fingerprint
        pages = self._listen(web.https_port, "HTTPS", "--https-port or [web] https_port", tls)
        self._pages |= pages
        self.https_port = _port_of(pages)
        self._gate.way_to_tls["web"] = (
            f"Load this page again and tap its link, or use HTTPS on the board's port {self.https_port}."
        )
        if not mqtt.broker:
            broker = self._listen(mqtt.tls_port, "MQTT over TLS", "--mqtt-tls-port or [mqtt] tls_port", tls)
            self._tcp |= broker
            self.mqtt_tls_port = _port_of(broker)
            self._gate.way_to_tls["mqtt"] = f"Connect with TLS to the board's port {self.mqtt_tls_port}."

    def start(self) -> None:
        """Starts the servers and connects to the broker. Raises `LumiboardError` for an unusable setting.

        A broker that is absent is reported as a `Health` input.
        """
        from controller.runtime.network.broker_login import BrokerLogin
        from controller.runtime.network.mqtt import MqttSide
        from controller.runtime.network.servers import server_thread
        from controller.runtime.web.bundle import edition
        from controller.runtime.web.hub import Hub

        if self.mqtt_port:
            login = BrokerLogin(BrokerAddress(LOOPBACK, self.mqtt_port), private=True, is_embedded=True)
        else:
            login = BrokerLogin.outside(self._config.mqtt)
        hub = Hub(self._gate, edition, needs_tls=bool(self.https_port))
        self._mqtt = mqtt = MqttSide(self._config, login, self._client_id, self._gate, self._post)
        self._running.enter_context(server_thread(lambda stack: self._open_servers(stack, mqtt, hub)))
        self._running.enter_context(mqtt.uplink.running())
        self._sides = mqtt, hub

    def publish(self, message: Message) -> None:
        """Sends a message without waiting for any client. Does nothing before `start` or after `stop`."""
        if self._sides is None:
            return
        mqtt, hub = self._sides
        if message.via != "web":
            mqtt.publish(message)
        if message.via != "mqtt":
            hub.publish(message)

    def use_home_assistant(self, on: bool) -> None:
        """Shows the board in Home Assistant, or takes it out, until it stops. Any thread may call it.

        Does nothing before `start`, which follows the config.
        """
        if self._mqtt:
            self._mqtt.use_home_assistant(on)

    def stop(self) -> None:
        """Sends what is waiting, says that the board is offline, and frees the ports."""
        self._sides = None
        self._running.close()

    def _listen(
        self, port: int, what: str, option: str, tls: "SSLContext | None" = None
    ) -> "dict[socket.socket, SSLContext | None]":
        bound = listen(self._config.web.host, port, what, option)
        return {self._running.enter_context(each): tls for each in bound}

    async def _open_servers(self, stack: AsyncExitStack, mqtt: "MqttSide", hub: "Hub") -> None:
        from controller.runtime.network.origins import Origins
        from controller.runtime.network.servers import serve_app
        from controller.runtime.web.pages import build_app
        from controller.runtime.web.secure_page import SecurePage

        web = self._config.web
        origins = Origins(web)
        secure_page = SecurePage(web, self.https_port, self._bound_to) if self.https_port else None
        app = build_app(
            hub, origins, lambda: self.phone_url, secure_page, self._simulator_routes, self.owner_page
        )
        await serve_app(stack, app, self._pages)
        stack.push_async_callback(hub.close)
        if self.mqtt_port:
            from controller.runtime.network.embedded_broker import Access, EmbeddedBroker

            access = Access(
                topics.root(self._config.board.id),
                self._client_id,
                anyone_sets_brightness=lambda: mqtt.uses_home_assistant,
                needs_tls=bool(self.https_port),
                has_seat=self._gate.has_seat,
            )
            broker = EmbeddedBroker(access, origins)
            await broker.start(self._tcp)
            await serve_app(stack, broker.websocket_app, self._ws)
            stack.push_async_callback(broker.close)


def _port_of(bound: Iterable[socket.socket]) -> int:
    return int(next(iter(bound)).getsockname()[1])
