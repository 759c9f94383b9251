"""Tells a phone's plain page where seats are played. static/phone/secure.js reads it."""

from html import escape
from typing import NamedTuple

from aiohttp import web

from controller.config.network import WebSettings
from controller.runtime.network.addresses import host_name, is_loopback, reachable_host
from controller.runtime.network.origins import has_proxy_headers, is_private


class SecurePage(NamedTuple):
    """The phone's page over HTTPS."""

    settings: WebSettings
    port: int
    bound_to: str

    def tag(self, request: web.Request) -> str:
        """Returns the tag for a page's head. It is in the HTML, so the page knows before it sends an id."""
        root = self.settings.public_url()
        is_named_by_owner = root.startswith("https:")
        if not is_named_by_owner:
            root = f"https://{self._host_for(request)}:{self.port}"
        marks = " data-warns" * (not is_named_by_owner) + " data-private" * is_private(request)
        return f'<meta name="secure-page" content="{escape(root)}/phone"{marks}>'

    def _host_for(self, request: web.Request) -> str:
        """Returns the name that the phone has used, unless that may be a proxy's."""
        host = host_name(request.host)
        if has_proxy_headers(request) or is_loopback(request.remote or ""):
            return reachable_host(self.bound_to)
        return f"[{host}]" if ":" in host else host
