"""Answers port 80 of the hotspot: connectivity checks succeed, and any other address leads to the pages.

A failed check would make a phone leave, or open its captive-portal browser, where a seat cannot be kept:
Apple's has no localStorage. lumiboard-portal.socket starts this, apart from the game's service.
"""

import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from html import escape
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import Path

from controller.words import languages, load_words
from engine.errors import LumiboardError
from engine.textfile import read_toml

_ADDRESS = "10.42.0.1"
_SETTINGS = "/etc/lumiboard/lumiboard.toml"
_DEFAULT_PORT = 8080
_SYSTEMD_SOCKET = 3
_IDLE_SECONDS = 600

_APPLE = "<HTML><HEAD><TITLE>Success</TITLE></HEAD><BODY>Success</BODY></HTML>\n"
_NETWORK_MANAGER = "NetworkManager is online\n"
_FIREFOX = '<meta http-equiv="refresh" content="0;url=https://support.mozilla.org/kb/captive-portal"/>'
# By path, since each maker asks several hosts.
_CHECKS = {
    "/hotspot-detect.html": _APPLE,
    "/library/test/success.html": _APPLE,
    "/connecttest.txt": "Microsoft Connect Test",
    "/ncsi.txt": "Microsoft NCSI",
    "/canonical.html": _FIREFOX,
    "/success.txt": "success\n",
    "/check_network_status.txt": _NETWORK_MANAGER,
    "/nm-check.txt": _NETWORK_MANAGER,
    "/nm": _NETWORK_MANAGER,
    "/static/hotspot.txt": "OK",
    "/kindle-wifi/wifistub.html": "81ce4465-7167-4dcb-835b-dcc9e44c112a",
}
# Android and Chrome want no content. Some makers add to the path.
_EMPTY_CHECKS = ("/generate_204", "/generate204", "/gen_204")
_EMPTY_CHECK_HOST = "connectivity-check.ubuntu.com"

_PAGE = """<!doctype html>
<html><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>Lumiboard</title><link rel="icon" href="data:,">
<style>
body {{ max-width: 26rem; margin: auto; padding: 1.25rem; font: 1.1rem/1.4 system-ui, sans-serif;
  background: #090c1d; color: #eef2ff }}
span {{ display: block }}
p span {{ margin: .5rem 0 }}
a {{ display: block; margin: 1rem 0; padding: 1rem; border: 2px solid #4de8f4; border-radius: .75rem;
  color: inherit; font-weight: 600; text-align: center; text-decoration: none }}
a:first-of-type {{ background: #4de8f4; color: #090c1d }}
</style>
<h1>Lumiboard</h1>
<p>{no_internet}</p>
<a href="{root}/phone">{play}</a>
<a href="{root}/owner">{owner}</a>
</html>
"""


def pages_port(settings: Path) -> int:
    """Returns `[web] port`, or the default if that cannot be read. No other setting has to be sound."""
    with suppress(LumiboardError):
        match read_toml(settings, 1 << 20, "config"):
            case {"web": {"port": port}} if type(port) is int and 0 < port < 1 << 16:
                return port
    return _DEFAULT_PORT


def _page(port: int) -> str:
    phrases = {
        key: "".join(
            f'<span lang="{code}">{escape(load_words(code).say(f"portal.{key}"))}</span>'
            for code in languages()
        )
        for key in ("no_internet", "play", "owner")
    }
    return _PAGE.format(root=f"http://{_ADDRESS}:{port}", **phrases)


class _Responder(BaseHTTPRequestHandler):
    """Answers one connection."""

    timeout = 5

    def __init__(self, phone: socket.socket, settings: Path) -> None:
        self.settings = settings
        with suppress(OSError), phone:
            super().__init__(phone, ("", 0), None)  # type: ignore[arg-type]

    def do_GET(self) -> None:
        body = self._answer().encode()
        self.send_response(HTTPStatus.OK if body else HTTPStatus.NO_CONTENT)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        # Back on the internet, a phone must not show this page in place of the real one.
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    do_HEAD = do_GET

    def _answer(self) -> str:
        path = self.path.partition("?")[0]
        if path.startswith(_EMPTY_CHECKS) or self.headers.get("Host", "").startswith(_EMPTY_CHECK_HOST):
            return ""
        # Some of Apple's checks ask for a random path.
        if self.headers.get("User-Agent", "").startswith("CaptiveNetworkSupport"):
            return _APPLE
        return _CHECKS.get(path) or _page(pages_port(self.settings))

    def log_message(self, format: str, *args: object) -> None:
        """Logs nothing: what people's phones ask for is their own affair."""


def serve(listener: socket.socket, settings: Path, idle_seconds: float = _IDLE_SECONDS) -> None:
    """Answers until nobody has asked for a while. systemd keeps the socket, and starts this again."""
    listener.settimeout(idle_seconds)
    # socketserver would open a socket of its own, which the unit forbids.
    with ThreadPoolExecutor(32) as threads, suppress(TimeoutError):
        while True:
            threads.submit(_Responder, listener.accept()[0], settings)


if __name__ == "__main__":
    serve(socket.socket(fileno=_SYSTEMD_SOCKET), Path(sys.argv[1] if sys.argv[1:] else _SETTINGS))
