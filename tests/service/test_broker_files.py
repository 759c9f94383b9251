"""What the install script does to mosquitto, beside its owner's own settings."""

import subprocess

import pytest

from benchmarks.harness.programs import missing, program
from controller.commands.installing import mosquitto
from controller.config import load_config
from tests.service.scratch_pi import ScratchPi
from tests.support.certificates import make_certificate

MAIN = "pid_file /run/mosquitto/mosquitto.pid\npersistence true\ninclude_dir /etc/mosquitto/conf.d\n"
WITH_OUR_RULES = "listener 1884 192.0.2.7\nallow_anonymous true\nacl_file /etc/mosquitto/lumiboard.acl\n"


@pytest.fixture
def pi(tmp_path):
    (pi := ScratchPi(tmp_path)).write("/etc/mosquitto/mosquitto.conf", MAIN)
    return pi


@pytest.fixture
def _trials():
    program("mosquitto")
    if subprocess.run(["unshare", "--net", "--map-root-user", "true"], check=False).returncode:
        missing("A network namespace", "allow unprivileged user namespaces")


def broker_files(pi):
    return {name: content for name, content in pi.files().items() if name.startswith("etc/mosquitto")}


def has_acl(pi):
    return load_config(pi.config).mqtt.has_acl


def test_mosquitto_gets_the_certificate_and_the_id_that_the_config_asks_for(pi):
    etc = pi.path("/etc/mosquitto")
    pi.write(etc / "lumiboard.acl", "of an earlier release").chmod(0o644)
    old = pi.write(etc / "lumiboard.passwd", "lumiboard:stale\nattic:secret\n")
    subprocess.run([program("mosquitto_passwd"), "-U", old], check=True)
    stale, attic = old.read_text().splitlines()
    pi.install()
    pem, accounts = etc / "lumiboard.pem", (etc / "lumiboard.passwd").read_text()
    assert pem.read_text().startswith(pi.path("/var/lib/lumiboard/certificate.pem").read_text())
    assert {path.stat().st_mode & 0o777 for path in etc.glob("lumiboard*")} == {0o600}
    assert sum(command.startswith("chown mosquitto:") for command in pi.commands) == 4
    assert accounts.startswith("lumiboard:$") and stale not in accounts and attic in accounts and has_acl(pi)

    certificate, _ = make_certificate(pi.config.parent)
    config = '[board]\nid = "attic"\ndata_dir = "data"\n[mqtt]\nbroker = "localhost"\n[web]\n'
    pi.config.write_text(f'{config}cert_file = "own.crt"\nkey_file = "own.key"')
    assert "set has_acl = true" in pi.install()
    rules = (etc / "lumiboard_tls.acl").read_text()
    assert pem.read_text().startswith(certificate.read_text())
    assert "attic/client/%c/request" in rules and "/table/" not in rules + (etc / "lumiboard.acl").read_text()

    pi.config.write_text(f"{config}tls = false")
    pi.install()
    assert not [name for name in broker_files(pi) if "tls" in name or "pem" in name]


@pytest.mark.parametrize(
    ("name", "text", "found"),
    [
        ("conf.d/own.conf", "listener 1883\r\nallow_anonymous true", "takes a port"),
        ("conf.d/own.conf", "listener 8883\nacl_file /etc/mosquitto/lumiboard.acl", "takes a port"),
        ("conf.d/a.conf", "password_file /etc/mosquitto/passwd", "`password_file` in"),
        ("conf.d/own.conf", "listener 1884\nallow_anonymous true", "without Lumiboard's access rules"),
        ("conf.d/own.conf", "connection cloud\naddress 192.0.2.7\ntopic # out", "is a bridge"),
        ("conf.d/own.conf", "plugin /usr/lib/dynamic_security.so", "`plugin` in"),
        ("mosquitto.conf", f"{MAIN}acl_file /etc/mosquitto/acl", "`acl_file` in"),
        ("mosquitto.conf", "persistence true", "has no line `include_dir"),
        ("conf.d/own.conf", "max_nonsense 1", 'Unknown configuration variable "max_nonsense"'),
    ],
)
@pytest.mark.usefixtures("_trials")
def test_an_owners_broker_is_left_alone_and_gets_no_secret(pi, name, text, found):
    pi.write(f"/etc/mosquitto/{name}", text)
    before, told = broker_files(pi), pi.install()
    assert found in told and "mosquitto was left as it is" in told
    assert (broker_files(pi), has_acl(pi), pi.version) == (before, False, "new")
    assert not any("mosquitto" in command for command in pi.commands)


@pytest.mark.usefixtures("_trials")
def test_a_listener_with_lumiboards_rules_is_welcome_and_keeps_them_after_uninstalling(pi):
    pi.write("/etc/mosquitto/conf.d/own.conf", f"# listener 1883\nmax_inflight_messages 5\n{WITH_OUR_RULES}")
    assert "mosquitto" not in pi.install()
    assert has_acl(pi) and "systemctl restart mosquitto" in pi.commands
    mosquitto.remove(pi)
    assert {name.rpartition("/")[2] for name in broker_files(pi)} == {
        "mosquitto.conf",
        "own.conf",
        "lumiboard.acl",
    }


@pytest.mark.parametrize(("port", "is_removed"), [(1883, True), (1884, False)])
@pytest.mark.usefixtures("_trials")
def test_earlier_files_are_taken_out_only_if_they_stop_the_broker(pi, port, is_removed):
    pi.install()
    pi.write("/etc/mosquitto/conf.d/own.conf", f"listener {port}\nallow_anonymous true\n")
    assert ("were taken out" in pi.install(), has_acl(pi)) == (is_removed, False)
    assert pi.path("/etc/mosquitto/conf.d/lumiboard.conf").exists() != is_removed


def test_a_broker_that_does_not_start_loses_the_files_and_the_boards_trust(pi):
    pi.failing = ("systemctl restart mosquitto",)
    assert "Another program may have port 1883" in pi.install()
    assert (list(pi.path("/etc/mosquitto/conf.d").iterdir()), has_acl(pi)) == ([], False)
    assert pi.path("/etc/mosquitto/lumiboard.passwd").exists()


@pytest.mark.parametrize("broker", ["", "192.0.2.7:1883"])
def test_a_board_with_another_broker_leaves_mosquitto_alone(pi, broker):
    pi.config.write_text(f'[mqtt]\nbroker = "{broker}"\nhas_acl = true')
    pi.install()
    assert (len(broker_files(pi)), has_acl(pi)) == (1, True)
    assert not any("mosquitto" in command for command in pi.commands)


def test_the_owner_of_a_broker_that_was_in_use_is_told_about_its_other_topics(pi):
    pi.write("/var/lib/mosquitto/mosquitto.db", "")
    assert ["only Lumiboard's topics" in pi.install() for _ in range(2)] == [True, False]
