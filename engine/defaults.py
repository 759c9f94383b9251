"""Defaults and released aliases: the one place outside a game's own folders that names a game."""

from typing import Final, NamedTuple

DEFAULT_GAME: Final = "quartier"
"""The first lobby's game. It is listed first, and its printables have no prefix."""


class Alias(NamedTuple):
    """A flag of its own for one game's option or file, such as `--map` for `--file map=`."""

    game: str
    help: str


OPTION_ALIASES: Final = {
    "rules": Alias("caylus", "Caylus: beginner (the default) or advanced."),
    "library": Alias("caylus", "Caylus: the Library card, on or off."),
}
FILE_ALIASES: Final = {
    "map": Alias("quartier", "Your own city, as CSV, .xlsx or .ods."),
    "missions": Alias("quartier", "Your own missions, as TOML."),
    "deck": Alias("quartier", "Your own mystery deck, as TOML."),
    "box": Alias("quartier", "Your own ladders and blocks, as TOML."),
    "cards": Alias("caylus", "Your own Caylus cards, as TOML."),
}
"""Each is also a key of the config's `[game]` section."""
