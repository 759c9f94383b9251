"""MQTT and the web server."""

from controller.network.network import Network

__all__ = ["Network"]
