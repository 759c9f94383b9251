"""Keeps other websites from using a visitor's browser to reach the board."""

import re
import socket

from aiohttp import web

from controller.config.network import WebSettings
from controller.runtime.network.addresses import host_name, is_loopback, parse_address
from controller.runtime.network.limits import RefusalLog

# No stranger can register a name under these, so none can be pointed at the board from outside.
_HOME_DOMAINS = ("local", "lan", "home", "home.arpa", "internal", "localdomain", "fritz.box")
_PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-IP")


class Origins:
    """Knows the names by which the board may be reached, and which pages may talk to it."""

    def __init__(self, settings: WebSettings) -> None:
        machine = socket.gethostname().lower()
        domains = "|".join(map(re.escape, _HOME_DOMAINS))
        # When two machines share a name, Avahi and most routers number the later ones.
        self._own_name = re.compile(rf"{re.escape(machine.partition('.')[0])}(-[0-9]+)?\.({domains})")
        self._listed = {host for name in (*settings.names, settings.url) if (host := host_name(name))}
        self._names = self._listed | {"localhost", settings.host.lower(), machine, machine.partition(".")[0]}
        self._log = RefusalLog()

    def check_page(self, request: web.Request) -> None:
        """Lets in the board's own pages, and programs, which send no origin."""
        self._check_host(request)
        # Scripts are the same for everyone, and must load for a page to say why it is refused.
        if request.path.startswith("/static/") or _is_same_origin(request) or self._is_proxied(request):
            return
        origin = host_name(request.headers["Origin"])
        raise self._refuse(
            f"The board does not answer pages from other origins. If {_shown(origin)} is your own reverse "
            "proxy, add its host to [web] names, or have it pass on the Host header."
        )

    def check_mqtt(self, request: web.Request) -> None:
        """Lets in pages from any port of the same host, since the broker's port has no pages of its own."""
        host = self._check_host(request)
        origin = request.headers.get("Origin")
        if origin is not None and (name := host_name(origin)) not in {host, *self._listed}:
            raise self._refuse(f"To let pages from {_shown(name)} use the broker, add it to [web] names.")

    def _check_host(self, request: web.Request) -> str:
        host = host_name(request.host)
        if not (self._is_named(host) or parse_address(host)):
            raise self._refuse(
                f"The board does not answer to {_shown(host)}. Use its address, or add that name to [web] "
                "names in its config."
            )
        return host

    def _is_proxied(self, request: web.Request) -> bool:
        """Checks whether the page came through a proxy that changed Host, or took its port away."""
        authority = _authority(request.headers["Origin"])
        origin, host = host_name(authority), host_name(request.host)
        # A page cannot set this header on a request to another origin.
        if request.headers.get("X-Forwarded-Host", "").partition(",")[0].strip().lower() == authority:
            return self._is_named(origin) or parse_address(origin) is not None
        has_port = re.search(r":\d+$", request.host) is not None
        return origin in self._listed and (origin != host or not has_port)

    def _is_named(self, host: str) -> bool:
        return host in self._names or self._own_name.fullmatch(host) is not None

    def _refuse(self, reason: str) -> web.HTTPForbidden:
        self._log.tell(f"A browser was refused. {reason}")
        return web.HTTPForbidden(text=reason)


def is_local(request: web.Request) -> bool:
    """Checks that the request comes from this machine, and not through a proxy that runs on it."""
    return is_loopback(request.remote or "") and not has_proxy_headers(request) and _is_same_origin(request)


def is_private(request: web.Request) -> bool:
    """Checks that no network carries the connection in the clear, on either side of any proxy."""
    origin = request.headers.get("Origin", "")
    host = host_name(origin or request.host)
    is_direct = _is_same_origin(request) if request.secure else host == "localhost" or is_loopback(host)
    outer_scheme = request.headers.get("X-Forwarded-Proto", origin).lower()
    return (request.secure or is_loopback(request.remote or "")) and (
        (is_direct and not has_proxy_headers(request)) or outer_scheme.startswith(("https", "wss"))
    )


def is_from_another_site(request: web.Request) -> bool:
    """Checks whether a browser says that another origin's page has caused the request, even by a link."""
    return request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")


def has_proxy_headers(request: web.Request) -> bool:
    return any(name in request.headers for name in _PROXY_HEADERS)


def _is_same_origin(request: web.Request) -> bool:
    origin = request.headers.get("Origin")
    return origin is None or _authority(origin) == request.host.lower()


def _authority(origin: str) -> str:
    return origin.lower().partition("://")[2] or "null"


def _shown(host: str) -> str:
    return host if re.fullmatch(r"[a-z0-9.:_-]{1,100}", host) else "that host"
