"""How a simulated board's sensors and LEDs are wired."""

from hw_sim.grid import STRAIGHT, WIRES, Order, crossed, rewired


class Wiring:
    """The two orders, with the faults that made them differ from the build guide's."""

    def __init__(self) -> None:
        self.orders: dict[str, Order] = {"sensors": STRAIGHT, "leds": rewired(STRAIGHT, "zigzag")}
        self.faults: list[str] = []

    def rewire(self, part: str, how: str) -> None:
        self.orders[part] = STRAIGHT if how == "straight" else rewired(self.orders[part], how)
        if how == "straight":
            undone = ("wiring sensors", "cross") if part == "sensors" else ("wiring leds",)
            self.faults = [fault for fault in self.faults if not fault.startswith(undone)]
        if (part, how) != ("sensors", "straight"):
            self.faults.append(f"wiring {part} {how}")

    def cross(self, wires: str, one: str, other: str) -> None:
        first, second = sorted(map(WIRES[wires].index, (one, other)))
        self.orders["sensors"] = crossed(self.orders["sensors"], wires, first, second)
        fault = f"cross {wires} {WIRES[wires][first]} {WIRES[wires][second]}"
        alike = [place for place, done in enumerate(self.faults) if done.startswith(f"cross {wires}")]
        if alike and self.faults[alike[-1]] == fault:
            del self.faults[alike[-1]]
        else:
            self.faults.append(fault)
