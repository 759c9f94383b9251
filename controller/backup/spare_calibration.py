"""Keeps a last good copy of the calibration, since it is on the same card as the record."""

import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from controller.recognition.sensing import Calibration
from controller.recognition.sensing.calibration import FORMAT
from controller.storage.folder import DataFolder
from engine import LumiboardError
from engine.atomic_file import free_name, keep


def load_calibration(path: Path, report: Callable[[str], None]) -> Calibration:
    """Loads the calibration, mends it from its spare if it is damaged or missing, and renews the spare."""
    folder = DataFolder(path.parent)
    source = sound_calibration_file(path)
    calibration = Calibration.load(source)
    if source != path:
        notice = (
            f"{path} was {'damaged' if path.exists() else 'missing'}, and the calibration of the last start "
            "takes its place. If you have calibrated since then, run `lumiboard calibrate` again."
        )
        with suppress(OSError, LumiboardError):
            keep(path, free_name(folder.path, "damaged-calibration", ".json"))
            calibration.save(path)
        folder.note_damage(notice)
        report(notice)
    elif path.exists() and read_if_sound(folder.spare_calibration) != calibration:
        with suppress(LumiboardError):
            calibration.save(folder.spare_calibration)
    return calibration


def sound_calibration_file(path: Path) -> Path:
    """Returns the spare's path if that alone can be read, and else `path`. A newer format is no damage."""
    spare = DataFolder(path.parent).spare_calibration
    return spare if not read_if_sound(path) and read_if_sound(spare) and not _is_newer(path) else path


def read_if_sound(path: Path) -> Calibration | None:
    with suppress(LumiboardError):
        return Calibration.load(path) if path.exists() else None
    return None


def _is_newer(path: Path) -> bool:
    with suppress(OSError), path.open("rb") as file:
        found = re.search(rb'"format"\s*:\s*(\d{1,9})', file.read(1024))
        return found is not None and int(found[1]) > FORMAT
    return False
