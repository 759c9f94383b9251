"""A survey's counts as the figures that people read. `map report --json` prints them."""

from math import ceil, sqrt
from statistics import NormalDist, fmean

from msgspec import Struct

from engine.protocol import Seat
from engine.quartier import Race
from engine.quartier.analysis.survey import Survey
from engine.squares import Square, by_column

_RISK = 0.05


def wilson(wins: float, games: int, risk: float = _RISK) -> tuple[float, float]:
    """Returns the confidence interval of a win rate."""
    z = NormalDist().inv_cdf(1 - risk / 2)
    middle = (wins + z * z / 2) / (games + z * z)
    half = z * sqrt((wins * (games - wins) / games if games else 0) + z * z / 4) / (games + z * z)
    return abs(middle - half), middle + half


class Rate(Struct, frozen=True):
    """A share of games won, with its confidence interval."""

    wins: int
    games: int
    low: float
    high: float
    """With `low`, the 95% Wilson interval."""

    @classmethod
    def of(cls, wins: int, games: int, risk: float = _RISK) -> "Rate":
        low, high = wilson(wins, games, risk)
        return cls(wins, games, round(low, 4), round(high, 4))

    @property
    def share(self) -> float:
        return self.wins / self.games if self.games else 0.0


class Rounds(Struct, frozen=True):
    """How long the games lasted."""

    mean: float
    min: int
    p10: int
    median: int
    p90: int
    max: int
    games: dict[int, int]
    """How many games took each number of rounds."""


class CardWorth(Struct, frozen=True):
    """What drawing one card is worth. Chance picks the card, so any difference in wins is its doing."""

    name: str
    drawn: int
    played: int | None
    """For a card that is kept."""
    wins: Rate
    """How often the seat that drew it went on to win."""
    worth: float | None
    """That rate less the rate after any draw. None if it was never drawn."""


class Figures(Struct, frozen=True):
    """All that a report says."""

    games: int
    finished: int
    bots: str
    seed: int
    options: dict[str, str]
    corners: dict[Seat, Rate]
    uneven: list[Seat]
    """The seats that win more, or less, than luck can explain."""
    turn_order: list[Rate]
    missions: dict[Seat, dict[Square, Rate]]
    rounds: Rounds
    traffic: dict[Square, int]
    """How many moves ended on each square."""
    blocks: dict[Square, int]
    cards: dict[str, CardWorth]
    """The best first."""
    any_card: Rate


def figures_of(game: Race, survey: Survey, bots: str, seed: int) -> Figures:
    """Works out the figures of a survey in which at least one game has finished."""
    seats, finished, lengths = game.seats, survey.finished, sorted(survey.lengths.elements())
    p10, median, p90 = (lengths[ceil(share * finished) - 1] for share in (0.1, 0.5, 0.9))
    by_length = dict(sorted(survey.lengths.items()))
    # Several seats are judged at once, so each gets its part of the risk of a false alarm.
    strict = {seat: Rate.of(survey.wins[seat], finished, _RISK / len(seats)) for seat in seats}
    any_card = Rate.of(survey.cards_won.total(), survey.cards_drawn.total())
    return Figures(
        games=finished + survey.cut_short,
        finished=finished,
        bots=bots,
        seed=seed,
        options=game.options,
        corners={seat: Rate.of(survey.wins[seat], finished) for seat in seats},
        uneven=[seat for seat, rate in strict.items() if not rate.low <= 1 / len(seats) <= rate.high],
        turn_order=[Rate.of(survey.wins_by_order[place], finished) for place in range(len(seats))],
        missions={
            seat: {
                key: Rate.of(survey.missions_won[seat, key], survey.missions_dealt[seat, key])
                for key in game.missions[seat]
            }
            for seat in seats
        },
        rounds=Rounds(round(fmean(lengths), 2), lengths[0], p10, median, p90, lengths[-1], by_length),
        traffic={square: survey.landings[square] for square in by_column(survey.landings)},
        blocks={square: survey.blocks[square] for square in by_column(survey.blocks)},
        cards=_card_worths(game, survey, any_card),
        any_card=any_card,
    )


def _card_worths(game: Race, survey: Survey, any_card: Rate) -> dict[str, CardWorth]:
    worths = {}
    for card in game.components.cards_in_play():
        wins = Rate.of(survey.cards_won[card.id], survey.cards_drawn[card.id])
        worths[card.id] = CardWorth(
            name=card.name["en"],
            drawn=wins.games,
            played=survey.cards_played[card.id] if card.keep else None,
            wins=wins,
            worth=round(wins.share - any_card.share, 4) if wins.games else None,
        )
    return dict(sorted(worths.items(), key=lambda item: -item[1].wins.share))


def verdict(figures: Figures) -> str:
    if not figures.uneven:
        return "No corner wins more or less often than luck can explain."
    shares = ", ".join(f"{seat} wins {figures.corners[seat].share:.0%}" for seat in figures.uneven)
    return f"The corners are uneven: {shares}, where {1 / len(figures.corners):.0%} would be fair."
