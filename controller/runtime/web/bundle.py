"""Joins a page's files into one document and one script, when a browser asks and a file has changed.

Chromium caches nothing from a certificate that it has warned about, so only few files make few requests.
The board's modules, the built-in games' and the words go in the script. A plug-in's files are loaded as they
are, because they may use any syntax, and a mistake in them must not stop the page.

Each module becomes a function that returns its exports. So a module that is joined may use only named
imports and exports and `import * as`, each at the start of a line, and may not reassign an export.
"""

import gzip
import json
import posixpath
import re
from base64 import b64encode
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, lru_cache
from hashlib import file_digest, sha256
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from aiohttp import web

from controller.runtime.web.files import (
    PAGE_API,
    STATIC,
    catalogue,
    game_files,
    game_folders,
    owner_catalogue,
)
from controller.words import languages

_PACKAGE = Path(__file__).parents[2]
_GAME_STYLES = {"phone": "page.css", "simulator": "simulator.css"}
_FROM = re.compile(r'^(import|export) (?:\{([^}]*)\}|\* as (\w+)) from "(\.[^"]+)";', re.MULTILINE)
_DECLARED = re.compile(
    r"^export ((?:async function|function|class|const) (?:(\w+)|\{([\w, ]+)\}))", re.MULTILINE
)
_LEFT_OVER = re.compile(r"^(?:import|export)\b.*", re.MULTILINE)
_LOADER = """
const loaded = {};
lumiboard.load = (path) => loaded[path] ?? (loaded[path] = modules[path](lumiboard.load));
lumiboard.isJoined = (path) => path in modules;
"""


class Page(NamedTuple):
    """A page's two files. `digest` is the script's, and is part of its address."""

    html: str
    inline_scripts: list[str]
    script: bytes
    gzipped_script: bytes
    digest: str


class _Module(NamedTuple):
    """A module as the text of a function, with the paths that it imports and the names that it exports."""

    function: str
    imported: list[str]
    exported: list[str]


def page(name: str) -> Page:
    """Returns the page `phone`, `simulator` or `owner`, as its files are now."""
    files = _files_in([STATIC, *_built_in_games().values()])
    stamps = [(file, stat.st_mtime_ns, stat.st_size) for file in files for stat in [file.stat()]]
    return _build(name, repr((stamps, game_files())))


@cache
def edition() -> str:
    """Returns a digest of all that a page may load, as it was when this process was first asked."""
    digest = sha256(f"{version('lumiboard')} {_catalogues()} {game_files()}".encode())
    for file in _files_in([STATIC, *game_folders().values()]):
        with suppress(OSError), file.open("rb") as content:
            digest.update(file_digest(content, "sha256").digest())
    return digest.hexdigest()[:16]


def page_api(game: str) -> str:
    """Returns the module `lumiboard.js` for a plug-in, which hands on the one in the page's script."""
    names = ", ".join(_join_module(f"static/game/{PAGE_API.name}").exported)
    return f"export const {{ {names} }} = lumiboard.load({json.dumps(f'games/{game}/{PAGE_API.name}')});\n"


@lru_cache(len(_GAME_STYLES) + 1)
def _build(name: str, stamps: str) -> Page:
    html, sheet = _read(f"static/{name}/index.html"), _GAME_STYLES.get(name)
    # The owner's page shows no game, and has words of its own.
    files, words = (game_files(), _catalogues()) if sheet else ({}, _catalogues(owner_catalogue))
    built_in = [game for game in _built_in_games() if game in files]
    [entry] = re.findall(r'<script type="module" src="(.+?)">', html)
    scripts = [f"games/{game}/page.js" for game in built_in if "page.js" in files[game]]
    script = _join_script(
        entry, [*scripts, *(f"games/{game}/{PAGE_API.name}" for game in files)], words
    ).encode()
    digest = sha256(script).hexdigest()[:16]

    game_styles = "".join(
        f'<style data-game="{game}" media="not all">{_read_styles(f"games/{game}/{sheet}")}</style>'
        for game in built_in
        if sheet in files[game]
    )
    inline_scripts = {tag: _read(path) for tag, path in re.findall(r'(<script src="(.+?)">)', html)}
    replacements = {
        entry: f"static/{name}.js?{digest}",
        **{tag: f"<script>{text}" for tag, text in inline_scripts.items()},
        **{
            tag: f"<style>{_read_styles(path)}</style>"
            for tag, path in re.findall(r'(<link rel="stylesheet" href="(.+?)">)', html)
        },
        **{
            path: f"data:image/svg+xml;base64,{b64encode(_read(path).encode()).decode()}"
            for path in re.findall(r'<link rel="icon" href="(.+?)">', html)
        },
        "<!-- the games' styles -->": game_styles,
    }
    html = re.sub("|".join(map(re.escape, replacements)), lambda found: replacements[found[0]], html)
    return Page(html, list(inline_scripts.values()), script, gzip.compress(script, 6), digest)


