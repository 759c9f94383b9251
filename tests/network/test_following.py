"""Any client follows a game or plays a seat, on both brokers."""

import json
import os
import signal
import subprocess
import sys

import pytest

from benchmarks.harness.mqtt import TABLE, Client, Mosquitto, free_port
from benchmarks.harness.play import Play, lumiboard, wait_for
from benchmarks.harness.programs import ROOT, node_package, program
from tests.support.certificates import make_certificate


@pytest.mark.parametrize("game", ["quartier", "caylus"])
def test_mosquitto_sub_sees_a_game_to_its_end(start_board, tmp_path, game):
    board = start_board("--game", game)
    seen = tmp_path / "seen"
    command = [
        program("mosquitto_sub"),
        "-h",
        "127.0.0.1",
        "-p",
        str(board.broker.mqtt_port),
        "-v",
        "-t",
        "#",
    ]
    with seen.open("w") as output, subprocess.Popen(command, stdout=output) as subscriber:
        try:
            wait_for(lambda: "/state" in seen.read_text())
            host = board.client().join("red")
            assert (
                host.ask("configure", players=2)["ok"] and host.ask("start")["ok"] and host.ask("leave")["ok"]
            )
            wait_for(lambda: '"stage":"over"' in seen.read_text(), "the end")
            board.play.kill()
            if board.mosquitto:
                wait_for(lambda: '"online":false' in seen.read_text(), "the last will")
        finally:
            subscriber.kill()
    lines = [line.removeprefix(TABLE).split(" ", 1) for line in seen.read_text().splitlines()]
    heard = {topic for topic, _ in lines}
    assert heard - {"speech", "sound"} == {"status", "setup", "state", "prompt", "event"}
    assert heard & {"speech", "sound"}
    numbers = [json.loads(payload)["seq"] for topic, payload in lines if topic == "state"]
    assert numbers == sorted(set(numbers))


def test_the_example_clients_play_a_game_against_each_other(start_board):
    board = start_board("--game", "caylus", "--players", 2)
    broker, examples = board.broker, ROOT / "examples"
    url = (
        f"mqtt://127.0.0.1:{broker.mqtt_port}" if board.mosquitto else f"ws://127.0.0.1:{broker.mqtt_ws_port}"
    )
    commands = (
        [sys.executable, examples / "play_seat.py", "127.0.0.1", str(broker.mqtt_port), "red"],
        [program("node"), examples / "play-seat.cjs", url, "blue"],
    )
    environment = os.environ | {"NODE_PATH": str(node_package("mqtt").parent)}
    players = [subprocess.Popen(command, env=environment) for command in commands]
    try:
        wait_for(lambda: board.watcher.state["winners"], "the end", 100)
    finally:
        for player in players:
            player.kill()
            player.wait()
    assert [seat["name"] for seat in board.watcher.state["seats"].values()] == ["paho", "MQTT.js"]


def test_play_goes_on_while_mosquitto_is_away_and_nothing_is_lost(tmp_path):
    with Mosquitto(tmp_path) as broker:
        broker.stop()
        with Play(
            tmp_path, "--players", 2, "--bots", 1, "--pace", 0, "--config", broker.board_config()
        ) as play:
            wait_for(lambda: str(broker.mqtt_port) in play.errors, "word of the absent broker")
            broker.start()
            with Client(broker) as red:
                assert red.state["stage"] == "playing"
                assert red.join("red").act()["ok"]
                before = wait_for(
                    lambda: red.view["actions"] and red.state["seq"] == red.view["seq"] and red.state
                )
            broker.stop()
            broker.start()
            with Client(broker, client_id=red.id) as red:
                assert (red.state, red.latest("status")["online"]) == (before, True)
                assert red.ask("sync")["ok"] and red.act()["ok"]
            assert play.stop(signal.SIGINT) == 0


def test_seats_stay_off_on_an_outside_broker_until_the_config_vouches_for_its_acl(tmp_path):
    with (
        Mosquitto(tmp_path) as broker,
        Play(tmp_path, "--players", 2, "--config", broker.board_config(has_acl=False)),
        Client(broker) as client,
    ):
        assert client.state["stage"] == "playing"
        assert client.ask("join", seat="red")["error"]["code"] == "private_off"


def test_tls_and_a_password_are_checked(tmp_path):
    (certificate, key), port = make_certificate(tmp_path), free_port()
    with Mosquitto(tmp_path, f"listener {port} 127.0.0.1\ncertfile {certificate}\nkeyfile {key}\n") as broker:
        secure = {"broker": f"127.0.0.1:{port}", "tls": True, "ca_file": str(certificate)}
        with Play(tmp_path, "--config", broker.board_config(**secure)), Client(broker) as client:
            assert client.latest("status")["online"]
        for mistake, word in (
            ({"ca_file": ""}, "certificate"),
            ({"password_file": "", "password": "x"}, "password"),
        ):
            config = broker.board_config(**secure | mistake)
            done = lumiboard("doctor", "--config", config, "--simulate", "reed", "--seconds", 0, "--json")
            (finding,) = [found for found in json.loads(done.stdout) if found["result"] == "failed"]
            assert (finding["check"], word in finding["detail"]) == ("Broker", True)
