"""Compares the languages of a `words` folder."""

from collections.abc import Iterator
from pathlib import Path

from controller.words.catalogue import FALLBACK_LANGUAGE, PLACEHOLDER, languages, read_catalogue
from controller.words.phrases import load_words, plural_rule

_COUNTS_TRIED = 200


def find_problems(folder: Path) -> list[str]:
    """A sentence for each phrase or placeholder that a language lacks, and for each stray brace."""
    catalogues = {code: read_catalogue(folder, code) for code in (FALLBACK_LANGUAGE, *languages(folder))}
    keys = sorted({key for phrases in catalogues.values() for key in phrases})
    problems = []
    for language, phrases in catalogues.items():
        forms = _form_count(language, phrases)
        for key in keys:
            if not phrases.get(key):
                problems.append(f"{language}: {key} is missing.")
                continue
            english = catalogues[FALLBACK_LANGUAGE].get(key, phrases[key])
            problems += (f"{language}: {key} {fault}." for fault in _faults(phrases[key], english, forms))
    return problems


def _form_count(language: str, phrases: dict[str, str]) -> int:
    table = load_words(language if language in languages() else FALLBACK_LANGUAGE).phrases
    rule = plural_rule(phrases.get("language.plural", table["language.plural"]))
    return 1 + max(map(rule, range(_COUNTS_TRIED)))


def _faults(phrase: str, english: str, form_count: int) -> Iterator[str]:
    ours, theirs = PLACEHOLDER.findall(phrase), PLACEHOLDER.findall(english)
    # A language may do without a plural that English needs, but not without a value that English shows.
    for name in sorted({name for name, forms in theirs if not forms and (name, "") not in ours}):
        yield f"lacks {{{name}}}"
    for name in sorted({name for name, _ in ours} - {name for name, _ in theirs}):
        yield f"has {{{name}}}, which English does not"
    for name, forms in ours:
        if forms and forms.count("|") != form_count:
            yield f"needs {form_count} forms of {{{name}}}"
    if set("{}") & set(PLACEHOLDER.sub("", phrase)):
        yield "has a brace that is not part of a placeholder"
