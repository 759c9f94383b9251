"""Who may read and write what. systemd/mosquitto/lumiboard.acl says the same to mosquitto."""

from dataclasses import dataclass

from controller.runtime.network import topics


@dataclass(frozen=True)
class Access:
    """Decides which topics a client of the embedded broker may use."""

    root: str
    board_client: str
    """Random, and known only inside this process."""
    anyone_sets_brightness: bool

    def may_write(self, client: str, topic: str) -> bool:
        if client == self.board_client:
            return True
        if topic == self.root + topics.SET_BRIGHTNESS:
            return self.anyone_sets_brightness
        return topic.startswith(self.root) and self._split(topic) == (client, "request")

    def may_read(self, client: str, topic: str) -> bool:
        if client == self.board_client:
            return True
        if self._is_private(topic):
            return self._split(topic) in ((client, "view"), (client, "response"))
        return topic != self.root + topics.SET_BRIGHTNESS

    def may_retain(self, client: str, topic: str) -> bool:
        return client == self.board_client and not self._is_private(topic)

    def _is_private(self, topic: str) -> bool:
        return topics.is_private(topic.removeprefix(self.root))

    def _split(self, topic: str) -> tuple[str, str]:
        return topics.split_private(topic.removeprefix(self.root))
