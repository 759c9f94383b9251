"""Listing and joining networks, against a stand-in NetworkManager."""

import re
import shutil
import subprocess
import sys
import traceback
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from benchmarks.harness.play import wait_for
from benchmarks.harness.programs import ROOT
from controller.runtime.devices import wifi
from controller.runtime.devices.wifi import Network, WifiError, WifiState
from tests.hardware.standin.logind import logind_of
from tests.hardware.standin.network_manager import HOTSPOT, SECURITY, WIFI, Router, network_manager_of

PASSWORD = "correct horse"


@pytest.fixture(autouse=True)
def pi(tmp_path_factory, monkeypatch):
    address = f"unix:path={tmp_path_factory.mktemp('pi')}/bus"
    monkeypatch.setenv("DBUS_SYSTEM_BUS_ADDRESS", address)
    monkeypatch.setattr(wifi, "_POLL_SECONDS", 0.005)
    return SimpleNamespace(environment={"DBUS_SYSTEM_BUS_ADDRESS": address})


@pytest.fixture
def manager(pi):
    with network_manager_of(pi) as manager:
        manager.seconds_to_join = 0.01
        yield manager


@pytest.fixture
def at_home(manager):
    manager.connect(manager.add_profile("preconfigured", b"Home", PASSWORD, priority=7))


def code_of(function, *arguments):
    with pytest.raises(WifiError) as caught:
        function(*arguments)
    told = repr(caught.value) + "".join(traceback.format_exception(caught.value.with_traceback(None)))
    assert not any(len(password) > 7 and password in told for password in arguments[1:])
    return caught.value.code


def test_networks_are_listed_once_each_and_a_hotspot_does_not_scan(manager):
    networks = [Network("Home", 82, False), Network("Café", 48, True), Network("Next door", 35, False)]
    assert (wifi.state(), manager.scans) == (WifiState("", True, networks), 0)
    wifi.join("Home", PASSWORD)
    assert (wifi.state(), manager.scans) == (WifiState("Home", False, networks), 1)
    manager.refused = {"wifi.scan"}
    manager.connect(None)
    assert wifi.state() == WifiState("", False, networks)


@pytest.mark.parametrize("password", ["", "8 chars.", "x" * 63, "aB" * 32, "éééé"])
def test_what_wifi_can_take_passes(password):
    wifi.check("é" * 16, password)


def test_what_wifi_cannot_take_is_refused_before_anything_is_asked():
    for name in ("", "x" * 33, "é" * 17, "\ud800"):
        assert code_of(wifi.join, name, PASSWORD) == "bad_name"
    for password in ("7 chars", "x" * 64, "a" * 65, "é" * 32, "two\nlines", "with a \0", "surrogate \udc80"):
        assert code_of(wifi.join, "Home", password) == "bad_password"


@pytest.mark.parametrize("is_hidden", [False, True])
@pytest.mark.parametrize(("security", "password"), [("wpa-psk", PASSWORD), ("sae", PASSWORD), ("", "")])
def test_a_network_is_joined_and_saved(manager, security, password, is_hidden):
    manager.routers = [Router(b"New", password, security=security, is_hidden=is_hidden)]
    wifi.join("New", password)
    assert (manager.connected, manager.saved) == ("Wi-Fi New", {b"New": password})
    _, profile = manager.profiles.values()
    assert profile.get(SECURITY, "key-mgmt", "") == security
    assert profile.get(WIFI, "hidden") and profile.get("connection", "autoconnect", True)


@pytest.mark.parametrize("ssid", [b"Caf\xe9", rb"Caf\xe9", b"\xff" * 32, b" a\0b\n<i>\\ ", HOTSPOT.encode()])
def test_any_name_that_is_listed_can_be_joined(manager, ssid):
    manager.routers = [Router(ssid, PASSWORD)]
    ((name, _, _),) = wifi.state().networks
    assert name.isprintable()
    wifi.join(name, PASSWORD)
    assert (manager.saved, wifi.state().connected_to) == ({ssid: PASSWORD}, name)


def test_a_new_profile_replaces_its_networks_old_one_and_comes_before_all_others(manager, at_home):
    manager.add_profile("other", b"Other", PASSWORD, priority=20)
    manager.routers = [Router(b"Home", "a new password")]
    wifi.join("Home", "a new password")
    priorities = {p.name: p.get("connection", "autoconnect-priority") for p in manager.profiles.values()}
    assert priorities == {HOTSPOT: 0, "other": 20, "Wi-Fi Home": 21}


@pytest.mark.parametrize("former", [HOTSPOT, "preconfigured"])
@pytest.mark.parametrize(
    ("name", "password", "refused", "code"),
    [
        ("Home", "wrong horse", "", "wrong_password"),
        ("Next door", "wrong horse", "", "wrong_password"),
        ("Nowhere", PASSWORD, "", "not_found"),
        ("No address", PASSWORD, "", "failed"),
        ("Home", PASSWORD, "Update2", "failed"),
    ],
)
def test_a_failure_saves_nothing_and_brings_back_what_was_there(
    manager, former, name, password, refused, code
):
    old = manager.add_profile("preconfigured", b"Home", PASSWORD)
    if former != HOTSPOT:
        manager.connect(old)
    manager.routers.append(Router(b"No address", PASSWORD, gives_address=False))
    manager.refused, before = {refused}, dict(manager.profiles)
    assert code_of(wifi.join, name, password) == code
    assert (manager.connected, manager.profiles) == (former, before)


