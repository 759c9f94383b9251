"""A bench that is listened to, and people who play whole matches at it."""

import json
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from controller import requests as ops
from controller.config import Config
from controller.config.devices import SpeechSettings
from controller.simulator.bench import Bench
from controller.simulator.players import Player


class Heard(NamedTuple):
    ms: int
    topic: str
    what: str


def config_of(language="en", speech=None, **game):
    config = Config(speech=SpeechSettings(**(speech or {})))
    board = replace(config.board, language=language)
    return replace(config, board=board, game=replace(config.game, **({"players": 2, "bots": 0} | game)))


class Listener(Bench):
    """Notes each sentence and sound, with its time."""

    def __init__(self, *arguments, **options):
        self.heard = []
        super().__init__(*arguments, **options)

    def post(self, given):
        super().post(given)
        self._take_down()

    def _take_down(self):
        last, fresh = getattr(self, "_last", None), []
        for message in reversed(self.messages):
            if message is last:
                break
            fresh.append(message)
        for message in reversed(fresh):
            self._last = message
            if message.topic in ("speech", "sound"):
                payload = json.loads(message.payload)
                self.heard.append(Heard(self.now, message.topic, payload.get("text") or payload["name"]))

    @property
    def said(self):
        return [heard.what for heard in self.heard if heard.topic == "speech"]

    def listen(self, silence_ms=2000):
        """Waits until the board has had its say, and gives what it has said since the last call."""
        count = -1
        while count != len(self.heard):
            count = len(self.heard)
            busy = len(self.said[-1]) * 80 if self.said else 0
            self.wait(silence_ms + busy, lambda count=count: len(self.heard) != count)
        start, self._listened = getattr(self, "_listened", 0), len(self.said)
        return " ".join(self.said[start:])


def join_all(bench):
    phones = {seat: seat.ljust(32, "0") for seat, held in bench.table.record.seats.items() if not held.level}
    for seat, phone in phones.items():
        assert bench.ask(phone, ops.Join(seat=seat)).ok
    return phones


def play(bench, choose, *, phones=None, actions=1000, think_ms=1500):
    """`choose(bench, seat, rng)` gives each person's action. Pieces are carried for phones and bots."""
    player, rng = Player(bench), Random(1)
    for _ in range(actions):
        bench.wait(think_ms)
        bench.wait(60_000, lambda: bench.table.prompt.code != "bot")
        player.follow_lights()
        seat = bench.table.prompt.seat
        if seat is None:
            return
        if bench.table.prompt.code in ("decide", "phone"):
            action = choose(bench, seat, rng)
            if phones:
                assert bench.ask(phones[seat], ops.Act(seq=bench.table.record.seq, action=action)).ok
            else:
                player.play(action)
