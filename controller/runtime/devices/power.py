"""Switches the Pi off through logind, which first stops every service, this one included."""

import subprocess

from engine.errors import LumiboardError

# systemctl would ask for more rights than this one, such as writing on everyone's terminal.
_POWER_OFF = (
    *("busctl", "--system", "--allow-interactive-authorization=no", "--timeout=10", "call"),
    *("org.freedesktop.login1", "/org/freedesktop/login1", "org.freedesktop.login1.Manager"),
    *("PowerOff", "b", "false"),
)


def power_off() -> None:
    """Returns once logind has agreed."""
    try:
        done = subprocess.run(_POWER_OFF, capture_output=True, text=True, errors="replace", check=False)
    except OSError as error:
        raise LumiboardError(f"The Pi cannot be switched off without systemd's busctl ({error}).") from error
    if done.returncode:
        raise LumiboardError(
            f"The Pi was not switched off ({' '.join(done.stderr.split())}). "
            "Run `sudo systemd/install.sh` again, which gives the service that right."
        )
