"""Listening sockets, and the addresses at which people reach them."""

import errno
import os
import socket
from ipaddress import IPv4Address, IPv6Address, ip_address
from urllib.parse import urlsplit

from controller.runtime.network.interfaces import lan_address
from engine.errors import LumiboardError

LOOPBACK = "127.0.0.1"


def parse_address(text: str) -> IPv4Address | IPv6Address | None:
    try:
        address = ip_address(text)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def is_loopback(text: str) -> bool:
    address = parse_address(text)
    return address is not None and address.is_loopback


def host_name(text: str) -> str:
    """Returns the host of a URL or of HOST:PORT, or an empty string if there is none."""
    url = text.strip() if "://" in text else f"//{text.strip()}"
    try:
        return (urlsplit(url).hostname or "").removesuffix(".")
    except ValueError:
        return ""


def own_hosts() -> list[str]:
    """Returns this machine's names, and the addresses that it has now."""
    import psutil

    machine = socket.gethostname().lower()
    short = machine.partition(".")[0]
    addresses = [
        entry.address.partition("%")[0]
        for entries in psutil.net_if_addrs().values()
        for entry in entries
        if entry.family in (socket.AF_INET, socket.AF_INET6)
    ]
    return [f"{short}.local", short, machine, "localhost", LOOPBACK, *addresses]


def listen(host: str, port: int, what: str, option: str) -> list[socket.socket]:
    """Binds `host`, and 127.0.0.1 on the same port: this machine can always reach its own board."""
    sockets: list[socket.socket] = []
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        family, *_, address = min(found, key=lambda entry: entry[0] != socket.AF_INET)
        both = address[0] == "::" and socket.has_dualstack_ipv6()
        sockets.append(socket.create_server(address, family=family, dualstack_ipv6=both))
        if address[0] not in (LOOPBACK, "0.0.0.0") and not both:
            sockets.append(socket.create_server((LOOPBACK, sockets[0].getsockname()[1])))
    except (OSError, UnicodeError) as error:
        for opened in sockets:
            opened.close()
        raise LumiboardError(_explain(error, host, port, what, option)) from None
    return sockets


def _explain(error: Exception, host: str, port: int, what: str, option: str) -> str:
    number = getattr(error, "errno", None)
    if number == errno.EADDRINUSE:
        return (
            f"Port {port}, for {what}, is already in use. Stop the program that has it,"
            f" or choose another port with {option} (0 picks a free one)."
        )
    if number == errno.EACCES:
        return f"Port {port}, for {what}, needs special rights. Choose one above 1023 with {option}."
    if number in (None, errno.EADDRNOTAVAIL) or isinstance(error, socket.gaierror):
        shown = host.rpartition("@")[2]  # It may be a broker's URL, with a password.
        return (
            f"The host {shown!r:.60} is not an address of this machine. Set --host or [web] host"
            " to 127.0.0.1 for this machine alone, or to 0.0.0.0 to let phones in."
        )
    return f"Cannot listen on {host} port {port} for {what}: {os.strerror(number or 0)}. Check {option}."


def local_name() -> str:
    """Returns the name by which phones find this machine on a home network, such as `lumiboard.local`."""
    return f"{socket.gethostname().partition('.')[0]}.local"


def reachable_host(bound: str) -> str:
    """Returns the host that a phone should type to reach a socket bound to this address."""
    if bound in ("0.0.0.0", "::"):
        return lan_address() or local_name()
    return f"[{bound}]" if ":" in bound else bound
