"""The firmware's word on the Pi's supply, from a stand-in for vcgencmd."""

import pytest
from gpiozero.pins import local

from controller.runtime.devices import supply
from tests.hardware.standin import PI_3B_PLUS, PI_4, PI_5, ZERO_2_W


@pytest.mark.parametrize(
    ("revision", "script", "state"),
    [
        (PI_3B_PLUS, "echo throttled=0x0", "ok"),
        (PI_4, "echo throttled=0xe0008", "ok"),  # It is only hot.
        (PI_4, "echo throttled=0x50005", "low_now"),
        (PI_5, "echo throttled=0x50000", "was_low"),
        (ZERO_2_W, "echo throttled=0x0", "unknown"),
        (None, "echo throttled=0x0", "unknown"),
        (PI_4, "echo Cannot open device file; exit 255", "unknown"),
        (PI_4, "echo error=1", "unknown"),
        (PI_4, "exec /bin/sleep 600", "unknown"),
        (PI_4, None, "unknown"),
    ],
)
def test_the_state_of_the_supply(tmp_path, monkeypatch, revision, script, state):
    def read_revision():
        if revision is None:
            raise FileNotFoundError
        return revision

    monkeypatch.setattr(local, "get_pi_revision", read_revision)
    monkeypatch.setenv("PATH", str(tmp_path))
    if state != "unknown":
        monkeypatch.setattr(supply, "_PATIENCE_SECONDS", 60)
    if script:
        (tmp_path / "vcgencmd").write_text(f'#!/bin/sh\n[ "$*" = get_throttled ] || exit 1\n{script}\n')
        (tmp_path / "vcgencmd").chmod(0o755)
    assert supply.supply_state() == state
