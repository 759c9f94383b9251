"""No modules import each other in a circle, not even inside a function or under TYPE_CHECKING."""

import ast
import re
from collections import defaultdict
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).parents[1]
FOLDERS = ("benchmarks", "controller", "engine", "firmware_bridge", "hw_sim", "tests")


def python_imports(root):
    """Returns, for each module, the project's modules that it imports anywhere in its text."""
    files = {
        ".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__"): path
        for folder in FOLDERS
        for path in (root / folder).rglob("*.py")
    }
    graph = {module: set() for module in files}
    for module, path in files.items():
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                graph[module] |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                package = path.relative_to(root).parts[: -node.level]
                source = ".".join(filter(None, (*package, node.module)))
                names = (f"{source}.{alias.name}" for alias in node.names)
                graph[module] |= {name if name in files else source for name in names}
    return {module: imported & files.keys() for module, imported in graph.items()}


def circle(graph):
    """Returns the members of one circle, or an empty list."""
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        return error.args[1][::-1]
    return []


def test_no_python_modules_import_each_other():
    assert circle(python_imports(ROOT)) == []


def test_no_top_folders_import_each_other():
    graph = defaultdict(set)
    for module, imported in python_imports(ROOT).items():
        folder = module.partition(".")[0]
        graph[folder] |= {name.partition(".")[0] for name in imported} - {folder}
    assert circle(graph) == []


def test_no_scripts_import_each_other():
    specifier = re.compile(r'(?:from |import |import\()"(\.[^"]+)"')
    graph = {
        path.resolve(): {
            (path.parent / name).resolve() for name in specifier.findall(path.read_text("utf-8"))
        }
        for path in (ROOT / "controller").rglob("*.js")
    }
    assert any(graph.values())
    assert circle(graph) == []


def test_a_circle_is_found_however_its_imports_are_hidden(tmp_path):
    (tmp_path / "engine").mkdir()
    (tmp_path / "engine" / "a.py").write_text("def later():\n    import engine.b\n")
    (tmp_path / "engine" / "b.py").write_text("if TYPE_CHECKING:\n    from engine import c\n")
    (tmp_path / "engine" / "c.py").write_text("from .a import later\n")
    assert set(circle(python_imports(tmp_path))) == {"engine.a", "engine.b", "engine.c"}
