"""Checks the board's loudspeaker, by saying a sentence as the table would."""

import threading
from contextlib import closing

import msgspec

from controller.bringup.findings import CheckResult, failed, ok, skipped, warning
from controller.bringup.maker import Maker, Question
from controller.bringup.panel import yes_or_no
from controller.bringup.words import reader_language, say
from controller.config.devices import SpeechSettings
from controller.payloads import Message, Speech
from controller.runtime.devices.sound_cards import sound_device
from controller.runtime.devices.speaker import Speaker
from controller.words import languages

_SECONDS_TO_SPEAK = 4


def check_speaker(settings: SpeechSettings, maker: Maker | None) -> CheckResult:
    """Speaks, and asks whether it was heard. A board may have no speaker, so a silent device only warns."""
    if not settings.volume:
        return skipped("Speaker", say("speaker.off"))
    troubles: list[str] = []
    has_trouble = threading.Event()

    def note(trouble: str) -> None:
        troubles.append(trouble)
        has_trouble.set()

    speech = Speech(text=say("speaker.sentence"), language=reader_language())
    if not settings.command:
        # Piper's voices have a check of their own, and may take minutes to download.
        settings = msgspec.structs.replace(settings, voice=dict.fromkeys(languages(), "espeak-ng"))
    with closing(Speaker(settings, note)) as speaker:
        speaker.hear(Message("speech", msgspec.json.encode(speech)), settings.volume)
        if has_trouble.wait(_SECONDS_TO_SPEAK):
            return warning("Speaker", troubles[0], "")
    if maker is None:
        return skipped("Speaker", f"{say('doctor.needs_person')} {say('speaker.said', text=speech.text)}")
    if maker.answer(Question("heard", say("speaker.did_you_hear", text=speech.text), yes_or_no())) == "yes":
        return ok("Speaker", say("speaker.heard"))
    return failed(
        "Speaker",
        say("speaker.not_heard", device=sound_device(settings.device) or "default"),
        say("speaker.mend"),
    )
