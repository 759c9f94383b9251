"""Finds the pages' address over HTTPS, for a plain page or request that must go there."""

from html import escape
from typing import NamedTuple

from aiohttp import web

from controller.config.network import WebSettings
from controller.runtime.network.addresses import host_name, is_loopback, reachable_host
from controller.runtime.network.origins import has_proxy_headers, is_private


class SecurePage(NamedTuple):
    """The pages over HTTPS."""

    settings: WebSettings
    port: int
    bound_to: str

    def root(self, request: web.Request) -> str:
        if self._is_named_by_owner:
            return self.settings.public_url()
        return f"https://{self._host_for(request)}:{self.port}"

    def tag(self, request: web.Request) -> str:
        """Returns the tag that static/phone/secure.js reads, so that a page knows before it sends an id."""
        marks = " data-warns" * (not self._is_named_by_owner) + " data-private" * is_private(request)
        return f'<meta name="secure-page" content="{escape(self.root(request))}/phone"{marks}>'

    @property
    def _is_named_by_owner(self) -> bool:
        return self.settings.public_url().startswith("https:")

    def _host_for(self, request: web.Request) -> str:
        """Returns the name that the phone has used, unless that may be a proxy's."""
        host = host_name(request.host)
        if has_proxy_headers(request) or is_loopback(request.remote or ""):
            return reachable_host(self.bound_to)
        return f"[{host}]" if ":" in host else host