@pytest.mark.parametrize(("state", "code"), [(70, "failed"), (60, "wrong_password")])
def test_a_join_that_hangs_is_given_up(manager, monkeypatch, state, code):
    monkeypatch.setattr(wifi, "_JOIN_SECONDS", 0.2)
    manager.seconds_to_join = 0
    manager.routers = [Router(b"Home", PASSWORD, hangs_in=state)]
    assert (code_of(wifi.join, "Home", PASSWORD), manager.connected) == (code, HOTSPOT)


def test_a_slow_search_is_not_found_and_a_slow_hotspot_is_left_to_start(manager, monkeypatch):
    monkeypatch.setattr(wifi, "_JOIN_SECONDS", 0)
    monkeypatch.setattr(wifi, "_RETURN_SECONDS", 0)
    manager.seconds_to_join = 60
    assert (code_of(wifi.join, "Nowhere", PASSWORD), manager.started[1:]) == ("not_found", [HOTSPOT])


def test_a_network_that_cannot_be_saved_is_left_even_with_nothing_to_go_back_to(manager):
    manager.connect(None)
    manager.profiles.clear()
    manager.refused = {"Update2"}
    assert (code_of(wifi.join, "Home", PASSWORD), manager.profiles) == ("failed", {})


@pytest.mark.parametrize("was_connected", [True, False])
def test_with_no_former_network_to_go_back_to_the_hotspot_comes_up(manager, was_connected):
    manager.connect(manager.add_profile("gone", b"Gone", PASSWORD) if was_connected else None)
    assert code_of(wifi.join, "Home", "wrong horse") == "wrong_password"
    assert manager.connected == HOTSPOT


def test_a_join_that_cannot_work_leaves_the_phones_attached(manager):
    manager.routers.append(Router(b"Office", security="wpa-eap"))
    assert code_of(wifi.join, "Home", "") == "wrong_password"
    assert code_of(wifi.join, "Café", PASSWORD) == "bad_password"
    assert code_of(wifi.join, "Office", PASSWORD) == "failed"
    manager.refused = {"settings.modify.system"}
    assert code_of(wifi.join, "Home", PASSWORD) == "not_allowed"
    assert (manager.connected, manager.started) == (HOTSPOT, [])


def test_a_second_join_does_not_disturb_the_first(manager):
    manager.seconds_to_join = 0.5
    with ThreadPoolExecutor() as threads:
        first = threads.submit(wifi.join, "Home", PASSWORD)
        wait_for(lambda: manager.started, "the first join")
        assert code_of(wifi.join, "Café", "") == "failed"
        first.result()


def test_a_kill_midway_leaves_nothing_on_the_disk_and_a_trial_that_the_timer_knows(manager, at_home):
    manager.seconds_to_join = 60
    code = "from controller.runtime.devices import wifi; wifi.join('Home', 'wrong horse')"
    with subprocess.Popen([sys.executable, "-c", code], cwd=ROOT) as process:
        wait_for(lambda: manager.started, "the join")
        process.kill()
    assert manager.saved == {b"Home": PASSWORD}
    assert f":{manager.started[0]}:" in (ROOT / "systemd/hotspot/fall-back.sh").read_text()


def test_the_polkit_rule_has_just_the_rights_that_are_used(manager):
    code_of(wifi.join, "Home", "wrong horse")
    wifi.join("Home", PASSWORD)
    wifi.state()
    rule = (ROOT / "systemd/polkit/50-lumiboard.rules").read_text()
    assert set(re.findall(r'"(org.freedesktop.NetworkManager.*)"', rule)) == manager.rights_used


def test_no_bus_no_manager_and_no_radio_are_told_apart_from_faults(pi):
    def answers():
        assert code_of(wifi.join, "Home", PASSWORD) == code_of(wifi.state)
        return code_of(wifi.state), wifi.has_hotspot(), wifi.power_saving()

    assert answers() == ("no_manager", None, None)
    with logind_of(pi):
        with network_manager_of(pi) as manager:
            manager.has_radio = False
            assert answers() == ("no_radio", True, None)
            manager.profiles.clear()
            assert wifi.has_hotspot() is False
        assert answers() == ("no_manager", None, None)


def test_power_saving_is_off_only_if_it_is_off_now_and_will_stay_so(manager, tmp_path, monkeypatch):
    def radio_says(word):
        (tmp_path / "iw").write_text(f"#!/bin/sh\n[ \"$2\" = standin0 ] && echo 'Power save: {word}'")
        (tmp_path / "iw").chmod(0o755)

    monkeypatch.setattr(wifi, "_CONFIG", tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path))
    radio_says("off")
    assert wifi.power_saving() is True
    (tmp_path / "conf.d").mkdir()
    shutil.copy(ROOT / "systemd/wifi-powersave.conf", tmp_path / "conf.d/lumiboard-wifi.conf")
    assert wifi.power_saving() is False
    radio_says("on")
    assert wifi.power_saving() is True
    radio_says("off")
    (profile,) = manager.profiles.values()
    profile.settings[WIFI]["powersave"] = ("u", 3)
    assert wifi.power_saving() is True
    (tmp_path / "conf.d/broken.conf").write_bytes(b"\xff")
    assert wifi.power_saving() is None


def test_only_the_empty_netplan_profiles_are_named(tmp_path, monkeypatch):
    monkeypatch.setattr(wifi, "_NETPLAN", tmp_path)
    (tmp_path / "90-NM-0.yaml").symlink_to("nowhere")
    for name, text in {"90-NM-a.yaml": "network:", "90-NM-b.yaml": "", "50-other.yaml": ""}.items():
        (tmp_path / name).write_text(text)
    assert wifi.emptied_profiles() == [tmp_path / "90-NM-b.yaml"]
