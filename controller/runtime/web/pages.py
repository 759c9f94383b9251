"""Serves the pages, their words and each game's `static` folder, and decides who may use each route."""

import io
from base64 import b64encode
from collections.abc import Callable, Iterable
from hashlib import sha256
from html import escape
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler

from controller.runtime.network.addresses import is_loopback
from controller.runtime.network.origins import (
    Origins,
    has_proxy_headers,
    is_from_another_site,
    is_local,
    is_private,
)
from controller.runtime.web import bundle
from controller.runtime.web.files import PAGE_API, STATIC, catalogue, find_game_file, game_files
from controller.runtime.web.hub import Hub
from controller.runtime.web.secure_page import SecurePage
from controller.words import languages, load_words

_SIMULATOR = "simulator"
_POLICY = (
    "default-src 'self'; connect-src 'self' ws: wss: https:; img-src 'self' data: blob:;"
    " style-src 'self' 'unsafe-inline'; base-uri 'none'; frame-ancestors 'self'"
)
_HEADERS = {
    "Cache-Control": "no-cache",
    "Content-Security-Policy": _POLICY,
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def build_app(
    hub: Hub,
    origins: Origins,
    phone_url: Callable[[], str],
    secure_page: SecurePage | None,
    simulator_routes: Iterable[web.AbstractRouteDef] | None,
    owner_page: Handler | None,
) -> web.Application:
    local_only: set[web.AbstractResource | None] = set()

    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        origins.check_page(request)
        is_for_simulator = request.match_info.route.resource in local_only
        if is_for_simulator and (is_from_another_site(request) or not is_local(request)):
            raise web.HTTPForbidden(text="The simulator answers only its own page, on its own machine.")
        return await handler(request)

    async def page(request: web.Request) -> web.StreamResponse:
        simulated = request.path == "/" and simulator_routes is not None and is_local(request)
        tags = (
            f'<meta name="edition" content="{bundle.edition()}">'
            f'<meta name="phone-url" content="{escape(phone_url())}">'
            f"{secure_page.tag(request) if secure_page else ''}"
        )
        return page_response(_SIMULATOR if simulated else "phone", tags)

    async def owner(request: web.Request) -> web.StreamResponse:
        if owner_page is None:
            raise web.HTTPNotFound(text="The owner's page is off. [owner] password_file turns it on.")
        if is_private(request):
            return await owner_page(request)
        # A proxy that does not say that it has HTTPS would be sent round in a circle.
        is_direct = not (request.secure or has_proxy_headers(request) or is_loopback(request.remote or ""))
        if secure_page and is_direct and request.path == "/owner":
            raise web.HTTPFound(f"{secure_page.root(request)}/owner")
        raise web.HTTPForbidden(
            text="The owner's page is served only over HTTPS. That needs [web] tls, or a proxy that sends "
            "X-Forwarded-Proto."
        )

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
        "/{page:phone|tv|owner}/": _drop_slash,
        "/{folder:.+}/{page:phone|tv}": _explain_sub_folder,
        "/address": address,
        "/qr.svg": qr_code,
        "/static/{page:phone|owner}.js": _script,
        "/favicon.ico": nothing,
        "/words.json": _words,
        "/games.json": _game_listing,
        "/games/{game}/{file:.+}": _game_file,
    }
    app.add_routes(web.get(path, handler) for path, handler in routes.items())
    app.add_routes(hub.routes)
    app.add_routes(web.route("*", path, owner) for path in ("/owner", "/owner/{request:.+}"))
    for folder in filter(Path.is_dir, STATIC.iterdir()):
        if folder.name != _SIMULATOR:
            app.router.add_static(f"/static/{folder.name}", folder)
        elif simulator_routes is not None:
            local_only.add(app.router.add_static(f"/static/{folder.name}", folder))
            local_only.add(app.router.add_get("/static/{page:simulator}.js", _script).resource)
    local_only.update(route.resource for route in app.add_routes(simulator_routes or ()))
    return app


def page_response(name: str, tags: str = "") -> web.Response:
    """Returns one of the pages, with these tags in its head."""
    built = bundle.page(name)
    html = built.html.replace("<!-- about the board -->", tags).replace("<!-- notices -->", _notices())
    allowed = "".join(
        f" 'sha256-{b64encode(sha256(each.encode()).digest()).decode()}'" for each in built.inline_scripts
    )
    policy = {"Content-Security-Policy": f"{_POLICY}; script-src 'self'{allowed}"}
    response = web.Response(text=html, content_type="text/html", headers=policy)
    response.enable_compression()
    return response


async def _drop_slash(request: web.Request) -> web.StreamResponse:
    """Redirects to the page without its last slash. The link is relative, for a proxy's sub-folder."""
    raise web.HTTPFound(f"../{request.match_info['page']}")


async def _explain_sub_folder(request: web.Request) -> web.StreamResponse:
    raise web.HTTPNotFound(
        text="The board's pages are at /phone and /tv. A reverse proxy must remove its sub-folder from the "
        "path: in nginx, end the address in proxy_pass with a slash."
    )


async def _add_headers(request: web.Request, response: web.StreamResponse) -> None:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)


async def _script(request: web.Request) -> web.Response:
    """Serves a page's joined script. A browser may keep it for good if it was asked for by its digest."""
    built = bundle.page(request.match_info["page"])
    response = web.Response(
        body=built.script, content_type="text/javascript", headers={"Vary": "Accept-Encoding"}
    )
    if "gzip" in request.headers.get("Accept-Encoding", ""):
        response.body, response.headers["Content-Encoding"] = built.gzipped_script, "gzip"
    if request.query_string == built.digest:
        response.headers["Cache-Control"] = "max-age=31536000, immutable"
    return response


async def _game_listing(request: web.Request) -> web.Response:
    return web.json_response(game_files())


async def _game_file(request: web.Request) -> web.StreamResponse:
    game, name = request.match_info["game"], request.match_info["file"]
    if name == PAGE_API.name:
        return web.Response(text=bundle.page_api(game), content_type="text/javascript")
    if file := find_game_file(game, name):
        return web.FileResponse(file)
    raise web.HTTPNotFound(text="No game has that file in its static folder.")


async def _words(request: web.Request) -> web.Response:
    """Serves the catalogue of the first language in `?prefer=de-CH,fr,en` that has one."""
    response = web.json_response(catalogue(choose_language(request.query.get("prefer", ""))))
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


def choose_language(tags: str) -> str:
    known = {code.lower(): code for code in languages()}
    wanted = (code for tag in tags.lower().split(",") for code in (tag, tag.partition("-")[0]))
    return next((known[code] for code in wanted if code in known), languages()[0])
