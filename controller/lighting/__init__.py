"""Scenes into frames of light."""

from controller.lighting.output import Output
from controller.lighting.painter import paint

__all__ = ["Output", "paint"]
