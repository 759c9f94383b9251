"""What the table does when an outside game raises: it keeps the match, and goes on with another game."""

from collections.abc import Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from controller.model.records import TableRecord
from controller.storage import StorageError
from controller.table import seating
from controller.table.effects import RefusalError
from engine import game_names, game_type, plugins
from engine.catalogue import is_available
from engine.errors import GameUnavailableError


def blame(game: str, part: str, error: BaseException) -> None:
    """Sets the part aside. A built-in game's fault is Lumiboard's own, so it is raised again."""
    if plugins.is_built_in(game) or isinstance(error, StorageError):
        raise error
    plugins.set_aside(game, part, error)


def refusal() -> RefusalError:
    """It never gives the cause, which may hold a secret."""
    return RefusalError("game_failed", "That game has failed or is not installed: see the board's log.")


@contextmanager
def refused_if_failing(game: str, part: str) -> Iterator[None]:
    """For a call into a game whose failure need cost no more than one request."""
    try:
        yield
    except RefusalError:
        raise
    except GameUnavailableError as error:
        raise refusal() from error
    except plugins.FAILURES as error:
        blame(game, part, error)
        raise refusal() from error


def playable_lobby(record: TableRecord) -> TableRecord:
    """With the same people. Its game may have been set aside, uninstalled or changed since it was chosen."""
    game = record.game if is_available(record.game) else game_names()[0]
    allowed = game_type(game).options if game == record.game else {}
    options = {option: value for option, value in record.options.items() if value in allowed.get(option, ())}
    lobby = replace(seating.refreshed(record), match=None, options={})
    return seating.with_game(lobby, game, options, may_unseat=True)
