"""The checks that a game passes when it is loaded. Each raises `LumiboardError` with the reason."""

from collections.abc import Iterable
from typing import Any

import msgspec

from engine import plugins
from engine.errors import LumiboardError
from engine.protocol import CHANCE, RESERVED_PRIVATE, RESERVED_PUBLIC, SEATING, Game, GameType, Public
from engine.squares import NAMES

_LONGEST_WORD = 64


def check_declaration(kind: object, name: str) -> GameType:
    if not isinstance(kind, GameType):
        raise LumiboardError(f"its entry point names a {type(kind).__name__}, and must name a GameType")
    if kind.name != name:
        raise LumiboardError(f"its GameType is called {kind.name!r:.40}, and its entry point {name!r}")
    if isinstance(kind.files, str):
        raise LumiboardError(f"its files must be a tuple, such as ({kind.files!r:.40},)")
    for option, values in kind.options.items():
        if isinstance(values, str) or not values or not all(map(_is_word, (option, *values))):
            raise LumiboardError(f"its option {option!r:.40} must have a tuple of short texts as its values")
    if kind.players is not None and not (kind.players and set(kind.players) <= set(SEATING)):
        raise LumiboardError(f"its players are {kind.players!r:.40}, and must be some of 2, 3 and 4")
    if not issubclass(kind.public_type, Public):
        raise LumiboardError("its public_type must extend engine.protocol.Public")
    _check_fields(kind.public_type, RESERVED_PUBLIC, "public")
    _check_fields(kind.private_type, RESERVED_PRIVATE, "private")
    return kind


def playable_counts(kind: GameType) -> tuple[int, ...]:
    """Those that the game declares, or else those for which it can be made."""
    if kind.players is not None:
        return tuple(sorted(set(kind.players)))
    counts: list[int] = []
    refusals: list[BaseException] = []
    for count, seats in SEATING.items():
        with plugins.catching(refusals.append):
            if tuple(_with_defaults(kind, count).seats) == seats:
                counts.append(count)
    if not counts:
        raise refusals[0] if refusals else LumiboardError("its game does not keep the seats that it is given")
    return tuple(counts)


def check_opening(kind: GameType, players: int) -> None:
    """Does once all that the lobby and the first turn will do."""
    game = _with_defaults(kind, players)
    if game.name != kind.name or tuple(game.seats) != SEATING[players]:
        raise LumiboardError("its game must keep the name of its GameType, and the seats that it is given")
    kind.restore(msgspec.json.decode(msgspec.json.encode(game.setup())))
    _ = game.coach
    spots = game.tabletop.spots
    if sorted(square for squares in spots.values() for square in squares) != sorted(NAMES):
        raise LumiboardError("each of the 256 squares must belong to exactly one of its tabletop's spots")
    state = game.start()
    public, view = state.view().public, state.view(game.seats[0])
    msgspec.json.encode(view)
    _check_fields(public, RESERVED_PUBLIC, "public")
    _check_fields(view.private, RESERVED_PRIVATE, "private")
    pieces = list(game.tabletop.pieces(public))
    if state.actor not in (None, CHANCE):
        pieces += [piece for offer in game.tabletop.offers(public) if (piece := offer.drop)]
    for piece in pieces:
        if piece.spot not in spots or piece.kind not in ("pawn", "block"):
            raise LumiboardError(f"{piece!r:.80} must be a pawn or a block on one of its tabletop's spots")


def _with_defaults(kind: GameType, players: int) -> Game:
    return kind.create(SEATING[players], {option: values[0] for option, values in kind.options.items()}, {})


def _is_word(text: object) -> bool:
    return isinstance(text, str) and 0 < len(text) <= _LONGEST_WORD


def _check_fields(view: Any, reserved: Iterable[str], which: str) -> None:
    if taken := sorted(set(getattr(view, "__struct_fields__", ())).intersection(reserved)):
        raise LumiboardError(
            f"the table already publishes {' and '.join(taken)}, so its {which} view needs another name"
        )
