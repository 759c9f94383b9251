"""Base classes that supply the parts of the protocol that most games would write alike."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from random import Random
from typing import Any, ClassVar, Self, TypeVar

import msgspec

from engine.bots import RandomBot
from engine.catalogue import complete_options, player_counts
from engine.errors import IllegalActionError, LumiboardError, MalformedActionError
from engine.grid import WHOLE_BOARD, Grid
from engine.plugins import hooks_of
from engine.protocol import (
    LONGEST_ACTION,
    SEATING,
    SEATS,
    Action,
    Bot,
    Coach,
    Event,
    Public,
    Seat,
    State,
    View,
)
from engine.protocol import NoSecrets as NoSecrets
from engine.search import SearchBot
from engine.squares import NAMES, Square
from engine.tabletop import Offer, Piece, Reason, Spot, Tabletop, TabletopHooks
from engine.textfile import read_text

_LARGEST_FILE = 256 * 1024
_Saved = TypeVar("_Saved", bound=msgspec.Struct)


class BasicState(ABC):
    """One moment of a game. It checks that an action is legal, and tells each seat only what is its own."""

    __slots__ = ()

    @property
    @abstractmethod
    def actor(self) -> str | None:
        """The seat that decides, `CHANCE`, or None once the game is over."""

    @abstractmethod
    def actions(self) -> Sequence[Action]:
        """Returns the legal actions, and none once the game is over."""

    @abstractmethod
    def play(self, action: Action) -> tuple[Self, Sequence[Event]]:
        """Returns a new state and what happened, for an action that is known to be legal."""

    @abstractmethod
    def public(self) -> Public:
        """Returns what everyone may know."""

    def private(self, seat: Seat) -> msgspec.Struct:
        """Returns what only this seat may know."""
        return NoSecrets.of(self)

    def scores(self) -> Mapping[Seat, int] | None:
        return None

    def apply(self, action: Action) -> tuple[Self, Sequence[Event]]:
        if action not in self.actions() and not self._also_accepts(action):
            remedy = "choose one of the listed actions" if self.actor else "the game is over"
            raise IllegalActionError(f"{action!r:.70} is not allowed now: {remedy}.")
        return self.play(action)

    def _also_accepts(self, action: Action) -> bool:
        """Returns whether a stored match may hold this outcome of chance, though it is not listed."""
        return False

    def view(self, seat: Seat | None = None) -> View[Any, Any]:
        if seat is None:
            return View(None, self.public(), None, ())
        return View(
            seat, self.public(), self.private(seat), tuple(self.actions()) if seat == self.actor else ()
        )


class BasicTabletop(ABC):
    """A board with no real die and no forced action. Each cell of its grid is a spot, and so is each tile."""

    grid: Grid = WHOLE_BOARD
    tiles: Sequence[tuple[Square, ...]] = ()
    """Groups of squares that count as one spot, each with its top left square first."""

    @cached_property
    def spots(self) -> Mapping[Spot, tuple[Square, ...]]:
        tiles = [*(cell for cell in self.grid.cells.values() if len(cell) > 1), *self.tiles]
        tiled = {square for tile in tiles for square in tile}
        return {tile[0]: tuple(tile) for tile in tiles} | {s: (s,) for s in NAMES if s not in tiled}

    @abstractmethod
    def pieces(self, public: Any) -> Sequence[Piece]:
        """Returns what should stand on the board now."""

    @abstractmethod
    def offers(self, public: Any) -> Sequence[Offer]:
        """Returns what the seat to decide can do with pieces and buttons, in menu order."""

    def die_faces(self, public: Any) -> Sequence[Offer]:
        return ()

    def forced(self, public: Any) -> str | None:
        return None

    def explain(self, public: Any, square: Square) -> Reason:
        targets = (offer.drop.spot for offer in self.offers(public) if offer.drop)
        is_offered = any(square in self.spots[spot] for spot in targets)
        return Reason("offered" if is_offered else "not_offered", {"square": square})


class BasicSetup(msgspec.Struct):
    """All that a basic game is made from, as it is stored with a match."""

    seats: tuple[Seat, ...]
    options: dict[str, str] = {}
    files: dict[str, str] = {}


class BasicGame(ABC):
    """A game that is fixed by its seats, its options and the text of its files."""

    name: ClassVar[str]
    tabletop: Tabletop[Any]
    coach: Coach | None = None
    default_files: ClassVar[Mapping[str, Path]] = {}
    """Where each of the game's files is, unless an owner replaces it."""

    def __init__(self, seats: tuple[Seat, ...], options: Mapping[str, str], files: Mapping[str, str]) -> None:
        self.seats = seats
        self.options = dict(options)
        self.files = dict(files)
        """The text of each file, by key."""

    @classmethod
    def create(cls, seats: tuple[Seat, ...], options: Mapping[str, str], files: Mapping[str, Path]) -> Self:
        paths = {**cls.default_files, **files}
        return cls(seats, options, {key: read_text(path, _LARGEST_FILE, key) for key, path in paths.items()})

    @classmethod
    def restore(cls, setup: Mapping[str, Any]) -> Self:
        saved = read_setup(setup, BasicSetup)
        tables = [SEATING[count] for count in player_counts(cls.name)]
        if saved.seats not in tables or not saved.files.keys() >= cls.default_files.keys():
            raise LumiboardError(f"These are not the seats and files of {cls.name}: use an unedited copy.")
        return cls(saved.seats, complete_options(cls.name, saved.options), saved.files)

    @abstractmethod
    def start(self) -> State:
        """Returns the state before the first action."""

    def setup(self) -> dict[str, Any]:
        return {"seats": list(self.seats), "options": dict(self.options), "files": dict(self.files)}

    def parse(self, text: str) -> Action:
        action = " ".join(text.split())
        if not (0 < len(action) <= LONGEST_ACTION and action.isprintable()):
            raise MalformedActionError(f"{text!r:.60} is no action of {self.name}.")
        return action

    def bot(self, level: str, rng: Random) -> Bot:
        return RandomBot(rng) if level == "random" else SearchBot(self, level, rng, RandomBot(rng))

    def draw(self, public: Any) -> str:
        """Returns the grid as text. A piece is its label's first letter, and then two of its rank's."""
        hooks, spots = hooks_of(self.tabletop, TabletopHooks()), self.tabletop.spots
        grid, shown = hooks.grid, {}
        for piece in self.tabletop.pieces(public):
            kind, label, spot = piece
            cells = [grid.name(square) for square in spots[spot]]
            letter = label[:1].upper() if label[:1].isalnum() else "?"
            text = (letter if kind == "pawn" else "■") + "".join(
                filter(str.isalnum, hooks.rank(public, piece))
            )[:2]
            shown[next((each for each in cells if each not in shown), cells[0])] = (
                text,
                label if label in SEATS else "bold",
            )
        width = max(map(len, (*grid.columns, *(text for text, _ in shown.values()))))

        def mark(name: str) -> str:
            text, style = shown.get(
                name, (" " if grid.is_chequered and not grid.is_dark(name) else "·", "dim")
            )
            return f"[{style}]{text:{width}}[/]"

        rows = (f"{row:>2} {' '.join(mark(column + row) for column in grid.columns)}" for row in grid.rows)
        return "\n".join([f"   {' '.join(column.ljust(width) for column in grid.columns)}", *rows])


def json_values(setup: Mapping[str, object]) -> dict[str, Any]:
    """Returns a copy of a setup in which every tuple is a list, and every struct a dictionary."""
    return msgspec.json.decode(msgspec.json.encode(setup), type=dict)


def read_setup(setup: Mapping[str, Any], shape: type[_Saved]) -> _Saved:
    """Returns a stored setup as a struct, or refuses it as damaged."""
    try:
        return msgspec.convert(setup, shape)
    except msgspec.ValidationError as error:
        raise LumiboardError(f"The game's data is damaged ({error}): use an unedited copy.") from None
