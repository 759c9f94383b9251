"""The figures of one table: the fixed amounts, the cards that it uses, and the score."""

from collections.abc import Mapping
from functools import lru_cache, partial
from typing import Final, NamedTuple

from msgspec import Struct

from engine.caylus.cards import Box, Card, Effect
from engine.caylus.cubes import Cubes, quote
from engine.caylus.views import Building, Castle, Player, Quote, Score
from engine.protocol import Action, Seat


class Amounts(Struct, frozen=True):
    """The figures that no card holds. A game's setup has them too, for the pages to quote."""

    workers: int = 4
    hand: int = 3
    start_cubes: str = "FFWW"
    start_deniers: int = 4
    income: int = 2
    fee: int = 1
    """For a worker, a card or a new hand."""
    first_pass: int = 1
    provost_reach: int = 3
    provost_advance: int = 2
    batch: str = "FWS"
    idle_discard: int = 2
    residence_points: int = 1
    residence_income: int = 1
    cubes_a_point: int = 3
    deniers_a_point: int = 3
    # The rules count these in ones, and never read them.
    provost_fee: int = 1
    castle_gold: int = 1
    gold_points: int = 1


AMOUNTS: Final = Amounts()


class PriceList(NamedTuple):
    """What one set of cubes can pay for."""

    quotes: Mapping[str, Quote]
    actions: Mapping[str, tuple[Action, ...]]
    """For each card that can be built, the ways to build it."""
    batches: tuple[Action, ...]


class Rules:
    """What stays the same through one match, worked out once from the box."""

    def __init__(self, box: Box, seats: tuple[Seat, ...], *, advanced: bool, library: bool) -> None:
        self.seats = seats
        self.advanced = advanced
        self.cards = {
            name: card
            for name, card in box.cards.items()
            if (advanced or not card.advanced) and (library or name != "library" or card.kind != "prestige")
        }
        self.neutrals = tuple(name for name in self._of_kind("neutral") if not self.cards[name].last)
        self.last_neutral = next(name for name, card in self.cards.items() if card.last)
        self.deck = tuple(sorted(self._of_kind("building")))
        self.prestige = self._of_kind("prestige")
        covered = AMOUNTS.residence_points * advanced
        self.prestige_gains = {name: self.cards[name].points - covered for name in self.prestige}
        """Each prestige card's points, less those of the residence that it covers."""
        self.lawyers = {
            name for name, card in self.cards.items() if card.primary and card.primary.effect == "convert"
        }

        column = len(seats) - 2
        self.stock = box.stock[column]
        parts = (box.castle.dungeon, box.castle.walls, box.castle.towers)
        self.tokens = tuple(part.points for part in parts for _ in range(part.tokens[column]))
        """The points of every token, in the order that they are taken."""
        full = Castle(*(part.tokens[column] for part in parts))
        self.castles = {left: _castle(full, left) for left in range(len(self.tokens) + 1)}
        """The castle by the number of tokens left."""

        self.clockwise = {seat: seats[index:] + seats[:index] for index, seat in enumerate(seats)}
        """All the seats, from each one on."""
        self.left_of = {seat: order[1] for seat, order in self.clockwise.items()}
        self.prices = lru_cache(maxsize=1024)(partial(_price_list, self.cards))

    def _of_kind(self, kind: str) -> tuple[str, ...]:
        return tuple(name for name, card in self.cards.items() if card.kind == kind)

    def effect(self, building: Building, secondary: bool) -> Effect | None:
        """Returns a building's effect. A worker on a residence came first, so it gets the covered card's."""
        card = self.cards[building.covers or building.card]
        return card.secondary if secondary else card.primary


def _castle(full: Castle, left: int) -> Castle:
    towers = min(left, full.towers)
    walls = min(left - towers, full.walls)
    return Castle(left - towers - walls, walls, towers)


def _price_list(cards: Mapping[str, Card], held: Cubes) -> PriceList:
    quotes = {name: quote(card.cost, held) for name, card in cards.items() if card.kind != "neutral"}
    actions = {
        name: _spelt(f"{'build' if cards[name].kind == 'building' else 'prestige'} {name}", found.payments)
        for name, found in quotes.items()
        if found.payments
    }
    return PriceList(quotes, actions, _spelt("batch", quote(AMOUNTS.batch, held).payments))


@lru_cache(maxsize=4096)
def _spelt(start: str, payments: tuple[str, ...]) -> tuple[Action, ...]:
    return tuple(f"{start} {paid}" for paid in payments)


def score_of(player: Player) -> Score:
    items = (
        sum(player.tokens),
        player.building_points,
        player.prestige_points,
        player.gold,
        (player.food + player.wood + player.stone) // AMOUNTS.cubes_a_point,
        player.deniers // AMOUNTS.deniers_a_point,
    )
    return Score(*items, sum(items))


def final_scores(players: Mapping[Seat, Player]) -> dict[Seat, int]:
    return {seat: score_of(player).total for seat, player in players.items()}


def winners_of(scores: Mapping[Seat, int]) -> tuple[Seat, ...]:
    best = max(scores.values())
    return tuple(seat for seat, score in scores.items() if score == best)
