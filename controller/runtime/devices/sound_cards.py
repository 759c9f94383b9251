"""Chooses the sound device, since on a Pi a USB speaker does not become ALSA's default."""

import os
import re
from contextlib import suppress
from pathlib import Path

_CARDS = Path("/proc/asound")
_SYSTEM_SETTINGS = "/etc/asound.conf"
_VARIABLES = ("ALSA_CARD", "ALSA_PCM_CARD", "ALSA_CONFIG_PATH")
_SOUND_SERVERS = ("pipewire-0", "pulse/native")
_COMMENT = re.compile(r"#.*")
_SETS_DEFAULT = re.compile(r"\bpcm[.\s{]+!?default\b|\bdefaults\.pcm\.!?card\b")


def sound_device(configured: str) -> str:
    """Returns the ALSA device that would play now, given `[speech] device`. Empty is ALSA's default."""
    if configured:
        return configured
    card = _usb_card()
    # Unlike plughw, sysdefault lets `doctor` speak while the service has the card open.
    return f"sysdefault:CARD={card}" if card and not _has_own_default() else ""


def _usb_card() -> str:
    """Returns the name of the first USB card that can play, which a microphone or a webcam cannot."""
    with suppress(OSError):  # It may be unplugged meanwhile.
        for card in sorted(_CARDS.glob("card[0-9]*")):
            if (card / "usbid").exists() and (card / "pcm0p").exists():
                return (card / "id").read_text(errors="replace").strip()
    return ""


def _has_own_default() -> bool:
    """Returns whether the owner has chosen ALSA's default, in its settings or through a desktop's."""
    session = os.environ.get("XDG_RUNTIME_DIR")
    if session and any(os.path.exists(f"{session}/{server}") for server in _SOUND_SERVERS):
        return True
    folder = os.environ.get("XDG_CONFIG_HOME") or "~/.config"
    files = _SYSTEM_SETTINGS, "~/.asoundrc", f"{folder}/alsa/asoundrc"
    return any(map(os.environ.get, _VARIABLES)) or any(map(_sets_default, files))


def _sets_default(file: str) -> bool:
    try:
        text = Path(os.path.expanduser(file)).read_text(errors="replace")
    except OSError:
        return False
    return bool(_SETS_DEFAULT.search(_COMMENT.sub("", text)))
