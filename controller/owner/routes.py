"""The requests of the owner's page. docs/first-boot.md lists those that programs may use."""

import asyncio
import io
import zipfile
from collections.abc import Awaitable, Callable
from datetime import date
from functools import partial
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal, TypeVar

from aiohttp import web
from msgspec import Struct

from controller.bringup.diagnosis import check_surroundings
from controller.bringup.selftest import pile_on
from controller.bringup.words import worded_for_page
from controller.inputs import Masking, Pick
from controller.owner import backups, game_files, settings
from controller.owner.answers import (
    PageError,
    download,
    in_thread,
    json_response,
    read_body,
    read_json,
    refusal,
)
from controller.owner.board import OwnedBoard
from controller.owner.checks import CheckOptions, PageCheck, Reply
from controller.owner.game_files import Upload
from controller.owner.log import REPORTS, read_log
from controller.owner.logins import LOGIN_SECONDS, Logins
from controller.recognition.sensing import Calibration
from controller.runtime.devices import wifi
from controller.runtime.devices.pi import shut_down
from controller.runtime.network.addresses import local_name
from controller.runtime.network.origins import is_from_another_site, is_local
from controller.runtime.web.pages import choose_language, page_response
from controller.storage.backups import MAX_BYTES as MAX_BACKUP_BYTES
from engine.defaults import FILE_ALIASES
from engine.errors import LumiboardError
from engine.squares import NAMES, SIZE

T = TypeVar("T")
_Handler = Callable[[web.Request], Awaitable[object]]

_COOKIE = "lumiboard_owner"
_SECONDS_TO_ANSWER = 1
"""The page must have its answer before the board leaves its network or ends."""


class _Login(Struct):
    """A guess at the password."""

    password: str


class _NewPassword(Struct):
    """A new password, with the old one or the code on the lights."""

    new: str
    old: str = ""
    code: str | None = None


class _Mask(Struct):
    """A square to mask or to use again."""

    square: str
    is_masked: bool


class _Network(Struct):
    """A Wi-Fi network to join."""

    name: str
    password: str = ""


class _Power(Struct):
    """What to do with the Pi."""

    action: Literal["restart", "off"]


