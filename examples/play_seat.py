"""Plays a seat with paho-mqtt alone, at random: python play_seat.py [HOST] [PORT] [SEAT] [CERTIFICATE]

With the board's certificate, it connects over TLS, as it must from another machine.
"""

import json
import random
import secrets
import sys
import time

from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

host, port, seat, certificate = [*sys.argv[1:], *["localhost", "1883", "red", ""][len(sys.argv) - 1 :]]
me = secrets.token_hex(11)  # The client id is the seat's secret.
mine = f"lumiboard/v1/table/client/{me}"


def ask(op, **fields):
    client.publish(f"{mine}/request", json.dumps({"id": op, "op": op, **fields}), qos=1)


def on_connect(*_):
    client.subscribe([(f"{mine}/view", 1), (f"{mine}/response", 1)])
    ask("join", seat=seat, name="paho")


def on_message(_client, _data, message):
    body = json.loads(message.payload)
    if body.get("actions"):
        ask("act", seq=body["seq"], action=random.choice(body["actions"]))
    elif body.get("error", {}).get("code") == "too_frequent":
        time.sleep(0.1)
        ask("sync")
    elif body.get("error") and body["id"] == "join":
        sys.exit(body["error"]["message"])


client = Client(CallbackAPIVersion.VERSION2, me)
client.on_connect, client.on_message = on_connect, on_message
if certificate:
    client.tls_set(certificate)
client.connect(host, int(port))
client.loop_forever()
