"""The owner's password, in its file: a line of plain text, or the hash of one that the owner has chosen."""

import hashlib
import secrets
import unicodedata
from pathlib import Path

from engine.atomic_file import PRIVATE, writing_whole
from engine.errors import LumiboardError
from engine.textfile import read_text

SHORTEST, LONGEST = 8, 200
_MAX_BYTES = 4096
_HASHED = "scrypt:"
# No letter or digit that can be taken for another.
_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"


def new_password() -> str:
    """Returns a random password that is easy to type on a phone."""
    return "-".join("".join(secrets.choice(_LETTERS) for _ in range(4)) for _ in range(3))


def read_password(path: Path) -> str:
    """Returns the password as it is stored, for `matches`."""
    if stored := read_text(path, _MAX_BYTES, "[owner] password_file").strip():
        return stored
    raise LumiboardError("The owner's password file is empty. Run: sudo lumiboard password")


def write_password(path: Path, stored: str) -> None:
    with writing_whole(path, PRIVATE, path if path.exists() else path.parent) as draft:
        draft.write_text(f"{stored}\n", "utf-8")


def hashed(password: str, salt: str = "") -> str:
    """Returns the form in which a chosen password is stored, since its owner may use it elsewhere too."""
    salt = salt or secrets.token_hex(16)
    digest = hashlib.scrypt(_as_bytes(password), salt=salt.encode(), n=2**14, r=8, p=1)
    return f"{_HASHED}{salt}:{digest.hex()}"


def matches(typed: str, stored: str) -> bool:
    if stored.startswith(_HASHED):
        typed = hashed(typed, stored.split(":")[1])
    return secrets.compare_digest(_as_bytes(typed), _as_bytes(stored))


def _as_bytes(password: str) -> bytes:
    # A phone's keyboard may add a space, and may write an accent or a space in more than one way.
    return unicodedata.normalize("NFKC", password.strip()).encode()
