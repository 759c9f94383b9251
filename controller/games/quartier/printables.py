"""What `lumiboard kit` prints for the race: the city, block labels, the player aid, cards and tokens."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from controller.api.lights import Canvas, Glyph, colour_of, picture
from controller.api.printables import INK, PITCH, SEAT_INKS, Paper, Printable, corner_of
from controller.games.quartier.cards import card_effect, card_name, card_picture
from controller.words import Words, languages, load_words
from engine.protocol import SEATS, Seat
from engine.quartier import Race
from engine.quartier.rules.city import City
from engine.quartier.rules.components import Card, Components
from engine.squares import CORNERS, INDEX, NAMES, SIZE, Square

CELL_INKS = {
    "S": "#d5d9e2",
    "W": "#ffffff",
    "C": "#ffe08a",
    **dict(zip("23456", ("#d6e6ff", "#bcd0ff", "#b7b4fb", "#c9a2f2", "#e79be0"), strict=True)),
}
_MIDDLE = PITCH / 2
_LEFT = 14
_LABEL_MM = 18
_LABELS_ACROSS, _LABELS_DOWN = 8, 11
_ICON_MM = 10.2
_LEDS = 7
_LAST_CARD_TOP = 278
_MENU = ("roll", "move", "stay", "block", "zipline", "card")
_RULES = {
    "story": ("lesson.story",),
    "setup": ("lesson.mission", "lesson.blocks", "rule_sheet.order"),
    "turn": (
        *("lesson.roll", "lesson.points", "lesson.parity", "lesson.heights", "lesson.ladders"),
        *("rule_sheet.pawns", "lesson.staying", "lesson.must_leave", "lesson.mystery", "lesson.kept_card"),
        "rule_sheet.real_die",
    ),
    "key": ("lesson.key", "lesson.answer", "lesson.zipline", "how.board.zipline", "lesson.riding"),
    "door": ("lesson.door", "lesson.doorstep"),
    "house": ("house.setup", "house.door", "house.rematch", "house.order"),
}
_LIGHT_INKS = {
    "turn": "#3e7bfa",
    "ladder": "#ff8700",
    "countdown": "#ffffff",
    "fix": "#ff1e00",
    "zipline": "#00ebff",
    "mystery": "#8c2d96",
    "centre": "#ffcd46",
    "scoreboard": "#a55fff",
    "edge": "#ff1e00",
}

_WIDTH, _HEIGHT = 44, 68
"""Of a card."""
_ACROSS = _DOWN = 4
_CARDS_LEFT, _CARDS_TOP = 17, 14
"""This centres the cards across A4, so that each back lies behind its face."""
_EDGE = 3
_INNER = _WIDTH - 2 * _EDGE
_MOST_SPARE_LADDERS = 24
_WHITE, _GREY, _CUT = "#ffffff", "#565d78", "#b8bcc8"
_MYSTERY, _LADDER, _KEY = "#7a2a8c", "#b85c00", "#e0a000"

_Side = Callable[[Paper, float, float], None]
"""Draws one side of a card from its top left corner."""
_Deck = list[tuple[_Side, _Side]]
"""The face and the back of each card."""


def printables(game: Race) -> list[Printable]:
    components = game.components
    decks = {
        "Mission cards": _mission_cards(components),
        "Mystery cards": _mystery_cards(components),
        "Ladder cards": _ladder_cards(components),
    }
    leaflets: dict[str, Callable[[Paper], None]] = {
        "Block labels": partial(_block_labels, components=components),
        "Player aid": partial(player_aid, components=components),
        **{title: partial(_sheets, title=title, cards=cards) for title, cards in decks.items() if cards},
        "Zipline tokens": _zipline_tokens,
    }
    return [
        Printable("board", "Quartier Central", partial(_board, printed=game.city)),
        *(Printable(title.lower().replace(" ", "-"), title, draw, False) for title, draw in leaflets.items()),
    ]


def _board(paper: Paper, printed: City) -> None:
    """Draws the city in pale inks, so that the LEDs shine through."""
    for square, cell in zip(NAMES, printed.cells, strict=True):
        (x, y), kind = corner_of(square), cell[0]
        paper.box(x, y, PITCH, PITCH, CELL_INKS["S"], "#ffffff")
        if kind not in "SC":
            paper.box(x + 1.2, y + 1.2, PITCH - 2.4, PITCH - 2.4, CELL_INKS[kind], INK)
        if mark := cell.lstrip("SWC"):
            paper.centred(x + _MIDDLE, y + _MIDDLE, mark, 11, "#a0209a" if "?" in mark else INK)
        paper.text(x + 2.2, y + 4.4, square, 2.6)
    x, y = corner_of("H8")
    paper.box(x + 1.2, y + 1.2, 2 * PITCH - 2.4, 2 * PITCH - 2.4, CELL_INKS["C"], INK)
    paper.disc(x + PITCH, y + PITCH - 5, 13, INK)
    paper.box(x + PITCH - 3, y + PITCH - 2, 6, 15, INK)
    for seat, square in CORNERS.items():
        x, y = corner_of(square)
        paper.disc(x + _MIDDLE, y + _MIDDLE + 1.5, 16, SEAT_INKS[seat], INK)
        paper.centred(x + _MIDDLE, y + _MIDDLE + 1.5, seat[0].upper(), 8)


def _block_labels(paper: Paper, components: Components) -> None:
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
    """Draws the rules, and then the controls and the cards, in each language."""
    for words in _all_words():
        _rules(paper, words, components)
        paper.next_page()
        _cards(paper, _controls(paper, words), words, components)
        paper.next_page()


def _rules(paper: Paper, words: Words, components: Components) -> None:
    """Draws the rules in the words of the guided race."""
    paper.text(_LEFT, 18, words.say("rule_sheet.title"), 6, bold=True)
    y = paper.wrapped(_LEFT, 25, 182, words.say("rule_sheet.guide"))
    for chapter, keys in _RULES.items():
        y = _heading(paper, y + 5, words.say(f"rule_sheet.{chapter}"))
        for key in keys:
            rule = words.say(key, ladders=components.box.ladders, blocks=components.box.blocks)
            y = paper.wrapped(_LEFT, y, 182, " ".join(rule.splitlines()), 3.3) + 1.1


def _controls(paper: Paper, words: Words) -> float:
    """Draws what the buttons and the lights mean, and returns the `y` below them."""
    paper.text(_LEFT, 18, words.say("aid.title"), 6, bold=True)
    y = _heading(paper, 28, words.say("aid.buttons_title"))
    for button in ("OK", "Next", "Back"):
        paper.text(_LEFT, y, button, bold=True)
        paper.text(_LEFT + 16, y, words.say(f"aid.press.{button.lower()}"))
        paper.text(_LEFT + 100, y, words.say(f"aid.hold.{button.lower()}"))
        y += 5
    for column, word in enumerate(_MENU):
        _led_picture(paper, _LEFT + column * 30.5, y, _ICON_MM, picture(word, "quartier"))
        paper.text(_LEFT + column * 30.5 + 11.5, y + 6, words.say(f"aid.menu.{word}"))

    y = _heading(paper, y + 19, words.say("aid.lights_title"))
    for light, ink in _LIGHT_INKS.items():
        paper.box(_LEFT, y - 3.2, 4, 4, ink, INK)
        paper.text(_LEFT + 7, y, words.say(f"aid.light.{light}"))
        y += 5.4
    return y + 4


def _cards(paper: Paper, y: float, words: Words, components: Components) -> None:
    for number, card in enumerate(components.cards_in_play()):
        if y > _LAST_CARD_TOP:
            paper.next_page()
            y = _heading(paper, 18, words.say("aid.cards_title")) - 3
        elif not number:
            y = _heading(paper, y, words.say("aid.cards_title")) - 3
        _led_picture(paper, _LEFT, y, _ICON_MM, card_picture(card))
        paper.text(_LEFT + 13, y + 4, f"{card_name(card, words)} × {components.deck[card.id]}", bold=True)
        paper.text(_LEFT + 13, y + 8.4, _rule_of(card, words))
        y += 12.3


def _heading(paper: Paper, y: float, text: str) -> float:
    paper.text(_LEFT, y, text, 4.2, bold=True)
    paper.line(_LEFT, y + 1.6, 182, 0)
    return y + 7


def _mission_cards(components: Components) -> _Deck:
    face, back = partial(_mission, city=components.city), partial(_back, phrase="printed.mission")
    return [
        (partial(face, seat=seat, key=key), partial(back, ink=SEAT_INKS[seat], icon=seat))
        for seat, keys in components.missions.items()
        for key in keys
    ]


def _mystery_cards(components: Components) -> _Deck:
    back = partial(_back, ink=_MYSTERY, icon="card", phrase="printed.mystery")
    cards = [card for card in components.cards_in_play() for _ in range(components.deck[card.id])]
    return [(partial(_mystery, card=card), back) for card in cards]


def _ladder_cards(components: Components) -> _Deck:
    """Returns the ladders that four players start with, and those that one pass through the deck gives."""
    gifts = [card for card in components.cards_in_play() if card.effect == "ladders" and card.amount > 0]
    spares = sum(card.amount * components.deck[card.id] for card in gifts)
    count = len(SEATS) * components.box.ladders + min(spares, _MOST_SPARE_LADDERS)
    names, texts = _in_all_languages("printed.ladder"), _in_all_languages("printed.climb")
    face = partial(_face, ink=_LADDER, names=names, glyph=picture("ladder", "quartier"), texts=texts)
    return [(face, partial(_back, ink=_LADDER, icon="ladder", phrase="printed.ladder"))] * count


def _zipline_tokens(paper: Paper) -> None:
    """Draws tokens that reach from the middle of one roof to the middle of the other."""
    paper.text(_CARDS_LEFT, 18, "Zipline tokens", 4, bold=True)
    paper.text(
        _CARDS_LEFT,
        24,
        "Cut each out, and lay it across the street with a disc on each roof. It needs no magnet.",
    )
    for row, ink in enumerate(SEAT_INKS.values()):
        x, y = _CARDS_LEFT + 8, 42 + row * 22
        paper.box(x, y - 4, 2 * PITCH, 8, "#c8f6fa", INK)
        for end in (x, x + 2 * PITCH):
            paper.disc(end, y, 14, ink, INK)
            paper.disc(end, y, 4, _WHITE, INK)
        paper.centred(x + PITCH, y, " · ".join(_in_all_languages("printed.zipline")), 3)
    paper.ruler(_CARDS_LEFT, 132)


def _sheets(paper: Paper, title: str, cards: _Deck) -> None:
    """Draws each page of faces and then its backs, mirrored as a sheet turned on its long edge is."""
    for start in range(0, len(cards), _ACROSS * _DOWN):
        sheet = [(divmod(at, _ACROSS), card) for at, card in enumerate(cards[start:][: _ACROSS * _DOWN])]
        how = "print on both sides of thick paper, at actual size, turning on the long edge"
        paper.text(_CARDS_LEFT, _CARDS_TOP - 3, f"{title}, {_WIDTH} × {_HEIGHT} mm: {how}.", 3)
        for (row, column), (face, _) in sheet:
            x, y = _CARDS_LEFT + column * _WIDTH, _CARDS_TOP + row * _HEIGHT
            paper.box(x, y, _WIDTH, _HEIGHT, edge=_CUT)
            face(paper, x, y)
        paper.next_page()
        # Backs have no cutting lines: a stray one would mark a secret card.
        for (row, column), (_, back) in sheet:
            back(paper, _CARDS_LEFT + (_ACROSS - 1 - column) * _WIDTH, _CARDS_TOP + row * _HEIGHT)
        paper.next_page()


def _back(paper: Paper, x: float, y: float, ink: str, icon: str, phrase: str) -> None:
    middle, text = x + _WIDTH / 2, _text_on(ink)
    paper.box(x + 4, y + 4, _WIDTH - 8, _HEIGHT - 8, ink)
    paper.paragraph(middle, y + 9, _INNER, "Quartier Central", 3.4, text, bold=True)
    _led_picture(paper, middle - 11, y + 20, 22, picture(icon, "quartier"), icon if icon in SEATS else "blue")
    for line, word in enumerate(_in_all_languages(phrase)):
        paper.centred(middle, y + 50 + 6 * line, word, 4.6, text)


def _mission(paper: Paper, x: float, y: float, city: City, seat: Seat, key: Square) -> None:
    ink, middle = SEAT_INKS[seat], x + _WIDTH / 2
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
    names = list(dict.fromkeys(card_name(card, words) for words in _all_words()))
    texts = [_rule_of(card, words) for words in _all_words()]
    _face(paper, x, y, _MYSTERY if card.keep else INK, names, card_picture(card), texts)


def _rule_of(card: Card, words: Words) -> str:
    """Returns when a card is played, and what it does."""
    return words.say(f"timing.{card.keep or 'at_once'}") + " " + card_effect(card, words)


def _face(
    paper: Paper, x: float, y: float, ink: str, names: list[str], glyph: Glyph, texts: list[str]
) -> None:
    """Draws a card's names, picture and texts. Long names are small, and may take two lines."""
    paper.box(x + _EDGE, y + _EDGE, _INNER, 15, ink)
    is_long = max(map(len, names)) > 16
    size, room = 2.5 if is_long else 3.9, 14 / len(names)
    for line, name in enumerate(names):
        height = 1.2 * size * (2 if len(name) > 27 else 1)
        top = y + _EDGE + 0.5 + line * room + (room - height) / 2
        paper.paragraph(x + _WIDTH / 2, top, _INNER - 2, name, size, _WHITE, bold=True)
    _led_picture(paper, x + _WIDTH / 2 - 9, y + 20, 18, glyph)
    _captions(paper, x + _WIDTH / 2, y + 39.5, texts)


