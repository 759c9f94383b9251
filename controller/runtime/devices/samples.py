"""Makes sound in the one form that the speaker plays: 16-bit mono samples at one rate."""

import io
import math
import wave
from array import array
from functools import lru_cache

SAMPLE_RATE = 22_050
BYTES_A_SECOND = 2 * SAMPLE_RATE


@lru_cache(maxsize=32)
def samples_of_notes(notes: tuple[tuple[int, int], ...], volume: int) -> bytes:
    """Each note rises at once and dies away, so that it does not click."""
    samples = array("h")
    for hertz, ms in notes:
        count = SAMPLE_RATE * ms // 1000
        for n in range(count):
            loudness = min(1, n / 100) * (1 - n / count) * 160 * volume
            samples.append(round(loudness * math.sin(math.tau * hertz * n / SAMPLE_RATE)))
    return samples.tobytes()


def samples_of_wave(file: bytes, gain: float = 1.0) -> bytes:
    """Converts a voice's WAV file, which is 16-bit and mono but may have any rate."""
    with wave.open(io.BytesIO(file)) as sound:
        step = sound.getframerate() / SAMPLE_RATE
        samples = array("h", sound.readframes(sound.getnframes()))
    if step != 1:
        places = (divmod(n * step, 1) for n in range(int((len(samples) - 1) / step)))
        between = (samples[int(at)] * (1 - part) + samples[int(at) + 1] * part for at, part in places)
        samples = array("h", map(int, between))
    return (samples if gain == 1 else array("h", [int(sample * gain) for sample in samples])).tobytes()
