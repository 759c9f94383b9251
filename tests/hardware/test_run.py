"""`lumiboard run`, with the shipped config, on a stand-in Pi."""

import socket
import urllib.error
import urllib.request
from contextlib import ExitStack, contextmanager

import pytest

from benchmarks.harness.mqtt import Client, Mosquitto, free_port, is_listening
from benchmarks.harness.play import lumiboard, wait_for
from controller.simulator.calibrated import calibrated
from engine.squares import mask_of
from hw_sim import Piece, World
from tests.hardware.real_firmware import UsbPort, firmware_running
from tests.hardware.service import running, shipped_config
from tests.hardware.standin import PI_3B_PLUS, PI_5, ZERO_2_W, StandInPi


@contextmanager
def reed_squares(pi, _folder):
    yield lambda pieces: pi.close_reeds(mask_of(square for square, _ in pieces))


@contextmanager
def hall_squares(_pi, folder):
    """The Pico's firmware is real, and reads its sensors from a file."""
    world = World("hall", seed=1)
    (folder / "data").mkdir()
    calibrated(world).save(folder / "data/calibration.json")
    (folder / "fields").write_bytes(world.scan())
    with (folder / "fields").open("r+b", buffering=0) as fields, ExitStack() as stack:
        stack.enter_context(firmware_running(UsbPort(folder / "pico"), folder / "fields"))

        def arrange(pieces):
            world.arrange(pieces)
            fields.seek(0)
            fields.write(world.scan())

        yield arrange


def do_as_prompted(pi, watcher, arrange):
    """A person who carries the bots' pieces and presses OK. Returns the winners."""
    prompt, state = watcher.latest("prompt"), watcher.state
    if prompt["fixes"]:
        pawns = [(square, Piece("pawn", seat)) for seat, square in state["pawns"].items()]
        arrange(pawns + [(square, Piece("block", str(height))) for square, height in state["blocks"].items()])
    if prompt["default"] in ("start", "done"):
        pi.click("ok")
    return state.get("winners")


@pytest.mark.timeout(300)
@pytest.mark.parametrize(
    ("kind", "library", "revision"),
    [("reed", "lgpio", ZERO_2_W), ("reed", "rpigpio", PI_3B_PLUS), ("hall", "lgpio", PI_5)],
)
def test_a_whole_game_through_the_real_drivers(tmp_path, kind, library, revision):
    pi, squares = StandInPi(tmp_path, revision), reed_squares if kind == "reed" else hall_squares
    with (
        Mosquitto(tmp_path) as broker,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd,
        squares(pi, tmp_path) as arrange,
    ):
        config = shipped_config(
            tmp_path,
            sensors_kind=kind,
            sensors_pin_factory=library,
            sensors_serial_device=str(tmp_path / "pico"),
            game_players=2,
            game_bot_pieces="carried",
            timing_pace_ms=0,
            timing_ok_guard_ms=0,
            mqtt_broker=f"127.0.0.1:{broker.mqtt_port}",
            web_port=(port := free_port()),
        )
        systemd.bind(f"\0lumiboard-test-{port}")
        systemd.settimeout(60)
        broker.stop()
        with running(pi, config, NOTIFY_SOCKET=f"@lumiboard-test-{port}", WATCHDOG_USEC="2000000") as board:
            assert [systemd.recv(64) for _ in range(3)] == [b"READY=1", b"WATCHDOG=1", b"WATCHDOG=1"]
            with pytest.raises(urllib.error.HTTPError, match="404"):
                urllib.request.urlopen(f"http://127.0.0.1:{port}/sim/ws")
            broker.start()
            with Client(broker) as watcher:
                wait_for(
                    lambda: board.poll() is not None or do_as_prompted(pi, watcher, arrange), "the win", 240
                )
                assert all(watcher.latest("status")[part]["ok"] for part in ("sensors", "lights", "storage"))
                assert sum(bool(prompt["fixes"]) for prompt in watcher.all("prompt")) > 5
                wait_for(lambda: any(pi.wires.sent[100:700]), "a lit LED")
    assert (board.returncode, f":{port}/phone" in board.output) == (0, True)
    assert (pi.wires.frames > 20, pi.wires.data_races, pi.led_bytes()) == (True, 0, bytes(768))


@pytest.mark.parametrize("revision", [ZERO_2_W, PI_5])
def test_the_board_answers_in_the_middle_of_a_frame(tmp_path, revision):
    pi, port = StandInPi(tmp_path, revision), free_port()
    pi.wires.hold_frames = True
    config = shipped_config(
        tmp_path,
        sensors_kind="reed",
        mqtt_broker=f"127.0.0.1:{free_port()}",
        mqtt_password_file="",
        web_port=port,
    )
    with running(pi, config):
        wait_for(lambda: pi.wires.frames_begun and is_listening(port), "the first frame")
        with urllib.request.urlopen(f"http://127.0.0.1:{port}/phone", timeout=30) as page:
            assert (page.status, pi.wires.frames) == (200, 0)


def test_with_no_usable_sensors_it_exits_and_says_why(tmp_path):
    done = lumiboard("run", "--config", shipped_config(tmp_path, mqtt_password_file="", web_port=0))
    assert (done.returncode, "not a Raspberry Pi" in done.stderr) == (1, True)