class OwnerPage:
    """Lets only the owner in, and answers them. Slow work goes to other threads, one change at a time."""

    def __init__(self, board: OwnedBoard) -> None:
        self._board, self._version = board, version("lumiboard")
        password_file = board.config.owner.password_file
        self._logins = Logins(Path(password_file)) if password_file else None
        self._changing = asyncio.Lock()
        self._check: PageCheck | None = None
        self._joining: dict[str, str] | None = None
        """The last network that was tried, and what came of it."""
        self._for_anyone: dict[str, _Handler] = {
            "POST login": self._log_in,
            "POST password": self._change_password,
        }
        self._for_owner: dict[str, _Handler] = {
            "POST logout": self._log_out,
            "GET state": self._state,
            "GET forms": self._forms,
            "GET settings": self._settings,
            "PUT settings": self._change_settings,
            "POST check": self._start_check,
            "POST reply": self._reply,
            "GET findings": self._findings,
            "POST mask": self._mask,
            "GET log": self._log,
            "GET files": self._files,
            "GET file": self._file,
            "POST preview": self._preview,
            "PUT file": self._use_file,
            "DELETE file": self._use_file,
            "GET kit": self._kit,
            "GET backup": self._backup,
            "PUT backup": self._restore,
            "GET wifi": self._wifi,
            "PUT wifi": self._join,
            "POST power": self._power,
        }

    async def answer(self, request: web.Request) -> web.StreamResponse:
        try:
            result = await self._admit(request)(request)
        except (LumiboardError, OSError) as error:
            result = refusal(error)
        response = result if isinstance(result, web.StreamResponse) else json_response(result)
        response.headers["Cache-Control"] = "no-store"
        return response

    def _admit(self, request: web.Request) -> _Handler:
        """Returns the request's handler, if it may be made. The server has refused any in the clear."""
        asked = f"{request.method} {request.match_info.get('request', '')}"
        if self._logins is None and not is_local(request):
            raise PageError(
                403, "local_only", "With no [owner] password_file, only this machine has the page."
            )
        if asked == "GET ":
            return self._page
        if is_from_another_site(request):
            raise PageError(403, "other_site", "The owner's page answers only itself.")
        if handler := self._for_anyone.get(asked):
            return handler
        if self._logins and not self._logins.is_valid(request.cookies.get(_COOKIE, "")):
            raise PageError(401, "logged_out", "Log in first.")
        if handler := self._for_owner.get(asked):
            return handler
        raise PageError(404, "unknown", "The owner's page has no such request.")

    async def _change(self, work: Callable[[], T]) -> T:
        async with self._changing:
            if self._check and self._check.outcome == "running":
                raise PageError(409, "busy", "The board is being set up. Finish or stop that first.")
            return await in_thread(work)

    # Getting in

    async def _page(self, request: web.Request) -> web.Response:
        return page_response("owner")

    async def _log_in(self, request: web.Request) -> web.Response:
        typed = (await read_json(request, _Login)).password
        if self._logins is None:
            return json_response({})
        return _with_cookie(
            request, await in_thread(partial(self._logins.log_in, request.remote or "", typed))
        )

    async def _log_out(self, request: web.Request) -> web.Response:
        if self._logins:
            self._logins.log_out(request.cookies[_COOKIE])
        return _with_cookie(request, "")

    async def _change_password(self, request: web.Request) -> web.Response:
        given, controller = await read_json(request, _NewPassword), self._board.controller
        if self._logins is None:
            raise PageError(400, "no_password", "This board has no [owner] password_file.")
        codes = (
            None if given.code is None else ("".join(given.code.split()), controller.table.scene().reset_code)
        )
        change = partial(
            self._logins.change_password, request.remote or "", given.new, old=given.old, codes=codes
        )
        token = await in_thread(change)
        if codes:
            controller.post(Pick(()))  # Choosing nothing takes the used code off the lights.
        return _with_cookie(request, token)

    # Settings and set-up

    async def _state(self, request: web.Request) -> object:
        board = self._board
        table, network, rig = board.controller.table, board.controller.network, board.rig
        reading, port = table.reading, network.https_port or board.config.web.https_port
        return {
            "version": self._version,
            "has_password": self._logins is not None,
            "sensors": board.config.sensors.kind,
            "is_set_up": board.calibration != Calibration(),
            "health": table.health,
            "piles": reading and [pile_on(square, reading) for square in range(len(NAMES))],
            "masked": table.record.masked,
            "check": self._check and self._check.shown(),
            "joining": self._joining,
            "address": f"https://{local_name()}:{port}/owner",
            "most_bytes": {"file": game_files.MAX_BYTES, "backup": MAX_BACKUP_BYTES},
            "simulated_leds": rig and rig.strip.frame,
        }

    async def _forms(self, request: web.Request) -> object:
        return settings.describe_forms()

    async def _settings(self, request: web.Request) -> object:
        return settings.present_values(self._board)

    async def _change_settings(self, request: web.Request) -> object:
        values = await read_json(request, dict[str, dict[str, Any]])
        kind = self._board.config.sensors.kind
        await self._change(partial(settings.change, self._board, values))
        if kind != self._board.config.sensors.kind:
            self._check = None  # Its findings were of another board.
        return settings.present_values(self._board)

    async def _start_check(self, request: web.Request) -> None:
        options = await read_json(request, CheckOptions)

        def start() -> None:
            self._check = PageCheck(self._board, options, _language(request))

        await self._change(start)

    async def _reply(self, request: web.Request) -> None:
        reply = await read_json(request, Reply)
        if self._check:
            self._check.hear(reply)

    # Care

    async def _findings(self, request: web.Request) -> object:
        def examine() -> object:
            with worded_for_page(_language(request)):
                return list(check_surroundings(self._board.config, SIZE, is_simulated=bool(self._board.rig)))

        return await in_thread(examine)

    async def _mask(self, request: web.Request) -> None:
        mask = await read_json(request, _Mask)
        if mask.square not in NAMES:
            raise LumiboardError("That is no square: they go from A1 to P16.")
        self._board.controller.post(Masking(mask.square, mask.is_masked))

    async def _log(self, request: web.Request) -> object:
        return await in_thread(partial(read_log, self._board.folder))

    # Files

    async def _files(self, request: web.Request) -> object:
        return game_files.listing(self._board, _language(request))

    async def _file(self, request: web.Request) -> web.Response:
        return download(*game_files.to_download(self._board, _file_key(request)))

    async def _preview(self, request: web.Request) -> object:
        key, upload = _file_key(request), await _read_upload(request)
        return await in_thread(partial(game_files.preview, self._board, key, upload, _language(request)))

    async def _use_file(self, request: web.Request) -> None:
        key, upload = _file_key(request), await _read_upload(request) if request.method == "PUT" else None
        await self._change(partial(game_files.use, self._board, key, upload))

    async def _kit(self, request: web.Request) -> web.Response:
        def pack() -> bytes:
            packed = io.BytesIO()
            with (
                game_files.printables(self._board) as paths,
                zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as kit,
            ):
                for path in paths:
                    kit.write(path, path.name)
            return packed.getvalue()

        return download("lumiboard-kit.zip", await in_thread(pack))

    async def _backup(self, request: web.Request) -> web.Response:
        def pack() -> bytes:
            with TemporaryDirectory() as scratch:
                backups.make(self._board, path := Path(scratch, "backup.zip"), REPORTS.warning)
                return path.read_bytes()

        async with self._changing:
            return download(f"lumiboard-{date.today()}.zip", await in_thread(pack))

    async def _restore(self, request: web.Request) -> object:
        with TemporaryDirectory() as scratch:
            with (path := Path(scratch, "backup.zip")).open("wb") as file:
                await read_body(request, file, MAX_BACKUP_BYTES)
            return (await self._change(partial(backups.restore, self._board, path)))._asdict()

    # The Pi

    async def _wifi(self, request: web.Request) -> object:
        self._require_a_pi()
        found = await in_thread(wifi.state)
        return found._asdict() | {"networks": [network._asdict() for network in found.networks]}

    async def _join(self, request: web.Request) -> None:
        network = await read_json(request, _Network)
        self._require_a_pi()
        wifi.check(network.name, network.password)
        if self._joining and self._joining["outcome"] == "trying":
            raise PageError(409, "joining", "The board is still trying another network.")

        def join() -> None:
            try:
                wifi.join(network.name, network.password)
            except wifi.WifiError as error:
                REPORTS.warning("%s", error)
                is_plain = error.code in ("wrong_password", "not_found")
                self._joining = {"name": network.name, "outcome": error.code if is_plain else "failed"}
            else:
                self._joining = {"name": network.name, "outcome": "joined"}

        self._joining = {"name": network.name, "outcome": "trying"}
        asyncio.get_running_loop().call_later(_SECONDS_TO_ANSWER, in_thread, join)

    async def _power(self, request: web.Request) -> None:
        is_restart, board = (await read_json(request, _Power)).action == "restart", self._board
        if not board.rig:
            await in_thread(partial(shut_down, "Reboot" if is_restart else "PowerOff"))
        elif is_restart:
            await self._change(board.reopen)
        else:
            asyncio.get_running_loop().call_later(_SECONDS_TO_ANSWER, board.controller.stop)

    def _require_a_pi(self) -> None:
        if self._board.rig:
            raise PageError(400, "simulated", "A simulated board leaves this computer's Wi-Fi alone.")


async def _read_upload(request: web.Request) -> Upload:
    await read_body(request, body := io.BytesIO(), game_files.MAX_BYTES)
    return Upload(request.query.get("name") or _file_key(request), body.getvalue())


def _file_key(request: web.Request) -> str:
    if (key := request.query.get("key", "")) not in FILE_ALIASES:
        raise LumiboardError(f"There is no such file: choose from {', '.join(FILE_ALIASES)}.")
    return key


def _language(request: web.Request) -> str:
    return choose_language(request.query.get("language", ""))


def _with_cookie(request: web.Request, token: str) -> web.Response:
    response = json_response({})
    is_https = request.secure or request.headers.get("Origin", "").startswith("https:")
    # With no path, a browser sends it only below /owner, in whichever sub-folder a proxy has put that.
    response.set_cookie(
        _COOKIE,
        token,
        max_age=LOGIN_SECONDS if token else 0,
        path="",
        secure=is_https,
        httponly=True,
        samesite="Strict",
    )
    return response
