from contextlib import ExitStack

import pytest

from benchmarks.harness.mqtt import Client, Mosquitto
from benchmarks.harness.play import Play, wait_for


class Board:
    """A running board and its broker. Everything is closed with the test."""

    def __init__(self, folder, stack, broker_kind, arguments):
        self._stack = stack
        self.mosquitto = stack.enter_context(Mosquitto(folder)) if broker_kind == "mosquitto" else None
        config = ("--config", self.mosquitto.board_config()) if self.mosquitto else ()
        self.play = stack.enter_context(Play(folder, "--pace", 0, "--seed", 1, *config, *arguments))
        self.broker = self.mosquitto or self.play
        self.watcher = self.client()
        wait_for(lambda: self.watcher.state["ready"])

    def client(self, **options):
        return self._stack.enter_context(Client(self.broker, **options))


@pytest.fixture(params=["embedded", "mosquitto"])
def start_board(request, tmp_path):
    with ExitStack() as stack:
        yield lambda *arguments: Board(tmp_path, stack, request.param, arguments)


@pytest.fixture
def board(start_board):
    return start_board("--players", 2)
