"""However much clients with no seat ask, the board and its players go first."""

import threading
import time
from contextlib import ExitStack, suppress

import pytest

from benchmarks.harness.mqtt import Client, Mosquitto
from benchmarks.harness.play import Play
from benchmarks.harness.strangers import Stranger
from controller.config import Config, load_config
from controller.inputs import Brightness, Button, Request, Scan
from controller.payloads import Message
from controller.requests import Sync
from controller.runtime import workers
from controller.runtime.network import limits
from controller.runtime.network.broker_login import BrokerLogin
from controller.runtime.network.gate import Gate
from controller.runtime.network.mqtt import MqttSide
from controller.runtime.workers import Inbox, Lane

RED = "r" * 20


@pytest.fixture
def inbox():
    return Inbox()


@pytest.fixture
def seated():
    return {RED}


@pytest.fixture
def gate(inbox, seated):
    return Gate(inbox.post, inbox.post_last, seated.__contains__)


def ask(gate, client, number=0):
    """Returns whether the request was let in."""
    return not isinstance(gate.admit(client, "web", b'{"op": "sync", "id": %d}' % number), Message)


def taken(inbox):
    return [given for given, _ in iter(lambda: inbox.take(0), None)]


def fill_with_strangers(gate):
    while gate.post_last(Brightness(1)):
        pass
    assert not any(ask(gate, f"{number:020}") for number in range(2 * limits.UNSEATED_RATE))


def test_a_flood_neither_delays_nor_pushes_out_a_scan_a_button_or_a_players_request(inbox, gate):
    assert ask(gate, "s" * 20)
    fill_with_strangers(gate)
    assert inbox.post(Scan(1)) and ask(gate, RED) and inbox.post(Button("ok", True))
    assert taken(inbox)[:4] == [
        Scan(1),
        Request(RED, "web", Sync(id=0)),
        Button("ok", True),
        Request("s" * 20, "web", Sync(id=0)),
    ]


def test_players_requests_leave_room_for_scans(inbox):
    while inbox.post(Request(RED, "web", Sync())):
        pass
    assert inbox.post(Scan(1))


def test_a_clients_requests_keep_their_order_as_it_gains_and_loses_a_seat(inbox, gate, seated):
    seated.clear()
    assert ask(gate, "s" * 20, 3) and ask(gate, RED, 1)
    seated.add(RED)
    assert ask(gate, RED, 2)
    seated.clear()
    assert ask(gate, RED, 4)
    assert [request.op.id for request in taken(inbox)] == [1, 2, 3, 4]


def test_a_request_that_has_waited_does_not_hold_the_clock_back(inbox, gate, monkeypatch):
    monkeypatch.setattr(workers, "now_ms", lambda: 1000)
    assert ask(gate, "s" * 20) and inbox.post(Scan(1))
    monkeypatch.setattr(workers, "now_ms", lambda: 5000)
    assert [inbox.take(0)[1] for _ in range(2)] == [1000, 5000]


def test_strangers_slow_work_comes_last_and_rests_when_it_has_had_its_share(inbox):
    lane, go = Lane("test", inbox), threading.Event()
    lane.add(lambda: go.wait() and None)
    lane.add_last(lambda: time.sleep(0.5) or Brightness(2))
    lane.add_last(lambda: Brightness(4))
    lane.add(lambda: Brightness(1))
    go.set()
    assert [inbox.take(60)[0].percent for _ in range(2)] == [1, 2]
    assert inbox.take(0.2) is None
    lane.add(lambda: Brightness(3))
    assert [inbox.take(60)[0].percent for _ in range(2)] == [3, 4]
    lane.add(None)


def test_answers_to_strangers_never_push_a_players_out_of_the_outbox(tmp_path, inbox, gate):
    with Mosquitto(tmp_path) as broker, Client(broker, client_id=RED) as red:
        login = BrokerLogin.outside(load_config(broker.board_config()).mqtt)
        mqtt = MqttSide(Config(), login, "board", gate, inbox.post)
        mqtt.publish(Message(f"client/{RED}/response", b'{"id": 1}'))
        for number in range(10_000):
            mqtt.publish(Message(f"client/{number:020}/response", b"{}"))
        mqtt.publish(Message(f"client/{RED}/response", b'{"id": 2}'))
        with mqtt.uplink.running():
            assert red.answer(2) and red.all(f"client/{RED}/response") == [{"id": 1}, {"id": 2}]


def hears(stranger, text):
    """Reads until the text comes, or the connection ends."""
    heard = b""
    with suppress(ConnectionError):
        while text not in heard and (more := stranger.socket.recv(2**16)):
            heard += more
    return text in heard


@pytest.mark.parametrize("is_page", [True, False], ids=["pages", "broker"])
def test_with_every_connection_in_use_the_oldest_with_no_seat_makes_room(tmp_path, is_page):
    with Play(tmp_path) as play, ExitStack() as stack:

        def connect():
            stack.enter_context(
                (client := Stranger(play.http_port if is_page else play.mqtt_port, is_page)).socket
            )
            return client

        (player := connect()).send({"id": "sit", "op": "join"})
        assert hears(player, b'"sit","ok":true')
        crowd = [connect() for _ in range(limits.CONNECTIONS)]
        for client in (crowd[-1], player):
            client.send({"id": "still", "op": "sync"})
            assert hears(client, b'"still","ok":true')
        assert not hears(crowd[0], b"never")
