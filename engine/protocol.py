"""What every game offers. Nothing outside a game's own package needs more than this."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import Any, Final, Generic, Protocol, TypeVar

from msgspec import Struct

from engine.tabletop import Supply, Tabletop

Seat = str
Action = str
"""An action is its one text form, such as `move D1`."""

LONGEST_ACTION: Final = 64
CHANCE: Final = "chance"
SEATS: Final = ("red", "green", "blue", "yellow")
SEATING: Final[Mapping[int, tuple[Seat, ...]]] = {2: ("red", "blue"), 3: SEATS[:3], 4: SEATS}
BOT_LEVELS: Final = ("random", "greedy", "expert")

RESERVED_PUBLIC: Final = frozenset(
    {
        "seq",
        "stage",
        "game",
        "match",
        "options",
        "seats",
        "real_die",
        "bot_pieces",
        "coach",
        "ready",
        "tabletop",
        "guided",
        "shelved",
    }
)
"""The table publishes these beside a game's public fields, so a game cannot have them."""
RESERVED_PRIVATE: Final = frozenset(
    {"seq", "seat", "seats", "actions", "offers", "seat_claim", "former_seats", "take_back"}
)
"""Likewise, beside a seat's private fields."""
RESERVED_EVENTS: Final = frozenset(
    {"match_started", "joined", "seat_changed", "undone", "abandon_voted", "abandoned", "masked", "unmasked"}
    | {"bot_failed", "game_failed", "shelve_voted", "shelved", "resumed", "renamed", "log_cut"}
)
"""The codes of the table's own events."""


class Event(Struct, frozen=True):
    """Something that happened. Every event is public: secrets live in views."""

    code: str
    args: dict[str, Any]
    reveals: bool = False
    """A secret came out, so the action can never be taken back."""
    shows_own: bool = False
    """The player showed a card of their own. That teaches them nothing, so the action can be taken back."""


class Public(Struct, frozen=True, kw_only=True):
    """What a spectator sees. Each game adds its own fields. The table shows one called `scores`."""

    turn: Seat | None
    """Who decides next, or whom the pending roll or draw concerns."""
    round: int
    winners: tuple[Seat, ...] | None


def scores_in(public: Public) -> dict[Seat, int]:
    """Returns the whole numbers in a public view's optional field `scores`, by seat."""
    scores = getattr(public, "scores", None)
    items = scores.items() if isinstance(scores, Mapping) else ()
    return {seat: score for seat, score in items if isinstance(score, int)}


PublicT = TypeVar("PublicT", bound=Public)
PrivateT = TypeVar("PrivateT", bound=Struct)


class View(Struct, Generic[PublicT, PrivateT], frozen=True):
    """All that one seat knows. A spectator has no seat, no private part and no actions."""

    seat: Seat | None
    public: PublicT
    private: PrivateT | None
    actions: Sequence[Action]


class State(Protocol):
    """One immutable moment of a game."""

    @property
    def actor(self) -> str | None:
        """The seat that decides, `CHANCE`, or None once the game is over."""

    def actions(self) -> Sequence[Action]:
        """Returns the legal actions. Chance lists equally likely outcomes, so it may repeat one."""

    def apply(self, action: Action) -> tuple["State", Sequence[Event]]:
        """Returns the next state and what happened. Raises `IllegalActionError` for an action not listed."""

    def view(self, seat: Seat | None = None) -> View[Any, Any]: ...

    def scores(self) -> Mapping[Seat, int] | None:
        """Returns each seat's points, or None in a game that has none."""


class NoSecrets(Struct, frozen=True, dict=True):
    """The private view of a game in which everyone knows everything. It has no fields to publish."""

    @classmethod
    def of(cls, state: State) -> "NoSecrets":
        """Returns one from which a bot can look ahead."""
        private = cls()
        vars(private)["_state"] = state
        return private

    @property
    def state(self) -> State | None:
        """The state that is viewed, if it was given."""
        return vars(self).get("_state")


class Bot(Protocol):
    """A player that is a program. It sees one seat's view, and nothing else."""

    def choose(self, view: View[Any, Any]) -> Action:
        """Returns one of `view.actions`. A bot may be made afresh at any point of a match."""


class Advice(Struct, frozen=True):
    """What the coach thinks of one action."""

    action: Action
    turns: float
    """The turns that the player can expect still to need after this action."""


class Coach(Protocol):
    """Gives a player hints during a match, and an account of it afterwards."""

    def advise(self, view: View[Any, Any]) -> Sequence[Advice]:
        """Returns the seat's choices, best first."""

    def review(self, actions: Sequence[Action]) -> Struct:
        """Returns an account of how a finished match went."""


class Game(Protocol):
    """One game with its seats, options and data fixed. It holds no secret."""

    @property
    def name(self) -> str: ...

    @property
    def seats(self) -> tuple[Seat, ...]: ...

    @property
    def tabletop(self) -> Tabletop[Any]: ...

    @property
    def coach(self) -> Coach | None: ...

    def setup(self) -> dict[str, Any]:
        """Returns all the game's data as JSON values, so that editing a file changes no old match."""

    def start(self) -> State: ...

    def parse(self, text: str) -> Action:
        """Tidies a typed action. Raises `MalformedActionError` for a text that could never be one.

        It need not mend the letter case: a match accepts any case and spacing of what its state lists.
        """

    def bot(self, level: str, rng: Random) -> Bot: ...

    def draw(self, public: Any) -> str:
        """Returns a public view as a picture for a terminal, in Rich markup."""


@dataclass(frozen=True)
class GameType:
    """A game's entry in the catalogue. An entry point in the group `lumiboard.games` names it."""

    name: str
    options: Mapping[str, tuple[str, ...]]
    """Each option's values, the default first."""
    files: tuple[str, ...]
    """The data files that an owner may replace."""
    needs_phones: bool
    create: Callable[[tuple[Seat, ...], Mapping[str, str], Mapping[str, Path]], Game]
    """From the seats, a value for every option, and the replaced files."""
    restore: Callable[[Mapping[str, Any]], Game]
    """From `Game.setup()`. Raises `LumiboardError` for data that is not sound."""
    public_type: type[Public]
    private_type: type[Struct]
    players: tuple[int, ...] | None = None
    """Some of 2, 3 and 4. Left out, it is each count for which `create` makes a game."""
    box: tuple[Supply, ...] = ()
    """The pieces that the game needs, with its own data files."""
    uses_die: bool = True
    """Whether the lobby offers to use a real die."""
    quick_options: Mapping[str, str] = field(default_factory=dict)
    """The options of the quick match that the lobby offers, if it should offer one."""
    keep_board: Callable[[Any, Any], Game] | None = None
    """From a game and its last public view, makes a rematch that leaves what was built where it stands."""

    @property
    def has_secrets(self) -> bool:
        return bool(self.private_type.__struct_fields__)
