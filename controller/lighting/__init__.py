"""Scenes into frames of light."""
