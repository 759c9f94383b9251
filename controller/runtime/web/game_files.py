"""Serves each game's `static` folder under `/games/<name>/`, and lists what is in them."""

from pathlib import Path

from aiohttp import web

from controller.model import extras

_PAGE_API = Path(__file__).parent / "static" / "game" / "lumiboard.js"
_LOADED_FILES = ("page.js", "page.css", "simulator.css")


def routes() -> list[web.RouteDef]:
    return [web.get("/games.json", _listing), web.get("/games/{game}/{file:.+}", _file)]


async def _listing(request: web.Request) -> web.Response:
    games = extras.games_with_extras()
    return web.json_response({game: [name for name in _LOADED_FILES if _find(game, name)] for game in games})


async def _file(request: web.Request) -> web.StreamResponse:
    game, name = request.match_info["game"], request.match_info["file"]
    if file := _PAGE_API if name == _PAGE_API.name else _find(game, name):
        return web.FileResponse(file)
    raise web.HTTPNotFound(text="No game has that file in its static folder.")


def _find(game: str, name: str) -> Path | None:
    if (folder := extras.folder(game)) is None:
        return None
    static = (folder / "static").resolve()
    try:
        file = (static / name).resolve()
        return file if file.is_relative_to(static) and file.is_file() else None
    except (OSError, ValueError):
        return None
