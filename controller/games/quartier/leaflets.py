"""The A4 sheets: labels for the blocks, and the player aid."""

from controller.games.quartier.cards import card_effect, card_name, card_picture, card_timing
from controller.games.quartier.printing import all_words, led_picture
from controller.present.kit.paper import INK, SEAT_INKS, Paper
from controller.present.lighting.glyphs import picture
from controller.words import Words
from engine.quartier.rules.components import Components

_LEFT = 14
_LABEL_MM = 18
_LABELS_ACROSS, _LABELS_DOWN = 8, 11
_ICON_MM = 10.2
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
    """In each language: the rules, and then the controls and the cards."""
    for words in all_words():
        _rules(paper, words, components)
        paper.next_page()
        _cards(paper, _controls(paper, words), words, components)
        paper.next_page()


def _rules(paper: Paper, words: Words, components: Components) -> None:
    """In the words of the guided race."""
    paper.text(_LEFT, 18, words.say("rule_sheet.title"), 6, bold=True)
    y = paper.wrapped(_LEFT, 25, 182, words.say("rule_sheet.guide"))
    for chapter, keys in _RULES.items():
        y = _heading(paper, y + 5, words.say(f"rule_sheet.{chapter}"))
        for key in keys:
            rule = words.say(key, ladders=components.box.ladders, blocks=components.box.blocks)
            y = paper.wrapped(_LEFT, y, 182, " ".join(rule.splitlines()), 3.5) + 1.4


def _controls(paper: Paper, words: Words) -> float:
    """The buttons and the lights. Gives the `y` below them."""
    paper.text(_LEFT, 18, words.say("aid.title"), 6, bold=True)
    y = _heading(paper, 28, words.say("aid.buttons_title"))
    for button in ("OK", "Next", "Back"):
        paper.text(_LEFT, y, button, bold=True)
        paper.text(_LEFT + 16, y, words.say(f"aid.press.{button.lower()}"))
        paper.text(_LEFT + 100, y, words.say(f"aid.hold.{button.lower()}"))
        y += 5
    for column, word in enumerate(_MENU):
        led_picture(paper, _LEFT + column * 30.5, y, _ICON_MM, picture(word, "quartier"))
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
        led_picture(paper, _LEFT, y, _ICON_MM, card_picture(card))
        paper.text(_LEFT + 13, y + 4, f"{card_name(card, words)} × {components.deck[card.id]}", bold=True)
        paper.text(_LEFT + 13, y + 8.4, f"{card_timing(card, words)} {card_effect(card, words)}")
        y += 12.3


def _heading(paper: Paper, y: float, text: str) -> float:
    paper.text(_LEFT, y, text, 4.2, bold=True)
    paper.line(_LEFT, y + 1.6, 182, 0)
    return y + 7
