"""Putting a match aside, and taking it up again after other games."""

from msgspec.structs import replace

from controller.storage import StorageError, Store
from controller.table import failing_games, seating, updates
from controller.table.effects import RefusalError
from controller.table.situation import Situation
from controller.table.updates import Resume, Update
from engine import LumiboardError, Match
from engine.protocol import Event


def shelve(situation: Situation) -> Update:
    updates.playing(situation)
    event = Event("shelved", {"match": situation.record.match})
    return updates.open_lobby(situation, [event])._replace(shelves=True)


def resume(situation: Situation, number: int, client: str | None = None) -> Resume:
    """`client` is the phone that asks, if it has no seat in the lobby."""
    if situation.position is not None:
        raise RefusalError("wrong_stage", "A shelved match can be taken up only from the lobby.")
    return Resume(situation.record, number, client)


def taken_up(store: Store, step: Resume) -> Update:
    """The match with the seats and settings that it had, on the board as it is today."""
    try:
        stored = store.archive.match(step.match)
    except StorageError as error:
        raise RefusalError("storage", "The board cannot read its record.") from error
    if stored is None or stored.table is None or stored.summary.status != "shelved":
        raise RefusalError("no_such_match", "No shelved match has that number.")
    if step.client is not None and seating.seat_of(stored.table, step.client) is None:
        raise RefusalError("not_seated", "You have no seat, here or in that match: join one first.")
    with failing_games.refused_if_failing(stored.summary.game, "replays"):
        try:
            match = Match.replay(stored.start().game, stored.actions)
        except LumiboardError as error:  # The game is not installed, or its rules have changed.
            raise failing_games.refusal() from error
    record = replace(seating.on_board_of(seating.without_votes(stored.table), step.record), errands=())
    event = Event("resumed", {"match": step.match, "game": record.game})
    return Update(record, match, [event], sets_up=True, resumes=True)
