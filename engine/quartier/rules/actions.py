"""The text form of every action. Lists of actions are built from these tables and never formatted afresh."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Final

from engine.errors import MalformedActionError
from engine.protocol import SEATS, Action, Seat
from engine.quartier.rules.city import HEIGHTS, Zipline
from engine.quartier.rules.components import Card, Cards
from engine.quartier.rules.terrain import FACES, zipline_between
from engine.squares import INDEX, NAMES, SIZE, Square

ROLL: Final = "roll"
STAY: Final = "stay"
MOVE: Final = tuple(f"move {name}" for name in NAMES)
DICE: Final = tuple(f"die {face}" for face in FACES)
BLOCK: Final = {height: tuple(f"block {height} {name}" for name in NAMES) for height in HEIGHTS}

_COLUMN_RANK = [index % SIZE * SIZE + index // SIZE for index in range(len(NAMES))]
_PLAIN_FORMS = {
    action.lower(): action
    for action in (
        ROLL,
        STAY,
        *MOVE,
        *DICE,
        *(action for actions in BLOCK.values() for action in actions),
        *(f"first {seat}" for seat in SEATS),
        *(f"mission {name}" for name in NAMES),
    )
}


def parse(text: str, cards: Cards) -> Action:
    words = text.lower().split()
    if action := _PLAIN_FORMS.get(" ".join(words)):
        return action
    card = cards.get(words[1]) if len(words) > 1 else None
    if card and " ".join(words) in (f"draw {card.id}", *plays_of(card, SEATS)):
        return " ".join(words)
    ends = [word.upper() for word in words[1:]]
    is_spread = words[:1] == ["spread"] and 2 <= len(ends[1:]) == len(INDEX.keys() & ends[1:]) <= len(SEATS)
    if is_spread and ends[0] in map(str, HEIGHTS):
        return spread_action(int(ends[0]), [INDEX[name] for name in ends[1:]])
    if words[:1] == ["zipline"] and len(ends) == 2 and all(end in INDEX for end in ends):
        return zipline_action(zipline_between(*ends))
    raise MalformedActionError(
        f"{text!r:.40} is no action of Quartier Central: write roll, move D1, stay, block 4 B2, "
        "zipline C2 E2, play CARD or play CARD blue."
    )


def plays_of(card: Card, rivals: Iterable[Seat]) -> list[Action]:
    """Returns the ways to play a card. There are none for one that acts at once on whoever drew it."""
    if card.target == "rival":
        return [f"play {card.id} {rival}" for rival in rivals]
    return [f"play {card.id}"] if card.keep else []


@lru_cache(maxsize=1024)
def zipline_action(zipline: Zipline) -> Action:
    return f"zipline {NAMES[zipline[0]]} {NAMES[zipline[1]]}"


def spread_action(height: int, squares: Iterable[int]) -> Action:
    return f"spread {height} {' '.join(NAMES[square] for square in sorted(squares))}"


def in_column_order(squares: int) -> list[int]:
    indices = []
    while squares:
        index = squares.bit_length() - 1
        indices.append(index)
        squares ^= 1 << index
    indices.sort(key=_COLUMN_RANK.__getitem__)
    return indices


@lru_cache(maxsize=4096)
def names_in(squares: int) -> tuple[Square, ...]:
    return tuple([NAMES[square] for square in in_column_order(squares)])


@lru_cache(maxsize=4096)
def moves_to(squares: int) -> tuple[Action, ...]:
    return tuple([MOVE[square] for square in in_column_order(squares)])
