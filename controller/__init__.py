"""Turns readings into moves and views into light, and keeps and publishes the match."""
