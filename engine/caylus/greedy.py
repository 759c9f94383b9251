"""The bot that judges each action by what it gains and costs at once, in points."""

from collections.abc import Sequence
from functools import lru_cache
from random import Random

from engine.caylus.actions import convertible, present_effect
from engine.caylus.cards import Effect
from engine.caylus.cubes import GOLD, PLAIN, Cubes, count, quote
from engine.caylus.position import Position, cubes_of
from engine.caylus.rules import AMOUNTS, Rules
from engine.caylus.views import CaylusView
from engine.protocol import Action

# What things are worth, in points, while there is time to use them.
_DENIER = 0.45
_SPARE_DENIER = 0.35
_FIRST_CUBE = 1.0
_EACH_FURTHER_CUBE = 0.1
_STONE_PREMIUM = 0.1
_GOLD = 1.9
_RENT_A_ROUND = 0.25
_OWNERS_SHARE = 0.5
_FIRST_RESIDENCE = 3.0
_FIRST_LAWYER = 1.0
_FIRST_CARD = 0.8
_NEW_HAND = 0.3
_PASSING_FIRST = 0.5
_CASTLE_LEAD = 1.0

_PLENTY_OF_DENIERS = 6
_TOKENS_A_ROUND = 2.2
_LAST_TOKENS = 2


class GreedyBot:
    """The `greedy` level, which does not look ahead."""

    def __init__(self, rules: Rules, rng: Random) -> None:
        self._rules = rules
        self._rng = rng

    def choose(self, view: CaylusView) -> Action:
        assert view.seat and view.private, "A bot needs a seat's view."
        position = Position.from_view(self._rules, view.public, {view.seat: view.private.hand})
        actions = list(view.actions)
        self._rng.shuffle(actions)
        return Judge(position).best(actions)


