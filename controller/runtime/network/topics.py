"""Topic names. All but `root` are relative to it."""

import re

STATUS = "status"
EVENT = "event"
SPOKEN = ("speech", "sound")
PRESENCE = "presence"
SET_BRIGHTNESS = "brightness/set"
REQUESTS = "client/+/request"

_PRIVATE = re.compile(r"client/([^/+#\x00-\x1f\x7f-\x9f]{1,256})/(request|response|view)")


def root(board: str) -> str:
    return f"lumiboard/v1/{board}/"


def is_private(topic: str) -> bool:
    return topic.startswith("client/")


def split_private(topic: str) -> tuple[str, str]:
    """Returns a private topic's client and last level, or two empty strings for any other topic."""
    found = _PRIVATE.fullmatch(topic)
    return (found[1], found[2]) if found else ("", "")
