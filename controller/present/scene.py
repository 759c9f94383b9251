"""The `Scene` that the lights may show, and the `PublicScene` that speech may know."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from controller.config.devices import Talk
from controller.model.records import TableRecord
from controller.payloads import Answer, Menu, Prompt, PromptCode, SeatInfo
from engine.grid import Grid
from engine.protocol import Event, Game
from engine.squares import NAMES, SIZE, Square
from engine.tabletop import Offer, Piece, Spot

Wakefulness = Literal["awake", "dim", "asleep"]

CELEBRATION_MS = 3500
"""After a win, the lights offer no rematch for this long, and OK starts none."""

DIE_FIELDS: Sequence[tuple[Square, ...]] = tuple(
    tuple(NAMES[row * SIZE + column] for row in rows for column in columns)
    for rows in (range(8), range(8, 16))
    for columns in (range(5), range(5, 11), range(11, 16))
)
"""While a real die is awaited, the squares that show each of its faces. A tap there picks that face."""


class Happening(NamedTuple):
    """An event, and when the table recorded it."""

    event: Event
    at: int
    """Milliseconds, on the clock that is passed to the table. Events of one change share it."""


class Glide(NamedTuple):
    """A piece of light that has moved, or come from the box."""

    piece: Piece
    """As it stands afterwards."""
    source: Spot | None
    seat: str | None
    """Whose turn it was."""
    at: int
    route: Sequence[Spot] = ()


class Played(NamedTuple):
    """An action that moved a piece, or brought one from the box."""

    seat: str
    offer: Offer
    rank: str
    """That of the piece, before it moved."""


class SecretMenu(NamedTuple):
    """A menu that the prompt must not carry."""

    menu: Menu
    at: int
    """When its cursor last moved."""


@dataclass(frozen=True, slots=True, eq=False)
class _Shared:
    """What both the lights and speech are given. No secret belongs here."""

    game: Game
    """In the lobby, the game that would start."""
    public: Any
    """The game's public view, or None in the lobby."""
    seats: Mapping[str, SeatInfo]
    prompt: Prompt
    offers: Sequence[Offer]
    hand_offers: Sequence[Offer]
    """Those that a hand can make with a real piece."""
    answer_offers: Mapping[str, Offer]
    """The offer behind each of the prompt's answers, by its word."""
    played: Played | None
    """The latest action, if it moved a piece."""
    light_pieces: frozenset[Piece]
    """The pieces that are only drawn. On a board with no sensors, that is all of them."""
    ranks: Mapping[Piece, str]
    grid: Grid
    scores: Mapping[str, int]
    places: Mapping[str, int]
    """Each seat's place once the match is over, the best first."""
    winning_spots: Collection[Spot]
    """Those that decided a finished match, if the game names any."""
    language: str
    happenings: Sequence[Happening]
    """The latest events, the oldest first."""
    refused_at: int | None
    """When a button press last could not be obeyed."""
    refusal: str
    """Why it could not."""
    scoreboard: bool
    has_buttons: bool
    waiting: PromptCode
    """What the prompt's code would be if the sensors answered."""
    present: str | None
    """The word of the menu that the table is set to now."""
    look: str | None
    """A seat that has yet to look at what it was dealt."""
    stuck: Sequence[str]
    """The buttons that have been down for too long."""
    may_tap: bool
    """A piece that is tapped on the board would move the menu's cursor."""

    def telling_words(self, answer: Answer) -> Sequence[str]:
        """Returns the words of an answer's path that tell it from the others with the same squares."""
        alike = [each.word for each in self.prompt.answers if each.squares == answer.squares]
        paths = [self.answer_offers[word].path for word in alike if word in self.answer_offers]
        own = self.answer_offers[answer.word].path if answer.word in self.answer_offers else ()
        return [word for at, word in enumerate(own) if any(path[at : at + 1] != (word,) for path in paths)]

    def is_person(self, seat: str | None) -> bool:
        return seat in self.seats and not self.is_bot(seat)

    def is_bot(self, seat: str | None) -> bool:
        return seat is not None and seat in self.seats and self.seats[seat].holder == "bot"


