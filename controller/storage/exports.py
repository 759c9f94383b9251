"""A finished match as JSON Lines: a header, a line for each action, and the result."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, Final, NamedTuple

import msgspec
from msgspec import Meta, Struct

from controller.model.records import Player, StoredMatch
from controller.storage.schema import as_json, newer_format
from engine import LumiboardError, Match, game_type, plugins
from engine.errors import GameUnavailableError
from engine.textfile import printable, read_text

KIND: Final = "lumiboard-match"
FORMAT: Final = 1
MAX_BYTES: Final = 8 << 20


class _Versioned(Struct):
    """The fields that the first line of an export of any format has."""

    kind: str = ""
    format: Annotated[int, Meta(ge=1)] = 1


class Header(Struct):
    """An export's first line: the game, its setup and its players."""

    kind: str
    format: int
    game: str
    match: int
    started: str
    players: dict[str, Player]
    setup: dict[str, Any]


class _Step(Struct):
    """An export's line for one action."""

    step: int
    by: str | None
    action: str


class _Result(Struct):
    """An export's last line."""

    winners: list[str]
    scores: dict[str, int] | None = None


class Replayed(NamedTuple):
    """A finished match that has been checked action by action, with its header."""

    header: Header
    match: Match


def replay_stored(stored: StoredMatch) -> Replayed:
    summary = stored.summary
    try:
        with plugins.named_if_failing(summary.game):
            match = Match.replay(stored.start().game, stored.actions)
    except GameUnavailableError as error:
        raise LumiboardError(f"Match {summary.match} is kept, but needs its game. {error}") from error
    except LumiboardError as error:
        raise LumiboardError(f"Match {summary.match} is damaged, and does not replay: {error}") from error
    header = Header(KIND, FORMAT, summary.game, summary.match, summary.started, stored.players, stored.setup)
    return Replayed(header, match)


def export(replayed: Replayed) -> bytes:
    header, match = replayed
    steps = [_Step(step.length, step.last_actor, step.action) for step in match.since(None)]
    return msgspec.json.Encoder().encode_lines([header, *steps, _result(match)])


def read_export(path: Path) -> Replayed:
    """Reads an export, and checks every action against the rules. An error names the line."""
    text = read_text(path, MAX_BYTES, "match")
    lines = [(number, line.strip()) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    if not lines:
        raise LumiboardError(f"{printable(str(path))} is empty: make one with `lumiboard export`.")
    with _at_line(path, lines[0][0]):
        header = _read_header(lines[0][1])
        with plugins.named_if_failing(header.game):
            match = Match.start(game_type(header.game).restore(header.setup))
    has_result = False
    for number, line in lines[1:]:
        with _at_line(path, number):
            if has_result:
                raise LumiboardError("the file goes on after the result. A file holds one match.")
            if match.state.actor is None:
                if msgspec.json.decode(line, type=_Result) != _result(match):
                    raise LumiboardError(f"the actions give another result: {as_json(_result(match))}")
                has_result = True
            else:
                match = _play(match, msgspec.json.decode(line, type=_Step))
    with _at_line(path, lines[-1][0]):
        if not has_result:
            raise LumiboardError("the file ends here, before the match's result. Export the match again.")
    return Replayed(header, match)


def _read_header(line: str) -> Header:
    versioned = msgspec.json.decode(line, type=_Versioned)
    if versioned.kind != KIND:
        raise LumiboardError("this is not the header of a match. Make the file with `lumiboard export`.")
    if versioned.format > FORMAT:
        raise newer_format("the match", versioned.format, FORMAT)
    return msgspec.json.decode(line, type=Header)


def _play(match: Match, step: _Step) -> Match:
    if step.step != match.length + 1:
        raise LumiboardError(
            f"this is step {step.step}, where {match.length + 1} is due: a line is lost or repeated."
        )
    if step.by != match.state.actor:
        raise LumiboardError(f"the action is by {step.by!r:.40}, but {match.state.actor} is to act.")
    with plugins.named_if_failing(match.game.name):
        return match.play(step.action)


def _result(match: Match) -> _Result:
    with plugins.named_if_failing(match.game.name):
        scores = match.state.scores()
        return _Result(list(match.state.view().public.winners), dict(scores) if scores else None)


@contextmanager
def _at_line(path: Path, number: int) -> Iterator[None]:
    try:
        yield
    except (LumiboardError, msgspec.DecodeError, RecursionError) as error:
        cause = str(error)
        if not isinstance(error, LumiboardError):
            detail = "nested too deeply" if isinstance(error, RecursionError) else f"{error!s:.200}"
            cause = f"this is not what an export has here ({detail}). Export the match again."
        raise LumiboardError(printable(f"{path}, line {number}: {cause}")) from error
