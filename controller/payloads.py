"""What the board publishes. MQTT and the WebSocket carry the same topics and payloads."""

from typing import Any, Literal, NamedTuple

from msgspec import Struct

from controller.requests import BotPieces, RequestId

Via = Literal["mqtt", "web"]
Holder = Literal["open", "buttons", "phone", "bot"]
Motion = Literal["abandon", "shelve"]
ClaimStatus = Literal["waiting", "granted", "refused", "expired", "withdrawn"]


class Message(NamedTuple):
    """One payload on its way to a topic."""

    topic: str
    """Below `lumiboard/v1/<board>/`."""
    payload: bytes
    retain: bool = False
    via: Via | None = None
    """A private message goes only the way that its client came."""


class PartHealth(Struct, frozen=True):
    """Whether one part of the board works, and what is wrong if it does not."""

    ok: bool
    detail: str = ""
    """In English, with the particulars and the remedy."""
    code: str = ""
    """What `detail` is about, for a client that has words of its own. It can come with `ok`, as a notice."""


class Status(Struct, frozen=True, omit_defaults=True):
    """Topic `status`, retained. The last will has `online` and `version` only."""

    online: bool
    version: str
    sensors: PartHealth | None = None
    lights: PartHealth | None = None
    storage: PartHealth | None = None
    broker: PartHealth | None = None
    masked: list[str] | None = None
    brightness: int | None = None
    """Percent."""
    buttons: PartHealth | None = None


class SeatHolder(Struct, frozen=True):
    """A person or a bot that has played a seat."""

    name: str
    bot: str | None
    """A bot's level."""
    step: int
    """How many actions the match had when they took the seat."""


class SeatInfo(Struct, frozen=True):
    """What everyone may know about who holds a seat."""

    holder: Holder
    name: str
    level: str | None
    """A bot's level."""
    abandons: bool
    """It has voted to abandon the match."""
    shelves: bool = False
    """It has voted to shelve the match."""
    played_by: tuple[SeatHolder, ...] = ()
    """Who has decided for it in this match, in order. The last one is credited with its result."""
    is_newcomer: bool = False
    """It has been played, but only by others than its present holder."""
    wins: int = 0
    """How many matches its player has won this evening, with one that has just ended."""


class PieceInfo(Struct, frozen=True, omit_defaults=True):
    """A piece, and the spot where it stands."""

    kind: Literal["pawn", "block"]
    label: str
    """A seat, or the game's own word for a piece that belongs to nobody."""
    spot: str
    rank: str = ""
    """The game's word for its rank or type, such as `king`. It is left out when there is none."""


class TabletopInfo(Struct, frozen=True):
    """What any game has on the board."""

    pieces: list[PieceInfo]
    scores: dict[str, int] | None
    places: dict[str, int] = {}
    """Once the match is over, each seat's place, from 1. Seats that did equally well share one."""
    light: list[PieceInfo] = []
    """Those of `pieces` that are only drawn in light. It is empty in a replay."""
    last_move: list[str] = []
    """The spots that a piece left or reached in the latest action that moved any."""
    winning_spots: list[str] = []
    """Once the match is over, the spots that decided it, if the game names any."""
    rounds: int | None = None
    """Once the match is over, the round in which its last action was played."""


class ChangeInfo(Struct, frozen=True):
    """What an action does to a piece besides the one that is played."""

    lift: PieceInfo | None
    drop: PieceInfo | None


class OfferInfo(Struct, frozen=True):
    """How one action is made at the board."""

    action: str
    path: tuple[str, ...]
    """The words that lead to it in the button menu."""
    spots: tuple[str, ...]
    lift: PieceInfo | None
    drop: PieceInfo | None
    """It has a `rank` only if another offer moves the same piece to the same spot."""
    default: bool
    """OK alone plays it."""
    also: list[ChangeInfo]
    route: tuple[str, ...] = ()
    """The spots between `lift` and `drop`, in order."""


class MatchSummary(Struct, frozen=True, omit_defaults=True):
    """One line of the history of matches."""

    match: int
    game: str
    started: str
    """ISO 8601, by the board's clock."""
    names: dict[str, str]
    """The last person with a name who played each seat."""
    status: Literal["playing", "finished", "abandoned", "shelved"]
    winners: list[str]
    steps: int
    holders: dict[str, list[SeatHolder]] = {}
    """Who played each seat that changed hands, in order. It is left out when none did."""


