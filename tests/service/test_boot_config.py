"""What the install script does to config.txt."""

import pytest

from controller.commands.installing import boot_config
from controller.commands.installing.system import Changes
from controller.config import load_config
from tests.service.scratch_pi import PI_4, PI_5, STOCK, ZERO, ZERO_2, ScratchPi

SPI, CLOCK = "dtoverlay=spi0-1cs", "core_freq_min=500"
READY = f"{SPI}\n{CLOCK}\n"
HALL, PANEL = '[sensors]\nkind = "hall"\n', '[sensors]\nkind = "none"\n[buttons]\nfitted = false\n'
OFF = "# Turned off by Lumiboard: "


def update(pi, config=""):
    pi.config.write_text(f"[board]\n{config}")
    with Changes(pi) as changes:
        boot_config.update(pi, changes, load_config(pi.config))
        changes.commit()
    return "\n".join(pi.notes)


@pytest.mark.parametrize(
    ("revision", "config", "before", "turned_off", "added"),
    [
        (PI_4, "", STOCK, [], [SPI, CLOCK]),
        (ZERO_2, "", STOCK, [], [SPI, "core_freq=250"]),
        (ZERO, "", STOCK, [], [SPI, "enable_uart=0", "core_freq=250"]),
        (PI_5, "", STOCK, [], []),
        (PI_5, "", f"dtparam=spi=on\n{SPI}\n", ["dtparam=spi=on", SPI], []),
        (PI_5, "", "dtparam=uart0\ndtoverlay=w1-gpio-pi5\n", ["dtparam=uart0", "dtoverlay=w1-gpio-pi5"], []),
        (PI_5, f"{PANEL}[strip]\npin = 18", "dtparam=spi=on\ndtparam=audio=on\n", [], []),
        (PI_4, "", f"{READY}dtparam=i2c=on\nenable_uart=1\n", ["dtparam=i2c=on", "enable_uart=1"], []),
        (PI_4, "", f"{READY}dtparam=i2c_arm=on\ndtparam=i2c_arm=off\n", [], []),
        (PI_4, "", f"{READY}dtoverlay=disable-bt\n", [], ["enable_uart=0"]),
        (PI_4, "", f"{READY}dtoverlay=i2c-rtc,ds3231,i2c0\n", [], []),
        (PI_4, HALL, f"{READY}dtparam=i2c_arm=on\ndtoverlay=w1-gpio\n", [], []),
        (PI_4, HALL, f"{READY}dtoverlay=w1-gpio,gpiopin=14\n", ["dtoverlay=w1-gpio,gpiopin=14"], []),
        (PI_4, HALL, f"{READY}dtoverlay=w1-gpio\ndtparam=gpiopin=14\n", ["dtoverlay=w1-gpio"], []),
        (PI_4, "", f"{CLOCK}\ndtparam=spi=on\n", ["dtparam=spi=on"], [SPI]),
        (PI_4, "", f"{READY}dtparam=spi=on\n", [], []),
        (PI_4, "", f"{READY}dtparam=spi=off\n", ["dtparam=spi=off"], []),
        (PI_4, PANEL, f"{CLOCK}\ndtparam=spi=on\nenable_uart=1\n", [], []),
        (PI_4, f"{PANEL}[strip]\nspi_chip_selects = 2", STOCK, [], ["dtparam=spi=on", CLOCK]),
        (PI_4, f"{HALL}[strip]\npin = 18", STOCK, ["dtparam=audio=on"], []),
        (PI_4, "[strip]\ncheck_core_clock = false", STOCK, [], [SPI]),
        (PI_4, "", f"{SPI}\nhdmi_enable_4kp60=1\n", [], ["core_freq_min=550"]),
        (PI_4, "", f"[pi3]\n{READY}enable_uart=1\n[pi4]\n[none]\ndtparam=i2c=on", [], [SPI, CLOCK]),
        (PI_4, "", f"[gpio4=1]\n{READY}enable_uart=1\n", ["enable_uart=1"], [SPI, CLOCK]),
    ],
)
def test_only_what_the_board_needs_is_changed_and_only_once(
    tmp_path, revision, config, before, turned_off, added
):
    told = update(pi := ScratchPi(tmp_path, revision, before), config)
    lines = [OFF + line if line in turned_off else line for line in before.splitlines()]
    lines += ["", "[all]", "# Added by Lumiboard", *added] if added else []
    assert pi.boot.read_text().splitlines() == lines
    assert all(line in told for line in turned_off + added)
    assert boot_config.needs_reboot(pi) == bool(turned_off or added)
    assert pi.path("/run/lumiboard-needs-reboot").exists() == any("core_freq" in line for line in added)
    files = pi.files()
    update(pi, config)
    assert pi.files() == files


def test_a_file_from_windows_keeps_its_bytes_and_its_other_parameters(tmp_path):
    before = b"\xef\xbb\xbfdtparam=i2c_arm=on,audio=on # both\r\n# caf\xe9\r\n[cm4]\r\notg_mode=1"
    update(pi := ScratchPi(tmp_path, boot=before))
    assert pi.boot.read_bytes() == (
        b"\xef\xbb\xbf# Turned off by Lumiboard: dtparam=i2c_arm=on,audio=on # both\r\ndtparam=audio=on\r\n"
        b"# caf\xe9\r\n[cm4]\r\notg_mode=1\r\n"
        b"\r\n[all]\r\n# Added by Lumiboard\r\ndtoverlay=spi0-1cs\r\ncore_freq_min=500\r\n"
    )


def test_an_included_file_counts_and_no_copy_is_overwritten(tmp_path):
    pi = ScratchPi(tmp_path, boot=(first := "include more.txt\ninclude missing.txt\n"))
    more = pi.write("/boot/firmware/more.txt", f"{SPI}\nenable_uart=1\ninclude more.txt\n")
    update(pi)
    assert (SPI in pi.boot.read_text(), f"{OFF}enable_uart=1" in more.read_text()) == (False, True)
    pi.boot.write_text(second := f"{pi.boot.read_text()}dtparam=i2c_arm=on\n")
    update(pi)
    assert {path.name: path.read_text() for path in pi.boot.parent.glob("*before*")} == {
        "config.txt.before-lumiboard-1": first,
        "config.txt.before-lumiboard-2": second,
        "more.txt.before-lumiboard-1": f"{SPI}\nenable_uart=1\ninclude more.txt\n",
    }


def test_a_file_that_is_not_plain_text_is_left_alone(tmp_path):
    pi = ScratchPi(tmp_path, boot=STOCK.encode("utf-16"))
    assert "as plain text" in update(pi)
    assert (pi.boot.read_text("utf-16"), pi.has_failed) == (STOCK, True)


def test_a_pi_5_with_old_firmware_is_told_to_update_it(tmp_path):
    assert "rpi-eeprom-update" in update(ScratchPi(tmp_path, PI_5))
