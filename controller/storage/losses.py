"""What damage has cost, and how that is told."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby

_LISTED_RUNS = 20


@dataclass
class Losses:
    """Filled in while a record is salvaged."""

    matches: list[int] = field(default_factory=list)
    unknown_matches: bool = False
    """Nothing is left that says how many matches there were."""
    unplayable: list[int] = field(default_factory=list)
    """Matches that are kept although they do not replay."""
    table: bool = False
    """The seats and the lobby's settings."""
    actions_after: dict[int, int] = field(default_factory=dict)
    """For each match that may have gone further, how many of its actions are left."""
    latest_changes: bool = False

    def __bool__(self) -> bool:
        return self != Losses()

    def __str__(self) -> str:
        sentences = []
        if self.matches:
            sentences.append(f"Lost: {_listed(self.matches)}.")
        if self.unknown_matches:
            sentences.append("If a match is missing from `lumiboard history`, it is lost.")
        if self.unplayable:
            sentences.append(f"Kept, but no longer replayable: {_listed(self.unplayable)}.")
        for number, count in self.actions_after.items():
            sentences.append(f"Match {number} has stopped at action {count}: any later ones are lost.")
        if self.latest_changes:
            sentences.append("The latest changes at the table may be lost.")
        if self.table:
            sentences.append("The seats are lost: take them again.")
        return " ".join(sentences) or "Nothing was lost."


def _listed(numbers: Sequence[int]) -> str:
    """Such as "matches 2, 5 to 7"."""
    places = enumerate(sorted(numbers))
    runs = [[number for _, number in run] for _, run in groupby(places, lambda pair: pair[1] - pair[0])]
    words = [str(run[0]) if len(run) == 1 else f"{run[0]} to {run[-1]}" for run in runs[:_LISTED_RUNS]]
    if more := sum(map(len, runs[_LISTED_RUNS:])):
        words.append(f"and {more} later ones")
    return f"{'match' if len(numbers) == 1 else 'matches'} {', '.join(words)}"
