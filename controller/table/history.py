"""Finished matches, for phones to look through. No other match is ever opened to them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from msgspec.structs import asdict

from controller.model.position import Position
from controller.model.records import StoredMatch
from controller.model.seat_history import names_at
from controller.payloads import EventPayload, MatchSummary, ReplayStep, Standing
from controller.storage import Store
from controller.storage.standings import Standings
from controller.table.descriptions import tabletop_of, tiles_of
from controller.table.effects import RefusalError
from controller.table.failing_games import refused_if_failing
from engine import Match

HISTORY_LENGTH = 50
_REVIEWS_KEPT = 8


@dataclass(frozen=True)
class Slow:
    """An answer that is worked out on another thread."""

    compute: Callable[[], Any]


class History:
    """Lists, adds up, replays and reviews the finished matches."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._standings = Standings()
        self._open: tuple[StoredMatch, list[Match]] | None = None
        """The match last stepped through, as it stood after each action."""
        self._reviews: dict[int, Any] = {}
        """By match, the oldest first. Only the thread of slow answers uses it."""

    def latest(self) -> list[MatchSummary]:
        return self._store.archive.latest(HISTORY_LENGTH, finished_only=True)

    def standings(self) -> dict[str, list[Standing]]:
        return self._standings.by_game(self._store.archive)

    def replay(self, number: int, step: int) -> ReplayStep | Slow:
        opened = self._open
        if opened and opened[0].summary.match == number:
            return _step(*opened, step)
        stored = self._finished(number)

        def open_it() -> ReplayStep:
            with refused_if_failing(stored.summary.game, "replays"):
                steps = [stored.start()]
                for action in stored.actions:
                    steps.append(steps[-1].play(action))
            self._open = stored, steps
            return _step(stored, steps, step)

        return Slow(open_it)

    def review(self, number: int) -> Slow:
        stored = self._finished(number)

        # Every screen asks when the match ends. Slow answers are worked out in turn, so the first serves all.
        def review_it() -> Any:
            if number not in self._reviews:
                with refused_if_failing(stored.summary.game, "coach"):
                    coach = stored.start().game.coach
                    if coach is None:
                        raise RefusalError("coach_off", "This game has no coach.")
                    self._reviews[number] = coach.review(stored.actions)
                if len(self._reviews) > _REVIEWS_KEPT:
                    del self._reviews[next(iter(self._reviews))]
            return self._reviews[number]

        return Slow(review_it)

    def _finished(self, number: int) -> StoredMatch:
        stored = self._store.archive.match(number)
        if stored is None or stored.summary.status != "finished":
            raise RefusalError("no_such_match", "No finished match has that number.")
        return stored


def _step(stored: StoredMatch, steps: list[Match], step: int) -> ReplayStep:
    summary, match = stored.summary, steps[min(step, len(steps) - 1)]
    with refused_if_failing(summary.game, "replays"):
        position = Position(match)
        state = asdict(position.public) | {"tabletop": tabletop_of(position)}
        data, spots = match.game.setup(), tiles_of(match.game)
    is_last = match is steps[-1]
    names = _names_before(stored, match.length)
    return ReplayStep(
        match=summary.match,
        game=summary.game,
        step=match.length,
        steps=len(steps) - 1,
        names=summary.names if is_last else dict.fromkeys(summary.names, "") | names,
        data=data,
        state=state,
        events=[
            EventPayload(match.length, event.code, event.args, summary.match, names=names)
            for event in match.events
        ],
        spots=spots,
        holders=summary.holders,
    )


def _names_before(stored: StoredMatch, step: int) -> dict[str, str]:
    """Those under which that action was played. A match with no tenures knows only its last names."""
    if stored.table and stored.table.tenures:
        return names_at(stored.table.tenures, max(0, step - 1))
    return {seat: name for seat, name in stored.summary.names.items() if name}
