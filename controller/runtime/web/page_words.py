"""The catalogues as the pages get them: `/words.json`, and the notices that need no script."""

from collections.abc import Mapping
from html import escape

from aiohttp import web

from controller.model import extras
from controller.words import Words, languages, load_words

_COUNTS_SENT = 200


async def serve(request: web.Request) -> web.Response:
    """`?prefer=de-CH,fr,en` gets the first of those languages that has a catalogue."""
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


def notices() -> str:
    """HTML for a browser that cannot run the page. It cannot choose a language either, so it gets all."""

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