def _join_script(entry: str, others: Iterable[str], catalogues: str) -> str:
    functions, wanted = {}, [entry, *others]
    for path in wanted:
        if path not in functions:
            functions[path], imported, _ = _join_module(path)
            wanted += imported
    modules = "".join(f"{json.dumps(path)}: {function},\n\n" for path, function in functions.items())
    return (
        f"const modules = {{\n{modules}}};\n"
        f"window.lumiboard = {{ gameFiles: {json.dumps(game_files())}, catalogues: {catalogues} }};"
        f"{_LOADER}lumiboard.load({json.dumps(entry)});\n"
    )


def _join_module(path: str) -> _Module:
    imported: list[str] = []
    exports: dict[str, str] = {}

    def link(found: re.Match[str]) -> str:
        verb, names, namespace, target = found.groups()
        imported.append(_resolve(path, target))
        module = f"_load({json.dumps(imported[-1])})"
        if verb == "import" and namespace:
            return f"const {namespace} = {module};"
        if verb == "import":
            return f"const {{{names.replace(' as ', ': ')}}} = {module};"
        pairs = re.findall(r"(\w+)(?: as (\w+))?", names or "")
        exports.update({alias or name: f"{module}.{name}" for name, alias in pairs})
        return "" if names else found[0]

    def declare(found: re.Match[str]) -> str:
        exports.update({name: name for name in re.findall(r"\w+", found[2] or found[3])})
        return found[1]

    body = _DECLARED.sub(declare, _FROM.sub(link, _read(path)))
    if left_over := _LEFT_OVER.search(body):
        raise web.HTTPInternalServerError(
            text=f"{path} has `{left_over[0]}`, which cannot be joined into the page's script. Use named "
            "imports, and export only a function, a class or a const."
        )
    body = body.replace("import.meta.url", f"new URL({json.dumps(f'../{path}')}, import.meta.url).href")
    returned = ", ".join(f"{name}: {value}" for name, value in exports.items())
    return _Module(f"(_load) => {{\n{body}\nreturn {{ {returned} }};\n}}", imported, list(exports))


def _read_styles(path: str) -> str:
    return re.sub(r'@import "(.+?)";', lambda found: _read_styles(_resolve(path, found[1])), _read(path))


def _read(path: str) -> str:
    """Returns the text that a browser would find at `static/…` or `games/<game>/…`."""
    top, folder, name = path.split("/", 2)
    if top == "static":
        return (STATIC / folder / name).read_text("utf-8")
    return (PAGE_API if name == PAGE_API.name else game_folders()[folder] / name).read_text("utf-8")


def _resolve(path: str, relative: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), relative))


def _built_in_games() -> dict[str, Path]:
    return {game: folder for game, folder in game_folders().items() if folder.is_relative_to(_PACKAGE)}


def _files_in(folders: Iterable[Path]) -> list[Path]:
    return [file for folder in folders for file in sorted(folder.rglob("*")) if file.is_file()]


def _catalogues(words_in: Callable[[str], object] = catalogue) -> str:
    return json.dumps([words_in(language) for language in languages()], ensure_ascii=False)