class Judge:
    """Values actions for the player whose turn it is. It reads no hand but theirs."""

    def __init__(self, position: Position) -> None:
        self._position = position
        self._rules = rules = position.rules
        self._me = position.players[position.turn]
        self._held = cubes_of(self._me)
        self._rivals = len(rules.seats) - 1
        self._tokens = rules.tokens[len(rules.tokens) - position.tokens_left :]
        self._rounds_left = position.tokens_left / _TOKENS_A_ROUND
        self._ending = position.tokens_left <= _LAST_TOKENS
        self._last_use = self._ending and (position.phase == "castle" or not position.tokens_left)
        self._denier = _SPARE_DENIER if self._me.deniers > _PLENTY_OF_DENIERS else _DENIER
        if self._ending:
            self._denier = 1 / AMOUNTS.deniers_a_point

    def best(self, actions: Sequence[Action]) -> Action:
        return actions[0] if len(actions) == 1 else max(actions, key=self.worth)

    def worth(self, action: Action) -> float:
        position = self._position
        match action.split():
            case ["worker", number]:
                return self._worker(int(number))
            case ["build", card, paid]:
                return self._building(card) - self._cost(paid)
            case ["prestige", card, paid]:
                return self._rules.prestige_gains[card] - self._cost(paid)
            case ["draw"]:
                wanted = not self._me.hand_size and self._rounds_left > 3
                return wanted * _FIRST_CARD - AMOUNTS.fee * self._denier
            case ["replace"]:
                wanted = self._rounds_left > 3 and self._shortfall() > 1
                return wanted * _NEW_HAND - AMOUNTS.fee * self._denier
            case ["pass"]:
                return 0 if position.passed else AMOUNTS.first_pass * self._denier * _PASSING_FIRST
            case ["mulligan"]:
                return 1 if self._shortfall() else -1
            case ["provost", number]:
                return self._provost(int(number))
            case ["batch", paid]:
                return self._tokens[0] + self._takes_castle_lead() * _CASTLE_LEAD - self._cost(paid)
            case ["buy", cubes]:
                return self._gain(cubes) - present_effect(position).prices[len(cubes) - 1] * self._denier
            case ["sell", cube]:
                return present_effect(position).deniers * self._denier - self._cost(cube)
            case ["swap", cube]:
                return self._gain(GOLD) - self._cost(cube)
            case ["tokens", amount]:
                price = present_effect(position).prices[int(amount) - 1]
                return sum(self._tokens[: int(amount)]) - price * self._denier
            case ["convert", number, paid]:
                return self._residence(int(number)) - self._cost(paid)
        return 0  # skip

    def _gain(self, cubes: str) -> float:
        return _worth_of_cubes(cubes, self._held, self._last_use, spending=False)

    def _cost(self, cubes: str) -> float:
        return _worth_of_cubes(cubes, self._held, self._last_use, spending=True)

    def _shortfall(self) -> int:
        """Returns how many cubes are lacking for the nearest card in hand."""
        quotes = self._rules.prices(self._held).quotes
        return min(quotes[card].short for card in self._position.hands[self._position.turn])

    def _takes_castle_lead(self) -> bool:
        position = self._position
        most = max(player.batches for seat, player in position.players.items() if seat != position.turn)
        return self._me.batches == most

    def _building(self, card: str) -> float:
        worth = self._rules.cards[card].points + _RENT_A_ROUND * self._rounds_left
        lawyers = self._rules.lawyers
        if card in lawyers and not self._ending and not any(b.card in lawyers for b in self._position.road):
            worth += _FIRST_LAWYER
        return worth

    def _worker(self, number: int) -> float:
        position = self._position
        building = position.road[number - 1]
        deniers = self._me.deniers - AMOUNTS.fee
        bribe = max(number - (position.provost or number), 0)
        if bribe > min(AMOUNTS.provost_reach, deniers):
            return -AMOUNTS.fee * self._denier
        worth = self._effect(self._rules.cards[building.card].primary, deniers - bribe)
        if building.owner and building.owner != position.turn:
            worth -= _OWNERS_SHARE / self._rivals
        return worth - (AMOUNTS.fee + bribe) * self._denier

    def _effect(self, effect: Effect | None, deniers: int) -> float:
        """Returns the best use of an effect with the present goods."""
        if effect is None:
            return 0
        if effect.effect == "gain":
            return self._gain(effect.cubes) + effect.deniers * self._denier
        offers = [(n, price * self._denier) for n, price in enumerate(effect.prices, 1) if price <= deniers]
        match effect.effect:
            case "buy":
                cube = max(map(self._gain, PLAIN))
                uses = [amount * cube - price for amount, price in offers]
            case "gold":
                uses = [self._gain(GOLD * amount) - price for amount, price in offers]
            case "tokens":
                uses = [sum(self._tokens[:amount]) - price for amount, price in offers]
            case "convert":
                payments = quote(effect.cubes, self._held).payments[:1]
                numbers = convertible(self._position)
                uses = [self._residence(number) - self._cost(paid) for paid in payments for number in numbers]
            case _:
                reward = self._gain(GOLD) if effect.effect == "swap" else effect.deniers * self._denier
                uses = [
                    reward - self._cost(cube) for cube, held in zip(PLAIN, self._held, strict=False) if held
                ]
        return max([0.0, *uses])

    def _residence(self, number: int) -> float:
        card = self._rules.cards[self._position.road[number - 1].card]
        opens_prestige = not self._me.residences and not self._ending and bool(self._position.prestige)
        income = (self._denier - _RENT_A_ROUND / 2) * max(self._rounds_left - 1, 0)
        return AMOUNTS.residence_points - card.points + income + opens_prestige * _FIRST_RESIDENCE

    def _provost(self, target: int) -> float:
        position = self._position
        start = position.provost or target
        stake = 0.0
        for building in position.road[min(start, target) : max(start, target)]:
            if building.worker:
                effect = self._rules.cards[building.card].primary
                worth = self._effect(effect, position.players[building.worker].deniers)
                stake += worth if building.worker == position.turn else -worth / self._rivals
        return (stake if target > start else -stake) - abs(target - start) * self._denier


@lru_cache(maxsize=8192)
def _worth_of_cubes(cubes: str, held: Cubes, last_use: bool, *, spending: bool) -> float:
    """Returns the cubes' worth in points. Each further cube of a kind is worth less."""
    *plain, gold = count(cubes)
    if last_use:
        return sum(plain) / AMOUNTS.cubes_a_point + gold
    worth = gold * _GOLD + plain[2] * _STONE_PREMIUM
    for number, have in zip(plain, held, strict=False):
        lowest = have - number if spending else have
        for nth in range(lowest, lowest + number):
            worth += max(_FIRST_CUBE - nth * _EACH_FURTHER_CUBE, 1 / AMOUNTS.cubes_a_point)
    return worth
