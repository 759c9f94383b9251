"""Caylus Magna Carta in spoken words. The phones keep the accounts, so small sums are details."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from typing import Any

from msgspec.structs import asdict

from controller.api.speech import Lesson, Line, Phrasing, headline, hint
from controller.games.caylus.guide import rules_due
from engine.caylus.cards import Effect
from engine.caylus.game import CaylusGame
from engine.caylus.layout import CAMP_AT, TILE_AT
from engine.caylus.rules import AMOUNTS
from engine.caylus.views import EVENTS, CaylusPublic
from engine.protocol import Event
from engine.squares import Square
from engine.tabletop import Reason

_CUBES = "FWSG*"
_UNSAID = {"activated", "card_drawn", "game_over"}
_DETAILS = {
    *("card_laid", "reshuffled", "hand_kept", "income", "provost_left", "first_player"),
    *("gained", "declined", "unusable"),
}


class CaylusPhrasing(Phrasing):
    """Names cards and goods, and road cards by their numbers. It teaches the rules in a guided match."""

    has_guide = skips_long_bot_news = True
    game: CaylusGame
    public: CaylusPublic

    def event(self, event: Event) -> Iterable[Line]:
        code, args = event.code, event.args
        if code not in EVENTS:
            return super().event(event)
        if code in _UNSAID or (code == "workers_home" and not self._are_workers_due_in_camp()):
            return []
        if code == "first_player" and self._are_workers_due_in_camp():
            return [Line(self.say("fill_camps", **asdict(AMOUNTS)), "little", keeps=True)]
        is_free = code in ("passed", "hand_replaced") and not args["deniers"]
        text = self.say(f"event.{code}{'_free' if is_free else ''}", **self._values(args))
        if code == "prestige_built":
            return [headline(text, "prize")]
        if code in ("round_started", "workers_home"):
            return [Line(text, "little")]
        if code == "built":
            effect = self.game.rules.cards[args["card"]].primary
            told = [Line(self.say("worker_gets", effect=self._effect(effect)), "all")] if effect else []
            is_person = self.scene.is_person(args["seat"])
            return [headline(text, "card") if is_person else Line(text, sound="card"), *told]
        sound = "done" if code in ("worker_placed", "provost_moved") else ""
        return [Line(text, "all" if code in _DETAILS else "normal", sound)]

    def decision(self, seat: str) -> Iterator[Line]:
        public, who = self.public, self.who(seat)
        if public.resolving:
            building = public.road[public.resolving - 1]
            effect = self.game.rules.effect(building, public.secondary)
            card = self._card(building.covers or building.card)
            role = "owner" if public.secondary else "buildings"
            yield Line(self.say(f"decide.{role}", who=who, card=card), "little")
            amounts = (offer.action.partition(" ")[2] for offer in self.scene.offers)
            counts = {int(amount) if amount.isdigit() else len(amount) for amount in amounts}
            yield from [Line(f"{self._effect(effect, counts)}.")] if effect else []
        else:
            yield Line(self.first([f"decide.{public.phase}"], self.say("turn", who=who), who=who), "little")
        if not self.scene.has_phone(seat):
            yield hint(self.say("hint.join"))
        elif self.scene.hand_offers:
            yield hint(self.say(f"hint.{public.phase}"))
        else:
            yield hint(self.say("hint.phone"))

    phone_decision = decision

    def action(self, action: str) -> str:
        verb, first, second = [*action.split(), "", ""][:3]
        if verb in ("worker", "provost"):
            return self.say(f"action.{verb}", card=self._road_card(int(first)))
        return " ".join(
            self.menu_word(word, [verb] if word != verb else []) for word in (verb, first, second) if word
        )

    def menu_word(self, word: str, path: Sequence[str]) -> str:
        if self.public is not None and word == "skip":
            return self.first([f"skip.{self.public.phase}"], self.say("skip.buildings"))
        if path and set(word) <= set(_CUBES):
            return self._goods(word)
        if path and word in self.game.rules.cards:
            return self._card(word)
        if path and word.isdigit() and path[0] != "tokens":
            return self._road_card(int(word))
        return super().menu_word(word, path)

    def refusal(self, reason: Reason) -> str:
        return self.say(f"reason.{reason.code}", **self._values(reason.args))

    def place(self, squares: Sequence[Square]) -> str:
        if squares[0] in CAMP_AT:
            return self.say("camp", colour=self.say(f"colour.{CAMP_AT[squares[0]]}"))
        return self.say("tile", number=TILE_AT[squares[0]].number) if squares[0] in TILE_AT else squares[0]

    def standings(self) -> Iterator[str]:
        ranked = sorted(self.public.scores.items(), key=lambda item: -item[1].total)
        return (self.say("score", who=self.who(seat), n=score.total) for seat, score in ranked)

    def story(self) -> Sequence[str]:
        return [self.say("lesson.story")]

    def lessons(self) -> Iterator[Lesson]:
        turn = self.public.turn or ""
        is_person = self.scene.is_person(turn)
        # The cue for the first hand is its whole rule, and leaves no time for another.
        seats = [] if is_person and not self.public.round else [turn] * is_person + self.learners()
        due = ((name, seat) for seat in seats for name in rules_due(self.game.rules, self.public, seat))
        return (self.lesson(name, seat, **asdict(AMOUNTS)) for name, seat in due)

    def _are_workers_due_in_camp(self) -> bool:
        return any(fix.target and fix.target[0] in CAMP_AT for fix in self.scene.prompt.fixes)

    def _values(self, args: Mapping[str, Any]) -> dict[str, Any]:
        road, number = self.public.road, args.get("number") or 0
        building = road[number - 1] if 0 < number <= len(road) else None
        card = args.get("card") or (building and (building.covers or building.card))
        cubes, deniers, tokens = args.get("cubes", ""), args.get("deniers", 0), args.get("tokens", ())
        return self.values(args) | {
            "card": self._card(card) if card else "",
            "cubes": self._goods(cubes),
            "gains": self._goods(cubes, deniers),
            "price": self._goods("", deniers),
            "paid": self._goods(args.get("paid", "")),
            "gold": self._goods("G" * AMOUNTS.castle_gold),
            "points": sum(tokens),
            "count": len(tokens),
        }

    def _card(self, word: str) -> str:
        card = self.game.rules.cards.get(word)
        return getattr(card.name, self.words.language, card.name.en) if card else self.say("residence")

    def _road_card(self, number: int) -> str:
        return self.say("road_card", number=number, card=self._card(self.public.road[number - 1].card))

    def _goods(self, cubes: str, deniers: int = 0) -> str:
        parts = [self.say(f"cube.{cube}", n=cubes.count(cube)) for cube in _CUBES if cube in cubes]
        parts += [self.say("deniers", n=deniers)] if deniers else []
        return self.words.join(parts) or self.say("nothing")

    def _effect(self, effect: Effect, counts: Container[int] | None = None) -> str:
        """Puts an effect into words. With `counts`, it names only the prices of that many."""
        prices = [(n, price) for n, price in enumerate(effect.prices, 1) if counts is None or n in counts]
        offers = [
            self.say(f"offer.{'more' if index else effect.effect}", n=n, price=self._goods("", price))
            for index, (n, price) in enumerate(prices)
        ]
        goods = self._goods(effect.cubes, effect.deniers)
        return self.say(f"effect.{effect.effect}", goods=goods, offers=self.words.join(offers, "or"))


PHRASING = CaylusPhrasing
