"""For a game's `commands.py`: reads the matches that a board has stored or exported."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from controller.commands.stored_matches import (
    Board,
    ConfigFile,
    DataDir,
    find_record,
    is_match_number,
    stored_match,
    who_played,
)
from controller.model.records import Player
from controller.storage.archive import open_archive
from controller.storage.exports import Replayed, read_export, replay_stored
from engine import LumiboardError, Match
from engine.textfile import printable

__all__ = ["Board", "ConfigFile", "DataDir", "PastMatch", "read_matches"]


class PastMatch(NamedTuple):
    """A match that has been replayed from the record. It may be unfinished, and hold secrets."""

    number: int
    started: str
    """ISO 8601, by the board's clock."""
    players: dict[str, str]
    """Who played each seat, such as `Ada` or `Ada then expert bot`. Empty for a person with no name."""
    match: Match


def read_matches(
    game: str,
    sources: Sequence[str] = (),
    data_dir: str | None = None,
    board: str | None = None,
    config_file: Path | None = None,
) -> list[PastMatch]:
    """Returns the matches that `sources` names, by number or by exported file, or else all the game's own."""
    record = partial(find_record, data_dir, board, config_file)
    found = [] if sources else _all_stored(game, record())
    for source in sources:
        found.append(_stored(int(source), record()) if is_match_number(source) else read_export(Path(source)))
        if (other := found[-1].header.game) != game:
            raise LumiboardError(printable(f"{source} is a match of {other}: choose one of {game}."))
    return [
        PastMatch(
            header.match, header.started, {seat: _who(by) for seat, by in header.players.items()}, match
        )
        for header, match in found
    ]


def _all_stored(game: str, folder: Path) -> list[Replayed]:
    with open_archive(folder) as archive:
        numbers = [each.match for each in archive.all_but(()) if each.game == game] if archive else []
        found = [stored for number in reversed(numbers) if archive and (stored := archive.match(number))]
    if not found:
        raise LumiboardError(printable(f"No match of {game} is in {folder}. Play one, or give --data-dir."))
    return list(map(replay_stored, found))


def _stored(number: int, folder: Path) -> Replayed:
    return replay_stored(stored_match(folder, number))


def _who(player: Player) -> str:
    return who_played(f"{player.bot} bot" if player.bot else player.name, player.holders or ())
