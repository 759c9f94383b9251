"""System programs that some tests need."""

import os
import shutil
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
TOOLS = ROOT / ".tools"
LUMIBOARD = str(Path(sys.executable).with_name("lumiboard"))

_HOW_TO_INSTALL = {
    "cc": "apt-get install gcc libc6-dev",
    "chromium": "apt-get install chromium",
    "chromium-headless-shell": "apt-get install chromium-headless-shell",
    "dbus-daemon": "apt-get install dbus-daemon",
    "ip": "apt-get install iproute2",
    "micropython": "micromamba create -y -p .tools/micropython -c conda-forge micropython",
    "mosquitto": "apt-get install mosquitto",
    "mosquitto_passwd": "apt-get install mosquitto",
    "mosquitto_pub": "apt-get install mosquitto-clients",
    "mosquitto_sub": "apt-get install mosquitto-clients",
    "nginx": "apt-get install nginx-light",
    "node": "apt-get install nodejs npm",
    "openssl": "apt-get install openssl",
    "pdftoppm": "apt-get install poppler-utils",
    "pdftotext": "apt-get install poppler-utils",
    "systemd-analyze": "apt-get install systemd",
}


def missing(what, how):
    message = f"{what} is not installed. To get it: {how}"
    if os.environ.get("CI"):
        pytest.fail(message)
    pytest.skip(message)


def program(name):
    """The program's path. Without it the test skips, or fails under CI."""
    path = os.pathsep.join([os.environ["PATH"], "/usr/sbin", str(TOOLS / "micropython" / "bin")])
    return shutil.which(name, path=path) or missing(name, _HOW_TO_INSTALL[name])


def node_package(name):
    """The folder of an npm package that only tests use."""
    folder = TOOLS / "node_modules" / name
    return folder if folder.is_dir() else missing(name, ".ci/install-programs")
