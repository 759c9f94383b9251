"""The owner's own city and cards: checks an upload, shows it as it was read, and keeps it beside the config.

Only the built-in games' files are offered, since a plug-in's could be anything, even a program.
"""

import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from controller.model import extras
from controller.owner import settings
from controller.owner.board import OwnedBoard
from controller.present.kit.printables import write_kit
from engine import LumiboardError, game_names, new_game, plugins
from engine.atomic_file import writing_whole
from engine.catalogue import player_counts
from engine.defaults import FILE_ALIASES
from engine.protocol import Game

MAX_BYTES = 4 << 20
_UPLOADS = "uploads"
_DIGEST = re.compile(r"^[0-9a-f]{8}-")


class Preview(Struct, frozen=True):
    """How a game has read one of its files."""

    lines: Sequence[str]
    squares: Sequence[tuple[str, str]] = ()
    """The text and the colour of each square of the board, if the file describes it."""
    warnings: Sequence[str] = ()


class Upload(NamedTuple):
    """A file from the owner's phone or backup."""

    name: str
    content: bytes

    @property
    def kept_as(self) -> str:
        """Its path from the config's folder. It depends on the content, so no file in use is overwritten."""
        name = re.sub(r"[^\w .()-]", "_", re.split(r"[/\\]", self.name)[-1])[-50:]
        return f"{_UPLOADS}/{hashlib.sha256(self.content).hexdigest()[:8]}-{_DIGEST.sub('', name)}"


def listing(board: OwnedBoard, language: str) -> list[dict[str, Any]]:
    """Returns each file that can be replaced, with the name of the owner's if there is one."""
    return [
        {
            "key": key,
            "game": (words := extras.words(alias.game, language)).first(["name"], alias.game),
            "title": words.first([f"file.{key}"], key),
            "hint": words.first([f"file.{key}_hint"], ""),
            "own": (own := board.config.game.files(alias.game).get(key)) and _shown_name(own.name),
        }
        for key, alias in FILE_ALIASES.items()
    ]


def to_download(board: OwnedBoard, key: str) -> Upload:
    """Returns the uploaded file that is in use, or else the built-in one. The config could name any other."""
    path = board.config.game.files(FILE_ALIASES[key].game).get(key)
    if path is None or path.parent != board.settings_file.parent / _UPLOADS:
        path = _files_module(key).BUILT_IN[key]
    return Upload(_shown_name(path.name), path.read_bytes())


def preview(board: OwnedBoard, key: str, upload: Upload, language: str) -> Preview:
    name = FILE_ALIASES[key].game
    game = game_with(name, board.config.game.files(name), {key: upload})
    shown: Preview = _files_module(key).preview(game, key, extras.words(name, language))
    return shown


def use(board: OwnedBoard, key: str, upload: Upload | None) -> None:
    """Has new matches use this file, or with None the built-in one, if the game can be played so."""
    name = FILE_ALIASES[key].game
    others = {other: path for other, path in board.config.game.files(name).items() if other != key}
    game_with(name, others, {key: upload} if upload else {})
    new = edited(board, {}, {key: upload})
    if upload:
        (path := board.settings_file.parent / upload.kept_as).parent.mkdir(exist_ok=True)
        with writing_whole(path, owned_like=board.settings_file.parent) as draft:
            draft.write_bytes(upload.content)
    settings.keep(board, new)
    board.reopen()


def edited(board: OwnedBoard, edits: settings.Edits, uploads: Mapping[str, Upload | None]) -> settings.Edited:
    """Returns the settings with those edits, and naming these files."""
    paths = {("game", key): upload and upload.kept_as for key, upload in uploads.items()}
    # The same file under `data_files`, or as an option of `play`, would win over the page's.
    keys = {key for key in uploads if FILE_ALIASES[key].game == board.config.game.name}
    written = settings.read_document(board).unwrap().get("game", {}).get("data_files", {})
    rivals = {("game", "data_files"): _without(written, keys) or None} if written.keys() & keys else {}
    content, config = settings.edited(board, {**edits, **paths, **rivals})
    game = replace(config.game, data_files=_without(board.config.game.data_files, keys))
    return settings.Edited(content, replace(config, game=game))


def game_with(name: str, files: Mapping[str, Path], uploads: Mapping[str, Upload]) -> Game:
    """Makes the game for its most players. An error calls each file by the name that its owner knows."""
    with TemporaryDirectory() as scratch:
        paths = dict(files)
        for key, upload in uploads.items():
            paths[key] = Path(scratch, PurePosixPath(upload.kept_as).name)
            paths[key].write_bytes(upload.content)
        with _naming_files(paths), plugins.named_if_failing(name):
            return new_game(name, player_counts(name)[-1], {}, paths)


@contextmanager
def printables(board: OwnedBoard) -> Iterator[list[Path]]:
    """Yields the files of the kit, with the owner's city and cards, for as long as the block lasts."""
    games = [game_with(name, board.config.game.files(name), {}) for name in game_names()]
    with TemporaryDirectory() as scratch:
        yield list(write_kit(Path(scratch), games))


@contextmanager
def _naming_files(paths: Mapping[str, Path]) -> Iterator[None]:
    try:
        yield
    except LumiboardError as error:
        message = str(error)
        for path in paths.values():
            message = message.replace(str(path), _shown_name(path.name))
        raise LumiboardError(message) from error


def _shown_name(name: str) -> str:
    return _DIGEST.sub("", name)


def _without(files: Mapping[str, str], keys: set[str]) -> dict[str, str]:
    return {key: path for key, path in files.items() if key not in keys}


def _files_module(key: str) -> Any:
    return extras.module(FILE_ALIASES[key].game, "files")