class Standing(Struct, frozen=True):
    """One player's finished matches of one game."""

    name: str
    played: int
    won: int


class TableState(Struct, frozen=True):
    """Topic `state`, retained. During and after a match, the game's public view is merged in."""

    seq: int
    stage: Literal["lobby", "playing", "over"]
    game: str
    match: int | None
    options: dict[str, str]
    seats: dict[str, SeatInfo]
    real_die: bool
    coach: bool
    ready: bool
    """False while the board waits for pieces to be moved: nobody can act."""
    turn: str | None = None
    winners: list[str] | None = None
    guided: bool = False
    """The board teaches the rules during this match, on the `speech` topic."""
    shelved: tuple[MatchSummary, ...] = ()
    """In the lobby, the matches that can be resumed, the newest first."""
    tabletop: TabletopInfo | None = None
    bot_pieces: BotPieces = "carried"
    """Whether the bots' pieces are drawn in light, or real ones that people carry."""


class GameInfo(Struct, frozen=True):
    """What the lobby can offer of one game."""

    options: dict[str, list[str]]
    needs_phones: bool
    has_coach: bool
    players: list[int] = []
    """The counts of players that it takes."""
    uses_die: bool = True
    has_guide: bool = False
    has_quick: bool = False
    """`start` takes `quick`."""
    keeps_board: bool = False
    """`rematch` takes `keep_board`."""
    about: str = ""
    """For a game with no extras, and so no words: the first paragraph of its module's docstring."""


class BoxEntry(Struct, frozen=True):
    """Pieces of one sort in the game's box."""

    kind: Literal["pawn", "block"]
    label: str
    count: int | None
    """None if the game does not say."""


class SetAside(Struct, frozen=True):
    """A plug-in, or a part of one, that has failed. The cause is in the board's log."""

    name: str
    part: str


class GridInfo(Struct, frozen=True):
    """The cells that a game is played on. A cell's name is its column's and then its row's."""

    columns: tuple[str, ...]
    """From left to right."""
    rows: tuple[str, ...]
    """From top to bottom."""
    corner: str
    """The top left square of the top left cell."""
    cell_size: int
    """The number of squares along a cell's side."""
    is_chequered: bool
    """Every other cell is dark, and the top left one is light."""
    bottom: str | None
    """In a game for two who face each other, the seat at the bottom."""


class Setup(Struct, frozen=True):
    """Topic `setup`, retained: what stays the same through a match, and what the lobby can offer."""

    game: str
    data: dict[str, Any]
    """The game's data, such as the city or the cards."""
    games: dict[str, GameInfo]
    bot_levels: list[str]
    box: list[BoxEntry] = []
    spots: dict[str, tuple[str, ...]] = {}
    """The squares of each spot that has several. Any other square is a spot by itself."""
    set_aside: list[SetAside] = []
    has_buttons: bool = True
    """The board has its three buttons. Without them, every person plays on a phone."""
    has_sensors: bool = True
    """Without them, every piece is made of light."""
    grid: GridInfo | None = None
    """None if the game is played on all the squares, from A1 to P16."""


class EventPayload(Struct, frozen=True):
    """Topic `event`. One change can give several events, which share its `seq`.

    Besides the game's own codes there are: `match_started` (game), `joined` (seat, name),
    `renamed` (seat, name, was),
    `seat_changed` (seat, holder, level), `undone` (the fields of `TakeBack`, and `is_reply` for a bot's
    reply that goes back too), `abandon_voted` (seat, agree),
    `abandoned` (match), `shelve_voted` (seat, agree), `shelved` (match), `resumed` (match, game),
    `bot_failed` (seat, level), `game_failed` (game), `masked` (squares) and `unmasked`.
    With `agree` false, the vote has ended: that seat has refused it, or played on. Only the log has `log_cut`
    (events), in place of those that it leaves out.
    """

    seq: int
    code: str
    args: dict[str, Any]
    match: int | None = None
    """The match that it belongs to. None in the lobby."""
    time: str | None = None
    """ISO 8601, by the board's clock. None in a replay, and in the log for what came before a restart."""
    names: dict[str, str] = {}
    """The seats' names when it happened. A seat that is left out had none."""


class Speech(Struct, frozen=True, omit_defaults=True):
    """Topic `speech`, not retained: what the board says now, whether or not it has a speaker."""

    text: str
    language: str
    is_lesson: bool = False
    """It teaches a rule of a guided match. Otherwise it is left out."""


HUSH = "hush"


