"""What is stored. Released files hold these shapes, so a new field needs a default."""

from typing import Any, Literal

from msgspec import UNSET, Struct, UnsetType

from controller.payloads import Holder, MatchSummary, SeatHolder, Via
from controller.requests import BotPieces
from engine import Match, game_type
from engine.tabletop import Piece, PieceKind, Spot

MATCH_FORMAT = 1
MatchStatus = Literal["playing", "finished", "abandoned", "shelved"]


class SeatRecord(Struct, frozen=True, omit_defaults=True):
    """Who holds one seat."""

    holder: Holder = "open"
    name: str = ""
    level: str | None = None
    client: str | None = None
    """The phone's secret. A phone's seat that has none waits for the table to grant it."""
    via: Via | None = None
    used: bool = False
    """This open seat is the buttons' until the match ends."""
    abandons: bool = False
    shelves: bool = False
    since: int = 0
    """The `seq` at which the phone sat down. A new name leaves it as it is."""
    played_as: str = ""
    """In a match on the shelf, the name that the player had until they took a new one."""


class Errand(Struct, frozen=True):
    """A piece that the record has moved and a person has yet to. None is off the board."""

    kind: PieceKind | None
    label: str | None
    source: Spot | None
    target: Spot | None
    unseen: bool = False
    """The sensors cannot tell when it is done, so OK must."""


class Tenure(Struct, frozen=True, array_like=True):
    """A stretch of a match during which a seat had one holder, under one name."""

    seat: str
    step: int
    """How many actions the match had when it began."""
    name: str
    bot: str | None
    has_played: bool = False
    """The holder decided something during it."""
    is_same_player: bool = False
    """It began with a change of name, and not of holder."""


class TableEvent(Struct, frozen=True, array_like=True):
    """One of the table's own events, such as a player joining."""

    step: int
    """How many actions the match had then."""
    seq: int
    code: str
    args: dict[str, Any]
    name: str = ""
    """That of the seat in `args`, at the time."""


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
    volume: int | None = None
    talk: Literal["off", "little", "normal", "all"] | None = None
    """Like `volume`, None until it has been changed at the table."""
    guided: bool = False
    """The board teaches the rules during this match."""
    tenures: tuple[Tenure, ...] = ()
    """Who held each seat of this match when, the oldest first."""
    table_events: tuple[TableEvent, ...] = ()
    """The start of this match, and the latest of the table's events since."""
    table_events_dropped: int = 0
    former_phones: dict[str, tuple[SeatRecord, ...]] = {}
    """By seat, the phones that have held it in this match and left it, the latest last."""
    final_steps: int | None = None
    """How many of the match's first actions can never be taken back, whatever they are."""
    language: str | None = None
    """Like `volume`."""
    bot_pieces: BotPieces | None = None
    """None in a match of a release that carried every piece."""
    light_pieces: tuple[Piece, ...] = ()
    """The pieces of no seat that are made of light."""
    has_reserves: bool = True
    """False only in the replay of readings from before reserves, when such pieces waited in the box."""
    lobby_options: dict[str, str] | None = None
    """During a quick match, the options that the lobby had before it."""
    wins: dict[str, int] = {}
    """By seat, the matches that its player has won this evening, besides the one on the table."""
    played_at: int = 0
    """When the last move was made, in seconds since 1970 by the board's clock."""
    earlier_brightness: int | None = None
    """What the brightness was before it was last set to 0."""


class Player(Struct, frozen=True):
    """Who played a seat in a stored match."""

    name: str = ""
    """That of the last person who played it and had one."""
    bot: str | None = None
    """The level of the bot that played it last, if a bot did."""
    holders: list[SeatHolder] | UnsetType = UNSET
    """Everyone who played it, if it changed hands."""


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
