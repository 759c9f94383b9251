"""Who is logged in to the owner's page, and how often anyone may guess."""

import secrets
import threading
import time
from collections.abc import Callable
from pathlib import Path

from controller.owner import password
from controller.owner.answers import PageError
from controller.runtime.network.limits import RateLimit

LOGIN_SECONDS = 24 * 3600
_MOST_LOGINS = 32
# A rate a second, and then a burst. Addresses cost little, so all of them share a limit too.
_GUESSES_OF_ONE = 1 / 30, 5
_GUESSES_OF_ALL = 1 / 10, 30
_MOST_ADDRESSES = 1024


class Logins:
    """A login lasts a day, and only while the password's file holds what it held then."""

    def __init__(self, password_file: Path) -> None:
        self._file = password_file
        self._ends: dict[str, float] = {}
        """By token, the oldest first."""
        self._stored = ""
        self._guesses: dict[str, RateLimit] = {}
        self._all_guesses = RateLimit(*_GUESSES_OF_ALL)
        self._one_guess_at_a_time = threading.Lock()

    def is_valid(self, token: str) -> bool:
        self._follow_file()
        return time.monotonic() < self._ends.get(token, 0)

    def log_in(self, address: str, typed: str) -> str:
        """Returns the token of a new login."""
        with self._one_guess_at_a_time:
            self._guess(address, "wrong_password", lambda: password.matches(typed, self._follow_file()))
            return self._new_token()

    def log_out(self, token: str) -> None:
        self._ends.pop(token, None)

    def change_password(
        self, address: str, new: str, *, old: str = "", codes: tuple[str, str] | None = None
    ) -> str:
        """Ends every login, and returns a new one. `codes` are the one typed and the one on the lights."""
        if not password.SHORTEST <= len(new.strip()) <= password.LONGEST:
            message = f"A password has {password.SHORTEST} to {password.LONGEST} characters."
            raise PageError(400, "weak_password", message)
        with self._one_guess_at_a_time:
            if codes:
                self._guess(address, "wrong_code", lambda: bool(codes[1]) and password.matches(*codes))
            else:
                self._guess(address, "wrong_password", lambda: password.matches(old, self._follow_file()))
            password.write_password(self._file, password.hashed(new))
            self._follow_file()
            return self._new_token()

    def _follow_file(self) -> str:
        """Returns the stored password, having ended every login if it has changed."""
        stored = password.read_password(self._file)
        if stored != self._stored:
            self._stored, self._ends = stored, {}
        return stored

    def _guess(self, address: str, code_if_wrong: str, is_right: Callable[[], bool]) -> None:
        """Raises unless a guess is allowed and right. Only a wrong one counts against the limits."""
        if len(self._guesses) > _MOST_ADDRESSES:
            self._guesses.clear()
        limits = self._guesses.setdefault(address, RateLimit(*_GUESSES_OF_ONE)), self._all_guesses
        if not all(limit.has_one() for limit in limits):
            raise PageError(429, "too_many_guesses", "There have been too many guesses. Wait a minute.")
        if not is_right():
            for limit in limits:
                limit.take()
            raise PageError(401, code_if_wrong, f"That is the {code_if_wrong.replace('_', ' ')}.")

    def _new_token(self) -> str:
        token = secrets.token_urlsafe(32)
        self._ends = dict(list(self._ends.items())[1 - _MOST_LOGINS :])
        self._ends[token] = time.monotonic() + LOGIN_SECONDS
        return token
