"""A system bus of the stand-in Pi's own, which runs while any stand-in service is on it."""

import socket
import subprocess
import threading
from collections import Counter
from contextlib import contextmanager, suppress

from jeepney import message_bus
from jeepney.io.blocking import open_dbus_connection

from benchmarks.harness.programs import program

_daemons = {}
_users = Counter()


@contextmanager
def bus_of(pi):
    address = pi.environment["DBUS_SYSTEM_BUS_ADDRESS"]
    is_first = address not in _daemons
    if is_first:
        command = [program("dbus-daemon"), "--session", "--nofork", "--print-address", f"--address={address}"]
        _daemons[address] = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    _users[address] += 1
    try:
        assert not is_first or _daemons[address].stdout.readline().startswith(address)
        yield address
    finally:
        _users[address] -= 1
        if not _users[address]:
            with _daemons.pop(address) as daemon:
                daemon.terminate()


@contextmanager
def service_on_bus_of(pi, name, service):
    """Runs `service.serve(connection)` in a thread, under a name on the bus."""
    with bus_of(pi) as address:
        connection = open_dbus_connection(address, auth_timeout=30)
        connection.send_and_get_reply(message_bus.RequestName(name))
        thread = threading.Thread(target=service.serve, args=(connection,), daemon=True)
        thread.start()
        try:
            yield service
        finally:
            with suppress(OSError):
                connection.sock.shutdown(socket.SHUT_RDWR)
            thread.join()
