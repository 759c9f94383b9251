"""Boards on a real mosquitto, over loopback: a request's round trip, and many boards and subscribers."""

import json
import queue
import re
import socket
import subprocess
import time
from collections import defaultdict
from contextlib import ExitStack
from multiprocessing import get_context
from pathlib import Path
from random import Random
from typing import NamedTuple

from paho.mqtt import client as paho
from paho.mqtt.enums import CallbackAPIVersion

from benchmarks.harness.mqtt import TABLE, Client, Mosquitto
from benchmarks.harness.play import Play, wait_for
from benchmarks.harness.programs import program
from benchmarks.versions import Version

_ECHO = "lumiboard/v1/echo/"


def _without_delay(client: paho.Client) -> None:
    client.socket().setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)


def _echo(port: int, password: str) -> None:
    client = paho.Client(CallbackAPIVersion.VERSION2)
    client.username_pw_set("lumiboard", password)
    client.on_message = lambda _client, _data, message: client.publish(f"{_ECHO}state", message.payload)
    client.connect("127.0.0.1", port)
    _without_delay(client)
    client.subscribe(f"{_ECHO}client/+/request")
    client.publish(f"{_ECHO}status", "{}", retain=True)
    client.loop_forever()


def round_trips_ms(folder: Path, version: Version, requests: int = 300) -> tuple[list[float], list[float]]:
    """From an `act` to the new state, and for the same request to a bare echo. They take turns."""
    board, echo, rng = [], [], Random(0)
    arrivals: queue.Queue[float] = queue.Queue()
    with ExitStack() as stack:
        broker = Mosquitto(folder)
        broker.acl.write_text(f"pattern write {_ECHO}client/%c/request\n{broker.acl.read_text()}")
        stack.enter_context(broker)
        echoing = get_context("spawn").Process(
            target=_echo, args=(broker.mqtt_port, broker.password_file.read_text())
        )
        echoing.start()
        stack.callback(echoing.kill)
        options = "--players", 2, "--pace", 0, "--seed", 1, "--config", broker.board_config()
        stack.enter_context(Play(folder, *options, command=version.command()))
        players = [stack.enter_context(Client(broker, filters=[f"{TABLE}client/#"])) for _ in range(2)]
        subscriber = stack.enter_context(Client(broker, filters=["lumiboard/v1/+/status"]))
        for topic in ("status", f"{_ECHO}status"):
            wait_for(lambda topic=topic: subscriber.all(topic))
        subscriber.paho.on_message = lambda *_: arrivals.put(time.perf_counter())
        subscriber.paho.subscribe("lumiboard/v1/+/state")
        for player, seat in zip(players, ("red", "blue"), strict=True):
            _without_delay(player.join(seat).paho)
        for _ in range(requests):
            for times, root in ((echo, _ECHO), (board, TABLE)):
                time.sleep(0.03)
                player = wait_for(lambda: next((each for each in players if each.view["actions"]), None))
                time.sleep(0.01)
                body = json.dumps(
                    {"op": "act", "seq": player.view["seq"], "action": rng.choice(player.view["actions"])}
                )
                while not arrivals.empty():
                    arrivals.get()
                started = time.perf_counter()
                player.paho.publish(f"{root}client/{player.id}/request", body)
                times.append(1000 * (arrivals.get(timeout=10) - started))
    return board, echo


class Crowd(NamedTuple):
    deliveries: int
    missed: int
    spread_ms: list[float]
    """For each state, from the first subscriber's receipt to the last one's."""


def crowd(folder: Path, boards: int = 20, subscribers: int = 50, seconds: int = 20) -> Crowd:
    """Every subscriber follows the state of every board, on which four bots act twice a second."""
    with ExitStack() as stack:
        broker = stack.enter_context(Mosquitto(folder))
        config = broker.board_config()
        # One machine runs all the boards, so each scans and draws less often than a real one.
        config.write_text(f"{config.read_text()}\n[sensors]\nscan_hz = 10\n[strip]\nfps = 1")
        for number in range(boards):
            options = "--board", number, "--players", 4, "--bots", 4, "--pace", 0.25, "--config", config
            stack.enter_context(Play(folder / str(number), *options))
        logs = [folder / f"subscriber-{number}" for number in range(subscribers)]
        follow = f"-h 127.0.0.1 -p {broker.mqtt_port} -t lumiboard/v1/+/state -R -W {seconds + 4} -F".split()
        command = [program("mosquitto_sub"), *follow, "%U %t %.20p"]
        running = [
            subprocess.Popen(command, stdout=stack.enter_context(log.open("w")), stderr=subprocess.DEVNULL)
            for log in logs
        ]
        start = time.time() + 1
        for subscriber in running:
            subscriber.wait()
    receipts: dict[str, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    for log in logs:
        for at, topic, seq in re.findall(r'([\d.]+) (\S+) \{"seq":(\d+)', log.read_text()):
            receipts[topic][int(seq)].append(float(at))
    assert len(receipts) == boards
    states = []
    for heard in receipts.values():
        within = [seq for seq, times in heard.items() if start < min(times) < start + seconds]
        states += [heard[seq] for seq in range(min(within), max(within) + 1)]
    delivered = sum(map(len, states))
    return Crowd(
        delivered, subscribers * len(states) - delivered, [1000 * (max(t) - min(t)) for t in states if t]
    )
