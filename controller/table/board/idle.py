"""A board that nobody uses dims, and then sleeps. What wakes it does nothing else."""

from controller.config.devices import LightSettings
from controller.inputs import Button, ButtonName
from controller.present.scene import Wakefulness

_DIMMER = 5


class IdleTimer:
    """Knows when the table was last used, and so how awake it is."""

    def __init__(self, settings: LightSettings) -> None:
        self._dim_ms, self._sleep_ms = settings.dim_after_s * 1000, settings.sleep_after_s * 1000
        self._chosen: int | None = None
        self._is_off = False
        self._used_at = 0
        self._waking_buttons: set[ButtonName] = set()

    def set_brightness(self, brightness: int) -> None:
        """Notes the brightness that the table is set to. At 0 the board sleeps until it is touched."""
        if brightness != self._chosen:
            self._chosen, self._is_off = brightness, not brightness

    def note_use(self, now: int) -> None:
        """Notes any use, by a phone or a bot too. It does not undo a brightness of 0."""
        self._used_at = now

    def wake(self, now: int) -> bool:
        """Notes that a hand has touched the board. Returns whether it was asleep until then."""
        was_asleep = self.state(now) == "asleep"
        self._used_at, self._is_off = now, False
        return was_asleep

    def consumes_wake_press(self, button: Button, now: int) -> bool:
        """Returns whether this edge belongs to the press that wakes the board."""
        if not button.down:
            is_taken = button.name in self._waking_buttons
            self._waking_buttons.discard(button.name)
            return is_taken
        if self.wake(now):
            self._waking_buttons.add(button.name)
        return button.name in self._waking_buttons

    def state(self, now: int) -> Wakefulness:
        idle = now - self._used_at
        if self._is_off or 0 < self._sleep_ms <= idle:
            return "asleep"
        return "dim" if 0 < self._dim_ms <= idle else "awake"

    def brightness(self, when_awake: int, now: int) -> int:
        """Returns the percentage for the LEDs. It is never 0: a sleeping board shows that it is alive."""
        return max(1, when_awake // (_DIMMER if self.state(now) == "dim" else 1))

    def deadlines(self) -> list[int | None]:
        return [self._used_at + self._dim_ms, self._used_at + self._sleep_ms]
