"""The manual's examples run, its links lead somewhere, and its schemas describe what is published."""

import json
import os
import re
import subprocess
import sys

import pytest
from jsonschema import validate

from benchmarks.harness.play import lumiboard, wait_for
from benchmarks.harness.programs import ROOT, program
from controller.commands.schemas import schemas

DOCS = ROOT / "docs"
SCHEMAS = {path.stem: json.loads(path.read_text()) for path in (DOCS / "schemas").iterdir()}


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", (DOCS / page).read_text())


def test_the_schemas_are_current():
    assert json.loads(json.dumps(schemas())) == SCHEMAS, (
        "Run: python -m controller.commands.schemas docs/schemas"
    )


@pytest.mark.parametrize("start_board", ["embedded"], indirect=True)
@pytest.mark.parametrize("game", ["quartier", "caylus"])
def test_all_that_a_game_publishes_fits_its_schema(start_board, game):
    board = start_board("--game", game, "--players", 2, "--bots", 1)
    red = board.client().join("red")
    assert red.act()["ok"] and red.ask("leave")["ok"] and not red.ask("hint")["ok"]
    wait_for(lambda: red.state["winners"])
    for topic, payload in red.heard[:40] + red.heard[40::15]:
        name = topic.rpartition("/")[2]
        is_in_match = name == "state" or (name == "view" and payload["seat"])
        validate(payload, SCHEMAS[f"{name}-{game}" if is_in_match else name])


def test_each_topics_example_runs(board):
    program("mosquitto_sub")
    page = (DOCS / "mqtt.md").read_text()
    examples = re.findall(r"(?ms)^### `(?:client/<id>/)?(\w+)`.*?^```sh\n(.*?)^```", page)
    assert {topic for topic, _ in examples} == {name for name in SCHEMAS if "-" not in name}
    variables = (
        blocks("mqtt.md", "sh")[0]
        .replace("localhost", "127.0.0.1")
        .replace("1883", str(board.broker.mqtt_port))
    )
    environment = os.environ | {"HOME": "/nonexistent"}
    script = variables + "".join(example for _, example in examples)
    printed = subprocess.check_output(
        ["bash", "-ec", script], env=environment, timeout=60, text=True
    ).splitlines()
    for (topic, _), line in zip(examples, printed, strict=True):
        validate(json.loads(line), SCHEMAS["response" if topic == "request" else topic])
    assert json.loads(printed[-1])["key"]


@pytest.mark.parametrize("page", ["architecture.md", "simulator.md"])
def test_the_python_examples_print_what_they_say(page):
    (example,) = blocks(page, "python")
    printed = subprocess.check_output([sys.executable, "-c", example], text=True)
    assert printed.splitlines() == re.findall(r"print\(.*# (.*)", example)


def test_the_scenario_example_gives_the_result_shown(tmp_path):
    scenario, result = blocks("simulator.md", "json")
    (tmp_path / "scenario.json").write_text(scenario)
    assert json.loads(lumiboard("scenario", tmp_path / "scenario.json").stdout) == json.loads(result)


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text("utf-8"))


def anchors(page):
    """Returns the anchors that GitHub gives to a page's headings."""
    headings = re.findall(r"(?m)^#+ (.+)$", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_to_a_file_and_a_heading_that_exist():
    broken = []
    for page in (*ROOT.glob("*.md"), *DOCS.glob("*.md")):
        for link in re.findall(r'(?:\]\(|src=")(?!https?:)([^)"]+)', prose(page)):
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {link}")
    assert broken == []
