"""Tries each of the sensor matrix's row and column wires once, and works out which are crossed.

A sensor's number is 16 × its row wire + its column wire, counted from 0.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from controller.commands.bringup.placements import Ask, Placements
from engine.squares import COLUMNS, NAMES, SIZE

_STAND_INS = 2
"""How many other squares of its row or column are tried for one that does not answer."""
_MOST_NAMED = 6

Found = dict[int, int]
"""For each square that was tried, the sensor that felt the pawn."""


class Crossing(NamedTuple):
    """For each row wire and each column wire that was tried, the one that answered in its place."""

    rows: dict[int, int]
    columns: dict[int, int]

    @classmethod
    def between(cls, order: Sequence[int], found: Mapping[int, int]) -> "Crossing | None":
        """How a board that should be wired in `order` gives `found`. None if crossed wires cannot."""
        crossing = cls({}, {})
        for square, sensor in found.items():
            meant, answered = divmod(order.index(square), SIZE), divmod(sensor, SIZE)
            for wires, wire, answer in zip(crossing, meant, answered, strict=True):
                if wires.setdefault(wire, answer) != answer:
                    return None
        return crossing if all(len(set(wires.values())) == len(wires) for wires in crossing) else None

    @property
    def misplaced(self) -> int:
        return sum(wire != answer for wires in self for wire, answer in wires.items())

    def applied_to(self, order: Sequence[int]) -> tuple[int, ...]:
        rows, columns = map(_completed, self)
        squares = {rows[place // SIZE] * SIZE + columns[place % SIZE]: at for place, at in enumerate(order)}
        return tuple(square for _, square in sorted(squares.items()))

    def describe(self) -> str:
        """Such as "rows 9 and 10", or nothing if none is crossed."""
        if self.misplaced > _MOST_NAMED:
            return f"{self.misplaced} rows and columns"
        rows, columns = (_cycles(_completed(wires)) for wires in self)
        groups = [_named(cycle, ()) for cycle in rows] + [_named((), cycle) for cycle in columns]
        return ", and of ".join(groups)

    def untried(self, built_rows: int) -> str:
        """The wires on which no square answered, or nothing."""
        return _named(set(range(built_rows)) - self.rows.keys(), set(range(SIZE)) - self.columns.keys())


def survey(placements: Placements, found: Found, route: Iterable[int], built: Collection[int]) -> None:
    """Adds the route's squares to `found`, and others in line with any that is skipped."""
    skipped = [square for square in route if not _try(placements, found, square, "Slide the pawn to")]
    for square in skipped:
        row, column = divmod(square, SIZE)
        lines = [range(column, SIZE * SIZE, SIZE)] * (row == 0)
        lines += [range(row * SIZE, (row + 1) * SIZE)] * (column == 0)
        for line in lines:
            others = [other for other in line if other in built and other not in (*found, *skipped)]
            for other in others[:_STAND_INS]:
                if _try(placements, found, other, "Put the pawn on"):
                    break


def edge_route(built_rows: int) -> list[int]:
    """From P1 to A1, and down column A. In every regular wiring this meets each wire."""
    return [*reversed(range(SIZE)), *range(SIZE, built_rows * SIZE, SIZE)]


def route_through(order: Sequence[int], built_rows: int) -> list[int]:
    """The edges, and then whatever else it takes to meet each wire of a board that is wired in `order`."""
    built = order[: built_rows * SIZE]
    route = [square for square in edge_route(SIZE) if square in built]
    rows, columns = ({divmod(order.index(square), SIZE)[axis] for square in route} for axis in (0, 1))
    for sensor, square in enumerate(built):
        if sensor // SIZE not in rows or sensor % SIZE not in columns:
            route.append(square)
            rows.add(sensor // SIZE)
            columns.add(sensor % SIZE)
    return route


def answers_again(placements: Placements, found: Mapping[int, int], squares: Iterable[int]) -> bool:
    """A pawn that slid ahead of what was asked looks like crossed wires, but does not do so twice."""
    for square in squares:
        felt = placements.place(
            Ask(f"To be sure, lift the pawn and put it on {NAMES[square]}.", square, ("pawn",))
        )
        if felt is None or felt.sensor != found[square]:
            return False
    return True


def _try(placements: Placements, found: Found, square: int, verb: str) -> bool:
    # The pawn may rest on its way, so the sensors of the squares behind it do not count.
    unseen = set(range(SIZE * SIZE)) - {sensor for other, sensor in found.items() if other != square}
    ask = Ask(f"{verb} {NAMES[square]}.", square, ("pawn",))
    if felt := placements.place(ask, among=unseen, quick=True):
        found[square] = felt.sensor
    return felt is not None


def _completed(wires: Mapping[int, int]) -> list[int]:
    """A wire that was not tried keeps its place if that is free, and otherwise takes one that is."""
    taken = set(wires.values())
    spare = iter(sorted(wires.keys() - taken))
    return [wires[wire] if wire in wires else next(spare) if wire in taken else wire for wire in range(SIZE)]


def _cycles(wires: Sequence[int]) -> Iterator[set[int]]:
    """The groups of wires that have taken each other's places."""
    for first, wire in enumerate(wires):
        cycle = {first}
        while wire not in cycle:
            cycle.add(wire)
            wire = wires[wire]
        if len(cycle) > 1 and first == min(cycle):
            yield cycle


def _named(rows: Iterable[int], columns: Iterable[int]) -> str:
    names = {"row": [str(row + 1) for row in sorted(rows)], "column": [COLUMNS[n] for n in sorted(columns)]}
    return " and ".join(
        f"{word}s {', '.join(wires[:-1])} and {wires[-1]}" if len(wires) > 1 else f"{word} {wires[0]}"
        for word, wires in names.items()
        if wires
    )
