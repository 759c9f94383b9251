"""The `[sensing]` section of the config."""

from typing import Annotated

from msgspec import Meta, Struct


class SensingSettings(Struct, frozen=True, forbid_unknown_fields=True):
    """How much evidence it takes to believe that a square has changed."""

    debounce_scans: Annotated[int, Meta(ge=1, le=50)] = 3
    """A square must read the same in this many scans in a row before it is believed."""
    debounce_ms: Annotated[int, Meta(ge=0, le=1000)] = 35
    """Those scans must also span this long, which is longer than a contact chatters."""
    hysteresis_percent: Annotated[int, Meta(ge=0, le=20)] = 6
    """Hall: how far past a threshold a value must go, as a share of a block's signal."""
    drift_seconds: Annotated[int, Meta(ge=0, le=3600)] = 15
    """Hall: the time constant with which an empty square's level is followed. 0 turns that off."""
