"""A real mosquitto with the shipped settings, and clients of either broker."""

import json
import os
import secrets
import signal
import socket
import subprocess
import sys
import sysconfig
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from paho.mqtt import client as paho
from paho.mqtt.enums import CallbackAPIVersion

from benchmarks.harness.play import wait_for
from benchmarks.harness.programs import ROOT, program
from controller.commands.installing import mosquitto, settings
from controller.commands.installing.system import System
from controller.config import load_config

TABLE = "lumiboard/v1/table/"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def is_listening(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port), 1):
        return True
    return False


_STAND_IN_PYTHON = """#!/bin/sh
[ "$1 $2" = "-m venv" ] || exec "{python}" "$@"
"{python}" -m venv --without-pip "$3" && cd "$3" && cp "$(dirname "$0")"/programs/* bin/ &&
  cd lib/*/site-packages && cp -r "{packages}"/lumiboard-*.dist-info . &&
  echo "import site; site.addsitedir('{packages}')" >tests.pth
"""


def run_install_script(root, *options, status=0, checkout=ROOT, **programs):
    """Installs under `root`, and returns what the script printed.

    Each new environment borrows this one's packages. `programs` are shell scripts for its bin folder, where
    pip does nothing unless it is given.
    """
    program("mosquitto_passwd")
    with TemporaryDirectory() as folder:
        python = _STAND_IN_PYTHON.format(python=sys.executable, packages=sysconfig.get_path("purelib"))
        scripts = {
            f"programs/{name}": f"#!/bin/sh\n{text}\n" for name, text in ({"pip": ""} | programs).items()
        }
        Path(folder, "programs").mkdir()
        for name, text in (scripts | {"python3": python}).items():
            Path(folder, name).write_text(text)
            Path(folder, name).chmod(0o755)
        done = subprocess.run(
            [checkout / "systemd/install.sh", "--root", root, *options],
            env=os.environ | {"PATH": f"{folder}:{os.environ['PATH']}"},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            umask=0o077,
            check=False,
        )
    assert done.returncode == status and "Traceback" not in done.stdout, done.stdout
    return done.stdout


def _write_broker_files(root):
    """Does only the install script's part for mosquitto, and returns the board's password."""
    program("mosquitto_passwd")
    system, password = System(root), secrets.token_hex(24)
    config = load_config(system.path(settings.CONFIG))
    pem = settings.certificate_and_key(system, config)
    system.path(f"{mosquitto.FOLDER}/conf.d").mkdir(parents=True, exist_ok=True)
    for name, content in mosquitto.files_for(
        system, ROOT / "systemd", config.board.id, password, pem
    ).items():
        (path := system.path(mosquitto.FOLDER) / name).touch(0o600)
        path.write_bytes(content)
    return password


class Mosquitto:
    """As the install script sets it up for a board with that `config`, but on free ports of `host`.

    `config` follows the heading `[board]`. Without `tls`, seats are played on the plain port. After `stop`,
    `start` brings it back.
    """

    def __init__(self, folder, more_settings="", *, config="", tls=False, host="127.0.0.1"):
        root = folder / "installed"
        self.mqtt_port, self.mqtt_tls_port = free_port(), free_port()
        self.password_file = folder / "mqtt-password"
        self.acl = root / "etc/mosquitto/lumiboard.acl"
        self.data_dir, self.log = root / "var/lib/lumiboard", folder / "mosquitto.log"
        self.certificate = self.data_dir / "certificate.pem"
        (root / "etc/lumiboard").mkdir(parents=True, exist_ok=True)
        self._settings = folder / "mosquitto.conf"
        config += "" if tls else "\n[web]\ntls = false"
        (root / "etc/lumiboard/lumiboard.toml").write_text(
            f'[board]\ndata_dir = "/var/lib/lumiboard"\n{config}'
        )
        self.password_file.write_text(_write_broker_files(root))
        for path in (included := root / "etc/mosquitto/conf.d").iterdir():
            text = path.read_text().replace("/etc/mosquitto", f"{root}/etc/mosquitto")
            for shipped, port in ((1883, self.mqtt_port), (8883, self.mqtt_tls_port)):
                text = text.replace(f"listener {shipped} 0.0.0.0", f"listener {port} {host}")
            path.write_text(text)
        if more_settings:
            rules = f"password_file {self.acl.with_suffix('.passwd')}\nacl_file {self.acl}"
            (included / "more.conf").write_text(f"{more_settings}\n{rules}\n")
        # As in Debian's own file, but for the user: the usual one cannot read the test's folder.
        self._settings.write_text(
            f"user root\npersistence true\npersistence_location {folder}/\nlog_dest file {self.log}\n"
            f"include_dir {included}\n"
        )

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def start(self):
        self._process = subprocess.Popen(
            [program("mosquitto"), "-c", self._settings], stderr=subprocess.DEVNULL
        )
        wait_for(lambda: is_listening(self.mqtt_port), "mosquitto")

    def stop(self, how=signal.SIGKILL):
        self._process.send_signal(how)
        self._process.wait()

    def board_config(self, **changes):
        """A config file with which a board logs in."""
        keys = {
            "broker": f"127.0.0.1:{self.mqtt_port}",
            "has_acl": True,
            "user": "lumiboard",
            "password_file": str(self.password_file),
        } | changes
        path = self._settings.with_name("board.toml")
        lines = (f"{key} = {json.dumps(value)}" for key, value in keys.items())
        path.write_text("\n".join(["[mqtt]", *lines]))
        return path


