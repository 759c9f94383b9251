"""The first stage, on the system's Python: prepares the system, and builds the new version."""

import argparse
import fcntl
import os
import pwd
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from controller.commands.installing import mosquitto, shipped, versions
from controller.commands.installing.system import DATA, SETTINGS, InstallError, System

_CHECKOUT = Path(__file__).resolve().parents[3]
_PACKAGES = ("alsa-utils", "espeak-ng", "gcc", "mosquitto", "polkitd", "python3-dev", "python3-venv")
_GROUPS = ("gpio", "spi", "dialout", "audio", "video")


def _options() -> argparse.Namespace:
    def not_empty(text: str) -> str:
        if not text:
            raise argparse.ArgumentTypeError("it cannot be empty")
        return text

    parser = argparse.ArgumentParser(
        "sudo systemd/install.sh", description="Installs or upgrades Lumiboard on a Pi.", allow_abbrev=False
    )
    add = parser.add_argument
    add(
        "--voice", action="store_true", help="add a natural voice, for a Pi of 1 GB or more. Upgrades keep it"
    )
    add(
        "--hotspot",
        action=argparse.BooleanOptionalAction,
        help="make the Pi a hotspot when it finds no known Wi-Fi, as at first. Upgrades keep this choice",
    )
    add("--uninstall", action="store_true", help="remove the program. Settings and saved games stay")
    add(
        "--root",
        type=not_empty,
        default="/",
        metavar="DIR",
        help="read and put the files under DIR, and only list the commands that would change this system",
    )
    add("--package", type=not_empty, metavar="WHAT", help="what pip installs, in place of this checkout")
    return parser.parse_args()


def install(system: System, options: argparse.Namespace, lock: int) -> int:
    """Returns the exit status. Unless the second stage puts the new version in use, it is deleted again."""
    hotspot = choose_hotspot(system, options.hotspot)
    # The hotspot gives phones their addresses through dnsmasq, and counts them with iw.
    _prepare(system, (*_PACKAGES, "dnsmasq-base", "iw") if hotspot == "on" else _PACKAGES)
    print("Installing the program. On a Pi this takes some minutes.", flush=True)
    folder = versions.next_folder(system)
    try:
        versions.build(system, folder, _CHECKOUT, options.package, voice=options.voice)
        # From here on, the second stage decides when it can be interrupted.
        for number in (signal.SIGHUP, signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: None)
        stage = (folder / "bin/python", "-I", "-m", "controller.commands.installing.finish")
        arguments = (system.root, _CHECKOUT / "systemd", hotspot)
        status = subprocess.call([*stage, *arguments], cwd="/", pass_fds=[lock])
    except (InstallError, OSError) as error:
        print(error, file=sys.stderr)
        status = 1
    finally:
        if not versions.is_in_use(system, folder):
            shutil.rmtree(folder, ignore_errors=True)
    if not versions.is_in_use(system, folder):
        kept = " The one that was there is as it was." * system.path(versions.LINK).exists()
        raise InstallError(
            f"The new version was not installed.{kept} Mend the fault above, and run this again."
        )
    return status


def choose_hotspot(system: System, asked: bool | None) -> str:
    """Returns "on", "off" or "as it is"."""
    if asked is False or (asked is None and shipped.is_hotspot_declined(system)):
        return "off"
    if system.succeeds("systemctl", "is-active", "--quiet", "NetworkManager"):
        return "on"
    # Installing it beside another network manager could cut the Pi off, so that is left to the owner.
    if asked:
        raise InstallError(shipped.NO_NETWORK_MANAGER)
    return "as it is"


def _prepare(system: System, packages: tuple[str, ...]) -> None:
    if missing := [package for package in packages if not _is_installed(system, package)]:
        system.run("apt-get", "update")
        system.run("apt-get", "install", "-y", *missing)
    for group in _GROUPS:
        system.run("groupadd", "--system", "--force", group)
    try:
        pwd.getpwnam("lumiboard")
    except KeyError:
        home = ("--home-dir", DATA, "--shell", "/usr/sbin/nologin")
        system.run("useradd", "--system", "--user-group", *home, "lumiboard")
    system.run("usermod", "--append", "--groups", ",".join(_GROUPS), "lumiboard")
    for name, mode in ((SETTINGS, 0o755), (DATA, 0o700)):
        (folder := system.path(name)).mkdir(mode, parents=True, exist_ok=True)
        system.run("chown", "-R", "-P", "--no-dereference", "lumiboard:", folder.resolve())


def _is_installed(system: System, package: str) -> bool:
    """Asks dpkg, which also knows a package that was removed but not purged."""
    database = f"--admindir={system.path('/var/lib/dpkg')}"
    with suppress(FileNotFoundError):
        query = ("dpkg-query", database, "--show", "--showformat=${db:Status-Status}\n", package)
        return b"installed" in subprocess.run(query, capture_output=True, check=False).stdout.split()
    return False


def uninstall(system: System) -> int:
    if system.path(shipped.UNIT).exists():
        system.attempt("systemctl", "disable", "--now", "lumiboard")
    shipped.remove_hotspot(system)
    mosquitto.remove(system)
    for name in (shipped.COMMAND, *shipped.FILES.values()):
        system.path(name).unlink(missing_ok=True)
    versions.remove_all(system)
    system.attempt("systemctl", "daemon-reload")
    system.succeeds("systemctl", "try-restart", "mosquitto")
    print(
        *system.notes,
        f"Lumiboard is removed. Saved games stay in {DATA}, and settings in {SETTINGS}.",
        "The Pi's config.txt is left as it is. If it was changed, the first old one is beside it, as "
        "config.txt.before-lumiboard-1.",
        sep="\n",
    )
    return int(system.has_failed)


def main() -> int:
    options = _options()
    system = System(Path(options.root))
    if system.is_real and os.geteuid():
        raise InstallError("This changes the system: run it with sudo.")
    # sudo keeps a stricter mask, which would hide the program from the service's user.
    os.umask(0o022)
    # It led to this checkout, which pip would take for an installed package.
    os.environ.pop("PYTHONPATH", None)
    (programs := system.path(versions.LINK).parent).mkdir(parents=True, exist_ok=True)
    try:
        fcntl.flock(lock := os.open(programs, os.O_RDONLY), fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise InstallError("Lumiboard is already being installed. Wait until that has ended.") from None
    return uninstall(system) if options.uninstall else install(system, options, lock)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (InstallError, OSError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit("Interrupted. Run this again to finish.")
