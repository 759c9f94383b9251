"""All that the lights may show. It is public, but for `peek`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from controller.payloads import Prompt, SeatInfo
from engine.protocol import Event, Game
from engine.tabletop import Offer, Piece


class Happening(NamedTuple):
    """An event, and when the table recorded it."""

    event: Event
    at: int
    """Milliseconds, on the clock that is passed to the table. Events of one change share it."""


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
    scoreboard: bool = False
    peek: Any = None
    """The private view of `prompt.seat`, only while its player holds Next."""
    masked: frozenset[str] = frozenset()
    brightness: int = 100
    """Percent."""
    draws_pieces: bool = False
    """The board has no sensors and nothing stands on it, so the lights are the pieces."""
    has_buttons: bool = True
    address: str = ""
    """Where phones join, when the lobby should show it."""
