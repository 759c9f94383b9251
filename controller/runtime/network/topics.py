"""Topic names. All but `root` are relative to it."""

import re

STATUS = "status"
EVENT = "event"
SPOKEN = ("speech", "sound")
RETAINED = ("setup", "state", "prompt", STATUS)
PRESENCE = "presence"
SET_BRIGHTNESS = "brightness/set"
REQUESTS = "client/+/request"
PLAIN = "~"
"""Goes before the id of a client whose connection a network can read. No id has this sign, so to the table
that is another client, which never has a seat."""
ONLINE, OFFLINE = b'{"online":true', b'{"online":false'
"""How a payload of `STATUS` starts."""

_PRIVATE = re.compile(r"client/([^/+#\x00-\x1f\x7f-\x9f]{1,256})/(request|response|view)")


def root(board: str) -> str:
    return f"lumiboard/v1/{board}/"


def is_private(topic: str) -> bool:
    return topic.startswith("client/")


def split_private(topic: str) -> tuple[str, str]:
    """Returns a private topic's client and last level, or two empty strings for any other topic."""
    found = _PRIVATE.fullmatch(topic)
    return (found[1], found[2]) if found else ("", "")


def mark_plain(topic: str, root: str = "") -> str:
    """Returns a topic of a plain connection as the table knows it."""
    return _with_start(topic, f"{root}client/", f"{root}client/{PLAIN}")


def unmark(topic: str, root: str = "") -> str:
    """Returns a topic as its client knows it."""
    return _with_start(topic, f"{root}client/{PLAIN}", f"{root}client/")


def _with_start(topic: str, old: str, new: str) -> str:
    return new + topic.removeprefix(old) if topic.startswith(old) else topic
