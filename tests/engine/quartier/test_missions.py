"""Missions that are fair in real play."""

from collections import defaultdict
from statistics import fmean

import pytest

from engine import Match
from engine.quartier.analysis.missions import arrivals, make_missions, win_chances
from engine.quartier.files import DATA, default_components, read_components
from engine.quartier.game import game_from_position
from engine.quartier.rules.city import City

DEFAULT = default_components()
FIRST = read_components({"missions": DATA / "first-missions.toml"}).missions


def chances(missions, races=150):
    """By place in the deck, since each colour's deck is red's, turned to its own corner."""
    rounds = defaultdict(list)
    for number in range(races):
        for (seat, key), arrival in arrivals(DEFAULT._replace(missions=missions), number, "test").items():
            rounds[missions[seat].index(key)].append(arrival)
    field = [arrival for each in rounds.values() for arrival in each]
    chance = win_chances(field, field)
    return [fmean(chance[arrival] for arrival in rounds[place]) for place in sorted(rounds)]


def test_four_equal_pawns_share_the_wins():
    assert win_chances([10], [10])[10] == pytest.approx(0.25, abs=0.005)
    assert win_chances([10], [1, 20]) == pytest.approx({1: 0.855, 20: 0.001}, abs=0.005)


def test_trials_tell_the_first_missions_from_fair_ones():
    _, n8, _, l12, _, _ = chances(FIRST)
    assert n8 > 0.3 > 0.2 > l12
    assert all(0.2 < chance < 0.3 for chance in chances(DEFAULT.missions))


def test_the_maker_is_repeatable_and_learns_from_the_cards_and_the_box():
    made = make_missions(DEFAULT, 24)
    assert len({key for deck in made.values() for key in deck}) == 24
    assert made == make_missions(DEFAULT, 24)
    assert made != make_missions(DEFAULT._replace(deck={"pickpocket": 20}), 24)
    assert made != make_missions(DEFAULT._replace(box=DEFAULT.box._replace(ladders=0)), 24)


def test_a_city_of_towers_still_gets_missions():
    towers = City([[cell if cell == "C" else "6" for cell in row] for row in DEFAULT.city.rows])
    assert [len(deck) for deck in make_missions(DEFAULT._replace(city=towers), 12).values()] == [6] * 4


def test_whichever_list_a_positions_key_is_from_the_table_is_offered_the_same():
    def offers(key):
        game = game_from_position({"pawns": {"red": "N7", "blue": "P16"}, "keys": {"red": key}})
        assert key in game.missions["red"]
        public = Match.replay(game, ["roll", "die 1"]).state.view().public
        return repr((game.missions, public, game.tabletop.offers(public)))

    assert len({offers(key) for key in FIRST["red"] + DEFAULT.missions["red"]}) == 1
