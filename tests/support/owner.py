"""A program that uses the owner's page."""

import json
import ssl
import urllib.error
import urllib.request
from contextlib import contextmanager
from http.cookiejar import CookieJar
from typing import NamedTuple

from benchmarks.harness.mqtt import free_port, is_listening
from benchmarks.harness.play import Play, lumiboard, wait_for
from tests.hardware.service import running, shipped_config

PASSWORD = "made-for-this-board"


class Answer(NamedTuple):
    status: int
    headers: dict
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    def redirect_request(self, *_):
        return None


class OwnerClient:
    """Keeps its cookie, as a browser does."""

    def __init__(self, url, certificate=None):
        self.url, self.cookies = url, CookieJar()
        self._opener = urllib.request.build_opener(
            urllib.request.ProxyHandler({}),
            urllib.request.HTTPSHandler(context=ssl.create_default_context(cafile=certificate)),
            urllib.request.HTTPCookieProcessor(self.cookies),
            _NoRedirects,
        )

    def send(self, method, path, body=None, **headers):
        data = json.dumps(body).encode() if isinstance(body, dict) else body
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        request = urllib.request.Request(f"{self.url}/owner{path}", data, headers, method=method)
        try:
            response = self._opener.open(request, timeout=100)
        except urllib.error.HTTPError as refusal:
            response = refusal
        with response:
            return Answer(response.status, dict(response.headers), response.read())

    def ask(self, method, path, body=None):
        answer = self.send(method, path, body)
        assert answer.status == 200, answer
        return answer.json

    def log_in(self, password=PASSWORD):
        self.ask("POST", "/login", {"password": password})
        return self

    @property
    def state(self):
        return self.ask("GET", "/state")

    def step(self, kind):
        """Waits until the running check has a `question`, an `ask` or a `map`, and returns the check."""
        check = wait_for(
            lambda: (kind in (check := self.state["check"]) or check["outcome"] != "running") and check
        )
        assert kind in check, check
        return check

    def reply(self, check, action="answer", answer=""):
        self.ask("POST", "/reply", {"action": action, "step": check["step"], "answer": answer})
        wait_for(lambda: self.state["check"]["step"] != check["step"], "the next step")

    def outcome(self):
        return wait_for(lambda: (check := self.state["check"])["outcome"] != "running" and check, "its end")


def config_with_password(folder, more=""):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "password").write_text(f"{PASSWORD}\n")
    (folder / "board.toml").write_text(f'{more}\n[owner]\npassword_file = "password"  # Keep this.\n')
    return folder / "board.toml"


def with_a_finished_match(folder):
    play = Play(folder, "--sensors", "none", "--players", 2, "--bots", 2, "--pace", 0, "--exit-when-over")
    play.launch()
    assert play.wait() == 0


def history(play):
    return json.loads(lumiboard("history", "--json", "--data-dir", play.data_dir).stdout)


@contextmanager
def installed(pi, **keys):
    """Runs the service on a stand-in Pi, with the shipped config. Yields its owner, logged in."""
    folder, port = pi.root.parent, free_port()
    (folder / "owner-password").write_text(PASSWORD)
    keys = {"web_port": port, "mqtt_broker": f"127.0.0.1:{free_port()}", "mqtt_password_file": ""} | keys
    with running(pi, shipped_config(folder, **keys)) as board:
        wait_for(lambda: is_listening(port))
        yield OwnerClient(f"http://127.0.0.1:{port}").log_in()
    assert board.returncode == 0