class Client:
    """Keeps all that it hears. `broker` is a `Play` or a `Mosquitto`."""

    def __init__(
        self,
        broker,
        *,
        client_id=None,
        websocket=False,
        filters=("#",),
        will=None,
        persistent=False,
        tls=False,
        host="127.0.0.1",
    ):
        self.id = client_id or secrets.token_hex(11)
        self.heard, self._latest, self._asked = [], {}, 0
        transport = "websockets" if websocket else "tcp"
        self.paho = paho.Client(CallbackAPIVersion.VERSION2, self.id, not persistent, transport=transport)
        subscribed = []
        self.paho.on_connect = lambda *_: self.paho.subscribe([(wanted, 1) for wanted in filters])
        self.paho.on_subscribe = lambda *_: subscribed.append(True)
        self.paho.on_message = self._hear
        self.paho.reconnect_delay_set(0.1, 0.2)
        if will:
            self.paho.will_set(*will, retain=True)
        if tls:
            self.paho.tls_set(str(broker.certificate))
        port = broker.mqtt_tls_port if tls else broker.mqtt_ws_port if websocket else broker.mqtt_port
        self.paho.connect(host, port)
        self.paho.loop_start()
        wait_for(lambda: subscribed, "the subscription")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.paho.disconnect()
        self.paho.loop_stop()

    def _hear(self, _client, _data, message):
        with suppress(ValueError):
            topic, payload = message.topic.removeprefix(TABLE), json.loads(message.payload)
            self.heard.append((topic, payload))
            self._latest[topic] = payload

    def all(self, topic):
        return [payload for name, payload in self.heard[:] if name == topic]

    def latest(self, topic):
        return wait_for(lambda: self._latest.get(topic), topic)

    @property
    def state(self):
        return self.latest("state")

    @property
    def view(self):
        return self.latest(f"client/{self.id}/view")

    def send(self, body, retain=False):
        self.paho.publish(f"{TABLE}client/{self.id}/request", body, retain=retain)

    def answer(self, request_id):
        answers = f"client/{self.id}/response"
        return wait_for(
            lambda: next((a for a in self.all(answers) if a["id"] == request_id), None), "an answer"
        )

    def ask(self, op, **fields):
        self._asked += 1
        self.send(json.dumps({"id": self._asked, "op": op, **fields}))
        return self.answer(self._asked)

    def join(self, seat, name=""):
        assert self.ask("join", seat=seat, name=name)["ok"]
        wait_for(lambda: self.view["seat"] == seat)
        return self

    def act(self):
        """Waits for the seat's turn, and plays its first action."""
        view = wait_for(lambda: (view := self.view)["actions"] and view, "the turn")
        answer = self.ask("act", seq=view["seq"], action=view["actions"][0])
        wait_for(lambda: self.view["seq"] > view["seq"], "the next view")
        return answer
