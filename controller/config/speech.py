"""The `[speech]` section of the config."""

import shlex
from typing import Annotated, Literal

from msgspec import Meta, Struct

from engine.errors import LumiboardError

Talk = Literal["off", "little", "normal", "all"]


class SpeechSettings(Struct, frozen=True, forbid_unknown_fields=True):
    """How much the board says, and what turns it into sound."""

    talk: Talk = "normal"
    """Until it is changed at the table, like `volume`."""
    volume: Annotated[int, Meta(ge=0, le=100)] = 75
    """Percent, of the board's own speaker. 0 leaves the speaking to pages."""
    sounds: bool = True
    words_per_minute: Annotated[int, Meta(ge=80, le=300)] = 160
    device: Annotated[str, Meta(max_length=4096)] = ""
    """An ALSA device, as `aplay -L` lists it. Empty is the system's default."""
    command: Annotated[str, Meta(max_length=4096)] = ""
    """Speaks in place of espeak-ng. It gets each sentence on its standard input, and no shell runs it."""

    def command_words(self) -> list[str]:
        try:
            words = shlex.split(self.command)
        except ValueError:
            raise LumiboardError("[speech] command has a quote that is not closed, or ends in \\.") from None
        if any(word in ("|", "||", "&&", ";", ">", "<") for word in words):
            raise LumiboardError(
                "[speech] command is run with no shell, so it cannot pipe or redirect. "
                "Put those steps in a script, and name the script."
            )
        if "{text}" in self.command:
            raise LumiboardError("[speech] command has no {text}: the sentence comes on its standard input.")
        if "\0" in self.command + self.device:
            raise LumiboardError("[speech] command and device cannot hold the character U+0000.")
        return words
