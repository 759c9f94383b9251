"""Puts a game into spoken lines. The defaults serve a game that brings only rules, or only a catalogue."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import dropwhile
from typing import Any, Literal, NamedTuple

from controller.config.devices import Talk
from controller.model import extras
from controller.payloads import Answer, Fix, Price
from controller.present.scene import Played, PublicScene
from controller.words import Words
from controller.words.catalogue import plain_words
from engine import tabletop
from engine.grid import WHOLE_BOARD
from engine.protocol import SEATS, Event
from engine.squares import Square
from engine.tabletop import Offer, Reason

HINT_AFTER_MS = 3000
STORY = "story"
"""The name under which `Phrasing.story` is taught."""


class Line(NamedTuple):
    """A sentence or two, said in one breath."""

    text: str
    talk: Talk = "normal"
    """The least talkative setting at which it is said. Its sound plays at any."""
    sound: str = ""
    """A name in the script's `NOTES`, to play first."""
    keeps: bool = False
    """News that is still worth hearing once play has moved on, or an answer that news must not cut short."""
    after_ms: int = 0
    """The silence that must come first. Whoever acts sooner never hears the line."""
    is_hint: bool = False
    """It tells how to work the board, so the table soon knows it."""
    is_alert: bool = False
    """It tells of trouble, and so goes before any lesson."""
    about: object = None
    """Lines about the same thing stand for each other, and only one is said. None is the text itself."""
    leads: bool = False
    """A bot's news that is said before the cue however long it is, since a person must answer that move."""

    @property
    def subject(self) -> object:
        return self.about or self.text


class Lesson(NamedTuple):
    """One rule of a guided match. Each sentence is said once, and should make sense after a pause."""

    name: str
    sentences: Sequence[str]


def hint(text: str) -> Line:
    """Returns a line that is said only to somebody who hesitates."""
    return Line(text, after_ms=HINT_AFTER_MS, is_hint=True)


def headline(text: str, sound: str = "") -> Line:
    """Returns news that nobody should miss."""
    return Line(text, "little", sound, keeps=True)


def sentence(words: str) -> str:
    """Returns the words with a capital and a full stop."""
    return words[:1].upper() + words[1:] + ("" if words.endswith(tuple(".!?…")) else ".")


