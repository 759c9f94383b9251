"""What is stored. Released files hold these shapes, so a new field needs a default."""

from typing import Any, Literal

from msgspec import Struct

from controller.payloads import Holder, MatchSummary, Via
from engine import Match, game_type
from engine.tabletop import PieceKind, Spot

MATCH_FORMAT = 1
MatchStatus = Literal["playing", "finished", "abandoned", "shelved"]


class SeatRecord(Struct, frozen=True, omit_defaults=True):
    """Who holds one seat."""

    holder: Holder = "open"
    name: str = ""
    level: str | None = None
    client: str | None = None
    """The phone's secret."""
    via: Via | None = None
    used: bool = False
    """Someone has peeked or decided for this open seat, so it is the buttons' until the match ends."""
    abandons: bool = False
    shelves: bool = False


class Errand(Struct, frozen=True):
    """A piece that the record has moved and a person has yet to. None is off the board."""

    kind: PieceKind | None
    label: str | None
    source: Spot | None
    target: Spot | None
    unseen: bool = False
    """The sensors cannot tell when it is done, so OK must."""


class TableRecord(Struct, frozen=True):
    """All that the table must remember through a restart, besides the match itself."""

    game: str
    seats: dict[str, SeatRecord]
    options: dict[str, str] = {}
    real_die: bool = False
    coach: bool = True
    seq: int = 0
    match: int | None = None
    errands: tuple[Errand, ...] = ()
    masked: tuple[str, ...] = ()
    brightness: int | None = None
    """Percent, once it has been changed at the table."""


class Player(Struct, frozen=True):
    """Who played a seat in a stored match."""

    name: str = ""
    bot: str | None = None


class StoredMatch(Struct, frozen=True):
    """A match as it is read from the record, before its actions are played."""

    summary: MatchSummary
    players: dict[str, Player]
    setup: dict[str, Any]
    actions: list[str]
    table: TableRecord | None = None
    """As it was when the match ended or was shelved. None for one that ended in format 1."""

    def start(self) -> Match:
        return Match.start(game_type(self.summary.game).restore(self.setup))
