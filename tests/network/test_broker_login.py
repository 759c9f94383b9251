"""TLS to a broker whose certificate comes from a home-made authority."""

import socket
import ssl
import subprocess

import pytest

from benchmarks.harness.mqtt import Mosquitto, free_port, is_listening
from benchmarks.harness.play import wait_for
from benchmarks.harness.programs import program
from controller.config.network import MqttSettings
from controller.runtime.network.broker_login import BrokerLogin
from tests.support.certificates import make_certificate


def test_a_home_made_authority_is_trusted_even_where_python_is_strict(tmp_path, monkeypatch):
    def as_in_python_3_13(create=ssl.create_default_context, **options):
        context = create(**options)
        context.verify_flags |= ssl.VERIFY_X509_STRICT
        return context

    monkeypatch.setattr(ssl, "create_default_context", as_in_python_3_13)
    # Like one made as mosquitto-tls(7) says, the authority does not list the uses of its key.
    (authority, _), (stranger, _) = make_certificate(tmp_path, "ca"), make_certificate(tmp_path, "stranger")
    certificate, key = make_certificate(tmp_path, "broker")
    for step in (
        "req -new -key broker.key -subj /CN=broker -addext subjectAltName=IP:127.0.0.1 -out broker.csr",
        "x509 -req -in broker.csr -copy_extensions copy -CA ca.crt -CAkey ca.key -days 1 -out broker.crt",
    ):
        subprocess.run([program("openssl"), *step.split()], cwd=tmp_path, check=True, capture_output=True)
    port = free_port()

    def shake_hands(ca_file, name="127.0.0.1"):
        login = BrokerLogin.outside(MqttSettings(f"127.0.0.1:{port}", tls=True, ca_file=str(ca_file)))
        with socket.create_connection(("127.0.0.1", port), 10) as channel:
            login.tls.wrap_socket(channel, server_hostname=name).close()

    with Mosquitto(tmp_path, f"listener {port} 127.0.0.1\ncertfile {certificate}\nkeyfile {key}\n"):
        wait_for(lambda: is_listening(port))
        shake_hands(authority)
        for mistake in ((stranger,), (authority, "another.example")):
            with pytest.raises(ssl.SSLCertVerificationError):
                shake_hands(*mistake)
