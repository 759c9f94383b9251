"""The A4 sheets: labels for the blocks, and the player aid."""

import tomllib
from collections.abc import Mapping
from importlib.resources import files
from typing import Any

from controller.kit.paper import INK, SEAT_INKS, Paper
from controller.lighting.canvas import Canvas
from controller.lighting.glyphs import picture, stamp
from controller.lighting.palette import colour_of
from engine.quartier.components import Components

_LEFT = 14
_LABEL_MM = 18
_LABELS_ACROSS, _LABELS_DOWN = 8, 11
_ICON_LEDS = 7


def block_labels(paper: Paper, components: Components) -> None:
    box = components.box
    labels = [(ink, height) for ink in SEAT_INKS.values() for height in box.blocks]
    labels += [("#b8bcc8", height) for height in box.spares]
    for number, (ink, height) in enumerate(labels):
        row, column = divmod(number % (_LABELS_ACROSS * _LABELS_DOWN), _LABELS_ACROSS)
        if not row and not column:
            if number:
                paper.next_page()
            paper.text(_LEFT, 18, "Block labels: each seat's own, then the spares in grey", 4, bold=True)
            paper.ruler(_LEFT, 284)
        x, y = _LEFT + column * (_LABEL_MM + 4), 26 + row * (_LABEL_MM + 4)
        paper.box(x, y, _LABEL_MM, _LABEL_MM, ink, INK)
        paper.box(x + 2, y + 2, _LABEL_MM - 4, _LABEL_MM - 4, "#ffffff")
        paper.centred(x + _LABEL_MM / 2, y + _LABEL_MM / 2, str(height), 11)


def player_aid(paper: Paper, components: Components) -> None:
    """A page in each language."""
    languages = tomllib.loads(
        (files("controller.games.quartier") / "data" / "aid.toml").read_text(encoding="utf-8")
    )
    for words in languages.values():
        _aid_page(paper, words, components.deck)
        paper.next_page()


def _aid_page(paper: Paper, words: Mapping[str, Any], deck: Mapping[str, int]) -> None:
    paper.text(_LEFT, 18, words["title"], 6, bold=True)
    y = _heading(paper, 28, words["buttons_title"])
    for name, press, hold in words["buttons"]:
        paper.text(_LEFT, y, name, bold=True)
        paper.text(_LEFT + 16, y, press)
        paper.text(_LEFT + 100, y, hold)
        y += 5
    for column, (word, meaning) in enumerate(words["menu"].items()):
        _icon(paper, _LEFT + column * 30.5, y, word)
        paper.text(_LEFT + column * 30.5 + 11.5, y + 6, meaning)

    y = _heading(paper, y + 19, words["lights_title"])
    for ink, meaning in words["lights"]:
        paper.box(_LEFT, y - 3.2, 4, 4, ink, INK)
        paper.text(_LEFT + 7, y, meaning)
        y += 5.4

    y = _heading(paper, y + 4, words["cards_title"]) - 3
    for card in (card for card, count in deck.items() if count):
        name, effect = words["cards"][card]
        _icon(paper, _LEFT, y, card.rstrip("34"))
        paper.text(_LEFT + 13, y + 4, f"{name} × {deck[card]}", bold=True)
        paper.text(_LEFT + 13, y + 8.4, effect)
        y += 12.3


def _heading(paper: Paper, y: float, text: str) -> float:
    paper.text(_LEFT, y, text, 4.2, bold=True)
    paper.line(_LEFT, y + 1.6, 182, 0)
    return y + 7


def _icon(paper: Paper, x: float, y: float, word: str) -> None:
    """As the LEDs show it."""
    canvas = Canvas()
    stamp(canvas, picture(word, "quartier"), 0, 0, colour_of("blue"))
    frame = canvas.frame()
    paper.box(x, y, 10.2, 10.2, "#0a0d21")
    for row in range(_ICON_LEDS):
        for column in range(_ICON_LEDS):
            colour = frame[3 * (16 * row + column) :][:3]
            if any(colour):
                paper.box(x + 0.6 + 1.3 * column, y + 0.6 + 1.3 * row, 1.15, 1.15, f"#{colour.hex()}")
