"""gpiozero mock pins that are wired to a simulated header."""

from typing import Any

from gpiozero.pins.mock import MockFactory, MockPin

from hw_sim.circuit import Header

_PI_4 = "c03114"


class _WiredPin(MockPin):  # type: ignore[misc]
    """A mock pin that reads from the simulated circuit, and drives it."""

    def __init__(self, factory: "WiredFactory", info: Any) -> None:
        self._header = factory.header
        super().__init__(factory, info)
        self._read = self._header.reader(self._number)

    def _get_state(self) -> bool:
        # An input that nothing pulls up reads low here, whatever is wired to it.
        return self._state and (self._read is None or self._read())

    # gpiozero's own property adds a call to each of a scan's 340 reads and writes.
    state = property(_get_state, MockPin._set_state)

    def _change_state(self, value: bool) -> bool:
        # Unlike MockPin, this keeps no history, which would grow with every scan.
        changed = value != self._state
        self._state: Any = value
        if self._function == "output":
            self._header.write(self._number, value)
        return bool(changed)


class WiredFactory(MockFactory):  # type: ignore[misc]
    """Gives gpiozero pins that are wired to the simulated circuit."""

    def __init__(self, header: Header) -> None:
        super().__init__(revision=_PI_4, pin_class=_WiredPin)
        self.header = header
