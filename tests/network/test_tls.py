"""From another machine, a plain connection can only watch."""

import asyncio
import json
import os
import socket
import ssl
import subprocess
import sys
from contextlib import suppress

import aiohttp
import pytest

from benchmarks.harness.mqtt import Client, Mosquitto
from benchmarks.harness.play import Play, lumiboard, wait_for
from benchmarks.harness.programs import ROOT, node_package, program
from controller.requests import Op
from tests.support.certificates import make_certificate
from tests.support.lan import lan, start_remote_board  # noqa: F401

RED = "r" * 20
WATCHING = {"sync", "log", "why", "history", "standings", "replay", "review"}
EVERY_FIELD = {"seq": 1, "action": "roll", "match": 1, "square": "A1"}


@pytest.fixture
def start(start_remote_board):  # noqa: F811
    return start_remote_board


def ask_page(url, *requests, certificate=None, **headers):
    """Returns the error's code for each request over `/ws`, or None, and all that was heard."""

    async def visit():
        trust, heard = ssl.create_default_context(cafile=certificate), []
        async with (
            aiohttp.ClientSession() as session,
            session.ws_connect(f"{url}/ws", ssl=trust, headers=headers) as page,
        ):
            for request in requests:
                await page.send_json({"topic": f"client/{RED}/request", "payload": request})
                heard.append(await page.receive_json(timeout=30))
                while heard[-1]["topic"] != f"client/{RED}/response":
                    heard.append(await page.receive_json(timeout=30))
        answers = [frame["payload"] for frame in heard if frame["topic"].endswith("/response")]
        return [answer.get("error", {}).get("code") for answer in answers], heard

    return asyncio.run(visit())


def test_a_plain_connection_can_only_watch_even_with_a_seats_id(start):
    board = start("--players", 2)
    blue, red = board.client(tls=True).join("blue"), board.client(tls=True, client_id=RED).join("red")
    ops = [kind.__struct_config__.tag for kind in Op.__args__]
    codes, heard = ask_page(board.url, *({"op": op, **EVERY_FIELD} for op in ops))
    assert {op for op, code in zip(ops, codes, strict=True) if code != "needs_tls"} == WATCHING
    for websocket in (False, True):
        plain = board.client(client_id=RED, websocket=websocket)
        errors = {op: plain.ask(op, **EVERY_FIELD).get("error", {}) for op in ops}
        assert {op for op in ops if errors[op].get("code") != "needs_tls"} == WATCHING
        assert str(board.play.mqtt_tls_port) in errors["join"]["message"]
        # The seat's own connection is still there, and still gets its views.
        assert blue.ask("join", name=f"Bob {websocket}")["ok"]
        wait_for(lambda: red.view["seq"] == blue.state["seq"], "the seat's view")
        assert plain.ask("sync")["ok"] and plain.view["seat"] is None
        heard += plain.heard
        plain.__exit__()
    assert red.view["key"] and '"key":' not in json.dumps([each for each in heard if "/view" in str(each)])
    assert len(red.all("setup")) == 1


def test_the_boards_own_machine_needs_no_tls_unless_a_proxy_there_brings_a_plain_connection(start):
    board, join = start(), {"op": "join", "seat": "red"}
    with board.machine.entered(), Client(board.play) as local:
        assert local.join("blue")
        for headers, code in (
            ({}, None),
            ({"Origin": board.play.url}, None),
            ({"X-Forwarded-For": "192.0.2.1", "X-Forwarded-Proto": "https"}, None),
            ({"Host": "192.0.2.1", "Origin": "https://192.0.2.1"}, None),
            ({"X-Forwarded-For": "192.0.2.1"}, "needs_tls"),
            ({"X-Forwarded-Proto": "http"}, "needs_tls"),
            ({"Host": "192.0.2.1", "Origin": "http://192.0.2.1"}, "needs_tls"),
        ):
            assert ask_page(board.play.url, join, **headers)[0] == [code], headers
    assert ask_page(board.url, join, **{"X-Forwarded-Proto": "https"})[0] == ["needs_tls"]
    secure = {"certificate": board.play.certificate}
    assert ask_page(board.secure_url, join, **secure, **{"X-Forwarded-Proto": "http"})[0] == ["needs_tls"]
    assert ask_page(board.secure_url, join, **secure)[0] == [None]


