"""The squares of the simulated board, and the orders in which they can be wired."""

from collections.abc import Callable, Mapping

SIZE = 16
COUNT = SIZE * SIZE
WIRES = {"rows": tuple(str(row + 1) for row in range(SIZE)), "columns": tuple("ABCDEFGHIJKLMNOP")}
NAMES = tuple(column + row for row in WIRES["rows"] for column in WIRES["columns"])
_INDEX = {name: index for index, name in enumerate(NAMES)}

Order = tuple[int, ...]
"""For each sensor or LED along the wire, the index of its square."""

STRAIGHT: Order = tuple(range(COUNT))
REWIRINGS: Mapping[str, Callable[[int, int], tuple[int, int]]] = {
    "rotated": lambda row, column: (column, SIZE - 1 - row),
    "mirrored": lambda row, column: (row, SIZE - 1 - column),
    "zigzag": lambda row, column: (row, SIZE - 1 - column if row % 2 else column),
}


class SimulatorError(ValueError):
    """Something that cannot be done to the simulated board. The message says why."""

    def __init__(self, message: str, code: str = "", square: str = "") -> None:
        """`code` and `square` let the simulator's page say it in its own language."""
        super().__init__(message)
        self.code, self.square = code, square


def index_of(square: str) -> int:
    index = _INDEX.get(square.strip().upper())
    if index is None:
        raise SimulatorError(f"{square!r:.40} is not a square: use A1 to P16.")
    return index


def _rewired(order: Order, how: str) -> Order:
    places = (REWIRINGS[how](*divmod(square, SIZE)) for square in order)
    return tuple(row * SIZE + column for row, column in places)


def around(square: int, reach: int = 1) -> list[tuple[int, int, int]]:
    """Returns the squares within reach, itself included, each with its distance in columns and in rows."""
    row, column = divmod(square, SIZE)
    steps = range(-reach, reach + 1)
    return [
        (square + down * SIZE + across, across, down)
        for down in steps
        for across in steps
        if 0 <= row + down < SIZE and 0 <= column + across < SIZE
    ]


class Wiring:
    """The two orders, with the faults that made them differ from the build guide's."""

    def __init__(self) -> None:
        self.orders: dict[str, Order] = {"sensors": STRAIGHT, "leds": _rewired(STRAIGHT, "zigzag")}
        self.faults: list[str] = []

    def rewire(self, part: str, how: str) -> None:
        self.orders[part] = STRAIGHT if how == "straight" else _rewired(self.orders[part], how)
        if how == "straight":
            undone = ("wiring sensors", "cross") if part == "sensors" else ("wiring leds",)
            self.faults = [fault for fault in self.faults if not fault.startswith(undone)]
        if (part, how) != ("sensors", "straight"):
            self.faults.append(f"wiring {part} {how}")

    def cross(self, wires: str, one: str, other: str) -> None:
        """Makes two of the matrix's `rows` or `columns` change places."""
        first, second = sorted(map(WIRES[wires].index, (one, other)))
        order, step = list(self.orders["sensors"]), SIZE if wires == "rows" else 1
        for sensor in range(COUNT):
            if sensor // step % SIZE == first:
                twin = sensor + (second - first) * step
                order[sensor], order[twin] = order[twin], order[sensor]
        self.orders["sensors"] = tuple(order)
        fault = f"cross {wires} {WIRES[wires][first]} {WIRES[wires][second]}"
        alike = [place for place, done in enumerate(self.faults) if done.startswith(f"cross {wires}")]
        if alike and self.faults[alike[-1]] == fault:
            del self.faults[alike[-1]]
        else:
            self.faults.append(fault)
