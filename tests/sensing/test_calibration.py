import json

import msgspec
import pytest

from controller.recognition.sensing import Calibration
from engine.errors import LumiboardError
from tests.sensing.probe import Probe


def test_a_calibration_survives_saving_and_a_windows_editor(tmp_path):
    calibration = Probe("hall", "wiring sensors rotated").calibration
    path = tmp_path / "new folder" / "calibration.json"
    calibration.save(path)
    assert Calibration.load(path) == calibration
    path.write_text(json.dumps(json.loads(path.read_text()), indent=2), encoding="utf-16", newline="\r\n")
    assert Calibration.load(path) == calibration


def test_a_whole_boards_file_has_only_the_keys_of_its_first_format(tmp_path):
    Calibration().save(tmp_path / "calibration.json")
    saved = json.loads((tmp_path / "calibration.json").read_text())
    assert list(saved) == ["format", "sensor_order", "led_order", "hall"]


def test_with_no_file_the_default_serves(tmp_path):
    assert Calibration.load(tmp_path / "calibration.json") == Calibration()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2, "novelty": 1}, "has format 2.*upgrade"),
        ({"sensor_order": [0] * 256}, "sensor_order must hold each number.*lumiboard calibrate"),
        ({"only_rows": 0}, "only_rows"),
        ({"led_order": [1]}, "led_order must hold each number"),
        ({"hall": {"block": [2048] * 256}}, "levels of A1 are not in the order"),
        ({"hall": {"empty": [1]}}, r"hall\.empty"),
    ],
)
def test_a_bad_calibration_is_refused_with_its_cause(tmp_path, change, message):
    path = tmp_path / "calibration.json"
    path.write_text(json.dumps(msgspec.to_builtins(Calibration()) | change))
    with pytest.raises(LumiboardError, match=message):
        Calibration.load(path)


def test_a_folder_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(LumiboardError, match="cannot be written"):
        Calibration().save(tmp_path / "file" / "calibration.json")