class Sound(Struct, frozen=True):
    """Topic `sound`, not retained. The name `hush` has no notes, and stops a sentence that is stale."""

    name: str
    notes: tuple[tuple[int, int], ...]
    """Each is a pitch in hertz and a length in milliseconds."""


class MenuPhrase(Struct, frozen=True, omit_defaults=True):
    """The phrase of the catalogues that stands for a word of a menu."""

    key: str
    n: int | None = None
    """The number to fill in."""
    game: str | None = None
    """The game whose catalogue has it, if that may be another than the table's."""


class Menu(Struct, frozen=True, omit_defaults=True):
    """Where the three buttons stand in a tree of words."""

    path: tuple[str, ...]
    """The words chosen so far."""
    options: tuple[str, ...]
    cursor: int | None
    """The option that OK would choose, if any."""
    squares: tuple[str, ...]
    """The squares that this option concerns."""
    phrases: dict[str, MenuPhrase] = {}
    """By option, for those that have a phrase of their own. It is left out when none has."""


class Fix(Struct, frozen=True):
    """One thing to put right: empty `source`, fill `target`, or carry a piece from one to the other."""

    kind: Literal["pawn", "block"] | None
    label: str | None
    """A seat, or the game's own word for the piece. Both are None for a stray piece."""
    source: tuple[str, ...]
    target: tuple[str, ...]
    rank: str = ""
    """The rank of the piece that belongs on `target`, if it has one."""


class Countdown(Struct, frozen=True):
    """A move that has been seen on the board, and is about to count."""

    action: str
    """Empty when the last move is being taken back."""
    squares: tuple[str, ...]
    ms: int


class Price(Struct, frozen=True):
    """What an action costs, such as 1 `denier` or 1 `ladder`."""

    amount: int
    unit: str


class Answer(Struct, frozen=True):
    """Something that may have happened on the board, when the sensors cannot tell."""

    word: str
    """Its option in `menu`."""
    seat: str
    action: str
    """Empty when the last move would be taken back."""
    amends: bool
    """It would replace that seat's last move."""
    squares: tuple[str, ...]
    price: Price | None = None


class Claim(Struct, frozen=True):
    """A phone asks for a seat, or to resume a match, and the table must grant that."""

    seat: str | None
    """None only with `match`."""
    name: str
    """As the asker gave it."""
    needs_code: bool = False
    """The board has no buttons, so the asker types the code that the lights show. Else someone holds OK."""
    match: int | None = None
    """The stored match that would be resumed."""


class ClaimNews(Struct, frozen=True):
    """How a claim stands, for the phone that asked, and for the seat's present or last phone."""

    id: int
    """The same in all the news of one claim."""
    seat: str | None
    name: str
    """The asker's."""
    is_mine: bool
    """This client is the asker."""
    status: ClaimStatus
    match: int | None = None


class Vote(Struct, frozen=True):
    """An open vote to take the match off the table."""

    motion: Motion
    agreed: tuple[str, ...]
    awaited: tuple[str, ...]
    """The other seats whose phones are there."""


class Refusal(Struct, frozen=True):
    """Why the board has not taken a press or a piece."""

    code: str
    """`refused.` and the reason for a press; `wrong.place`, `wrong.turn` or `wrong.several` for a piece; or
    `reason.` and a code that the request `why` gives."""
    args: dict[str, Any] = {}


PromptCode = Literal[
    "lobby",  # OK starts the match; Next changes the table
    "decide",  # `seat` is to play: `menu.options` says what it can do
    "die",  # `seat` is to enter what the real die shows
    "card",  # `seat` is to say which printed card it has drawn; the choices are secret, so `menu` is null
    "bot",  # a bot is about to play
    "phone",  # `seat` has a decision that only its phone can make
    "carry",  # someone is to carry out `fixes`: a set-up, or a move chosen elsewhere
    "countdown",  # the move in `countdown` is about to count
    "question",  # the sensors cannot tell which of `menu.options` happened
    "fix",  # pieces are not where they should be: see `fixes`
    "menu",  # the table menu is open
    "look",  # `seat` has drawn a secret: it may hold Next to look, and then OK hands the turn over
    "peek",  # `seat` is looking at its secrets: look away
    "outage",  # the sensors are not answering: see `detail`
    "storage",  # the record cannot be written: see `detail`
    "over",  # OK starts a rematch; Next may offer to keep the board; Back opens the lobby
    "address",  # the lights show where phones join: see `detail`
    "password",  # the lights show a code with which the owner's page takes a new password
    "off",  # the board is switching off
    "still_on",  # it could not: see `detail`
]


