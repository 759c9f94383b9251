"""Tells the owner about clients that are turned away, which often cannot show the reason themselves."""

import logging

_REMEMBERED = 32
_log = logging.getLogger(__name__)


class RefusalLog:
    """Each refusal is told once, and only so many in all: a client that retries must not fill the log."""

    def __init__(self) -> None:
        self._told: set[str] = set()

    def tell(self, refusal: str) -> None:
        if refusal not in self._told and len(self._told) < _REMEMBERED:
            self._told.add(refusal)
            _log.warning("lumiboard: %s", refusal)
