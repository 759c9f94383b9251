"""A board that listens to a network, and a phone's machine on it. A test module takes the fixtures with

from tests.support.lan import lan, start_remote_board

and then runs on the phone's machine, with all that it starts.
"""

from contextlib import ExitStack

import pytest

from benchmarks.harness.lan import two_machines
from benchmarks.harness.mqtt import Client, Mosquitto
from benchmarks.harness.play import Play, wait_for


class RemoteBoard:
    """A running board and its broker, on the other machine. Everything is closed with the test."""

    def __init__(self, folder, stack, machine, arguments, web="", with_mosquitto=False):
        self.machine, self.host, self._stack = machine, machine.address, stack
        config, settings = folder / "board.toml", ""
        with machine.entered():
            if with_mosquitto:
                self.broker = Mosquitto(folder, tls="tls = false" not in web, host="0.0.0.0")
                settings = stack.enter_context(self.broker).board_config().read_text()
            config.write_text(f"{settings}\n[web]\n{web}")
            options = "--host", "0.0.0.0", "--sensors", "none", "--pace", 0, "--seed", 1, "--config", config
            self.play = Play(folder, *options, *arguments)
            if with_mosquitto:
                self.play.data_dir = self.broker.data_dir
            else:
                self.broker = self.play
            stack.enter_context(self.play)
        self.url = f"http://{self.host}:{self.play.http_port}"
        self.secure_url = f"https://{self.host}:{self.play.https_port}"
        self.watcher = self.client()
        wait_for(lambda: self.watcher.state["ready"])

    def client(self, **options):
        return self._stack.enter_context(Client(self.broker, host=self.host, **options))


@pytest.fixture(scope="module")
def lan():
    with two_machines() as (board, phone), phone.entered():
        yield board, phone


@pytest.fixture
def start_remote_board(lan, tmp_path):
    with ExitStack() as stack:
        yield lambda *arguments, **options: RemoteBoard(tmp_path, stack, lan[0], arguments, **options)
