"""All that the lights may show. It is public, but for `peek` and `secret_menu`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from controller.payloads import Menu, Prompt, PromptCode, SeatInfo
from engine.protocol import Event, Game
from engine.squares import NAMES, SIZE, Square
from engine.tabletop import Offer, Piece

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


class SecretMenu(NamedTuple):
    """A menu that the prompt must not carry."""

    menu: Menu
    at: int
    """When its cursor last moved."""


@dataclass(frozen=True, slots=True)
class Scene:
    """An unchanging picture of the table, from which any thread can paint frames."""

    game: Game
    """In the lobby, the game that would start."""
    public: Any
    """The game's public view, or None in the lobby."""
    seats: Mapping[str, SeatInfo]
    prompt: Prompt
    prompt_at: int = 0
    """When the prompt last changed."""
    offers: Sequence[Offer] = ()
    pieces: Sequence[Piece] = ()
    """What should stand on the board, and so covers LEDs."""
    happenings: Sequence[Happening] = ()
    """The latest events, the oldest first."""
    countdown_from: int | None = None
    refused_at: int | None = None
    """When a button press last could not be obeyed."""
    refusal: str = ""
    """Why it could not."""
    scoreboard: bool = False
    peek: Any = None
    """The private view of `prompt.seat`, only while its player holds Next."""
    secret_menu: SecretMenu | None = None
    """The printed card under the cursor, only while its owner chooses it and the others look away."""
    masked: frozenset[str] = frozenset()
    brightness: int = 100
    """Percent."""
    draws_pieces: bool = False
    """The board has no sensors and nothing stands on it, so the lights are the pieces."""
    has_buttons: bool = True
    address: str = ""
    """Where phones join, when the lobby should show it."""
    rest: Wakefulness = "awake"
    language: str = "en"
    waiting: PromptCode | None = None
    """What the prompt's code would be if the sensors answered."""
    present: str | None = None
    """The word of the menu that the table is set to now."""
    peeker: str | None = None
    """The seat whose secrets are on show, or will be if Next stays down."""
    look: str | None = None
    """A seat that has yet to look at what it was dealt."""
    may_tap: bool = False
    """A piece that is tapped on the board would move the menu's cursor."""
    standing: frozenset[Square] = frozenset()
    """Where the sensors find a piece, whether or not it belongs there."""
