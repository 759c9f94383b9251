"""Stands in for the owner's page, whose code and words load only when it is first asked for."""

import asyncio
from importlib import import_module
from typing import TYPE_CHECKING

from controller.owner.board import OwnedBoard

if TYPE_CHECKING:
    from aiohttp import web

    from controller.owner.routes import OwnerPage


class Entrance:
    """Passes each request to the page."""

    def __init__(self, board: OwnedBoard) -> None:
        self._board = board
        self._page: OwnerPage | None = None

    async def answer(self, request: "web.Request") -> "web.StreamResponse":
        if self._page is None:
            # On a Pi that takes seconds, which the players' phones must not wait.
            routes = await asyncio.to_thread(import_module, "controller.owner.routes")
            self._page = self._page or routes.OwnerPage(self._board)
        return await self._page.answer(request)
