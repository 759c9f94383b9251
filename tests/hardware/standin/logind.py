"""A system bus of the stand-in Pi's own, with a logind that only takes note."""

import subprocess
import threading
from contextlib import contextmanager, suppress

from jeepney import HeaderFields, MessageType, message_bus, new_error, new_method_return
from jeepney.io.blocking import open_dbus_connection

from benchmarks.harness.programs import program

_NAMING_FIELDS = (HeaderFields.path, HeaderFields.interface, HeaderFields.member)


class Logind:
    def __init__(self):
        self.agrees = True
        self.calls = []

    def serve(self, connection):
        with suppress(ConnectionError), connection:
            while True:
                call = connection.receive()
                if call.header.message_type is MessageType.method_call:
                    self.calls.append((*(call.header.fields[field] for field in _NAMING_FIELDS), *call.body))
                    refusal = new_error(
                        call, "org.freedesktop.DBus.Error.AccessDenied", "s", ("Access denied",)
                    )
                    connection.send(new_method_return(call) if self.agrees else refusal)


@contextmanager
def logind_of(pi):
    address = pi.environment["DBUS_SYSTEM_BUS_ADDRESS"]
    command = [program("dbus-daemon"), "--session", "--nofork", "--print-address", f"--address={address}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as bus:
        try:
            assert bus.stdout.readline().startswith(address)
            connection, logind = open_dbus_connection(address, auth_timeout=30), Logind()
            connection.send_and_get_reply(message_bus.RequestName("org.freedesktop.login1"))
            threading.Thread(target=logind.serve, args=(connection,), daemon=True).start()
            yield logind
        finally:
            bus.terminate()