# With no `eq`, a scene is hashed by its identity, and so is a cheap key for a cache.
@dataclass(frozen=True, slots=True, eq=False)
class Scene(_Shared):
    """An unchanging picture of the table, from which any thread can paint frames."""

    prompt_at: int
    """When the prompt last changed."""
    pieces: Sequence[Piece]
    """All that the record has on the board. Those that are not `light_pieces` cover their LEDs."""
    lifted: frozenset[Piece]
    """The pieces that hands have taken up to make a move."""
    begun_offers: Sequence[Offer]
    """The offers that fit what hands have done so far. There are none until a piece is lifted."""
    last_move: Collection[Spot]
    """The spots that a piece left or reached in the latest move."""
    countdown_from: int | None
    peek: Any
    """The private view of `prompt.seat`, only while its player holds Next."""
    peek_at: int
    """When that peek opened."""
    secret_menu: SecretMenu | None
    """The printed card under the cursor, only while its owner chooses it and the others look away."""
    masked: frozenset[str]
    brightness: int
    """Percent."""
    draws_pieces: bool
    """The board has no sensors and nothing stands on it, so the lights are the pieces."""
    address: str
    """Where phones join, when the lobby should show it."""
    rest: Wakefulness
    glides: Sequence[Glide]
    """The latest, the oldest first."""
    practice: Mapping[str, int]
    """How often the prompt's seat has played each kind of action since the lobby, by its first word."""
    faces_player: bool
    """Signs turn towards the seat that they address."""
    peeker: str | None
    """The seat whose secrets are on show, or will be if Next stays down."""
    claim_shown_at: int | None
    """Since when the prompt's claim is to be shown. None while something else must be."""
    claim_code: str
    """What its asker must type. Speech is published, so only the lights may know it."""
    reset_code: str
    """Lets the owner's page take a new password. It too is for the lights alone."""
    standing: frozenset[Square]
    """Where the sensors find a piece, whether or not it belongs there."""

    @property
    def real_pieces(self) -> list[Piece]:
        return [piece for piece in self.pieces if piece not in self.light_pieces]


@dataclass(frozen=True, slots=True)
class PublicScene(_Shared):
    """The table as anyone in the room sees it. Speech cannot tell a secret, since none is in here."""

    is_asleep: bool
    has_pieces: bool
    """Moves can be made by hand."""
    match: int | None
    seq: int
    has_pieces_to_carry: bool
    """The record has moved pieces that hands have yet to."""
    has_unseen_carry: bool
    """No sensor will see one of them arrive."""
    has_real_die: bool
    is_guided: bool
    talk: Talk | None
    """As chosen at the table, if it has been."""

    @property
    def is_choosing(self) -> bool:
        return self.prompt.menu is not None and self.prompt.menu.cursor is not None

    def has_phone(self, seat: str) -> bool:
        return seat in self.seats and self.seats[seat].holder == "phone"


def public_scene_of(scene: Scene, record: TableRecord) -> PublicScene:
    """Copies only what is shared, so that a secret added to `Scene` stays out."""
    shared = {name: getattr(scene, name) for name in _Shared.__slots__}
    if scene.prompt.code != "outage":
        shared["waiting"] = scene.prompt.code
    return PublicScene(
        **shared,
        is_asleep=scene.rest == "asleep",
        has_pieces=not scene.draws_pieces and scene.prompt.code != "outage",
        match=record.match,
        seq=record.seq,
        has_pieces_to_carry=bool(record.errands),
        has_unseen_carry=any(errand.unseen for errand in record.errands),
        has_real_die=record.real_die,
        is_guided=record.guided and scene.public is not None,
        talk=record.talk,
    )
