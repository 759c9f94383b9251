"""The architecture page describes the code as it is."""

import ast
import re
import tomllib

from tests.support.programs import ROOT

PAGE = (ROOT / "docs" / "architecture.md").read_text()
MODULES = {
    path: ast.parse(path.read_text())
    for package in ("controller", "engine", "firmware_bridge", "hw_sim")
    for path in (ROOT / package).rglob("*.py")
}


def section(title):
    return PAGE.partition(f"## {title}")[2].partition("\n## ")[0]


def classes(module):
    return [node for node in ast.walk(module) if isinstance(node, ast.ClassDef)]


def test_its_layers_are_those_of_the_contract():
    contracts = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["importlinter"]["contracts"]
    (layers,) = [each["layers"] for each in contracts if each.get("containers") == ["controller"]]
    rows = re.findall(r"(?m)^\| (`.*?) \|", section("The layers"))
    assert [re.findall(r"\w+", row) for row in rows] == [re.findall(r"\w+", layer) for layer in layers]


def test_the_move_that_it_traces_goes_through_functions_that_exist():
    scopes = [(path.stem, module) for path, module in MODULES.items()]
    scopes += [(each.name, each) for module in MODULES.values() for each in classes(module)]
    defined = {
        f"{name}.{node.name}" for name, scope in scopes for node in scope.body if hasattr(node, "name")
    }
    named = set(re.findall(r"`(\w+\.(?!py`)\w+)`", section("One move")))
    assert len(named) > 10 and named <= defined


def test_each_class_says_what_it_is_for():
    unexplained = [
        f"{path.relative_to(ROOT)}: {each.name}"
        for path, module in MODULES.items()
        for each in classes(module)
        if not ast.get_docstring(each)
    ]
    assert unexplained == []
