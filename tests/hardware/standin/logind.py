"""A logind that only takes note, on the stand-in Pi's own system bus."""

from contextlib import contextmanager, suppress

from jeepney import HeaderFields, MessageType, new_error, new_method_return

from tests.hardware.standin.bus import service_on_bus_of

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
    with service_on_bus_of(pi, "org.freedesktop.login1", Logind()) as logind:
        yield logind