def test_an_owners_certificate_is_shown_on_both_ports_and_junk_there_is_not_logged(start, tmp_path):
    certificate, _ = make_certificate(tmp_path, address="192.168.77.1")
    board = start(web='cert_file = "own.crt"\nkey_file = "own.key"')
    for port in (board.play.https_port, board.play.mqtt_tls_port):
        assert ssl.get_server_certificate((board.host, port)) == certificate.read_text()
        with socket.create_connection((board.host, port)) as plain, suppress(ConnectionError):
            plain.sendall(b"GET / HTTP/1.1\r\n\r\n")
            plain.recv(100)
    assert ask_page(board.secure_url, {"op": "join"}, certificate=certificate)[0] == [None]
    assert board.play.stop() == 0
    assert (board.play.errors, board.play.certificate.exists()) == ("", False)


def test_with_tls_off_there_is_no_certificate_and_anyone_sits(start):
    board = start(web="tls = false")
    assert board.client().join("blue") and ask_page(board.url, {"op": "join"})[0] == [None]
    assert "https" not in board.play.output and not board.play.certificate.exists()


@pytest.mark.parametrize("option", ["--https-port", "--mqtt-tls-port"])
@pytest.mark.usefixtures("lan")
def test_a_tls_port_that_is_in_use_is_named(tmp_path, option):
    with socket.create_server(("0.0.0.0", 0)) as taken:
        done = lumiboard("play", "--host", "0.0.0.0", "--data-dir", tmp_path, option, taken.getsockname()[1])
    assert done.returncode == 1 and "already in use" in done.stderr and option in done.stderr


@pytest.mark.parametrize(("web", "code"), [("", "needs_tls"), ("tls = false", None)])
def test_a_broker_on_another_machine_carries_seats_only_over_tls(request, tmp_path, web, code):
    board, elsewhere = request.getfixturevalue("lan")
    with Mosquitto(tmp_path, host="0.0.0.0") as broker, Client(broker) as client:
        config = broker.board_config(broker=f"{elsewhere.address}:{broker.mqtt_port}")
        config.write_text(f"{config.read_text()}\n[web]\n{web}")
        with board.entered(), Play(tmp_path, "--config", config):
            assert client.state and client.ask("sync")["ok"] and client.view["seat"] is None
            assert client.ask("join").get("error", {}).get("code") == code


@pytest.mark.parametrize("with_mosquitto", [False, True], ids=["embedded", "mosquitto"])
def test_the_example_clients_sit_down_with_the_certificate_that_the_manual_fetches(
    start, tmp_path, with_mosquitto
):
    board, examples = start("--players", 2, with_mosquitto=with_mosquitto), ROOT / "examples"
    port, certificate = str(board.broker.mqtt_tls_port), tmp_path / "board.pem"
    fetch = next(line for line in (ROOT / "docs/tls.md").read_text().splitlines() if "s_client" in line)
    fetch = fetch.replace("lumiboard.local:8883", f"{board.host}:{port}")
    subprocess.run(fetch, shell=True, cwd=tmp_path, check=True, capture_output=True)
    commands = (
        [sys.executable, examples / "play_seat.py", board.host, port, "red", certificate],
        [program("node"), examples / "play-seat.cjs", f"mqtts://{board.host}:{port}", "blue", certificate],
    )
    environment = os.environ | {"NODE_PATH": str(node_package("mqtt").parent)}
    players = [subprocess.Popen(command, env=environment) for command in commands]
    try:
        wait_for(lambda: all(seat["name"] for seat in board.watcher.state["seats"].values()), "both")
    finally:
        for player in players:
            player.kill()
            player.wait()
