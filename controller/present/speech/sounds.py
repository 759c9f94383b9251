"""The board's few sounds, as notes. The `sound` topic carries them, so every speaker plays the same."""

from collections.abc import Mapping

from controller.payloads import HUSH

Note = tuple[int, int]
"""Its pitch in hertz, and its length in milliseconds."""

NOTES: Mapping[str, tuple[Note, ...]] = {
    HUSH: (),
    "roll": ((523, 35), (392, 35), (587, 35), (440, 35), (659, 60)),
    "done": ((659, 60), (880, 100)),
    "wrong": ((220, 110), (175, 170)),
    "question": ((440, 100), (622, 160)),
    "card": ((784, 70), (622, 70), (932, 130)),
    "prize": ((659, 80), (831, 80), (988, 80), (1319, 200)),
    "win": ((523, 130), (659, 130), (784, 130), (1047, 220), (784, 130), (1047, 400)),
}
