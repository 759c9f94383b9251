"""What `lumiboard calibrate` learns about one board."""

from pathlib import Path
from typing import Annotated, Final

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

from engine.atomic_file import writing_whole
from engine.errors import LumiboardError
from engine.squares import NAMES, SIZE
from engine.textfile import printable, read_text

FORMAT: Final = 1
COUNT: Final = len(NAMES)
_MAX_BYTES = 1 << 20
_REMEDY = "Run `lumiboard calibrate` to make a new one."

Counts = Annotated[tuple[Annotated[int, Meta(ge=0, le=4095)], ...], Meta(min_length=COUNT, max_length=COUNT)]


class HallLevels(Struct, frozen=True, forbid_unknown_fields=True):
    """The ADC counts of each state, by square index. They rise or fall with the magnets' polarity.

    The defaults are those of ideal parts. Real sensors' offsets are as large as a block's signal.
    """

    empty: Counts = (2048,) * COUNT
    block: Counts = (2265,) * COUNT
    stack: Counts = (2615,) * COUNT
    """A pawn on a block."""
    pawn: Counts = (3686,) * COUNT

    def __post_init__(self) -> None:
        for name, empty, block, stack, pawn in zip(
            NAMES, self.empty, self.block, self.stack, self.pawn, strict=True
        ):
            if not (empty < block < stack < pawn or empty > block > stack > pawn):
                raise ValueError(
                    f"the levels of {name} are not in the order empty, block, pawn on block, pawn "
                    f"({empty}, {block}, {stack}, {pawn})"
                )


class Calibration(Struct, frozen=True, forbid_unknown_fields=True):
    """One board's wiring and levels. The default is wired row by row from A1, with nothing measured."""

    format: int = FORMAT
    sensor_order: tuple[int, ...] = tuple(range(COUNT))
    """For each sensor in a scan, the index of its square."""
    led_order: tuple[int, ...] | None = None
    """For each LED along the strip, the index of its square. None leaves it to the settings."""
    hall: HallLevels | None = None
    only_rows: Annotated[int, Meta(ge=1, le=SIZE)] | UnsetType = UNSET
    """Set on a board that is not finished: how many rows it had. It is left out of a whole board's file."""

    @property
    def rows(self) -> int:
        return SIZE if self.only_rows is UNSET else self.only_rows

    def __post_init__(self) -> None:
        for name, order in (("sensor_order", self.sensor_order), ("led_order", self.led_order)):
            if order is not None and sorted(order) != list(range(COUNT)):
                raise ValueError(f"{name} must hold each number from 0 to {COUNT - 1} once")

    @classmethod
    def load(cls, path: Path) -> "Calibration":
        """Reads a calibration file. Returns the default calibration if there is none."""
        if not path.exists():
            return cls()
        text = read_text(path, _MAX_BYTES, "calibration")
        name = f"The calibration {printable(str(path))}"
        try:
            version = msgspec.json.decode(text, type=_Versioned).format
            if version > FORMAT:
                raise LumiboardError(
                    f"{name} has format {version}, and this Lumiboard reads up to {FORMAT}: upgrade it."
                )
            return msgspec.json.decode(text, type=cls)
        except (msgspec.DecodeError, RecursionError) as error:
            raise LumiboardError(f"{name} is damaged: {printable(str(error))[:200]}. {_REMEDY}") from None

    def save(self, path: Path) -> None:
        """Writes the file, so that a power cut leaves the old one or the new one."""
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with writing_whole(path, owned_like=path.parent) as draft:
                draft.write_bytes(msgspec.json.encode(self) + b"\n")
        except OSError as error:
            raise LumiboardError(
                f"The calibration cannot be written to {printable(str(path))} ({error.strerror}): "
                "check the folder's rights and free space."
            ) from None


class _Versioned(Struct):
    """The one field that a calibration file of any format has."""

    format: Annotated[int, Meta(ge=1)]
