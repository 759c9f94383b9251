"""Players' names: what is kept of one, and when two are the same."""

import unicodedata

import regex

NAME_LENGTH = 24
"""In characters as a reader counts them: a family emoji is one."""
_MAX_CODE_POINTS = 100
_MAX_CODE_POINTS_EACH = 12
"""More than any emoji or syllable has. A taller pile of accents would cover other lines."""

_TAGS = r"\U000e0020-\U000e007f"
"""They spell the flags of England, Scotland and Wales."""
_SPELLING = rf"\u200c\u200d\u180e{_TAGS}"
"""The invisible characters that emoji and some scripts are written with."""
# Unassigned characters stay: they are the emoji that are newer than these tables.
_UNSAFE = regex.compile(
    rf"(?V1)[[\p{{Cc}}\p{{Cf}}\p{{Cs}}\p{{Co}}\p{{Zl}}\p{{Zp}}\p{{NChar}}]--[{_SPELLING}]]"
)
_INVISIBLE = regex.compile(rf"(?V1)[[\p{{Default_Ignorable_Code_Point}}\u2800]--[{_TAGS}]]")
_VISIBLE = regex.compile(r"[^\s\p{Default_Ignorable_Code_Point}\u2800]")
_CHARACTER = regex.compile(r"\X")


def clean_name(text: str) -> str:
    """Returns one short line with no control or direction characters, or "" if none of it can be seen."""
    line = " ".join(filter(None, (_UNSAFE.sub("", word) for word in text.split())))
    name = ""
    for character in _CHARACTER.findall(unicodedata.normalize("NFC", line))[:NAME_LENGTH]:
        if len(longer := name + character[:_MAX_CODE_POINTS_EACH]) > _MAX_CODE_POINTS:
            break
        name = longer
    return name.strip() if _VISIBLE.search(name) else ""


def name_key(name: str) -> str:
    """Returns the same key for names that differ only by case, width or what cannot be seen."""
    return " ".join(_INVISIBLE.sub("", unicodedata.normalize("NFKC", name).casefold()).split())


def printable_name(name: str) -> str:
    """Makes a name safe for a terminal. One from a file may hold control characters."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], name)
