"""The text form of every action. Lists of actions are built from these tables and never formatted afresh."""

from functools import lru_cache
from typing import Final

from engine.errors import MalformedActionError
from engine.protocol import SEATS, Action
from engine.quartier.city import HEIGHTS, Zipline
from engine.quartier.components import AFTER_ROLL, BEFORE_ROLL, CARDS
from engine.quartier.terrain import FACES, zipline_between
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
        *(f"play {card}" for card in AFTER_ROLL),
        *(f"play {card} {seat}" for card in BEFORE_ROLL for seat in SEATS),
        *(f"first {seat}" for seat in SEATS),
        *(f"mission {name}" for name in NAMES),
        *(f"draw {card}" for card in CARDS),
    )
}


def parse(text: str) -> Action:
    words = text.lower().split()
    if action := _PLAIN_FORMS.get(" ".join(words)):
        return action
    ends = [word.upper() for word in words[1:]]
    if words[:1] == ["zipline"] and len(ends) == 2 and all(end in INDEX for end in ends):
        return zipline_action(zipline_between(*ends))
    raise MalformedActionError(
        f"{text!r:.40} is no action of Quartier Central: write roll, move D1, stay, block 4 B2, "
        "zipline C2 E2, play booster or play jammer blue."
    )


@lru_cache(maxsize=1024)
def zipline_action(zipline: Zipline) -> Action:
    return f"zipline {NAMES[zipline[0]]} {NAMES[zipline[1]]}"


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
