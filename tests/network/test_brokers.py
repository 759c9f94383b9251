"""Brokers as people have them at home: shared by two boards, given as a URL, or of another version."""

import subprocess
from urllib.parse import quote

import pytest

from benchmarks.harness.mqtt import Client, Mosquitto, free_port
from benchmarks.harness.play import Play, lumiboard, wait_for
from benchmarks.harness.programs import program
from controller.config.network import MqttSettings
from controller.runtime.network.presence import Presence


def test_of_two_boards_with_one_id_only_the_first_speaks_and_both_warn(tmp_path):
    with Mosquitto(tmp_path) as broker, Client(broker) as client:
        config = ("--config", broker.board_config())
        second = Play(tmp_path / "second", "--game", "caylus", *config)
        with Play(tmp_path / "first", *config) as first:
            assert client.state["game"] == "quartier"
            with second:
                wait_for(
                    lambda: all("the same id" in board.errors for board in (first, second)), "the warnings"
                )
                assert client.ask("sync")["ok"] and client.ask("log")["ok"]
            assert [answer["id"] for answer in client.all(f"client/{client.id}/response")] == [1, 2]
            assert {state["game"] for state in client.all("state")} == {"quartier"}
            assert all(status["online"] for status in client.all("status"))
            second.start()
        try:
            wait_for(
                lambda: client.state["game"] == "caylus" and client.latest("status")["online"], "the other"
            )
        finally:
            second.stop()


def test_two_boards_that_take_an_id_at_once_settle_on_one():
    now = [0.0]
    boards = [Presence(lambda: now[0]) for _ in range(2)]
    for board in boards:
        board.connected()
        board.hear(board.tick())
    assert [board.stage for board in boards] == ["holding", "holding"]
    for _ in range(20):
        now[0] += 0.5
        for word in filter(None, [board.tick() for board in boards]):
            for board in boards:
                board.hear(word)
    assert sorted((board.stage, board.has_twin, board.take_overwritten()) for board in boards) == [
        ("holding", True, True),
        ("yielding", True, False),
    ]


@pytest.mark.parametrize("scheme", ["mqtt", "ws"])
def test_a_broker_given_as_a_url_is_used_and_its_password_never_shown(tmp_path, scheme):
    port, protocol = free_port(), "websockets\nsocket_domain ipv4" if scheme == "ws" else "mqtt"
    listener = f"listener {port} 127.0.0.1\nprotocol {protocol}"
    with Mosquitto(tmp_path, listener) as broker, Client(broker) as client:
        password = broker.password_file.read_text()
        with Play(
            tmp_path, "--broker", f"{scheme}://lumiboard:{password}@127.0.0.1:{port}", "--broker-has-acl"
        ) as play:
            assert client.latest("status")["online"] and client.ask("sync")["ok"]
            broker.stop()
            wait_for(lambda: "Cannot use the broker" in play.errors)
        assert password not in play.output + play.errors + str(client.heard)


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("mqtt://home.lan/", ("home.lan:1883", False, "", "")),
        (" MQTTS://ada:p@ss/w#rd@home.lan ", ("home.lan:8883", True, "ada", "p@ss/w#rd")),
        (f"ada:{quote('é:%')}@[::1]:1884", ("[::1]:1884", False, "ada", "é:%")),
        ("wss://home.lan/broker", ("wss://home.lan:443/broker", True, "", "")),
    ],
)
def test_a_url_is_read_as_people_write_it(written, read):
    address = MqttSettings(written).address()
    assert (str(address), address.tls, address.user, address.password) == read


@pytest.mark.parametrize(
    "line",
    [
        'broker = "http://ada:hunter2@localhost"',
        'broker = "mqtt://ada:hunter2"',
        'broker = "mqtt://localhost?password=hunter2"',
        f'broker = "mqtt://ada:hunter2{"0" * 300}"',
        'port = "mqtt://ada:hunter2@localhost"',
        'password = ["hunter2"]',
    ],
)
def test_a_mistake_is_refused_without_its_password(tmp_path, line):
    (tmp_path / "board.toml").write_text(f"[mqtt]\n{line}")
    refused = lumiboard("history", "--config", tmp_path / "board.toml")
    assert (refused.returncode, "hunter2" in refused.stdout + refused.stderr) == (1, False)


def test_the_embedded_broker_says_which_version_it_speaks(tmp_path):
    with Play(tmp_path) as play:
        assert "MQTT 3.1.1 only" in play.output
        for _ in range(2):
            command = [
                program("mosquitto_sub"),
                "-h",
                "127.0.0.1",
                "-p",
                str(play.mqtt_port),
                "-V",
                "5",
                "-t",
                "#",
            ]
            assert subprocess.run(command, capture_output=True, timeout=30, check=False).returncode
    assert play.errors.count("speaks only MQTT 3.1.1") == 1
