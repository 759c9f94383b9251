"""Starts a real board and real brokers, and talks to them. The tests use this too."""
