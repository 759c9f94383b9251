"""The kit and the map commands, with an owner's own cards."""

import json
import re
import subprocess

from benchmarks.harness.play import lumiboard
from benchmarks.harness.programs import program
from controller.games.quartier.printables import printables
from controller.present.kit.paper import document
from engine import new_game
from engine.quartier.files import read_components
from tests.support.own_box import own_files

A4_POINTS = 210 / 25.4 * 72


def printed(folder, name, *options):
    """The text of each page."""
    game = new_game("quartier", 4, files=own_files(folder))
    with document(folder / "sheet.pdf", name) as paper:
        next(each for each in printables(game) if each.name == name).draw(paper)
    return subprocess.check_output([program("pdftotext"), *options, folder / "sheet.pdf", "-"], text=True)


def test_every_copy_of_the_deck_in_use_is_printed_with_a_back_that_tells_nothing(tmp_path):
    faces, backs, _ = printed(tmp_path, "mystery-cards").split("\f")
    assert [faces.count(name) for name in ("Fusée", "Rocket", "Embouteillage", "Theft", "Métro")] == [
        3,
        3,
        2,
        2,
        4,
    ]
    assert (backs.count("Mystère"), set(backs.split())) == (11, {"Quartier", "Central", "Mystery", "Mystère"})
    assert printed(tmp_path, "ladder-cards").split("\f")[0].count("Échelle") == 4
    assert printed(tmp_path, "zipline-tokens").count("Tyrolienne") == 4
    assert "Fusée × 3" in printed(tmp_path, "player-aid")


def test_each_back_lies_behind_its_face_once_the_sheet_is_turned(tmp_path):
    faces, backs = printed(tmp_path, "mission-cards", "-bbox").split("<page ")[1:]

    def cells(page, word, mirror):
        boxes = re.findall(rf'xMin="([\d.]+)" yMin="([\d.]+)"[^>]*>{word}<', page)
        across = [A4_POINTS - float(x) if mirror else float(x) for x, _ in boxes]
        return sorted(
            ((x / 72 * 25.4 - 17) // 44, (float(y) / 72 * 25.4 - 14) // 68)
            for x, (_, y) in zip(across, boxes, strict=True)
        )

    assert len(cells(faces, r"[A-P]\d+", False)) == 10
    assert cells(faces, r"[A-P]\d+", False) == cells(backs, "Central", True)


def test_the_report_gives_each_cards_worth_and_keeps_its_name_as_text(tmp_path):
    files, page = own_files(tmp_path), tmp_path / "report.html"
    files["deck"].write_text(
        '[good]\ncount = 9\nname = "<b>Good"\neffect = "extra_turn"\n'
        '[bad]\ncount = 9\nname = "Bad"\neffect = "skip"\namount = 9'
    )
    flags = (
        "--deck",
        files["deck"],
        "--missions",
        files["missions"],
        "--games",
        60,
        "--jobs",
        1,
        "--out",
        page,
    )
    cards = json.loads(lumiboard("map", "report", files["map"], *flags, "--json").stdout)["cards"]
    assert cards["good"]["worth"] > 0.05 > -0.05 > cards["bad"]["worth"]
    assert ("&lt;b&gt;Good" in page.read_text("utf-8"), "<b>Good" in page.read_text("utf-8")) == (True, False)


def test_map_missions_prints_a_missions_file(tmp_path):
    (tmp_path / "missions.toml").write_text(lumiboard("map", "missions", "--games", 6).stdout)
    assert [
        len(deck) for deck in read_components({"missions": tmp_path / "missions.toml"}).missions.values()
    ] == [6] * 4
