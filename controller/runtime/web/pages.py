"""Serves the pages, their words and each game's `static` folder, and decides who may use each route."""

import io
from collections.abc import Callable, Iterable, Mapping
from html import escape
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler

from controller.model import extras
from controller.runtime.network.origins import Origins, is_local
from controller.runtime.web.hub import Hub
from controller.runtime.web.secure_page import SecurePage
from controller.words import Words, languages, load_words

STATIC = Path(__file__).parent / "static"
_SIMULATOR_FOLDER = "simulator"
_HEADERS = {
    "Cache-Control": "no-cache",
    "Content-Security-Policy": (
        "default-src 'self'; connect-src 'self' ws: wss: https:; img-src 'self' data: blob:;"
        " style-src 'self' 'unsafe-inline'; base-uri 'none'; frame-ancestors 'self'"
    ),
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_PAGE_API = STATIC / "game" / "lumiboard.js"
_LOADED_FILES = ("page.js", "page.css", "simulator.css")
_COUNTS_SENT = 200


def build_app(
    hub: Hub,
    origins: Origins,
    phone_url: Callable[[], str],
    secure_page: SecurePage | None,
    simulator_routes: Iterable[web.AbstractRouteDef] | None,
) -> web.Application:
    local_only: set[web.AbstractResource | None] = set()

    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        origins.check_page(request)
        if request.match_info.route.resource in local_only:
            from_another_site = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
            if from_another_site or not is_local(request):
                raise web.HTTPForbidden(text="The simulator answers only its own page, on its own machine.")
        return await handler(request)

    async def page(request: web.Request) -> web.StreamResponse:
        simulated = request.path == "/" and simulator_routes is not None and is_local(request)
        html = (STATIC / (_SIMULATOR_FOLDER if simulated else "phone") / "index.html").read_text("utf-8")
        html = html.replace("<!-- secure page -->", secure_page.tag(request) if secure_page else "")
        return web.Response(text=html.replace("<!-- notices -->", _notices()), content_type="text/html")

    async def address(request: web.Request) -> web.StreamResponse:
        return web.json_response({"phone_url": phone_url()})

    async def qr_code(request: web.Request) -> web.StreamResponse:
        import segno

        picture = io.BytesIO()
        segno.make(phone_url(), micro=False).save(picture, kind="svg", scale=8, light="white", omitsize=True)
        return web.Response(body=picture.getvalue(), content_type="image/svg+xml")

    async def nothing(request: web.Request) -> web.StreamResponse:
        return web.Response(status=204)

    app = web.Application(middlewares=[guard], client_max_size=2**16)
    app.on_response_prepare.append(_add_headers)
    routes: dict[str, Handler] = {
        "/": page,
        "/{page:phone|tv}": page,
        "/{page:phone|tv}/": _drop_slash,
        "/{folder:.+}/{page:phone|tv}": _explain_sub_folder,
        "/address": address,
        "/qr.svg": qr_code,
        "/ws": hub.serve,
        "/favicon.ico": nothing,
        "/words.json": _words,
        "/games.json": _game_listing,
        "/games/{game}/{file:.+}": _game_file,
    }
    app.add_routes(web.get(path, handler) for path, handler in routes.items())
    # A page whose WebSocket fails asks here whether its origin is the reason.
    app.router.add_post("/reach", nothing)
    app.router.add_post("/stream", hub.serve_stream)
    app.router.add_post("/stream/{name}", hub.hear_stream)
    for folder in filter(Path.is_dir, STATIC.iterdir()):
        if folder.name != _SIMULATOR_FOLDER:
            app.router.add_static(f"/static/{folder.name}", folder)
        elif simulator_routes is not None:
            local_only.add(app.router.add_static(f"/static/{folder.name}", folder))
    local_only.update(route.resource for route in app.add_routes(simulator_routes or ()))
    return app


async def _drop_slash(request: web.Request) -> web.StreamResponse:
    """Redirects to the page without its last slash. The link is relative, for a proxy's sub-folder."""
    raise web.HTTPFound(f"../{request.match_info['page']}")


async def _explain_sub_folder(request: web.Request) -> web.StreamResponse:
    raise web.HTTPNotFound(
        text="The board's pages are at /phone and /tv. A reverse proxy must remove its sub-folder from the "
        "path: in nginx, end the address in proxy_pass with a slash."
    )


async def _add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)


async def _game_listing(request: web.Request) -> web.Response:
    games = extras.games_with_extras()
    return web.json_response(
        {game: [name for name in _LOADED_FILES if _find_game_file(game, name)] for game in games}
    )


async def _game_file(request: web.Request) -> web.StreamResponse:
    game, name = request.match_info["game"], request.match_info["file"]
    if file := _PAGE_API if name == _PAGE_API.name else _find_game_file(game, name):
        return web.FileResponse(file)
    raise web.HTTPNotFound(text="No game has that file in its static folder.")


def _find_game_file(game: str, name: str) -> Path | None:
    if (folder := extras.folder(game)) is None:
        return None
    static = (folder / "static").resolve()
    try:
        file = (static / name).resolve()
        return file if file.is_relative_to(static) and file.is_file() else None
    except (OSError, ValueError):
        return None


async def _words(request: web.Request) -> web.Response:
    """Serves the catalogue of the first language in `?prefer=de-CH,fr,en` that has one."""
    table = load_words(_choose_language(request.query.get("prefer", "")))
    response = web.json_response(
        {
            "language": table.language,
            "languages": {code: load_words(code).say("language.name") for code in languages()},
            "plural_forms": [table.plural_form(count) for count in range(_COUNTS_SENT)],
            "table": dict(table.phrases),
            "games": {game: _own_phrases(game, table) for game in extras.games_with_extras()},
        }
    )
    response.enable_compression()
    return response


def _notices() -> str:
    """Returns HTML for a browser that cannot run the page, in every language, since it cannot choose one."""

    def paragraphs(key: str) -> str:
        return "".join(
            f'<p lang="{escape(code)}">{escape(load_words(code).say(key))}</p>' for code in languages()
        )

    return (
        f'<div id="too-old" class="browser-notice" hidden>{paragraphs("browser.too_old")}</div>'
        f'<div id="not-loaded" class="browser-notice" hidden>{paragraphs("browser.not_loaded")}</div>'
        f'<noscript><div class="browser-notice">{paragraphs("browser.no_script")}</div></noscript>'
    )


def _choose_language(tags: str) -> str:
    known = {code.lower(): code for code in languages()}
    wanted = (code for tag in tags.lower().split(",") for code in (tag, tag.partition("-")[0]))
    return next((known[code] for code in wanted if code in known), languages()[0])


def _own_phrases(game: str, table: Words) -> Mapping[str, str]:
    phrases = extras.words(game, table.language).phrases
    return {key: phrase for key, phrase in phrases.items() if phrase != table.phrases.get(key)}
