"""The second stage, in the new version. Its arguments are ROOT, the systemd folder, and what `hotspot` is."""

import signal
import sys
from pathlib import Path

from controller.commands.installing import boot_config, mosquitto, pico, settings, shipped, versions
from controller.commands.installing.system import Changes, InstallError, System
from controller.config import Config
from controller.runtime.network.addresses import is_loopback, local_name, reachable_host
from engine import LumiboardError


def finish(system: System, source: Path, version: Path, hotspot: str) -> None:
    """Puts `version` in use, if it can read the board's files. `hotspot` is "on", "off" or "as it is"."""
    config = settings.read_all(system, source)
    has_mosquitto = settings.uses_own_mosquitto(config)
    with Changes(system) as passwords, Changes(system) as changes:
        secret = settings.broker_password(system, passwords)
        pem = settings.certificate_and_key(system, config)
        files = mosquitto.files_for(system, source, config.board.id, secret, pem) if has_mosquitto else {}
        obstacles = mosquitto.obstacles(system, files) if has_mosquitto else []
        config = settings.update(system, changes, config, distrusts_broker=bool(obstacles))
        password = settings.make_owner_password(system, passwords, config)
        if has_mosquitto and not obstacles:
            mosquitto.write(system, changes, files)
        boot_config.update(system, changes, config)
        shipped.write_files(changes, source)
        changes.write(f"{settings.CONFIG}.example", (source / "lumiboard.toml").read_bytes(), as_service=True)
        if hotspot == "on":
            shipped.write_hotspot(system, changes, source)
        elif hotspot == "off":
            changes.write(shipped.NO_HOTSPOT, b"", as_service=True)
        shipped.link_command(system)
        changes.flush()

        # All that can refuse has passed, and all that needs room is written. The rest takes seconds.
        for number in (signal.SIGHUP, signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.SIG_IGN)
        versions.switch_to(system, version)
        # Before the config that names them.
        passwords.commit()
        changes.commit()

    try:
        _start(system, config, hotspot, obstacles)
        versions.remove_unused(system)
    except (InstallError, LumiboardError, OSError) as error:
        system.note_failure(str(error))
    system.notes += _last_words(system, config, password)


def _start(system: System, config: Config, hotspot: str, obstacles: list[str]) -> None:
    system.attempt("systemctl", "daemon-reload")
    system.attempt("systemctl", "stop", "lumiboard")
    try:
        system.attempt("udevadm", "control", "--reload")
        system.attempt("udevadm", "trigger")
        if settings.uses_own_mosquitto(config):
            _start_mosquitto(system, config, obstacles)
        pico.flash(system)
    finally:
        system.attempt("systemctl", "enable", "lumiboard")
        # A board whose sensors are not wired yet may not start, which is no failure of the installation.
        system.attempt("systemctl", "restart", "--no-block", "lumiboard")
    if hotspot == "on":
        shipped.start_hotspot(system)
    elif hotspot == "off":
        shipped.remove_hotspot(system)
    else:
        system.notes.append(f"No hotspot was set up. {shipped.NO_NETWORK_MANAGER}")


def _start_mosquitto(system: System, config: Config, obstacles: list[str]) -> None:
    if not obstacles:
        system.attempt("systemctl", "enable", "mosquitto")
        if system.succeeds("systemctl", "restart", "mosquitto"):
            if not config.mqtt.has_acl:
                system.notes.append(
                    "mosquitto has Lumiboard's access rules. To let MQTT clients play, set has_acl = true "
                    f"under [mqtt] in {settings.CONFIG}."
                )
            return
        with Changes(system) as changes:
            settings.update(system, changes, config, distrusts_broker=True)
            changes.commit()
    is_removed = not obstacles or mosquitto.is_broken_by_ours(system)
    if is_removed:
        mosquitto.withdraw(system)
        system.succeeds("systemctl", "reset-failed", "mosquitto")
        system.succeeds("systemctl", "restart", "mosquitto")
    failure = "It did not start: see `journalctl -u mosquitto`. Another program may have port 1883 or 8883"
    found = "".join(f"\n  {obstacle}." for obstacle in obstacles or [failure])
    done = "Lumiboard's settings were taken out of mosquitto" if is_removed else "mosquitto was left as it is"
    system.notes.append(
        f"{done}:{found}\n"
        "The board and its pages work, but MQTT clients can only watch: has_acl is false under [mqtt] in "
        f"{settings.CONFIG}. If your broker needs a login, give it there. To let them play, remove what is "
        "listed, set has_acl = true, and run this again."
    )


def _last_words(system: System, config: Config, password: str | None) -> list[str]:
    web = config.web
    lines = [f"Lumiboard is installed{', but not every step worked: see above' * system.has_failed}."]
    if not config.owner.password_file:
        lines.append(f"The owner's page is off, since [owner] has no password_file in {settings.CONFIG}.")
    elif not web.tls or web.host == "localhost" or is_loopback(web.host):
        lines.append(
            f"The owner's page opens only on the Pi itself, at http://localhost:{web.port}/owner. For a "
            f'phone, set tls = true and host = "0.0.0.0" in {settings.CONFIG}, and run this again.'
        )
    else:
        hosts = dict.fromkeys([local_name(), reachable_host(web.host)])
        lines.append("Set the board up, and look after it, from a phone on the same network:")
        lines += [f"  https://{host}:{web.https_port}/owner" for host in hosts]
        if not web.cert_file:
            lines.append(
                "The browser will warn you, because the board made its own certificate. Choose to go on."
            )
    if password:
        lines.append(f"The password is {password}\nWrite it down: it is not shown again.")
    elif config.owner.password_file:
        lines.append("The password is the same as before. `sudo lumiboard password` makes a new one.")
    reboot = (
        "THE PI MUST RESTART before the lights and the pins work, because config.txt has changed.\n"
        "Press Restart on the owner's page, or run: sudo reboot"
    )
    return ["\n".join(lines), *[reboot] * boot_config.needs_reboot(system)]


def main(root: str, source: str, hotspot: str) -> int:
    system, version = System(Path(root)), Path(sys.prefix)
    try:
        finish(system, Path(source), version, hotspot)
    except (InstallError, LumiboardError, OSError, KeyboardInterrupt) as error:
        print(str(error) or "Interrupted.", file=sys.stderr)
        return 1
    for note in system.notes:
        print(f"\n{note}")
    return int(system.has_failed)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
