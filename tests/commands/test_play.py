import json
import signal
import socket

import pytest

from benchmarks.harness.mqtt import Client
from benchmarks.harness.play import Play, lumiboard, wait_for

FREE_PORTS = ("--http-port", 0, "--mqtt-port", 0, "--mqtt-ws-port", 0)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (("--players", 5), "from 2 to 4"),
        (("--players", 2, "--bots", 3), "only 2 seats"),
        (("--game", "chess"), "caylus"),
        (("--pace", "nan"), "--pace"),
        (("--board", "a/#"), "letters, digits"),
        (("--broker", "a b"), "HOST:PORT"),
        (("--map", "nowhere.csv"), "nowhere.csv"),
        (("--map", "~nobody-at-all/city.csv"), "no known home"),
        (("--data-dir", "~nobody-at-all/games"), "no known home"),
    ],
)
def test_a_bad_option_is_named(options, words):
    done = lumiboard("play", *FREE_PORTS, *options)
    assert (done.returncode, words in done.stderr, done.stderr.count("\n")) == (1, True, 1)


@pytest.mark.parametrize("option", FREE_PORTS[::2])
def test_a_port_in_use_is_named_before_any_match_starts(tmp_path, option):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = lumiboard("play", "--players", 2, "--data-dir", tmp_path, *FREE_PORTS, option, port)
    assert (done.returncode, str(port) in done.stderr, option in done.stderr) == (1, True, True)
    assert lumiboard("history", "--json", "--data-dir", tmp_path).stdout.strip() == "[]"


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_it_cleanly_and_the_match_goes_on_later(tmp_path, how):
    with Play(tmp_path, "--players", 2, "--host", "127.0.0.1") as play, Client(play) as watcher:
        assert "▀" in play.output, "no QR code"
        assert watcher.state["match"] == 1
        assert play.stop(how) == 0
        wait_for(lambda: not watcher.latest("status")["online"])
        play.start()
        assert "Match 1 was unfinished" in play.output


@pytest.mark.parametrize("sensors", ["reed", "hall"])
def test_bots_finish_a_race_over_blocks_and_its_readings_replay_to_the_same_actions(tmp_path, sensors):
    options = "--players", 2, "--bots", 2, "--pace", 0, "--sensors", sensors, "--exit-when-over", "--seed", 3
    with Play(tmp_path, *options, "--record", tmp_path / "readings") as play:
        assert play.wait() == 0
    exported = map(json.loads, lumiboard("export", "--data-dir", play.data_dir).stdout.splitlines())
    replayed = json.loads(lumiboard("readings", tmp_path / "readings").stdout)
    made = [line["action"] for line in exported if line.get("by", "chance") != "chance"]
    assert [step["action"] for step in replayed["actions"]] == made
    # No reed sees a pawn land on a block, so the simulator's hand must say that it has.
    blocks, moves = (
        {each.split()[-1] for each in made if each.startswith(verb)} for verb in ("block", "move")
    )
    assert blocks & moves


def test_a_path_that_the_system_refuses_is_named():
    done = lumiboard("history", "--repair", "--data-dir", "x" * 300)
    assert (done.returncode, "name too long" in done.stderr) == (1, True)


def test_every_command_has_help():
    listed = lumiboard("--help").stdout
    assert all(name in listed for name in ("play", "run", "doctor", "kit", "selfplay", "scenario", "replay"))


@pytest.mark.parametrize(("line", "kind"), [("scan_hz = 40", "hall"), ('kind = "reed"', "reed")])
def test_a_config_changes_the_sensors_only_if_it_names_them(tmp_path, line, kind):
    (tmp_path / "board.toml").write_text(f"[sensors]\n{line}")
    with Play(tmp_path, "--config", tmp_path / "board.toml") as play:
        assert f"a simulated {kind} board" in play.output
