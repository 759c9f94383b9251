"""Keeps other websites from using a visitor's browser to reach the board."""

import socket
from urllib.parse import urlsplit

from aiohttp import web

from controller.network.addresses import is_loopback, parse_address
from controller.settings.network import WebSettings

# Nobody can register a name under these, so none can be pointed at the board from outside.
_HOME_DOMAINS = ("local", "lan", "home", "home.arpa", "internal", "localdomain")
_PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Real-IP")


class Origins:
    """Checks the host and the origin that a browser's request names."""

    def __init__(self, settings: WebSettings) -> None:
        machine = socket.gethostname()
        at_home = [f"{machine.partition('.')[0]}.{domain}" for domain in _HOME_DOMAINS]
        self._listed = {name.lower() for name in settings.names}
        self._names = self._listed | {
            name.lower() for name in ("localhost", settings.host, machine, *at_home)
        }

    def check_page(self, request: web.Request) -> None:
        """Lets in the board's own pages, and programs, which send no origin."""
        self._check_host(request)
        origin = request.headers.get("Origin")
        if origin is not None and origin.lower().partition("://")[2] != request.host.lower():
            raise web.HTTPForbidden(text="The board does not answer pages from other origins.")

    def check_mqtt(self, request: web.Request) -> None:
        """The broker's port has no pages of its own, so it lets in any port of the same host."""
        host = self._check_host(request)
        origin = request.headers.get("Origin")
        if origin is not None and _host_name(origin) not in {host, *self._listed}:
            raise web.HTTPForbidden(text="To let this page use the broker, add its host to [web] names.")

    def _check_host(self, request: web.Request) -> str:
        host = _host_name(f"//{request.host}")
        if not host or (host not in self._names and parse_address(host) is None):
            raise web.HTTPForbidden(text="Use the board's address, or add this host name to [web] names.")
        return host


def is_local(request: web.Request) -> bool:
    """The request comes from this machine, and not through a proxy that runs on it."""
    return is_loopback(request.remote or "") and not any(name in request.headers for name in _PROXY_HEADERS)


def _host_name(url: str) -> str | None:
    try:
        return (urlsplit(url).hostname or "").removesuffix(".")
    except ValueError:
        return None
