"""An owner's card is printed under its own name, or the command says why it cannot be."""

import subprocess
from unicodedata import normalize

import pytest

from benchmarks.harness.play import lumiboard
from benchmarks.harness.programs import program
from controller.present.kit.paper import document
from engine import LumiboardError


def text_of(pdf):
    return subprocess.check_output([program("pdftotext"), pdf, "-"], encoding="utf-8")


def kit_with(folder, *names):
    cards = (
        f'[own_{n}]\ncount = 1\nname = "{name}"\neffect = "move"\namount = 2\n'
        for n, name in enumerate(names)
    )
    (folder / "deck.toml").write_text("".join(cards), "utf-8")
    return lumiboard("kit", "--game", "quartier", "--deck", folder / "deck.toml", "-o", folder / "kit")


def test_cards_keep_their_names_in_other_alphabets(tmp_path):
    names = ["Żółw", "Їжак", "Θύελλα", "Gió lớn", "Kısayol"]
    assert kit_with(tmp_path, *names).returncode == 0
    for sheet in ("mystery-cards.pdf", "player-aid.pdf"):
        printed = text_of(tmp_path / "kit" / sheet)
        assert [name for name in names if name not in printed] == []


@pytest.mark.parametrize("name", ["近道", "רוח", "Taxi 🚕"])
def test_a_name_that_cannot_be_printed_stops_the_kit_with_its_cause(tmp_path, name):
    done = kit_with(tmp_path, "Żółw", name)
    assert done.returncode == 1
    assert name in done.stderr and "font has no" in done.stderr
    assert not (tmp_path / "kit" / "player-aid.pdf").exists()


@pytest.mark.parametrize(
    "write",
    [
        lambda paper, text: paper.text(50, 50, text),
        lambda paper, text: paper.centred(50, 50, text, 4),
        lambda paper, text: paper.paragraph(50, 50, 80, text, 4),
        lambda paper, text: paper.wrapped(50, 50, 80, text),
    ],
)
def test_every_way_of_writing_prints_the_text_or_refuses_it(tmp_path, write):
    for text in ("Łódź", normalize("NFD", "Fusée à Łódź"), "Safe ★"):
        with document(tmp_path / "page.pdf", "Page") as paper:
            write(paper, text)
        assert normalize("NFC", text) in text_of(tmp_path / "page.pdf")
    with pytest.raises(LumiboardError, match="近"), document(tmp_path / "page.pdf", "Page") as paper:
        write(paper, "近道")
