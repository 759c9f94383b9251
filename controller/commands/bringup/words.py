"""Lists for people."""

from collections.abc import Iterable

from engine.squares import NAMES, by_column

_MOST_LISTED = 20


def list_squares(indices: Iterable[int]) -> str:
    names = by_column(NAMES[index] for index in indices)
    more = f" and {len(names) - _MOST_LISTED} more" if len(names) > _MOST_LISTED else ""
    return ", ".join(names[:_MOST_LISTED]) + more
