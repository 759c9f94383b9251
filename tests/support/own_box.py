"""An owner's own city, and the deck of the manual, which has none of the built-in cards."""

import re

from benchmarks.harness.programs import ROOT

_ROWS = ("S S? S S " * 4, "S W S? 2 " * 4, "S? S S S " * 4, "W S W? S " * 4) * 4
_MISSIONS = 'red = "B6 F2 J2"\ngreen = "N6 J6"\nblue = "N10 J14 F14"\nyellow = "B10 F10"'


def own_files(folder):
    """Writes them, and gives their paths by key."""
    rows = [row.split() for row in _ROWS]
    for row in rows[7:9]:
        row[7:9] = "CC"
    texts = {
        "map": "\n".join(map(";".join, rows)),
        "deck": re.search(r"```toml\n(.*?)```", (ROOT / "docs/cities.md").read_text("utf-8"), re.DOTALL)[1],
        "missions": _MISSIONS,
        "box": "ladders = 1\nblocks = [3]\nspares = [2, 4]",
    }
    for key, text in texts.items():
        (folder / key).write_text(text, "utf-8")
    return {key: folder / key for key in texts}
