"""Turns settled readings into lifts and landings, in the order in which hands made them."""

from collections.abc import Iterator
from typing import NamedTuple

from controller.recognition.sensing import Reading
from controller.recognition.sensing.hall import BLOCK, EMPTY, PAWN, STACK
from controller.recognition.sight import SensedKind, Sight, is_near
from engine.squares import NAMES, Square, indices_in
from engine.tabletop import PieceKind

REVISABLE_MS = 400
"""For this long, later readings may still change what a touch is taken to be."""
OVERLAP_MS = 120
"""A piece that slides can show on the next square before it has left the last."""
JITTER_MS = 60
"""Any two squares can settle this much out of order."""
_KINDS: dict[int, tuple[PieceKind, ...]] = {
    EMPTY: (),
    BLOCK: ("block",),
    STACK: ("block", "pawn"),
    PAWN: ("pawn",),
}


class Touch(NamedTuple):
    """One piece is lifted from a square, or lands on it."""

    square: Square
    kind: SensedKind
    lands: bool
    at: int


class _FieldChange(NamedTuple):
    """One square's field rising or falling without turning back."""

    square: Square
    before: int
    after: int
    began: int
    ended: int


class RecentChanges:
    """Keeps the latest changes of the reading, while later ones may still alter their meaning.

    To a hall sensor, a pawn that is lowered slowly looks like a block and then like a pawn on a block. So
    changes of one square in one direction are joined, and only their sum counts.
    """

    def __init__(self) -> None:
        self._changes: list[_FieldChange] = []

    def add(self, before: Reading, after: Reading, now: int) -> None:
        for index in indices_in((before.pawns ^ after.pawns) | (before.blocks ^ after.blocks)):
            change = _FieldChange(NAMES[index], _level(before, index), _level(after, index), now, now)
            earlier = next((old for old in reversed(self._changes) if old.square == change.square), None)
            is_recent = earlier is not None and now - earlier.ended <= REVISABLE_MS
            if earlier and is_recent and (earlier.after > earlier.before) == (change.after > change.before):
                self._changes.remove(earlier)
                change = change._replace(before=earlier.before, began=earlier.began)
            self._changes.append(change)

    def is_quiet(self, now: int) -> bool:
        return not self._changes or now - self._changes[-1].ended > REVISABLE_MS

    def touches(self, sight: Sight) -> list[Touch]:
        found = [touch for change in self._changes for touch in _touches(change, sight)]
        ordered: list[Touch] = []
        for touch in sorted(found, key=lambda touch: touch.at):
            place = len(ordered)
            while not touch.lands and place and _overlaps(ordered[place - 1], touch):
                place -= 1
            ordered.insert(place, touch)
        return ordered


def _overlaps(earlier: Touch, lift: Touch) -> bool:
    is_same_piece = (earlier.square, earlier.kind) == (lift.square, lift.kind)
    slack = OVERLAP_MS if is_near(earlier.square, lift.square, 1) else JITTER_MS
    return earlier.lands and not is_same_piece and lift.at - earlier.at <= slack


def _level(reading: Reading, index: int) -> int:
    return (EMPTY, BLOCK, PAWN, STACK)[(reading.pawns >> index & 1) * 2 + (reading.blocks >> index & 1)]


def _touches(change: _FieldChange, sight: Sight) -> Iterator[Touch]:
    if sight.is_masked(change.square):
        return
    before, after = _KINDS[change.before], _KINDS[change.after]
    for kind in reversed(before):
        if kind not in after:
            yield Touch(change.square, sight.sensed(kind), False, change.began)
    for kind in after:
        if kind not in before:
            yield Touch(change.square, sight.sensed(kind), True, change.ended)
