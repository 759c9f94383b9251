"""The bot that judges each action by what it gains and costs at once, in points."""

from random import Random

from engine.caylus.cards import Effect
from engine.caylus.cubes import GOLD, PLAIN, count, quote
from engine.caylus.position import cubes_of
from engine.caylus.rules import FEE, FIRST_PASS, RESIDENCE_POINTS, Rules
from engine.caylus.state import CaylusView
from engine.protocol import Action

# What things are worth while there is time to use them, and what they score at the end.
_DENIER, _LAST_DENIER = 0.45, 1 / 3
_CUBE_BY_NUMBER_HELD, _LAST_CUBE = (1.0, 0.9, 0.8, 0.7, 0.6, 0.5), 1 / 3
_GOLD, _LAST_GOLD = 1.9, 1.0
_RENT_A_ROUND = 0.25
_FIRST_RESIDENCE = 3.0
_FIRST_CARD = 0.8
_TOKENS_A_ROUND = 2.2


class GreedyBot:
    def __init__(self, rules: Rules, rng: Random) -> None:
        self._rules = rules
        self._rng = rng

    def choose(self, view: CaylusView) -> Action:
        judge = _Judge(self._rules, view)
        return max(view.actions, key=lambda action: judge.worth(action) + self._rng.random() / 1000)


class _Judge:
    def __init__(self, rules: Rules, view: CaylusView) -> None:
        assert view.seat and view.private, "A bot needs a seat's view."
        self._rules = rules
        self._public = public = view.public
        self._seat = view.seat
        self._hand = view.private.hand
        self._me = public.players[view.seat]
        self._held = cubes_of(self._me)
        left = public.castle.dungeon + public.castle.walls + public.castle.towers
        self._tokens = rules.tokens[len(rules.tokens) - left :]
        self._rounds_left = left / _TOKENS_A_ROUND
        self._ending = left <= 2
        self._denier = _LAST_DENIER if self._ending else _DENIER

    def worth(self, action: Action) -> float:
        public, cards = self._public, self._rules.cards
        match action.split():
            case ["worker", number]:
                return self._worker(int(number))
            case ["build", card, paid]:
                return cards[card].points + _RENT_A_ROUND * self._rounds_left - self._cost(paid)
            case ["prestige", card, paid]:
                return cards[card].points - RESIDENCE_POINTS * self._rules.advanced - self._cost(paid)
            case ["draw"]:
                return (0 if self._hand or self._rounds_left < 3 else _FIRST_CARD) - FEE * self._denier
            case ["replace"]:
                return -FEE * self._denier
            case ["pass"]:
                return 0 if public.passed else FIRST_PASS * self._denier
            case ["mulligan"]:
                return -1 if any(quote(cards[card].cost, self._held).payments for card in self._hand) else 1
            case ["provost", number]:
                return self._provost(int(number))
            case ["batch", paid]:
                most = max(player.batches for player in public.players.values())
                takes_lead = self._me.batches == most and most == self._rivals_batches()
                return self._tokens[0] + takes_lead * self._gain(GOLD) / 2 - self._cost(paid)
            case ["skip"]:
                return 0
        return self._answer(action)

    def _rivals_batches(self) -> int:
        return max(player.batches for seat, player in self._public.players.items() if seat != self._seat)

    def _cube(self, letter: str, held: int) -> float:
        """What one more is worth to a player who holds this many."""
        spent_out = self._ending and (self._public.phase == "castle" or not self._tokens)
        if letter == GOLD:
            return _LAST_GOLD if spent_out else _GOLD
        if spent_out:
            return _LAST_CUBE
        return _CUBE_BY_NUMBER_HELD[max(0, min(held, len(_CUBE_BY_NUMBER_HELD) - 1))]

    def _gain(self, cubes: str) -> float:
        return sum(
            self._cube(letter, held + extra)
            for letter, held, number in zip(PLAIN + GOLD, self._held, count(cubes), strict=True)
            for extra in range(number)
        )

    def _cost(self, cubes: str) -> float:
        return sum(
            self._cube(letter, held - 1 - spent)
            for letter, held, number in zip(PLAIN + GOLD, self._held, count(cubes), strict=True)
            for spent in range(number)
        )

    def _worker(self, number: int) -> float:
        building = self._public.road[number - 1]
        worth = self._effect(self._rules.effect(building, secondary=False), self._me.deniers - FEE)
        if building.owner not in (None, self._seat):
            worth -= 0.5 / (len(self._public.players) - 1)
        beyond = number - (self._public.provost or number)
        if beyond > min(3, self._me.deniers - FEE):
            worth = 0
        return worth - (FEE + max(beyond, 0)) * self._denier

    def _effect(self, effect: Effect | None, deniers: int) -> float:
        """The best use of an effect with the present goods."""
        if effect is None:
            return 0
        offers = [(amount, price) for amount, price in enumerate(effect.prices, 1) if price <= deniers]
        spare = [self._cost(letter) for letter, held in zip(PLAIN, self._held, strict=False) if held]
        match effect.effect:
            case "buy":
                best = max(map(self._gain, PLAIN))
                uses = [amount * best - price * self._denier for amount, price in offers]
            case "gold":
                uses = [self._gain(GOLD * amount) - price * self._denier for amount, price in offers]
            case "tokens":
                uses = [sum(self._tokens[:amount]) - price * self._denier for amount, price in offers]
            case "sell":
                uses = [effect.deniers * self._denier - cost for cost in spare]
            case "swap":
                uses = [self._gain(GOLD) - cost for cost in spare]
            case "convert":
                payments = quote(effect.cubes, self._held).payments[:1]
                uses = [self._residence(card) - self._cost(paid) for paid in payments for card in self._own()]
            case _:
                uses = [self._gain(effect.cubes) + effect.deniers * self._denier]
        return max([0.0, *uses])

    def _own(self) -> list[str]:
        return [
            building.card
            for building in self._public.road
            if building.owner == self._seat
            and building.kind == "building"
            and building.card not in self._rules.lawyers
        ]

    def _residence(self, card: str) -> float:
        opens_prestige = not self._me.residences and not self._ending and bool(self._public.prestige)
        income = self._denier * max(self._rounds_left - 1, 0)
        return RESIDENCE_POINTS - self._rules.cards[card].points + income + opens_prestige * _FIRST_RESIDENCE

    def _provost(self, target: int) -> float:
        start = self._public.provost or target
        rivals = len(self._public.players) - 1
        stake = 0.0
        for building in self._public.road[min(start, target) : max(start, target)]:
            if building.worker:
                deniers = self._public.players[building.worker].deniers
                worth = self._effect(self._rules.effect(building, secondary=False), deniers)
                stake += worth if building.worker == self._seat else -worth / rivals
        return (stake if target > start else -stake) - abs(target - start) * self._denier

    def _answer(self, action: Action) -> float:
        road = self._public.road
        effect = self._rules.effect(road[(self._public.resolving or 0) - 1], self._public.secondary)
        assert effect, "Nobody is asked about an effect that the card lacks."
        verb, word, *paid = action.split()
        match verb:
            case "buy":
                return self._gain(word) - effect.prices[len(word) - 1] * self._denier
            case "sell":
                return effect.deniers * self._denier - self._cost(word)
            case "swap":
                return self._gain(GOLD) - self._cost(word)
            case "tokens":
                return sum(self._tokens[: int(word)]) - effect.prices[int(word) - 1] * self._denier
        return self._residence(road[int(word) - 1].card) - self._cost(paid[0])