class Phrasing:
    """Finds the words for one moment. A game's speech.py may define `PHRASING`, a subclass of this."""

    has_guide = False
    """Whether the lobby offers a guided match, with `story` and `lessons`."""
    skips_long_bot_news = False
    """Whether a bot's long sentence is left out even when a person is next to play, to keep the pace."""

    def __init__(self, scene: PublicScene, words: Words) -> None:
        self.scene, self.words = scene, words
        self.game: Any = scene.game
        self.public = scene.public
        lacking = {"speech.no_buttons.": not scene.has_buttons, "speech.no_pieces.": not scene.has_pieces}
        self._prefixes = [*(prefix for prefix, applies in lacking.items() if applies), "speech.", ""]
        self._respellings = [rule.partition(" = ") for rule in self.first(["respell"], "").splitlines()]

    def event(self, event: Event) -> Iterable[Line]:
        """Returns the news of one of the game's own events."""
        values = self.values(event.args)
        details = [value for name, value in values.items() if name not in ("seat", "who")]
        plain = ", ".join([plain_words(event.code), *filter(None, map(self._plain, details))])
        by_player = self.say("by_player", who=values["who"], what=plain) if values["who"] else plain
        yield Line(self.first([f"event.{event.code}"], sentence(by_player), **values))

    def untold_move(self, played: Played, news: Sequence[Line]) -> Iterable[Line]:
        """Says a bot's move from its offer, in a game with no voice of its own whose news leaves it out."""
        target = self.place([played.offer.drop.spot]) if played.offer.drop else ""
        # On a grid a move is known by its cell. Elsewhere any news of it will do.
        is_told = any(self.scene.grid is WHOLE_BOARD or target in line.text for line in news)
        if type(self) is Phrasing and self.scene.is_bot(played.seat) and not is_told:
            what = self._offer_in_words(played.offer, played.rank)
            yield Line(sentence(self.say("by_player", who=self.who(played.seat), what=what)))

    def decision(self, seat: str) -> Iterable[Line]:
        """Says what a person is to do now, at the board."""
        yield Line(self.say("turn", who=self.who(seat)), "little")
        if self.scene.hand_offers:
            yield hint(self.say("hint.piece"))
        elif word := self.scene.prompt.default:
            yield hint(self.say("hint.default", word=self.menu_word(word, ())))
        else:
            yield hint(self.say("hint.browse"))

    def phone_decision(self, seat: str) -> Iterable[Line]:
        """Says what a person is to do now, when only a phone can do it."""
        yield Line(self.say("turn", who=self.who(seat)), "little")
        yield hint(self.say("hint.phone" if self.scene.has_phone(seat) else "hint.join"))

    def action(self, action: str) -> str:
        verb, *rest = words = [self.scene.grid.word(word) for word in action.split()]
        values = dict(zip(("first", "second", "third"), [*rest, "", "", ""], strict=False))
        values |= {str(number): word for number, word in enumerate(words)}
        plain = plain_words(" ".join(words))
        # One word that stands for a whole move is a notation, which is not made for the ear.
        offers = () if rest else (*self.scene.answer_offers.values(), *self.scene.offers)
        if offer := next(
            (each for each in offers if each.action == action and each.lift and each.drop), None
        ):
            plain = self._offer_in_words(offer, self.scene.ranks.get(offer.lift, "") if offer.lift else "")
        return self.first([f"action.{verb}"], plain, rest=rest, last=rest[-1] if rest else "", **values)

    def menu_word(self, word: str, path: Sequence[str]) -> str:
        """Returns one of the words of an offer's path, after those in `path`."""
        keys = [f"menu.{path[0]}.{word}"] if path else []
        plain = self.who(word) if word in SEATS else plain_words(self.scene.grid.word(word))
        ranks = {self.place([piece.spot]): rank for piece, rank in self.scene.ranks.items()}
        if not path and plain in ranks:
            plain = self.say("move.standing", rank=self.rank_name(ranks[plain]), on=plain)
        return self.first([*keys, f"menu.{word}", f"rank.{word}"], plain)

    def choosing(self, path: Sequence[str]) -> Iterable[Line]:
        """Returns help with the menu that the words in `path` have opened."""
        return ()

    def answer(self, answer: Answer) -> str:
        """Returns one thing that may have happened, with its player and its price."""
        action = self.action(answer.action) if answer.action else self.say("take_back")
        others = (each.action for each in self.scene.prompt.answers if each.action not in ("", answer.action))
        if any(self.action(other) == action for other in others):
            action = self._with_details(
                action, self.scene.answer_offers[answer.word], self.scene.telling_words(answer)
            )
        key = "answer.amends" if answer.amends else "answer.new"
        return self.priced(self.say(key, who=self.who(answer.seat), action=action), answer.price)

    def question(self, likely: Answer | None) -> tuple[str, str]:
        """Returns what to ask when the sensors cannot tell, and how to answer. OK alone gives `likely`."""
        if likely:
            return self.say("question.likely", answer=self.answer(likely)), self.say("question.yes")
        return self.say("question.unsure"), self.say("question.open")

    def look(self, seat: str) -> str:
        """Invites a seat to peek at what it has been dealt."""
        return self.say("look", who=self.who(seat))

    def refusal(self, reason: Reason) -> str:
        """Returns why a piece cannot go where it has been put, or nothing if the reason does not tell."""
        return self.first([f"reason.{reason.code}"], "", **self.values(reason.args))

    def place(self, squares: Sequence[Square]) -> str:
        return self.scene.grid.name(squares[0]) or self.say("move.off_grid", square=squares[0])

    def rank_name(self, rank: str) -> str:
        return self.first([f"rank.{rank}"], plain_words(rank))

    def piece(self, fix: Fix) -> str:
        if fix.kind is None or fix.label is None:
            return self.first([f"piece.any_{fix.kind}"], self.say("piece.stray"))
        is_seat = fix.label in SEATS
        sort = "other" if fix.kind == "pawn" and not is_seat else fix.kind
        colour = self.say(f"colour.{fix.label}") if is_seat else fix.label
        keys = [f"piece.{fix.rank}.{fix.label}", "piece.ranked"] if fix.rank else []
        keys += [f"piece.{fix.kind}.{fix.label}", f"piece.{sort}"]
        return self.first(keys, "", label=fix.label, colour=colour, rank=self.rank_name(fix.rank))

    def standings(self) -> Iterable[str]:
        """Says what the scoreboard shows, the best first."""
        for seat, score in sorted(self.scene.scores.items(), key=lambda item: -item[1]):
            yield self.say("score", who=self.who(seat), n=score)

    def result(self) -> Iterable[Line]:
        winners = self.winners()
        is_won = 0 < len(winners) < len(self.scene.seats)
        yield headline(self.say("prompt.over", who=winners) if is_won else self.say("draw_game"), "win")

    def runners_up(self) -> Iterable[Line]:
        """Says everyone's score. In a game with none, it names the losers in the order of finishing."""
        losers = {seat: place for seat, place in self.scene.places.items() if place > 1}
        if self.scene.scores:
            yield from map(headline, self.standings())
        elif len(set(losers.values())) > 1:
            yield headline(self.say("runners_up", who=[self.who(seat) for seat in losers]))

    def story(self) -> Sequence[str]:
        """Returns the sentences that open a guided match."""
        return ()

    def lessons(self) -> Iterable[Lesson]:
        """Returns the rules that are due in a guided match, the most pressing first. Each is taught once."""
        return ()

    def learners(self) -> list[str]:
        """Returns the people to prepare for their next turn: in a bot's turn, or in any if no bot plays."""
        seats, turn = list(self.scene.seats), self.public.turn
        at = seats.index(turn)
        people = [seat for seat in seats[at + 1 :] + seats[:at] if self.scene.is_person(seat)]
        return people if not self.scene.is_person(turn) or len(people) == len(seats) - 1 else []

    def lesson(self, name: str, seat: str, /, **values: object) -> Lesson:
        """Returns the lines of the phrase `lesson.<name>`, and then any on what the seat presses for it."""
        rule = self.first([f"lesson.{name}"], "", **values)
        how = self.first([f"how.{self.means(seat)}.{name}"], "", **values)
        return Lesson(name, [*rule.splitlines(), *how.splitlines()])

    def means(self, seat: str) -> Literal["board", "phone"]:
        return "board" if self.scene.has_buttons and not self.scene.has_phone(seat) else "phone"

    def say(self, key: str, /, **values: object) -> str:
        """Returns the phrase `speech.<key>`, which is written for the ear, or else the pages' `<key>`."""
        return self.first([key], "", **values) or self.words.say(key, **values)

    def first(self, keys: Iterable[str], default: str, /, **values: object) -> str:
        """Returns the first key's phrase that exists. A board with no buttons or pieces may have its own."""
        prefixed = [prefix + key for key in keys for prefix in self._prefixes]
        return self.words.first(prefixed, default, **values)

    def who(self, seat: str) -> str:
        return self._name_or_colour(self.scene.seats[seat].name if seat in self.scene.seats else "", seat)

    def winners(self) -> list[str]:
        """Names the winners. A win belongs to whoever last played the seat, who may have left it since."""
        played_by = {seat: self.scene.seats[seat].played_by for seat in self.public.winners or ()}
        return [
            self._name_or_colour(by[-1].name, seat) if by else self.who(seat)
            for seat, by in played_by.items()
        ]

    def price(self, amount: int, unit: str) -> str:
        return self.first([f"price.{unit}"], f"{amount} {plain_words(unit)}", n=amount)

    def priced(self, said: str, price: Price | tabletop.Price | None) -> str:
        """Adds an action's price, if it has one, to the words for it."""
        if price is None:
            return said
        return self.say("answer.priced", answer=said, price=self.price(price.amount, price.unit))

    def values(self, args: Mapping[str, Any]) -> dict[str, Any]:
        """Returns an event's or a reason's arguments for a phrase, with seats named and `who` added."""
        named = {name: self._named(value) for name, value in args.items()}
        return named | {"who": named["seat"] if args.get("seat") in SEATS else ""}

    def respelt(self, text: str) -> str:
        """Applies the phrase `respell`, whose lines are `written = spoken`, for what a voice misreads."""
        for written, _, spoken in self._respellings:
            if written in text:
                text = spoken.join(re.split(rf"\b{re.escape(written)}\b", text))
        return text

    def _name_or_colour(self, name: str, seat: str) -> str:
        """Returns the name, or the seat's colour if the name has no letter or digit to say."""
        return name if any(map(str.isalnum, name)) else self.say(f"seat.{seat}")

    def _named(self, value: Any) -> Any:
        if isinstance(value, list | tuple):
            return [self._named(each) for each in value]
        if not isinstance(value, str):
            return value
        return self.who(value) if value in SEATS else self.scene.grid.word(value)

    def _offer_in_words(self, offer: Offer, rank: str) -> str:
        """Returns a move in words, such as "king from c3 to g7, by way of e5"."""
        source, target = (self.place([piece.spot]) if piece else "" for piece in (offer.lift, offer.drop))
        key = "ranked" if rank else "plain" if source else "new"
        said = self.say(f"move.{key}", rank=self.rank_name(rank), to=target, **{"from": source})
        after_target = dropwhile(lambda word: self.scene.grid.word(word) != target, offer.path)
        return self._with_details(said, offer, [word for word in after_target if self._is_no_place(word)])

    def _with_details(self, said: str, offer: Offer, words: Sequence[str]) -> str:
        """Adds to the words for a move its route, and those of these words that are not on the route."""
        stops = [self.place([spot]) for spot in offer.route]
        said = self.say("move.by_route", move=said, stops=stops) if stops else said
        rest = (word for word in words if self.scene.grid.word(word) not in stops)
        return ", ".join([said, *(self.menu_word(word, offer.path) for word in rest)])

    def _is_no_place(self, word: str) -> bool:
        return self.scene.grid.word(word) not in self.scene.grid.cells

    def _plain(self, value: object) -> str:
        """Returns a value in words. Flags and tables are left out: they mean nothing to the ear."""
        if isinstance(value, list):
            return self.words.join([said for each in value if (said := self._plain(each))])
        return "" if isinstance(value, bool | Mapping) else plain_words(self.words.format(value))


def phrasing_of(game: str) -> type[Phrasing]:
    """Returns a game's `Phrasing`, or the default if it has no speech.py or that is set aside."""
    own = getattr(extras.module(game, "speech"), "PHRASING", None)
    return own if isinstance(own, type) and issubclass(own, Phrasing) else Phrasing


def has_guide(game: str) -> bool:
    return phrasing_of(game).has_guide
