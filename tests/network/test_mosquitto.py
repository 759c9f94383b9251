"""mosquitto, as the install script sets it up, is as strict as the board."""

import json
import secrets
import signal
import socket
import subprocess
import time
from contextlib import suppress

import pytest
from paho.mqtt import client as paho

from benchmarks.harness.mqtt import TABLE, Client, Mosquitto
from benchmarks.harness.play import Play, wait_for
from benchmarks.harness.programs import program


@pytest.fixture
def broker(tmp_path):
    with Mosquitto(tmp_path, tls=True) as broker:
        yield broker


def retained_by_clients(broker):
    """Returns the topics that hold the clients' junk, as the board's account sees them."""
    login = "-u", "lumiboard", "-P", broker.password_file.read_text()
    options = f"-h 127.0.0.1 -p {broker.mqtt_port} -t # -v --retained-only -W 1".split()
    printed = subprocess.run(
        [program("mosquitto_sub"), *login, *options], capture_output=True, text=True, check=False
    )
    return {line.split()[0] for line in printed.stdout.splitlines() if line.endswith(" junk")}


def leave_junk(broker, client_id, tls):
    with Client(broker, client_id=client_id, tls=tls) as client:
        for board in (TABLE, "lumiboard/v1/invented/"):
            for topic in (f"client/{client_id}/request", "brightness/set", "state"):
                client.paho.publish(board + topic, "junk", qos=1, retain=True).wait_for_publish()


def test_no_port_lets_a_website_in(broker):
    for port, is_secure in ((broker.mqtt_port, False), (broker.mqtt_tls_port, True)):
        page = paho.Client(paho.CallbackAPIVersion.VERSION2, transport="websockets")
        if is_secure:
            page.tls_set(str(broker.certificate))
        with pytest.raises(OSError):
            page.connect("127.0.0.1", port)
    listening = subprocess.check_output(
        ["grep", "-rh", "^listener", broker.data_dir.parents[2] / "etc/mosquitto"]
    )
    assert len(listening.splitlines()) == 2


def test_the_plain_port_is_for_watching_even_with_a_seats_id_and_its_session(broker, tmp_path):
    with Play(tmp_path, "--players", 2, "--config", broker.board_config()), Client(broker, tls=True) as blue:
        assert blue.state
        with Client(broker, tls=True, persistent=True) as red:
            assert red.join("red").view["key"]
        blue.join("blue")
        with Client(broker, client_id=red.id, persistent=True) as plain:
            plain.paho.publish(
                f"{TABLE}client/{red.id}/request", json.dumps({"op": "leave"}), 1
            ).wait_for_publish()
            assert blue.ask("join", name="Bob")["ok"]
            wait_for(lambda: plain.state["seats"]["blue"]["name"])
            assert blue.ask("sync")["ok"] and blue.state["seats"]["red"]["holder"] == "phone"
            assert not [topic for topic, _ in plain.heard if topic.startswith("client/")]


def test_nothing_that_a_client_retains_outlasts_the_boards_start(broker, tmp_path):
    brightness, long_id = {f"{TABLE}brightness/set"}, "x" * 300
    leave_junk(broker, "plain", tls=False)
    leave_junk(broker, "with/slash", tls=True)
    assert retained_by_clients(broker) == brightness
    leave_junk(broker, long_id, tls=True)
    assert retained_by_clients(broker) == {*brightness, f"{TABLE}client/{long_id}/request"}
    with Play(tmp_path, "--config", broker.board_config()):
        wait_for(lambda: not retained_by_clients(broker), "the sweep")
        leave_junk(broker, secrets.token_hex(11), tls=True)
        wait_for(lambda: retained_by_clients(broker) <= brightness, "the deletion", 10)
    broker.stop(signal.SIGTERM)
    assert not list(tmp_path.glob("*.db"))


def connect(broker, client_id, keep_alive=60):
    channel = socket.create_connection(("127.0.0.1", broker.mqtt_port), 10)
    body = b"\0\4MQTT\4\2" + keep_alive.to_bytes(2) + len(client_id).to_bytes(2) + client_id.encode()
    channel.sendall(bytes([0x10, len(body)]) + body)
    assert channel.recv(4) == b"\x20\2\0\0"
    return channel


def test_the_log_has_no_clients_id_but_says_why_it_cannot_start(broker, tmp_path):
    secret = secrets.token_hex(11)
    misbehaviour = [
        b"\x10\x0c\0\4MQTT\4\2\0\0\0\0",  # a second CONNECT
        b"\x40\2\0\7\x50\2\0\7\x62\2\0\7\x70\2\0\7",  # acknowledgements of nothing
        b"\x34\5\0\1a\0\7\x34\6\0\2ab\0\7",  # one packet id for two messages
        b"\x36\5\0\1a\0\7",  # QoS 3
        b"\x30\xff\xff\x7f",  # too large
        b"\x82\5\0\1\0\0\0",  # an empty filter
        b"\x82\7\0\1\0\2#a\0",  # a bad filter
        b"\xa2\4\0\1\0\0",
        b"\xf0\0",
    ]
    for packets in misbehaviour:
        with connect(broker, secret) as channel, suppress(ConnectionError):
            channel.sendall(packets + b"\xe0\0")
            while channel.recv(100):
                pass
    with connect(broker, f"{secret}+") as wild, connect(broker, secret), connect(broker, secret) as deaf:
        for channel in (wild, deaf):
            channel.sendall(b"\x82\6\0\1\0\1#\1")
        time.sleep(0.2)
        login = "-u", "lumiboard", "-P", broker.password_file.read_text()
        options = (
            f"-h 127.0.0.1 -p {broker.mqtt_port} -t {TABLE}event -q 1 --repeat 1500 -m {'x' * 8000}".split()
        )
        subprocess.run([program("mosquitto_pub"), *login, *options], check=True)
    with connect(broker, secret, keep_alive=1) as silent:
        assert silent.recv(1) == b""
    second = subprocess.run(
        [program("mosquitto"), "-c", tmp_path / "mosquitto.conf"], check=False, timeout=30
    )
    broker.stop(signal.SIGTERM)
    assert second.returncode and "Address already in use" in broker.log.read_text()
    assert secret not in broker.log.read_text()


def test_connections_that_have_ended_do_not_count_against_the_limit(broker):
    for number in range(300):
        connect(broker, str(number)).close()
        socket.create_connection(("127.0.0.1", broker.mqtt_tls_port)).close()
    with Client(broker), Client(broker, tls=True):
        pass
