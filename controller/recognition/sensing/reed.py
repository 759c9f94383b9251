"""Closed and open reeds. A closed one counts as a pawn: it cannot tell what closed it."""

from collections.abc import Sequence

from controller.recognition.sensing.calibration import COUNT
from controller.recognition.sensing.states import EMPTY, PAWN
from engine.squares import indices_in


class ReedDecoder:
    """Turns the bits of a reed scan into the state of each square."""

    def __init__(self) -> None:
        self._closed = 0

    def start(self, scans: Sequence[int | bytes]) -> list[int]:
        votes = [0] * COUNT
        for raw in scans:
            assert isinstance(raw, int)
            for sensor in indices_in(raw):
                votes[sensor] += 1
        states = [PAWN if 2 * count > len(scans) else EMPTY for count in votes]
        self._closed = sum(1 << sensor for sensor, state in enumerate(states) if state)
        return states

    def differences(self, raw: int | bytes, now: int) -> dict[int, int]:
        if raw == self._closed:
            return {}
        assert isinstance(raw, int)
        return {sensor: PAWN if raw >> sensor & 1 else EMPTY for sensor in indices_in(raw ^ self._closed)}

    def settle(self, sensor: int, state: int) -> None:
        self._closed = self._closed & ~(1 << sensor) | bool(state) << sensor