def _captions(paper: Paper, middle: float, y: float, texts: Sequence[str]) -> None:
    for line, text in enumerate(texts):
        y = paper.paragraph(middle, y, _INNER, text, 2.6, _GREY if line else INK) + 1.2


def _in_all_languages(phrase: str) -> list[str]:
    return list(dict.fromkeys(words.say(phrase) for words in _all_words()))


def _text_on(ink: str) -> str:
    return INK if ink == SEAT_INKS["yellow"] else _WHITE


def _all_words() -> list[Words]:
    """Returns the race's phrases in each language."""
    return [load_words(language, Path(__file__).with_name("words")) for language in languages()]


def _led_picture(paper: Paper, x: float, y: float, side: float, glyph: Glyph, seat: str = "blue") -> None:
    """Draws a picture as the LEDs show it, so that players know it on the board."""
    canvas = Canvas()
    canvas.stamp(glyph.padded(_LEDS, _LEDS), 0, 0, colour_of(seat))
    frame, pitch = canvas.frame(), side / (_LEDS + 1)
    paper.box(x, y, side, side, "#0a0d21")
    for row in range(_LEDS):
        for column in range(_LEDS):
            colour = frame[3 * (SIZE * row + column) :][:3]
            if any(colour):
                left, top = x + (column + 0.56) * pitch, y + (row + 0.56) * pitch
                paper.box(left, top, 0.88 * pitch, 0.88 * pitch, f"#{colour.hex()}")
