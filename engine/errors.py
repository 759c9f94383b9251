"""Errors whose message is meant for a person."""


class LumiboardError(Exception):
    """Names the cause and the remedy. The command line prints it without a traceback."""


class MalformedActionError(LumiboardError, ValueError):
    """The text is no action of this game."""


class IllegalActionError(LumiboardError, ValueError):
    """The action exists, but is not allowed now."""


class GameUnavailableError(LumiboardError):
    """The game is not installed, or is set aside. Its stored matches are sound, and must be kept."""
