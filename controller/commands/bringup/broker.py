"""Checks that the board can log in to its broker. It publishes nothing."""

import secrets
import struct
import time

from paho.mqtt.reasoncodes import ReasonCode

from controller.commands.bringup.findings import Finding, failed, ok
from controller.config.network import MqttSettings
from controller.runtime.network.broker_login import BrokerLogin
from engine.errors import LumiboardError

_PATIENCE_SECONDS = 5


def check_broker(settings: MqttSettings) -> Finding:
    if not settings.broker:
        return ok("Broker", "Embedded in Lumiboard")
    try:
        login = BrokerLogin.outside(settings)
    except LumiboardError as error:
        return failed("Broker", str(error))
    trouble = _log_in(login)
    # The running board's messages end by saying that it keeps trying, which this check does not.
    return failed("Broker", trouble.partition(" Play goes on")[0]) if trouble else ok("Broker", str(login))


def _log_in(login: BrokerLogin) -> str | None:
    answers: list[ReasonCode] = []
    client = login.new_client(secrets.token_hex(11), mqtt5=False)
    client.on_connect = lambda _client, _data, _flags, reason, _properties: answers.append(reason)
    deadline = time.monotonic() + _PATIENCE_SECONDS
    try:
        client.connect(login.address.host, login.address.port)
        while not answers and time.monotonic() < deadline and not client.loop(0.2):
            pass
    except (OSError, UnicodeError) as error:
        return login.unreachable(error)
    except (struct.error, KeyError, ValueError):
        answers.clear()
    finally:
        client.disconnect()
    if not answers:
        return login.trouble("it does not answer in MQTT", "Check its port, and [mqtt] tls")
    return login.refused(str(answers[0])) if answers[0].is_failure else None
