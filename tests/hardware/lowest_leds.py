"""`python -m tests.hardware.lowest_leds`: our strip over Blinka's own Pi driver. Its C module is faked."""

import json
import os
import sys
from unittest.mock import MagicMock

import adafruit_platformdetect.board

from controller.devices.strip import Strip
from controller.settings.devices import StripSettings

os.environ.update(BLINKA_FORCEBOARD="RASPBERRY_PI_4B", BLINKA_FORCECHIP="BCM2XXX")
os.environ["BLINKA_SKIP_DEPENDENCY_CHECK"] = "1"
adafruit_platformdetect.board.Board._pi_rev_code = lambda _: "c03114"
words = {}
driver = MagicMock(WS2811_SUCCESS=0, WS2811_STRIP_RGB=1)
driver.ws2811_init.return_value = driver.ws2811_render.return_value = 0
driver.ws2811_channel_t_gpionum_get.return_value = 10
driver.ws2811_channel_t_strip_type_get.return_value = 1
driver.ws2811_led_set = lambda _channel, led, word: words.update({led: word})
sys.modules.update(_rpi_ws281x=driver, gpiod=MagicMock(__version__="2.5.0"))

from adafruit_blinka.microcontroller.generic_linux.raspberry_pi_pin import Pin  # noqa: E402

Pin.init = Pin.value = lambda *_, **__: 0
Strip(StripSettings(), range(256)).show(bytes([1, 2, 3]) + bytes(765))
print(json.dumps([driver.ws2811_channel_t_gpionum_set.call_args[0][1], words[0], len(words)]))
