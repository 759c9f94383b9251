"""`python -m tests.hardware.on_a_pi CONFIG MODEL`: `lumiboard run`, with a person at a simulated board.

Only the GPIO library, the terminal and the LED write are faked. The Pico's firmware is real.
"""

import asyncio
import sys
import threading
import time
from contextlib import ExitStack
from pathlib import Path

import aiohttp

from controller.commands.main import main
from controller.config import load_config
from controller.simulator.rig import Rig
from hw_sim import Piece
from hw_sim.pico import UsbPort
from tests.hardware import fake_gpio
from tests.hardware.real_firmware import firmware_running
from tests.support.mqtt import is_listening
from tests.support.play import wait_for


async def do_as_prompted(rig, port):
    async with aiohttp.ClientSession() as session, session.ws_connect(f"http://127.0.0.1:{port}/ws") as page:
        state = {}
        async for message in page:
            topic, payload = message.json()["topic"], message.json()["payload"]
            if topic == "state":
                state = payload
            elif topic == "prompt":
                if payload["fixes"]:
                    pawns = [(square, Piece("pawn", seat)) for seat, square in state["pawns"].items()]
                    blocks = [
                        (square, Piece("block", str(height))) for square, height in state["blocks"].items()
                    ]
                    rig.world.arrange(pawns + blocks)
                if payload["default"] in ("start", "done"):
                    await asyncio.sleep(0.15)
                    rig.press("ok", True)
                    rig.press("ok", False)


def person(rig, port):
    wait_for(lambda: is_listening(port))
    asyncio.run(do_as_prompted(rig, port))


def magnets(world, fields):
    with fields.open("r+b", buffering=0) as file:
        while True:
            file.seek(0)
            file.write(world.scan())
            time.sleep(0.01)


if __name__ == "__main__":
    path = Path(sys.argv[1])
    config = load_config(path)
    rig = Rig(config.sensors.kind, seed=1)
    rig.calibration.save(config.board.calibration_file)
    fake_gpio.install(rig.header, config.sensors.pin_factory, sys.argv[2])
    rig.strip.connect(config.strip.pin)
    with ExitStack() as stack:
        if config.sensors.kind == "hall":
            (fields := path.with_name("fields")).write_bytes(rig.world.scan())
            threading.Thread(target=magnets, args=(rig.world, fields), daemon=True).start()
            stack.enter_context(firmware_running(UsbPort(Path(config.sensors.serial_device)), fields))
        threading.Thread(target=person, args=(rig, config.web.port), daemon=True).start()
        stack.callback(lambda: print(f"LED frames: {rig.strip.writes}"))
        sys.argv[1:] = ["run", "--config", str(path)]
        main()
