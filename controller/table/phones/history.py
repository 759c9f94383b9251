"""Past matches, for phones to look through. Only a finished one is ever opened to them."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

from msgspec import Raw
from msgspec.json import encode
from msgspec.structs import asdict

from controller.model.position import Position
from controller.model.records import StoredMatch
from controller.model.refusal import RefusalError, refused_if_failing
from controller.model.seat_history import names_at
from controller.payloads import EventPayload, ReplayStep
from controller.present.descriptions import grid_info, tabletop_of, tiles_of
from controller.storage import Store
from controller.storage.standings import Standings
from controller.table.games import read_match, refused_if_damaged
from controller.table.slow_work import SlowWork
from engine import Match

HISTORY_LENGTH = 50


class History:
    """Lists, adds up, replays and reviews past matches. The record is read on another thread."""

    def __init__(self, store: Store, slow_work: SlowWork) -> None:
        self._store, self._slow_work = store, slow_work
        self._standings, self._revisions = Standings(), 0

    def latest(self, before: int | None) -> Raw:
        read = partial(self._store.archive.ended, HISTORY_LENGTH, before)
        return self._encoded(("history", before, self._store.history_version), read)

    def standings(self) -> Raw:
        if self._revisions != self._store.revisions:
            self._standings, self._revisions = Standings(), self._store.revisions
        add_up = partial(self._standings.by_game, self._store.archive)
        return self._encoded(("standings", self._store.history_version), add_up)

    def review(self, number: int) -> Raw:
        return self._encoded(("review", number, self._store.revisions), partial(self._review, number))

    def replay(self, number: int, step: int) -> ReplayStep:
        key = "replay", number, self._store.revisions
        stored, steps = self._slow_work.result("answers", key, partial(self._replay, number))
        return _step(stored, steps, step)

    def _encoded(self, key: Hashable, read: Callable[[], Any]) -> Raw:
        """Returns the result as JSON, so that answering again costs the table nothing."""

        def read_as_json() -> Raw:
            with refused_if_damaged():
                return Raw(encode(read()))

        return self._slow_work.result("answers", key, read_as_json)

    def _review(self, number: int) -> Any:
        stored = read_match(self._store, number, "finished")
        with refused_if_failing(stored.summary.game, "coach"):
            coach = stored.start().game.coach
            if coach is None:
                raise RefusalError("coach_off", "This game has no coach.")
            return coach.review(stored.actions)

    def _replay(self, number: int) -> tuple[StoredMatch, list[Match]]:
        """Returns the match as it stood at its start and after each action."""
        stored = read_match(self._store, number, "finished")
        with refused_if_damaged(), refused_if_failing(stored.summary.game, "replays"):
            steps = [stored.start()]
            for action in stored.actions:
                steps.append(steps[-1].play(action))
        return stored, steps


def _step(stored: StoredMatch, steps: list[Match], step: int) -> ReplayStep:
    summary, match = stored.summary, steps[min(step, len(steps) - 1)]
    with refused_if_failing(summary.game, "replays"):
        position = Position(match)
        state = asdict(position.public) | {"tabletop": tabletop_of(position)}
        data, spots, grid = match.game.setup(), tiles_of(match.game), grid_info(match.game)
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
        grid=grid,
    )


def _names_before(stored: StoredMatch, step: int) -> dict[str, str]:
    """Returns the names under which that action was played. Format 1 stored only the last ones."""
    if stored.table and stored.table.tenures:
        return names_at(stored.table.tenures, max(0, step - 1))
    return {seat: name for seat, name in stored.summary.names.items() if name}
