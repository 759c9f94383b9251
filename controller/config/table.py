"""The `[board]`, `[game]` and `[timing]` sections of the config."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import platformdirs
from msgspec import Meta, Struct
from msgspec.structs import replace

from controller.requests import BotPieces
from controller.words import languages
from engine import LumiboardError, game_type
from engine.catalogue import is_available, nearest_player_count
from engine.defaults import DEFAULT_GAME, FILE_ALIASES
from engine.hangs import DEFAULT_LIMIT_MS

_Path = Annotated[str, Meta(max_length=4096)]

if TYPE_CHECKING:
    _Language = str
else:
    # A new folder of words is all that a new language needs.
    _Language = Literal[languages()]


def expand_home(path: str) -> Path:
    """Replaces a leading `~`, which a shell leaves alone in a file or after `KEY=`."""
    try:
        return Path(path).expanduser()
    except RuntimeError:
        raise LumiboardError(f"{path!r:.60} is in no known home folder: give the whole path.") from None


class BoardSettings(Struct, frozen=True, forbid_unknown_fields=True):
    """What belongs to this one board, such as its name and its data folder."""

    id: Annotated[str, Meta(pattern=r"^[A-Za-z0-9_-]{1,64}\Z")] = "table"
    """Names the board in MQTT topics."""
    data_dir: _Path = ""
    """Where matches and the calibration are kept. Empty is a folder for this board in the user's data."""
    language: _Language = "en"
    """Of the words that the lights show and the board says, until it is changed at the table."""

    @property
    def folder(self) -> Path:
        if self.data_dir:
            return expand_home(self.data_dir)
        return platformdirs.user_data_path("lumiboard") / self.id

    @property
    def calibration_file(self) -> Path:
        return self.folder / "calibration.json"


class GameSettings(Struct, frozen=True, forbid_unknown_fields=True):
    """The first lobby, and the data files that replace the built-in ones."""

    name: Annotated[str, Meta(min_length=1, max_length=64)] = DEFAULT_GAME
    players: Annotated[int, Meta(ge=2, le=4)] = 4
    bots: Annotated[int, Meta(ge=0, le=4)] = 3
    """The last seats."""
    bot_level: Annotated[str, Meta(min_length=1, max_length=200)] = "greedy"
    """A level, or an outside bot's `module:Name`."""
    bot_pieces: BotPieces = "light"
    """Whether the bots' pieces are drawn in light, or real ones that people carry."""
    options: dict[str, str] = {}
    real_die: bool = False
    coach: bool = True
    map: _Path = ""
    missions: _Path = ""
    deck: _Path = ""
    box: _Path = ""
    cards: _Path = ""
    data_files: dict[str, _Path] = {}
    """The named game's files, by key. The five keys above serve the built-in games, whichever is named."""

    def files(self, game: str) -> dict[str, Path]:
        """Returns the owner's own files for a game."""
        keys = game_type(game).files
        paths = {key: getattr(self, key) for key, alias in FILE_ALIASES.items() if alias.game == game}
        if game == self.name:
            paths |= self.data_files
        return {key: expand_home(path) for key, path in paths.items() if path and key in keys}

    def for_game(self, name: str) -> "GameSettings":
        """Returns the settings for a game. Another game gets none of this one's options and files."""
        return self if name == self.name else replace(self, name=name, options={}, data_files={})

    def fitted(self) -> "GameSettings":
        """Returns settings with an available game and a player count that it takes. People stay seated."""
        settings = self if is_available(self.name) else self.for_game(DEFAULT_GAME)
        players = nearest_player_count(settings.name, self.players)
        people = max(0, self.players - self.bots)
        return replace(settings, players=players, bots=max(0, players - people))


class TimingSettings(Struct, frozen=True, forbid_unknown_fields=True):
    """How long the table waits for people and for plug-ins, in milliseconds."""

    quick_ms: Annotated[int, Meta(ge=0, le=10_000)] = 300
    """Before a move counts, where the piece could go no further."""
    quick_hops: bool = True
    """A piece that is carried over other squares in one hop counts after `quick_ms` too."""
    countdown_ms: Annotated[int, Meta(ge=0, le=30_000)] = 2000
    """Before any other move counts."""
    ok_guard_ms: Annotated[int, Meta(ge=0, le=5000)] = 700
    """After a move, OK does not roll for this long."""
    amend_ms: Annotated[int, Meta(ge=0, le=30_000)] = 2500
    """After a person's decision, a bot leaves this long to take it back."""
    complain_ms: Annotated[int, Meta(ge=0, le=10_000)] = 700
    """Before a piece out of place is pointed out."""
    hold_ms: Annotated[int, Meta(ge=300, le=5000)] = 800
    """A press this long is a long press."""
    pace_ms: Annotated[int, Meta(ge=0, le=3_600_000)] = 1000
    """Before each action of a bot."""
    claim_ms: Annotated[int, Meta(ge=1000, le=300_000)] = 30_000
    """How long a phone's claim to a seat waits for a long press of OK."""
    plugin_ms: Annotated[int, Meta(ge=100, le=3_600_000)] = DEFAULT_LIMIT_MS
    """How long one call into an outside game may take. A bot has six times that."""
