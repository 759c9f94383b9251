"""The commands that need no board."""

import json
import re
import subprocess

import pytest

from benchmarks.harness.play import lumiboard
from benchmarks.harness.programs import program

SCENARIO = {
    "position": {"pawns": {"red": "A1", "blue": "P16"}, "blocks": {"B2": 3}, "ladders": {"red": 0}},
    "dice": [3],
    "steps": ["press ok", "wait 500", "lift A1", "wait 300", "drop D1", "wait 4000"],
}


def scenario(tmp_path, **changes):
    (tmp_path / "scenario.json").write_text(json.dumps(SCENARIO | changes))
    return lumiboard("scenario", tmp_path / "scenario.json")


@pytest.mark.parametrize("sensors", ["reed", "hall"])
def test_a_scenario_prints_what_stands(tmp_path, sensors):
    steps = [*SCENARIO["steps"], "restart", "stuck H1 on", "wait 2000"]
    result = json.loads(scenario(tmp_path, sensors=sensors, steps=steps).stdout)
    assert [(step["seat"], step["action"]) for step in result["actions"]] == [
        ("red", "roll"),
        ("red", "move D1"),
    ]
    assert (result["pawns"]["red"], result["turn"], result["wrong"]) == ("D1", "blue", ["H1"])


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"steps": ["wait 1", "lift C3"]}, "Step 2"),
        ({"dice": [7]}, "dice"),
        ({"sensors": "reed", "steps": ["unplug"]}, "hall"),
    ],
)
def test_a_bad_scenario_says_where(tmp_path, changes, words):
    done = scenario(tmp_path, **changes)
    assert (done.returncode, words in done.stderr, done.stdout) == (1, True, "")


def test_moves_answers_every_line_even_after_a_bad_one():
    questions = [
        {"from": "A1", "roll": 2, "pawns": ["B1"]},
        {"from": "Z9"},
        {"from": "H7", "roll": 6, "points": 1, "key": True},
    ]
    done = lumiboard("moves", input="\n".join(map(json.dumps, questions)))
    first, bad, door = map(json.loads, done.stdout.splitlines())
    assert (first, list(bad), door, done.returncode) == (
        {"to": ["A2", "A3", "B2", "C1"]},
        ["error"],
        {"to": ["G7", "H8"]},
        1,
    )


def test_moves_names_the_wrong_field_and_what_it_takes():
    faults = [
        ({"roll": 7}, "`roll` is wrong: give a whole number from 1 to 6"),
        ({"ladder": 2}, "`ladder` is wrong: give true or false"),
        ({"blocks": {"B2": 1}}, "`blocks` is wrong: give heights from 2 to 6"),
        ({"blocks": {"B2": 2, "b2": 3}}, "B2 has two blocks"),
        ({"ladders": 2}, "`ladders` is no field: use from, roll"),
    ]
    lines = [json.dumps({"from": "A1", "roll": 3} | change) for change, _ in faults]
    *answers, missing = lumiboard("moves", input="\n".join([*lines, '{"roll": 3}'])).stdout.splitlines()
    for answer, (_, words) in zip(answers, faults, strict=True):
        assert words in json.loads(answer)["error"]
    assert "`from` is missing" in missing


@pytest.mark.parametrize("game", ["quartier", "caylus"])
def test_selfplay_totals_repeat_with_a_seed(game):
    options = "--game", game, "--players", 3, "--games", 10, "--seed", 1, "--json"
    first, second = (json.loads(lumiboard("selfplay", *options).stdout) | {"seconds": 0} for _ in range(2))
    assert (first, first["finished"], list(first["wins"])) == (second, 10, ["red", "green", "blue"])
    assert ("scores" in first) == (game == "caylus")


def test_a_map_report_has_its_pictures(tmp_path):
    done = lumiboard("map", "report", "--games", 40, "--out", tmp_path / "report.html")
    assert (done.returncode, (tmp_path / "report.html").read_text().count("<svg") >= 4) == (0, True)


def test_the_kit_is_at_true_scale_and_follows_the_games_data(tmp_path):
    (tmp_path / "deck.toml").write_text("hack = 7")
    assert lumiboard("kit", "-o", tmp_path, "--deck", tmp_path / "deck.toml").returncode == 0

    def read(name, *options):
        return subprocess.check_output(
            [program("pdftotext"), *options, tmp_path / f"{name}.pdf", "-"], text=True
        )

    for name in ("board", "board-a4", "drilling", "drilling-a4"):
        words = read(name, "-bbox")
        left, right = (
            float(re.search(rf'xMin="([\d.]+)"[^>]*>{square}<', words)[1]) for square in ("A2", "H2")
        )
        assert (right - left) / 72 * 25.4 == pytest.approx(386 * 7 / 16, abs=0.05)
    assert read("board-a4").count("\f") == 4
    assert "52" in read("caylus-overlay")
    assert ("Hack × 7" in read("player-aid"), "Smog" in read("player-aid")) == (True, False)


def test_map_check_gives_the_rows_and_warns_of_an_unfair_corner(tmp_path):
    template = lumiboard("map", "template").stdout
    clean = json.loads(lumiboard("map", "check", "--json").stdout)
    assert (clean["rows"], clean["warnings"]) == (
        [line.split(",")[1:] for line in template.splitlines()[1:]],
        [],
    )
    walled = [
        ["6" if 0 < max(x, y) < 4 else cell for x, cell in enumerate(row)]
        for y, row in enumerate(clean["rows"])
    ]
    (tmp_path / "map.csv").write_text("\n".join(map(",".join, walled)))
    assert "red" in str(
        json.loads(lumiboard("map", "check", tmp_path / "map.csv", "--json").stdout)["warnings"]
    )
