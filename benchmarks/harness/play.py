"""The installed command as a real process."""

import os
import re
import signal
import subprocess
import time

from benchmarks.harness.programs import LUMIBOARD

PATIENCE_SECONDS = int(os.environ.get("PATIENCE_SECONDS", 60))


def wait_for(condition, what="the condition", seconds=PATIENCE_SECONDS):
    """Returns the condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}"
        time.sleep(0.01)
    return value


def lumiboard(*arguments, **options):
    """Runs a command to its end. No command may ever show a traceback."""
    done = subprocess.run(
        [LUMIBOARD, *map(str, arguments)], capture_output=True, text=True, timeout=240, check=False, **options
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done


class Play:
    """`with Play(tmp_path, "--players", 2) as play:` runs `lumiboard play` on free ports.

    After `kill` or `stop`, `start` runs it again on the same ports and data.
    """

    def __init__(self, folder, *arguments, command=(LUMIBOARD,)):
        self.data_dir = folder / "data"
        self.http_port = self.mqtt_port = self.mqtt_ws_port = 0
        self.https_port = self.mqtt_tls_port = 0
        self.process = None
        self._command, self._arguments = command, arguments
        self._stdout, self._stderr = folder / "play.out", folder / "play.err"
        folder.mkdir(parents=True, exist_ok=True)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        if self.process.poll() is None:
            assert self.stop() == 0, self.errors
        assert "Traceback" not in self.errors, self.errors

    @property
    def url(self):
        return f"http://127.0.0.1:{self.http_port}"

    @property
    def certificate(self):
        return self.data_dir / "certificate.pem"

    @property
    def output(self):
        return self._stdout.read_text()

    @property
    def errors(self):
        return self._stderr.read_text()

    def launch(self):
        """Does not wait for it to be ready."""
        # An earlier release, which a benchmark may run, has no TLS ports.
        tls = ("--https-port", self.https_port, "--mqtt-tls-port", self.mqtt_tls_port)
        command = [
            *(*self._command, "play", "--data-dir", self.data_dir, "--http-port", self.http_port),
            *("--mqtt-port", self.mqtt_port, "--mqtt-ws-port", self.mqtt_ws_port),
            *(tls if "--host" in self._arguments else ()),
            *self._arguments,
        ]
        with self._stdout.open("w") as stdout, self._stderr.open("a") as stderr:
            self.process = subprocess.Popen(
                list(map(str, command)), stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr
            )

    def start(self):
        self.launch()
        try:
            wait_for(lambda: self.process.poll() is not None or "Ctrl-C" in self.output, "the board to start")
            assert "Ctrl-C" in self.output, self.errors
        except BaseException:
            self.kill()
            raise
        self.http_port = int(re.search(r"Table +http://[\d.]+:(\d+)", self.output)[1])
        if ports := re.search(r"MQTT +\S+:(\d+), or ws://\S+:(\d+)", self.output):
            self.mqtt_port, self.mqtt_ws_port = map(int, ports.groups())
        if ports := re.search(r"Seats +https://\S+:(\d+)/phone(?:, and mqtts://\S+:(\d+))?", self.output):
            self.https_port, self.mqtt_tls_port = map(int, ports.groups(0))

    def wait(self, seconds=PATIENCE_SECONDS):
        """Its exit status."""
        try:
            return self.process.wait(seconds)
        finally:
            self.kill()

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        return self.wait()

    def kill(self):
        self.process.kill()
        self.process.wait()