class Prompt(Struct, frozen=True):
    """Topic `prompt`, retained: what the board waits for. It changes without a new `seq`."""

    code: PromptCode
    seat: str | None = None
    default: str | None = None
    """What OK alone would do, as a word: `roll`, `start`, `rematch`, a question's likely answer, or `done`
    when the sensors cannot see that a piece has been carried."""
    menu: Menu | None = None
    countdown: Countdown | None = None
    fixes: tuple[Fix, ...] = ()
    """The first is the one to do now. They can come with any code: a dead sensor need not stop play."""
    claim: Claim | None = None
    detail: str = ""
    answers: tuple[Answer, ...] = ()
    """Whose action each of a question's options is, and its price."""
    votes: tuple[Vote, ...] = ()
    """There is at most one."""
    away: tuple[str, ...] = ()
    """The people's seats that nobody is there to play. Any seated phone can give them to a bot."""
    seating: dict[str, SeatInfo] = {}
    """While the menu is on a match to resume, who would sit where."""
    refusal: Refusal | None = None
    """It stays until the rest of the prompt changes."""


ErrorCode = Literal[
    "too_large",
    "too_deep",
    "too_frequent",
    "malformed",
    "bad_client_id",
    "private_off",
    "needs_tls",
    "busy",
    "not_seated",
    "no_such_seat",
    "seat_taken",
    "name_taken",
    "already_seated",
    "approval_needed",
    "wrong_code",
    "too_many_codes",
    "stale",
    "not_your_turn",
    "not_ready",
    "illegal",
    "no_undo",
    "wrong_stage",
    "bad_setting",
    "needs_phones",
    "coach_off",
    "no_such_match",
    "game_failed",
    "storage",
]


class ErrorBody(Struct, frozen=True, omit_defaults=True):
    """Why a request was refused."""

    code: ErrorCode
    message: str
    reason: str = ""
    """A finer code, such as `no_undo.chance`. It is left out when there is none."""


class Response(Struct, frozen=True, omit_defaults=True):
    """Topic `client/<id>/response`."""

    id: RequestId
    ok: bool
    error: ErrorBody | None = None
    result: Any = None


class TakeBack(Struct, frozen=True):
    """A decision that can be taken back, or has been."""

    seat: str
    action: str
    """Only its first word, for a printed card."""
    then: dict[str, Any]
    """The numbers and short words of the game's public view before it, such as `phase`."""


class SeatView(Struct, frozen=True):
    """Topic `client/<id>/view`. During and after a match, the seat's secrets are merged in."""

    seq: int
    seat: str | None
    """Of several, the one that is to act. If none is, it is the first, and no secret is merged in."""
    actions: list[str]
    offers: list[OfferInfo] = []
    """Those of `actions` that pieces or buttons can make. It is left out when there are none."""
    seat_claim: ClaimNews | None = None
    """The table's latest claim, for five minutes, if it is this client's or for its seat. Else left out."""
    former_seats: dict[str, str] = {}
    """The seats that this client has held in this match and left, with its name there. Else left out."""
    seats: list[str] = []
    """All that this client holds. It is left out when there are none."""
    take_back: TakeBack | None = None
    """What `undo` would take back. It is left out when this client can take nothing back."""


class SeatingPlan(Struct, frozen=True):
    """Who would sit where if a stored match were resumed now."""

    seats: dict[str, SeatInfo]
    seat: str | None
    """The one that this client would have."""
    needs_grant: bool
    """This client has no seat in that match, so the table must agree."""
    phoneless: list[str]
    """The seats whose players would have to ask the table for them."""
    unseated: list[str]
    """The lobby's seats whose phones would be left with none."""
    own_seats: list[str] = []
    """All that this client would have."""


class ReplayStep(Struct, frozen=True):
    """A finished match as it stood after one of its actions."""

    match: int
    game: str
    step: int
    steps: int
    names: dict[str, str]
    """Those that the seats had at this step."""
    data: dict[str, Any]
    """As in `setup`."""
    state: dict[str, Any]
    """The game's public view after `step` actions, with `tabletop` as in the topic `state`."""
    events: list[EventPayload]
    spots: dict[str, tuple[str, ...]] = {}
    """As in `setup`."""
    holders: dict[str, list[SeatHolder]] = {}
    """As in `MatchSummary`."""
    grid: GridInfo | None = None
    """As in `setup`."""
