"""What a client may ask on `client/<id>/request`."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

Word = Annotated[str, Meta(max_length=64)]
_Name = Annotated[str, Meta(max_length=200)]
RequestId = Word | int | None
Count = Annotated[int, Meta(ge=0, le=2**53)]
BotLevel = Literal["random", "greedy", "expert"]
BotPieces = Literal["light", "carried"]


class _Op(Struct, tag_field="op", frozen=True, kw_only=True):
    """What every request has. Its `op` field says which request it is."""

    id: RequestId = None
    """Comes back in the response."""


class Join(_Op, tag="join", frozen=True):
    """Take a seat, or rename your own. Without `seat`, the first open one."""

    seat: Word | None = None
    name: _Name = ""
    ask: bool = True
    """Whether to ask the table for the seat if it must be granted. If not, that is only a refusal."""
    code: Word = ""
    """On a board with no buttons, completes that request with the code that the lights show."""
    also: bool = False
    """Take one more seat, for another player who shares this phone."""


class Withdraw(_Op, tag="withdraw", frozen=True):
    """Stop asking for a seat."""


class Refuse(_Op, tag="refuse", frozen=True):
    """Turn down the request for the seat that you hold, or were the last to hold."""


class Act(_Op, tag="act", frozen=True):
    """Play one of your view's `actions`."""

    seq: int
    action: Word


class Undo(_Op, tag="undo", frozen=True):
    """Take back this phone's last decision, which your view has as `take_back`."""

    seq: int


class Sync(_Op, tag="sync", frozen=True):
    """Send my view again."""


class Leave(_Op, tag="leave", frozen=True):
    """Give up your seat: it opens in the lobby, and goes to a bot during a match."""

    bot: BotLevel = "greedy"
    seat: Word | None = None
    """Which, if you hold several. By default, that of your view."""


class Configure(_Op, tag="configure", frozen=True):
    """Change the lobby. What is left out stays as it is. A match lets only `seats` give a seat to a bot."""

    game: Word | None = None
    players: int | None = None
    options: dict[Word, Word] | None = None
    seats: dict[Word, Literal["open", "buttons", "random", "greedy", "expert"]] | None = None
    real_die: bool | None = None
    coach: bool | None = None
    bot_pieces: BotPieces | None = None


class Start(_Op, tag="start", frozen=True):
    """Start the match that the lobby describes."""

    guided: bool = False
    """The board teaches the rules as they come up. The game's `has_guide` must be true."""
    quick: bool = False
    """This match takes the game's quick options. The game's `has_quick` must be true."""


class Rematch(_Op, tag="rematch", frozen=True):
    """After a match, play again with the same table."""

    keep_board: bool = False
    """What was built stays where it stands. The game's `keeps_board` must be true."""


class OpenLobby(_Op, tag="lobby", frozen=True):
    """After a match, go back to the lobby."""


class Abandon(_Op, tag="abandon", frozen=True):
    """Vote to abandon the match, or refuse, which ends the vote."""

    agree: bool = True


class Shelve(_Op, tag="shelve", frozen=True):
    """Vote to put the match aside for another day, or refuse, which ends the vote."""

    agree: bool = True


class Resume(_Op, tag="resume", frozen=True):
    """From the lobby, take up a shelved or abandoned match. With no seat in it, this asks the table."""

    match: Count
    name: _Name = ""
    """The grant also gives you the seat that has this name. By default, it is your name in the lobby."""
    code: Word = ""
    """As for `join`."""


class Seating(_Op, tag="seating", frozen=True):
    """Who would sit where after a `resume` with these fields. The result is a `SeatingPlan`."""

    match: Count
    name: _Name = ""


class Log(_Op, tag="log", frozen=True):
    """The start and the latest events of this match.

    The result is a list of event payloads, the oldest first.
    """


class Why(_Op, tag="why", frozen=True):
    """Why the seat to decide can or cannot reach a square. The result has a `code` and `args`."""

    square: Word


class Hint(_Op, tag="hint", frozen=True):
    """Ask the coach. The result is a list of `action` and `turns`, the best first."""


class History(_Op, tag="history", frozen=True):
    """The latest matches that were finished or abandoned. The result is a list of `MatchSummary`."""

    before: Count | None = None
    """Only matches with a lower number than this."""


class Standings(_Op, tag="standings", frozen=True):
    """Who has won how often. The result has a list of `Standing` for each game, the best first."""


class Replay(_Op, tag="replay", frozen=True):
    """One moment of a finished match. The result is a `ReplayStep`."""

    match: Count
    step: Count = 0


class Review(_Op, tag="review", frozen=True):
    """The coach's account of a finished match."""

    match: Count


Op = (
    Join
    | Withdraw
    | Refuse
    | Act
    | Undo
    | Sync
    | Leave
    | Configure
    | Start
    | Rematch
    | OpenLobby
    | Abandon
    | Shelve
    | Resume
    | Seating
    | Log
    | Why
    | Hint
    | History
    | Standings
    | Replay
    | Review
)
