"""The calibration is on the same card as the record, so it has a last good copy too."""

import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from controller.recognition.sensing import Calibration
from controller.recognition.sensing.calibration import FORMAT
from controller.storage.folder import DataFolder, keep
from controller.storage.recovery import note_damage
from engine import LumiboardError


def load_calibration(path: Path, report: Callable[[str], None]) -> Calibration:
    """A damaged file gives way to the calibration that the board last started with."""
    folder = DataFolder(path.parent)
    try:
        calibration = Calibration.load(path)
    except LumiboardError:
        spare = _read_spare(folder)
        if spare is None or _is_newer(path):
            raise
        with suppress(OSError, LumiboardError):
            keep(path, folder.free_name("damaged-calibration-{}.json"))
            spare.save(path)
        notice = (
            f"{path} was damaged, and the calibration of the last start takes its place. "
            "If you have calibrated since then, run `lumiboard calibrate` again."
        )
        note_damage(folder, notice)
        report(notice)
        return spare
    if path.exists() and _read_spare(folder) != calibration:
        with suppress(LumiboardError):
            calibration.save(folder.spare_calibration)
    return calibration


def _read_spare(folder: DataFolder) -> Calibration | None:
    with suppress(LumiboardError):
        return Calibration.load(folder.spare_calibration) if folder.spare_calibration.exists() else None
    return None


def _is_newer(path: Path) -> bool:
    with suppress(OSError), path.open("rb") as file:
        found = re.search(rb'"format"\s*:\s*(\d{1,9})', file.read(1024))
        return found is not None and int(found[1]) > FORMAT
    return False
