"""Makes the games playable from the checkout, with nothing installed."""

import sys
import tomllib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from pkgutil import resolve_name
from tempfile import TemporaryDirectory

from engine import new_game, plugins
from engine.protocol import Game

GAMES = ("chess", "draughts", "hops")
_EXAMPLES = [Path(__file__).parents[2] / "examples" / name for name in ("chess", "draughts")]
_HOPS = "benchmarks.quick_hands.hops:GAME_TYPE"


def game_of(spec: str) -> Game:
    """Makes a game for two from `NAME` or `module:GAME_TYPE`, which `,option=value` may follow."""
    source, *options = spec.split(",")
    name = resolve_name(source).name if ":" in source else source
    return new_game(name, 2, dict(option.split("=") for option in options))


@contextmanager
def available(specs: Iterable[str] = ()) -> Iterator[None]:
    """Gives entry points to the examples, to `hops`, and to any `module:GAME_TYPE` among the specs."""
    with TemporaryDirectory() as folder:
        before = sys.path[:]
        sys.path[:0] = [folder, *map(str, _EXAMPLES)]
        try:
            _write_metadata(Path(folder), [_HOPS, *(spec.split(",")[0] for spec in specs if ":" in spec)])
            plugins.forget()
            yield
        finally:
            sys.path[:] = before
            plugins.forget()


def _write_metadata(folder: Path, sources: list[str]) -> None:
    groups = {plugins.GAMES_GROUP: {resolve_name(source).name: source for source in sources}}
    for project in (path for example in _EXAMPLES for path in example.glob("pyproject.toml")):
        for group, points in tomllib.loads(project.read_text())["project"]["entry-points"].items():
            groups.setdefault(group, {}).update(points)
    metadata = folder / "quick_hands-1.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text("Metadata-Version: 2.1\nName: quick_hands\nVersion: 1\n")
    with (metadata / "entry_points.txt").open("w") as file:
        for group, points in groups.items():
            print(f"[{group}]", *(f"{name} = {value}" for name, value in points.items()), sep="\n", file=file)
