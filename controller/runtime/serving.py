"""Runs all of the board's networking behind one object. The slow libraries load only in `start`."""

import secrets
import socket
from collections.abc import Iterable
from contextlib import AsyncExitStack, ExitStack
from typing import TYPE_CHECKING

from controller.config import Config
from controller.config.network import BrokerAddress
from controller.inputs import Post
from controller.payloads import Message
from controller.runtime.network import topics
from controller.runtime.network.addresses import LOOPBACK, listen, reachable_host
from controller.runtime.network.gate import Gate

if TYPE_CHECKING:
    from aiohttp.web import AbstractRouteDef

    from controller.runtime.network.mqtt import MqttSide
    from controller.runtime.web.hub import Hub


class Network:
    """Starts and stops the web server and MQTT, and publishes each message to both."""

    def __init__(
        self, config: Config, post: Post, *, simulator_routes: "Iterable[AbstractRouteDef] | None" = None
    ) -> None:
        self._config, self._post, self._simulator_routes = config, post, simulator_routes
        self._gate = Gate(post)
        # A guessable id would let anyone push the board off its broker.
        self._client_id = f"lumiboard{secrets.token_hex(16)}"
        self._running = ExitStack()
        self._sides: tuple[MqttSide, Hub] | None = None
        self._bound_to = LOOPBACK
        self.http_port = 0
        self.mqtt_port: int | None = None
        """The embedded broker's, like `mqtt_ws_port`. None with an outside broker."""
        self.mqtt_ws_port: int | None = None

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
        """Binds the ports, before `start`. Raises `LumiboardError` for one that cannot be used."""
        web, mqtt = self._config.web, self._config.mqtt
        self._pages = self._listen(web.port, "the web page", "--http-port or [web] port")
        self._bound_to, self.http_port = self._pages[0].getsockname()[:2]
        if not mqtt.broker:
            self._tcp = self._listen(mqtt.port, "the embedded broker", "--mqtt-port or [mqtt] port")
            self._ws = self._listen(mqtt.ws_port, "MQTT over WebSocket", "--mqtt-ws-port or [mqtt] ws_port")
            self.mqtt_port, self.mqtt_ws_port = self._tcp[0].getsockname()[1], self._ws[0].getsockname()[1]

    def start(self) -> None:
        """Starts the servers and connects to the broker. Raises `LumiboardError` for an unusable setting.

        A broker that is absent is reported as a `Health` input.
        """
        from controller.runtime.network.broker_login import BrokerLogin
        from controller.runtime.network.mqtt import MqttSide
        from controller.runtime.network.servers import server_thread
        from controller.runtime.web.hub import Hub

        settings = self._config.mqtt
        if self.mqtt_port:
            login = BrokerLogin(BrokerAddress(LOOPBACK, self.mqtt_port), private=True, is_embedded=True)
        else:
            login = BrokerLogin.outside(settings)
        hub = Hub(self._gate)
        mqtt = MqttSide(self._config.board.id, settings, login, self._client_id, self._gate, self._post)
        self._running.enter_context(server_thread(lambda stack: self._open_servers(stack, hub)))
        self._running.enter_context(mqtt.uplink.running())
        self._sides = mqtt, hub

    def publish(self, message: Message) -> None:
        """Sends a message without waiting for any client. Does nothing before `start` or after `stop`."""
        if self._sides is None:
            return
        mqtt, hub = self._sides
        self._gate.observe(message)
        if message.via != "web":
            mqtt.publish(message)
        if message.via != "mqtt":
            hub.publish(message)

    def stop(self) -> None:
        """Sends what is waiting, says that the board is offline, and frees the ports."""
        self._sides = None
        self._running.close()

    def _listen(self, port: int, what: str, option: str) -> list[socket.socket]:
        return list(map(self._running.enter_context, listen(self._config.web.host, port, what, option)))

    async def _open_servers(self, stack: AsyncExitStack, hub: "Hub") -> None:
        from controller.runtime.network.origins import Origins
        from controller.runtime.network.servers import serve_app
        from controller.runtime.web.pages import build_app

        origins = Origins(self._config.web)
        app = build_app(hub, origins, lambda: self.phone_url, self._simulator_routes)
        await serve_app(stack, app, self._pages)
        stack.push_async_callback(hub.close)
        if self.mqtt_port:
            from controller.runtime.network.embedded_broker import Access, EmbeddedBroker

            root = topics.root(self._config.board.id)
            broker = EmbeddedBroker(Access(root, self._client_id, self._config.mqtt.home_assistant), origins)
            await broker.start(self._tcp)
            await serve_app(stack, broker.websocket_app, self._ws)
            stack.push_async_callback(broker.close)
