"""The drivers and `doctor` with the real libraries, over a stand-in for the Pi's kernel."""

import json
import random
import tempfile
from pathlib import Path

import pytest

from benchmarks.harness.play import lumiboard
from controller.config.devices import SensorSettings
from controller.runtime.devices.pi import Pi, core_clock_remedy
from tests.hardware.standin import (
    PI_3B_PLUS,
    PI_4,
    PI_5,
    THREE_BIT_SK6812,
    UNLISTED_3A_PLUS,
    UNMADE_PI_4,
    UNMADE_PI_5,
    WS2812B,
    ZERO_2_W,
    StandInPi,
    Wires,
)

FRAME = list(range(256)) * 3


def on_the_wire(order, skip=0):
    colours = [dict(zip("RGBW", [*FRAME[at : at + 3], 0], strict=True)) for at in range(0, 768, 3)]
    return bytes(skip * len(order)) + bytes(colour[channel] for colour in colours for channel in order)


def shown(pi, **settings):
    """What the LEDs made of FRAME. They must be dark afterwards."""
    while_lit = pi.call("show", settings, FRAME)
    windows = THREE_BIT_SK6812 if "W" in settings.get("colour_order", "") else WS2812B
    assert not any(pi.led_bytes(windows)) and not pi.wires.cut_frames
    pi.wires = Wires.from_buffer_copy(bytes(while_lit))
    return pi.led_bytes(windows)


@pytest.mark.parametrize(("revision", "chip"), [(ZERO_2_W, 0), (UNLISTED_3A_PLUS, 0), (PI_5, 15)])
def test_doctor_starts_the_pins_and_the_leds(tmp_path, revision, chip):
    pi = StandInPi(tmp_path, revision)
    done = lumiboard("doctor", "--json", "--seconds", 0, env=pi.environment)
    found = {finding["check"]: finding for finding in json.loads(done.stdout)}
    assert done.returncode == 0, done.stdout
    assert f"/dev/gpiochip{chip} " in found["GPIO chip"]["detail"]
    assert (found["LEDs"]["result"], pi.led_bytes()) == ("ok", bytes(768))


@pytest.mark.parametrize(
    ("revision", "order", "skip"),
    [(UNLISTED_3A_PLUS, "GRB", 64), (UNMADE_PI_4, "GRBW", 64), (UNMADE_PI_5, "WRGB", 2)],
)
def test_boards_that_no_library_lists_light_their_leds(tmp_path, revision, order, skip):
    assert shown(StandInPi(tmp_path, revision), colour_order=order, skip=skip) == on_the_wire(order, skip)


def test_rpi_ws281x_sends_the_same_bytes_where_it_knows_the_board(tmp_path):
    known, unlisted = StandInPi(tmp_path / "known", ZERO_2_W), StandInPi(tmp_path, UNLISTED_3A_PLUS)
    # It maps the registers at their address on the bus.
    known.write("dev/gpiomem", "")
    with (known.root / "dev/gpiomem").open("r+b") as registers:
        registers.truncate(1 << 30)
    assert "revision is not supported" in unlisted.call("show_through_rpi_ws281x", FRAME)
    assert known.call("show_through_rpi_ws281x", FRAME) is None
    assert known.led_bytes(THREE_BIT_SK6812) == shown(unlisted) == on_the_wire("GRB")


def test_nothing_is_sent_to_the_leds_while_the_core_clock_can_change(tmp_path):
    pi = StandInPi(tmp_path, ZERO_2_W)
    pi.write("boot/firmware/config.txt", "dtoverlay=spi0-1cs")
    assert "Add core_freq=250" in pi.call("show", {}, FRAME)
    assert pi.wires.frames_begun == 0
    assert shown(pi, check_core_clock=False) == on_the_wire("GRB")


@pytest.mark.parametrize(
    ("revision", "text", "line_to_add"),
    [
        (ZERO_2_W, "\ufeffcore_freq=250  # LEDs\r\n", None),
        (ZERO_2_W, "[pi02]\ncore_freq=250\n[all]", None),
        (ZERO_2_W, "include more.txt", None),
        (ZERO_2_W, "include config.txt", "core_freq=250"),
        (ZERO_2_W, "[pi3]\ncore_freq=250", "core_freq=250"),
        (ZERO_2_W, "core_freq=250\ncore_freq=400", "core_freq=250"),
        (ZERO_2_W, "#core_freq=250", "core_freq=250"),
        (UNLISTED_3A_PLUS, "[pi3+]\ncore_freq=250", None),
        (PI_3B_PLUS, "core_freq=400\ncore_freq_min=400", None),
        (PI_3B_PLUS, "[none]\n[pi3]\ncore_freq=250", "core_freq=250"),
        (PI_4, "core_freq_fixed=1", None),
        (PI_4, "[board-type=0x11]\ncore_freq_min=500", None),
        (PI_4, "[cm5]\ncore_freq_min=500", "core_freq_min=500"),
        (PI_4, "core_freq=250", "core_freq_min=250"),
        (PI_4, "core_freq_min=500\nhdmi_enable_4kp60=1", "core_freq_min=550"),
    ],
)
def test_the_core_clock_is_read_as_the_firmware_would_and_the_remedy_works(
    tmp_path, revision, text, line_to_add
):
    pi, path = Pi.from_revision(revision), tmp_path / "config.txt"
    path.write_text(text)
    (tmp_path / "more.txt").write_text("core_freq=250")
    remedy = core_clock_remedy(pi, path)
    assert (remedy and remedy.split()[1]) == line_to_add
    path.write_text(f"{text}\n[all]\n{line_to_add or ''}")
    assert core_clock_remedy(pi, path) is None


