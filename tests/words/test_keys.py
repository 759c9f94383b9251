"""Every phrase that the code asks for by name is in a catalogue."""

import re
from pathlib import Path

from controller.words import OWNER_WORDS, load_words

ROOT = Path(__file__).parents[2]
# A key may end in a part that the code works out, as in t(`seat.${seat}`).
_ASKED = re.compile(r"""(?:\bt|\bsay|\bchapter)\(\s*f?["`]([\w.]+)(["`]|\$?\{)""")
_FOLDERS = [ROOT / "controller", *ROOT.glob("examples/*/lumiboard_*/")]


def test_no_code_asks_for_a_phrase_that_is_missing():
    asked, missing = 0, []
    for file in (file for folder in _FOLDERS for kind in ("js", "py") for file in folder.rglob(f"*.{kind}")):
        own = next(parent / "words" for parent in file.parents if (parent / "words" / "en").is_dir())
        is_owners = file.parent.name in ("owner", "bringup")
        phrases = load_words("en", OWNER_WORDS if is_owners else own).phrases
        if "speech" in (file.stem, file.parent.name):
            phrases = {*phrases, *(key.removeprefix("speech.") for key in phrases)}
        for key, end in _ASKED.findall(file.read_text(encoding="utf-8")):
            asked += 1
            if not (any(name.startswith(key) for name in phrases) if "{" in end else key in phrases):
                missing.append(f"{file.relative_to(ROOT)}: {key}")
    assert (missing, asked > 300) == ([], True)
