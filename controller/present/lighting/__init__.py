"""Scenes into frames of light."""

from controller.present.lighting.output import Output
from controller.present.lighting.painter import paint

__all__ = ["Output", "paint"]
