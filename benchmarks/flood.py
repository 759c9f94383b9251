"""What clients with no seat cost the scans and the players, at the documented limits."""

import json
import os
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from itertools import cycle, pairwise, repeat
from pathlib import Path
from random import Random
from shutil import copytree
from typing import Any, NamedTuple

from msgspec.structs import replace

from benchmarks import record
from benchmarks.harness.mqtt import TABLE, Client, Mosquitto
from benchmarks.harness.play import Play, wait_for
from benchmarks.harness.strangers import Stranger, flood
from benchmarks.versions import Version
from controller.runtime.network.limits import UNSEATED_RATE
from controller.storage import Store

_MATCHES = 3000
_SCAN_MS = 20
_ANSWER_SECONDS = 5
_NOTING_EACH_SCAN = """
import array, atexit, json, time
from controller.inputs import Scan
from controller.table import Table
times, handle = array.array("d"), Table.handle
def noting(table, given, now):
    if isinstance(given, Scan):
        times.append(time.monotonic())
    handle(table, given, now)
Table.handle = noting
atexit.register(lambda: print(json.dumps(list(times))))
"""


class Crowd(NamedTuple):
    """Who floods the board."""

    pages: int
    programs: int
    rate: int
    only: str = ""
    with_mosquitto: bool = False


CROWDS = {
    "nobody": Crowd(0, 0, 0),
    "9 pages ask for history": Crowd(9, 0, 450, only="history"),
    "10 pages": Crowd(10, 0, UNSEATED_RATE),
    "10 on the embedded broker": Crowd(0, 10, UNSEATED_RATE),
    "10 on mosquitto": Crowd(0, 10, UNSEATED_RATE, with_mosquitto=True),
    "250 pages and 250 on mosquitto": Crowd(250, 250, UNSEATED_RATE, with_mosquitto=True),
    "250 pages and 58 on the embedded broker": Crowd(250, 58, UNSEATED_RATE),
}


class Cost(NamedTuple):
    scan_delay_ms: float
    """The longest time between two scans that the table took, less the usual time."""
    asked: int
    refused: int
    """Of the players' requests. One with no answer counts too."""
    strangers_answered: int


def measure(folder: Path, version: Version, seconds: int = 15) -> Iterator[tuple[str, Cost]]:
    """Floods a board on reeds, with a long race under way, with each crowd in turn."""
    record.fill(folder / "data", _MATCHES)
    match = record.long_match(400)
    with closing(Store.open(folder / "data")) as store:
        table = replace(record.table_for(match, store.next_match_number()), seq=store.first_seq() + 1)
        store.save(table, match)
    players = [held.client for held in table.seats.values()]
    for number, (name, crowd) in enumerate(CROWDS.items()):
        copytree(folder / "data", folder / str(number) / "data")
        os.sync()  # Or the board's first saves would wait for that copy.
        yield name, _cost(folder / str(number), version, crowd, players, seconds)


def _cost(folder: Path, version: Version, crowd: Crowd, players: list[str], seconds: int) -> Cost:
    with ExitStack() as stack:
        mosquitto = stack.enter_context(Mosquitto(folder)) if crowd.with_mosquitto else None
        config = ("--config", mosquitto.board_config()) if mosquitto else ()
        command = version.command(_NOTING_EACH_SCAN)
        play = stack.enter_context(Play(folder, "--sensors", "reed", "--pace", 0, *config, command=command))
        broker, filters = mosquitto or play, [f"{TABLE}state", f"{TABLE}client/#"]
        phones = [stack.enter_context(Client(broker, client_id=each, filters=filters)) for each in players]
        assert all(phone.state and phone.ask("sync")["ok"] for phone in phones)
        strangers = [Stranger(play.http_port, True) for _ in range(crowd.pages)]
        strangers += [Stranger(broker.mqtt_port, False) for _ in range(crowd.programs)]
        for stranger in strangers:
            stack.enter_context(stranger.socket)
        requests = repeat({"op": crowd.only}) if crowd.only else _every_kind(Random(0))
        start = time.monotonic()
        flooding = stack.enter_context(ThreadPoolExecutor()).submit(
            flood, strangers, requests, crowd.rate, seconds
        )
        served = list(_play(phones, start + seconds))
        answered = flooding.result()
    scans = [each for each in json.loads(play.output.splitlines()[-1]) if start < each < start + seconds]
    longest = max(later - earlier for earlier, later in pairwise([start, *scans, start + seconds]))
    return Cost(1000 * longest - _SCAN_MS, len(served), served.count(False), answered)


def _every_kind(rng: Random) -> Iterator[dict[str, Any]]:
    """Each replay and review is of another match, so that no answer is ready."""
    while True:
        op = rng.choice(["history", "standings", "log", "sync", "why", "join", "replay", "review"])
        yield {"op": op, "square": "H8", "seat": "red", "match": rng.randint(1, _MATCHES), "step": 50}


def _play(phones: list[Client], until: float) -> Iterator[bool]:
    """The players move, and look things up in between. Yields whether each request was served."""
    rng, looks = Random(0), cycle(["sync", "log", "history", "standings", "replay", "hint"])
    while time.monotonic() < until:
        phone = next((each for each in phones if each.view["actions"]), phones[0])
        view = phone.view
        moves = (
            [{"op": "act", "seq": view["seq"], "action": rng.choice(view["actions"])}]
            if view["actions"]
            else []
        )
        for request in ({"op": next(looks), "match": rng.randint(1, _MATCHES)}, *moves):
            phone.send(json.dumps(request | {"id": (number := rng.getrandbits(48))}))
            yield _is_served(phone, number)
        time.sleep(0.1)


def _is_served(phone: Client, number: int) -> bool:
    """A refusal by the game's rules, such as of a hint out of turn, is an answer like any other."""
    deadline, topic = time.monotonic() + _ANSWER_SECONDS, f"client/{phone.id}/response"
    wait_for(lambda: phone.latest(topic)["id"] == number or time.monotonic() > deadline)
    answer = phone.latest(topic)
    return answer["id"] == number and (
        answer["ok"] or answer["error"]["code"] not in ("busy", "too_frequent")
    )
