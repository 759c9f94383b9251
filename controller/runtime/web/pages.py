"""The routes of the web server, and who may use each."""

import io
from collections.abc import Callable, Iterable
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler

from controller.runtime.network.origins import Origins, is_local
from controller.runtime.web import game_files, page_words
from controller.runtime.web.hub import Hub

STATIC = Path(__file__).parent / "static"
_SIMULATOR_FOLDER = "simulator"
_HEADERS = {
    "Cache-Control": "no-cache",
    "Content-Security-Policy": (
        "default-src 'self'; connect-src 'self' ws: wss:; img-src 'self' data: blob:;"
        " style-src 'self' 'unsafe-inline'; base-uri 'none'; frame-ancestors 'self'"
    ),
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def build_app(
    hub: Hub,
    origins: Origins,
    phone_url: Callable[[], str],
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

    async def home(request: web.Request) -> web.StreamResponse:
        simulated = simulator_routes is not None and is_local(request)
        return _page(_SIMULATOR_FOLDER if simulated else "phone")

    async def phone(request: web.Request) -> web.StreamResponse:
        return _page("phone")

    async def address(request: web.Request) -> web.StreamResponse:
        return web.json_response({"phone_url": phone_url()})

    async def qr_code(request: web.Request) -> web.StreamResponse:
        return web.Response(body=_draw_qr(phone_url()), content_type="image/svg+xml")

    async def nothing(request: web.Request) -> web.StreamResponse:
        return web.Response(status=204)

    app = web.Application(middlewares=[guard], client_max_size=2**16)
    app.on_response_prepare.append(_add_headers)
    routes = {"/": home, "/phone": phone, "/tv": phone, "/address": address, "/qr.svg": qr_code}
    app.add_routes(web.get(path, handler) for path, handler in routes.items())
    app.add_routes([web.get("/ws", hub.serve), web.get("/favicon.ico", nothing)])
    # A page whose WebSocket fails asks here whether its origin is the reason.
    app.add_routes(
        [web.post("/reach", nothing), web.get("/{folder:.+}/{page:phone|tv}", _explain_sub_folder)]
    )
    app.add_routes([web.get("/{page:phone|tv}/", _drop_slash), web.get("/words.json", page_words.serve)])
    app.add_routes(game_files.routes())
    for folder in filter(Path.is_dir, STATIC.iterdir()):
        if folder.name != _SIMULATOR_FOLDER:
            app.router.add_static(f"/static/{folder.name}", folder)
        elif simulator_routes is not None:
            local_only.add(app.router.add_static(f"/static/{folder.name}", folder))
    local_only.update(route.resource for route in app.add_routes(simulator_routes or ()))
    return app


def _page(folder: str) -> web.Response:
    html = (STATIC / folder / "index.html").read_text(encoding="utf-8")
    return web.Response(text=html.replace("<!-- notices -->", page_words.notices()), content_type="text/html")


async def _drop_slash(request: web.Request) -> web.StreamResponse:
    """The pages' links are relative, and so is this one, for the sake of a proxy's sub-folder."""
    raise web.HTTPFound(f"../{request.match_info['page']}")


async def _explain_sub_folder(request: web.Request) -> web.StreamResponse:
    raise web.HTTPNotFound(
        text="The board's pages are at /phone and /tv. A reverse proxy must remove its sub-folder from the "
        "path: in nginx, end the address in proxy_pass with a slash."
    )


async def _add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)


def _draw_qr(url: str) -> bytes:
    import segno

    picture = io.BytesIO()
    segno.make(url, micro=False).save(picture, kind="svg", scale=8, light="white", omitsize=True)
    return picture.getvalue()
