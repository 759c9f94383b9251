"""The mission, mystery and ladder cards, with their backs, and the zipline tokens."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from controller.games.quartier.board import CELL_INKS
from controller.games.quartier.cards import card_effect, card_name, card_picture, card_timing
from controller.games.quartier.printing import all_words, led_picture
from controller.present.kit.paper import A4, INK, PITCH, SEAT_INKS, Paper
from controller.present.lighting.glyphs import picture
from engine.protocol import SEATS, Seat
from engine.quartier.rules.city import CORNERS, City
from engine.quartier.rules.components import Card, Components
from engine.squares import INDEX, SIZE, Square

WIDTH, HEIGHT = 44, 68
_ACROSS = _DOWN = 4
_LEFT, _TOP = (A4[0] - _ACROSS * WIDTH) / 2, 14
_EDGE = 3
_INNER = WIDTH - 2 * _EDGE
_MOST_SPARE_LADDERS = 24
_WHITE, _GREY, _CUT = "#ffffff", "#565d78", "#b8bcc8"
_MYSTERY, _LADDER, _KEY = "#7a2a8c", "#b85c00", "#e0a000"

Side = Callable[[Paper, float, float], None]
"""Draws one side of a card from its top left corner."""


class _Printed(NamedTuple):
    """One card on paper."""

    face: Side
    back: Side


def mission_cards(paper: Paper, components: Components) -> None:
    cards = [
        _Printed(
            partial(_mission, city=components.city, seat=seat, key=key),
            partial(_back, ink=SEAT_INKS[seat], icon=seat, phrase="printed.mission"),
        )
        for seat, keys in components.missions.items()
        for key in keys
    ]
    _sheets(paper, "Mission cards", cards)


def mystery_cards(paper: Paper, components: Components) -> None:
    back = partial(_back, ink=_MYSTERY, icon="card", phrase="printed.mystery")
    cards = [card for card in components.cards_in_play() for _ in range(components.deck[card.id])]
    _sheets(paper, "Mystery cards", [_Printed(partial(_mystery, card=card), back) for card in cards])


def ladder_count(components: Components) -> int:
    """Those that four players start with, and those that one pass through the deck can give."""
    gifts = [card for card in components.cards_in_play() if card.effect == "ladders" and card.amount > 0]
    spares = sum(card.amount * components.deck[card.id] for card in gifts)
    return len(SEATS) * components.box.ladders + min(spares, _MOST_SPARE_LADDERS)


def ladder_cards(paper: Paper, components: Components) -> None:
    back = partial(_back, ink=_LADDER, icon="ladder", phrase="printed.ladder")
    _sheets(paper, "Ladder cards", [_Printed(_ladder, back)] * ladder_count(components))


def zipline_tokens(paper: Paper) -> None:
    """Each reaches from the middle of one roof to the middle of the other."""
    paper.text(_LEFT, 18, "Zipline tokens", 4, bold=True)
    paper.text(
        _LEFT, 24, "Cut each out, and lay it across the street with a disc on each roof. It needs no magnet."
    )
    for row, ink in enumerate(SEAT_INKS.values()):
        x, y = _LEFT + 8, 42 + row * 22
        paper.box(x, y - 4, 2 * PITCH, 8, "#c8f6fa", INK)
        for end in (x, x + 2 * PITCH):
            paper.disc(end, y, 14, ink, INK)
            paper.disc(end, y, 4, _WHITE, INK)
        paper.centred(x + PITCH, y, " · ".join(_in_all_languages("printed.zipline")), 3)
    paper.ruler(_LEFT, 132)


def _sheets(paper: Paper, title: str, cards: Sequence[_Printed]) -> None:
    """Each page of faces is followed by its backs, mirrored as a sheet turned on its long edge is."""
    for start in range(0, len(cards), _ACROSS * _DOWN):
        sheet = [(divmod(at, _ACROSS), card) for at, card in enumerate(cards[start:][: _ACROSS * _DOWN])]
        how = "print on both sides of thick paper, at actual size, turning on the long edge"
        paper.text(_LEFT, _TOP - 3, f"{title}, {WIDTH} × {HEIGHT} mm: {how}.", 3)
        for (row, column), card in sheet:
            x, y = _LEFT + column * WIDTH, _TOP + row * HEIGHT
            paper.box(x, y, WIDTH, HEIGHT, edge=_CUT)
            card.face(paper, x, y)
        paper.next_page()
        # Backs have no cutting lines: a stray one would mark a secret card.
        for (row, column), card in sheet:
            card.back(paper, _LEFT + (_ACROSS - 1 - column) * WIDTH, _TOP + row * HEIGHT)
        paper.next_page()


def _back(paper: Paper, x: float, y: float, ink: str, icon: str, phrase: str) -> None:
    middle, text = x + WIDTH / 2, _text_on(ink)
    paper.box(x + 4, y + 4, WIDTH - 8, HEIGHT - 8, ink)
    paper.paragraph(middle, y + 9, _INNER, "Quartier Central", 3.4, text, bold=True)
    led_picture(paper, middle - 11, y + 20, 22, picture(icon, "quartier"), icon if icon in SEATS else "blue")
    for line, word in enumerate(_in_all_languages(phrase)):
        paper.centred(middle, y + 50 + 6 * line, word, 4.6, text)


def _mission(paper: Paper, x: float, y: float, city: City, seat: Seat, key: Square) -> None:
    ink, middle = SEAT_INKS[seat], x + WIDTH / 2
    paper.box(x + _EDGE, y + _EDGE, _INNER, 10, ink)
    paper.centred(
        middle, y + 8, f"{' · '.join(_in_all_languages('printed.mission'))} {key}", 5.4, _text_on(ink)
    )
    pitch = 2.1
    left, top = middle - pitch * SIZE / 2, y + 15
    for square, cell in enumerate(city.cells):
        row, column = divmod(square, SIZE)
        paper.box(left + column * pitch, top + row * pitch, pitch, pitch, CELL_INKS[cell[0]])
    paper.box(left, top, SIZE * pitch, SIZE * pitch, edge=_CUT)
    for name, size, fill in ((CORNERS[seat], pitch, ink), (key, 2 * pitch, INK), (key, 1.3 * pitch, _KEY)):
        row, column = divmod(INDEX[name], SIZE)
        paper.disc(left + (column + 0.5) * pitch, top + (row + 0.5) * pitch, size, fill)
    _captions(paper, middle, y + 50, _in_all_languages("printed.key"))


def _mystery(paper: Paper, x: float, y: float, card: Card) -> None:
    middle, catalogues = x + WIDTH / 2, all_words()
    names = list(dict.fromkeys(card_name(card, words) for words in catalogues))
    _title(paper, x, y, _MYSTERY if card.keep else INK, names)
    led_picture(paper, middle - 9, y + 20, 18, card_picture(card))
    texts = [f"{card_timing(card, words)} {card_effect(card, words)}" for words in catalogues]
    _captions(paper, middle, y + 39.5, texts)


def _ladder(paper: Paper, x: float, y: float) -> None:
    _title(paper, x, y, _LADDER, _in_all_languages("printed.ladder"))
    led_picture(paper, x + WIDTH / 2 - 9, y + 20, 18, picture("ladder", "quartier"))
    _captions(paper, x + WIDTH / 2, y + 39.5, _in_all_languages("printed.climb"))


def _title(paper: Paper, x: float, y: float, ink: str, names: Sequence[str]) -> None:
    """A short name is large, and a long one takes two small lines."""
    paper.box(x + _EDGE, y + _EDGE, _INNER, 15, ink)
    is_long = max(map(len, names)) > 16
    size, room = 2.5 if is_long else 3.9, 14 / len(names)
    for line, name in enumerate(names):
        height = 1.2 * size * (2 if len(name) > 27 else 1)
        top = y + _EDGE + 0.5 + line * room + (room - height) / 2
        paper.paragraph(x + WIDTH / 2, top, _INNER - 2, name, size, _WHITE, bold=True)


def _captions(paper: Paper, middle: float, y: float, texts: Sequence[str]) -> None:
    for line, text in enumerate(texts):
        y = paper.paragraph(middle, y, _INNER, text, 2.6, _GREY if line else INK) + 1.2


def _in_all_languages(phrase: str) -> list[str]:
    return list(dict.fromkeys(words.say(phrase) for words in all_words()))


def _text_on(ink: str) -> str:
    return INK if ink == SEAT_INKS["yellow"] else _WHITE
