"""Recorded sensor readings, and their playback."""
