"""The `[board]`, `[game]` and `[timing]` sections of the config."""

from pathlib import Path
from typing import Annotated, Literal

import platformdirs
from msgspec import Meta, Struct

from controller.requests import BotLevel
from engine import LumiboardError, game_type

_Path = Annotated[str, Meta(max_length=4096)]


def _at_home(path: str) -> Path:
    try:
        return Path(path).expanduser()
    except RuntimeError:
        raise LumiboardError(f"{path!r:.60} is in no known home folder: give the whole path.") from None


class BoardSettings(Struct, frozen=True, forbid_unknown_fields=True):
    id: Annotated[str, Meta(pattern=r"^[A-Za-z0-9_-]{1,64}\Z")] = "table"
    """Names the board in MQTT topics."""
    data_dir: _Path = ""
    """Where matches and the calibration are kept. Empty is a folder for this board in the user's data."""

    @property
    def folder(self) -> Path:
        if self.data_dir:
            return _at_home(self.data_dir)
        return platformdirs.user_data_path("lumiboard") / self.id

    @property
    def calibration_file(self) -> Path:
        return self.folder / "calibration.json"


class GameSettings(Struct, frozen=True, forbid_unknown_fields=True):
    """The first lobby, and the data files that replace the built-in ones."""

    name: Literal["quartier", "caylus"] = "quartier"
    players: Annotated[int, Meta(ge=2, le=4)] = 4
    bots: Annotated[int, Meta(ge=0, le=4)] = 3
    """The last seats."""
    bot_level: BotLevel = "greedy"
    options: dict[str, str] = {}
    real_die: bool = False
    coach: bool = True
    map: _Path = ""
    missions: _Path = ""
    deck: _Path = ""
    box: _Path = ""
    cards: _Path = ""

    def files(self, game: str) -> dict[str, Path]:
        paths = {file: getattr(self, file) for file in game_type(game).files}
        return {file: _at_home(path) for file, path in paths.items() if path}


class TimingSettings(Struct, frozen=True, forbid_unknown_fields=True):
    quick_ms: Annotated[int, Meta(ge=0, le=10_000)] = 300
    """Before a move counts, where the piece could go no further."""
    countdown_ms: Annotated[int, Meta(ge=0, le=30_000)] = 2000
    """Before any other move counts."""
    ok_guard_ms: Annotated[int, Meta(ge=0, le=5000)] = 700
    """After a move, OK does not roll for this long."""
    amend_ms: Annotated[int, Meta(ge=0, le=30_000)] = 2500
    """After a move by hand, a bot leaves this long to change it."""
    complain_ms: Annotated[int, Meta(ge=0, le=10_000)] = 700
    """Before a piece out of place is pointed out."""
    hold_ms: Annotated[int, Meta(ge=300, le=5000)] = 800
    """A press this long is a long press."""
    pace_ms: Annotated[int, Meta(ge=0, le=3_600_000)] = 1200
    """Before each action of a bot."""
    claim_ms: Annotated[int, Meta(ge=1000, le=300_000)] = 30_000
    """How long a phone's claim to a seat waits for a long press of OK."""
