"""The hotspot's port 80, on a socket that is handed over as systemd does it."""

import http.client
import re
import socket
import subprocess
import sys

import pytest

from benchmarks.harness.programs import ROOT
from controller.runtime.network import portal

APPLE = "<HTML><HEAD><TITLE>Success</TITLE></HEAD><BODY>Success</BODY></HTML>\n"


@pytest.fixture(scope="module")
def settings(tmp_path_factory):
    return tmp_path_factory.mktemp("portal") / "lumiboard.toml"


@pytest.fixture(scope="module")
def address(settings):
    unit = (ROOT / "systemd/hotspot/lumiboard-portal.service").read_text()
    arguments = re.search(r"ExecStart=/opt/lumiboard/bin/python (.*)", unit)[1].split()
    command = ["sh", "-c", 'exec "$@" 3<&0 </dev/null', "sh", sys.executable, *arguments, settings]
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        subprocess.Popen(command, stdin=listener, stderr=subprocess.PIPE, cwd=ROOT) as process,
    ):
        yield listener.getsockname()
        process.terminate()
        assert process.stderr.read() == b"", "What phones ask for must stay out of the journal"


def get(address, url, agent="Mozilla/5.0", timeout=30):
    host, _, path = url.partition("/")
    connection = http.client.HTTPConnection(*address, timeout=timeout)
    connection.request("GET", f"/{path}", headers={"Host": host, "User-Agent": agent})
    with connection.getresponse() as response:
        assert response.headers["Cache-Control"] == "no-store"
        return response.status, response.read().decode()


@pytest.mark.parametrize(
    ("url", "status", "body"),
    [
        ("connectivitycheck.gstatic.com/generate_204", 204, ""),
        ("www.google.com/gen_204", 204, ""),
        ("connectivity-check.ubuntu.com/", 204, ""),
        ("captive.apple.com/hotspot-detect.html", 200, APPLE),
        ("www.msftconnecttest.com/connecttest.txt", 200, "Microsoft Connect Test"),
        ("detectportal.firefox.com/success.txt?ipv4", 200, "success\n"),
    ],
)
def test_a_connectivity_check_succeeds(address, url, status, body):
    assert get(address, url) == (status, body)


def test_apples_checker_never_sees_the_page(address):
    assert get(address, "www.ibook.info/x/y.html", "CaptiveNetworkSupport-481 wispr") == (200, APPLE)


@pytest.mark.parametrize(
    ("text", "port"),
    [
        (None, 8080),
        ("[web]\nport = 81\nunknown = 1", 81),
        ("\ufeff[web]\nport = 82", 82),
        *((f"[web]\nport = {value}", 8080) for value in ("0", "65536", "true", '"<b>"', "")),
        ("web = 1", 8080),
    ],
)
def test_any_other_address_leads_to_the_two_pages_on_the_present_port(address, settings, text, port):
    settings.unlink(missing_ok=True)
    if text:
        settings.write_text(text)
    status, page = get(address, "example.org/news?q=1")
    links = [
        (href, re.findall(r">([^<]+)</span", label))
        for href, label in re.findall('<a href="(.*?)"(.*)', page)
    ]
    assert status == 200
    assert links == [
        (f"http://10.42.0.1:{port}/phone", ["Play", "Jouer"]),
        (f"http://10.42.0.1:{port}/owner", ["Owner’s page", "Page du propriétaire"]),
    ]


def test_a_phone_that_stalls_or_talks_nonsense_holds_up_no_other(address):
    get(address, "x/generate_204")
    with socket.create_connection(address), socket.create_connection(address) as confused:
        confused.sendall(b"\x16\x03\x01 \xff\r\n\r\n")
        assert get(address, "x/generate_204", timeout=3) == (204, "")


@pytest.mark.timeout(10)
def test_it_ends_when_nobody_asks(settings):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        portal.serve(listener, settings, idle_seconds=0.01)
