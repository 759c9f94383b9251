"""Flat parts to be cut from a sheet. Lengths are in millimetres, from the sheet's top left."""

from collections.abc import Iterable
from typing import NamedTuple

Point = tuple[float, float]


class Circle(NamedTuple):
    """A round hole or outline."""

    x: float
    y: float
    diameter: float

    def moved(self, across: float, down: float) -> "Circle":
        return Circle(self.x + across, self.y + down, self.diameter)


class Polygon(NamedTuple):
    """A hole or outline with straight sides."""

    corners: tuple[Point, ...]

    def moved(self, across: float, down: float) -> "Polygon":
        return Polygon(tuple((x + across, y + down) for x, y in self.corners))


Shape = Circle | Polygon


class Cutout(NamedTuple):
    """One part that comes out of a sheet."""

    outline: Shape
    holes: tuple[Shape, ...] = ()
    marks: tuple[Shape, ...] = ()
    """Drawn on its surface, and not cut through."""

    def moved(self, across: float, down: float) -> "Cutout":
        def each(shapes: Iterable[Shape]) -> tuple[Shape, ...]:
            return tuple(shape.moved(across, down) for shape in shapes)

        return Cutout(self.outline.moved(across, down), each(self.holes), each(self.marks))


class Sheet(NamedTuple):
    """One cut file."""

    name: str
    material: str
    thickness: float
    size: tuple[float, float]
    cutouts: list[Cutout]

    def describe(self) -> str:
        return f"{self.material}, {self.thickness:g} mm thick, {self.size[0]:g} × {self.size[1]:g} mm"


def rectangle(left: float, top: float, right: float, bottom: float) -> Polygon:
    return Polygon(((left, top), (right, top), (right, bottom), (left, bottom)))


def square(side: float) -> Polygon:
    """Centred on the origin."""
    return rectangle(-side / 2, -side / 2, side / 2, side / 2)
