"""Drives a chain of LEDs through Adafruit's libraries, in this process or in one of its own."""

import os
import select
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import closing, suppress
from itertools import compress
from operator import ne
from struct import Struct
from typing import Any

_START_SECONDS = 60
_FRAME_SECONDS = 5
# A Pi 5's write returns with up to 640 µs of the frame still to be sent.
_DRAIN_SECONDS = 0.002


class PixelChain:
    """A chain behind one of Adafruit's pixel buffers, which puts the channels in the LEDs' order."""

    def __init__(self, pixels: Any, release: Callable[[], None]) -> None:
        """`release` frees the pin or the device, and sends nothing."""
        self._pixels, self._release = pixels, release
        self._by_led = Struct("3s" * len(pixels))
        self._shown = (bytes(3),) * len(pixels)
        # A white channel stays off. The library would use it for greys, whose tint would then differ.
        self._white = bytes(pixels.bpp - 3)
        # A driver only starts, or fails to, at its first frame. After a failure it must not get another.
        pixels.show()

    def show(self, colours: bytes) -> None:
        """Sends one frame, which is RGB for each LED. May raise `OSError` or `RuntimeError`."""
        wanted = self._by_led.unpack(colours)
        # The library is slow to set a pixel, so it is given only those that have changed.
        for led in compress(range(len(wanted)), map(ne, wanted, self._shown)):
            self._pixels[led] = wanted[led] + self._white
        self._shown = wanted
        self._pixels.show()

    def close(self) -> None:
        """Darkens the LEDs and frees the pin. The library's `deinit` would cut that last frame short."""
        try:
            self.show(bytes(self._by_led.size))
            time.sleep(_DRAIN_SECONDS)
        finally:
            self._release()


def open_neopixels(pin: int, count: int, colour_order: str) -> PixelChain:
    """Opens a chain through Adafruit's neopixel library and Blinka, whose errors are of many kinds."""
    # Else Blinka may stop to ask whether to run pip.
    os.environ["BLINKA_SKIP_DEPENDENCY_CHECK"] = "1"
    import board
    import neopixel

    # Brightness is applied before this, since the library's would round dim colours to black.
    pixels = neopixel.NeoPixel(getattr(board, f"D{pin}"), count, auto_write=False, pixel_order=colour_order)
    return PixelChain(pixels, pixels.pin.deinit)


class ChainProcess:
    """A `PixelChain` in its own process, because the Pi's drivers hold the GIL through each frame.

    Frames go down the process's standard input. It answers its start and each frame with one line: an empty
    one, or what went wrong. When its input ends, even because the controller was killed, it darkens the LEDs.
    After any failure the process is ended, since these drivers cannot be started twice in one.
    """

    def __init__(self, pin: int, count: int, colour_order: str, environment: dict[str, str]) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", __file__, str(pin), str(count), colour_order],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # What the libraries print would be in the log again at every attempt.
            stderr=subprocess.DEVNULL,
            bufsize=0,
            cwd="/",
            env=os.environ | environment,
        )
        assert self._process.stdin and self._process.stdout
        self._frames, self._answers = self._process.stdin, self._process.stdout
        self._await_answer(_START_SECONDS)

    def show(self, colours: bytes) -> None:
        with suppress(BrokenPipeError):
            self._frames.write(colours)
        self._await_answer(_FRAME_SECONDS)

    def close(self) -> None:
        self._frames.close()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_FRAME_SECONDS)
        self._process.kill()
        self._process.wait()
        self._answers.close()

    def _await_answer(self, seconds: float) -> None:
        has_answered = select.select([self._answers], [], [], seconds)[0]
        answer = (self._answers.readline() or b"its process ended") if has_answered else b"it hangs"
        if failure := answer.decode(errors="replace").strip():
            self.close()
            raise RuntimeError(failure)


def _serve(pin: int, count: int, colour_order: str) -> None:
    # Ctrl-C and systemd signal this process too, but the controller decides when the lights go out.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    answers = os.dup(sys.stdout.fileno())
    # What the libraries print must not be taken for an answer.
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    try:
        with closing(open_neopixels(pin, count, colour_order)) as chain:
            os.write(answers, b"\n")
            while len(colours := sys.stdin.buffer.read(3 * count)) == 3 * count:
                chain.show(colours)
                os.write(answers, b"\n")
    except Exception as error:  # Blinka raises a different kind for each missing thing
        is_missing = isinstance(error, ImportError) or isinstance(error.__cause__, ImportError)
        words = f"{'a library is not installed: ' if is_missing else ''}{str(error) or repr(error)}"
        with suppress(BrokenPipeError):
            os.write(answers, f"{' '.join(words.split())}\n".encode())


if __name__ == "__main__":
    _serve(int(sys.argv[1]), int(sys.argv[2]), sys.argv[3])