def test_a_scan_in_groups_reads_the_same_reeds_for_a_fifth_of_the_calls(tmp_path):
    pi, reeds = StandInPi(tmp_path, PI_5), random.Random(1).getrandbits(256)
    pi.close_reeds(reeds)
    (read, ioctls, calls), (read_singly, ioctls_singly, calls_singly) = (
        pi.call("scan", g) for g in (True, False)
    )
    assert (read, read_singly, pi.wires.data_races) == (reeds, reeds, 0)
    assert (ioctls, 5 * ioctls < ioctls_singly, 5 * calls < calls_singly) == (52, True, True)


def test_grounded_columns_are_told_from_a_board_that_is_full_of_pieces(tmp_path):
    pi = StandInPi(tmp_path, ZERO_2_W)
    pi.close_reeds(2**256 - 1)
    assert pi.call("is_grounded") is False
    pi.wires.grounded_pins = sum(1 << pin for pin in SensorSettings().column_pins)
    assert pi.call("is_grounded") is True


def test_a_pin_that_another_driver_holds_is_named(tmp_path):
    pi = StandInPi(tmp_path, ZERO_2_W)
    pi.wires.kernel_pins |= 1 << 18
    assert "GPIO18, for column 7, cannot be used" in pi.call("scan", True)


@pytest.mark.parametrize(
    ("revision", "changes", "config", "failures"),
    [
        (PI_4, {"dev/spidev0.0": None, "boot/firmware/config.txt": ""}, {}, ["SPI is off", "core clock"]),
        (PI_3B_PLUS, {"dev/spidev0.1": "", "dev/serial0": ""}, {}, ["serial port", "second chip select"]),
        (ZERO_2_W, {}, {"sensors": {"gpio_chip": 4}}, []),
        (PI_5, {"dev/spidev0.0": ""}, {"sensors": {"gpio_chip": 0}}, ["is on /dev/gpiochip15", "SPI is on"]),
        (PI_5, {"dev/gpiochip15": 0, "dev/pio0": 0}, {}, ["not open /dev/gpiochip15", "not open /dev/pio0"]),
        (PI_5, {"dev/gpiochip15": "pinctrl-rp9", "dev/pio0": None}, {}, ["No gpiochip has", "no /dev/pio0"]),
    ],
)
def test_the_pis_own_settings_are_checked_with_a_remedy(tmp_path, revision, changes, config, failures):
    """A change is a file's text, None to remove it, or 0 to close it to this user."""
    pi = StandInPi(tmp_path, revision)
    for path, change in changes.items():
        if change is None:
            (pi.root / path).unlink()
        elif change == 0:
            (pi.root / path).chmod(0)
        else:
            pi.write(path, change)
    failed = [finding for finding in pi.call("host_findings", config) if finding["result"] == "failed"]
    assert len(failed) == len(failures), failed
    assert all(
        words in found["detail"] and found["remedy"] for words, found in zip(failures, failed, strict=True)
    )


@pytest.mark.parametrize("start", ["home", "home/checkout"])
def test_lgpio_opens_from_a_home_that_is_closed_to_this_user(start):
    with tempfile.TemporaryDirectory() as name:
        (folder := Path(name)).chmod(0o755)
        (folder / "home/checkout").mkdir(parents=True)
        pi = StandInPi(folder, PI_4)
        (pi.root / "dev/gpiochip0").chmod(0o666)
        assert pi.call("open_pins_when_locked_out", f"{name}/{start}", f"{name}/home") == "LGPIOFactory"


def test_a_led_process_that_does_not_start_or_that_dies_is_replaced(tmp_path):
    pi = StandInPi(tmp_path, PI_5)
    (pi.root / "dev/pio0").unlink()
    (at_start, working, later, again), _ = pi.call("light_through", [["dev/pio0", ""], "kill"])
    assert "Failed to open PIO device" in at_start and "its process ended" in later
    assert (working, again, pi.led_bytes()) == ("", "", bytes(768))


def test_leds_on_spi_come_back_after_each_failure_and_leave_nothing_open(tmp_path):
    pi = StandInPi(tmp_path, PI_4)
    pi.wires.spi_fails = True
    details, left_open = pi.call("light_through", [False, True, False])
    outline = [detail.partition(" (")[0].removeprefix("The LED driver ") for detail in details]
    assert outline == ["did not start on GPIO10", "", "failed", "did not start on GPIO10", ""]
    assert (left_open, pi.led_bytes()) == (0, bytes(768))


def test_a_core_clock_that_is_fixed_while_the_pi_runs_lights_nothing_until_a_reboot(tmp_path):
    pi = StandInPi(tmp_path, ZERO_2_W)
    pi.write("boot/firmware/config.txt", "")
    (before, after), _ = pi.call("light_through", [["boot/firmware/config.txt", "core_freq=250"]])
    assert "Add core_freq=250" in before and "Reboot the Pi" in after
    pi.write("run/lumiboard-needs-reboot", "")
    assert "Reboot the Pi" in pi.call("show", {}, FRAME)
    assert pi.wires.frames_begun == 0


def test_a_pi_5_that_may_not_open_its_leds_says_why(tmp_path):
    pi = StandInPi(tmp_path, PI_5)
    (pi.root / "dev/pio0").chmod(0)
    assert "did not start on GPIO10 (Failed to open PIO device" in pi.call("show", {}, FRAME)
