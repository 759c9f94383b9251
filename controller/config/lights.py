"""The `[lights]` section of the config."""

from typing import Annotated

from msgspec import Meta, Struct


class LightSettings(Struct, frozen=True, forbid_unknown_fields=True):
    """How bright the LEDs are, and how much current they may draw."""

    brightness: Annotated[int, Meta(ge=0, le=100)] = 100
    """Percent, until it is changed at the table."""
    dim_after_s: Annotated[int, Meta(ge=0, le=86_400)] = 180
    """A board that nobody has used for this long dims. 0 is never."""
    sleep_after_s: Annotated[int, Meta(ge=0, le=86_400)] = 900
    """After this long it sleeps. 0 is never."""
    gamma: Annotated[float, Meta(ge=1.0, le=3.0)] = 2.2
    max_current_ma: Annotated[int, Meta(ge=600, le=20_000)] = 3000
    """No frame draws more than this. Keep it under what the LEDs' supply and fuse allow."""
    channel_ma: Annotated[float, Meta(ge=1.0, le=60.0)] = 20.0
    """What one colour of one LED draws at full."""
    idle_ma: Annotated[float, Meta(ge=0.0, le=1.5)] = 1.0
    """What one dark LED draws."""
