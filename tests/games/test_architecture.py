"""Rules for the shape of the code that no linter checks."""

import ast

from benchmarks.harness.programs import ROOT

MODULES = {
    path: ast.parse(path.read_text())
    for package in ("controller", "engine", "firmware_bridge", "hw_sim")
    for path in (ROOT / package).rglob("*.py")
}


def classes(module):
    return [node for node in ast.walk(module) if isinstance(node, ast.ClassDef)]


def test_each_class_says_what_it_is_for():
    unexplained = [
        f"{path.relative_to(ROOT)}: {each.name}"
        for path, module in MODULES.items()
        for each in classes(module)
        if not ast.get_docstring(each)
    ]
    assert unexplained == []
