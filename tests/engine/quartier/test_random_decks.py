"""Any deck that is accepted passes the property suite, and cannot keep a race from ending."""

from itertools import product
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import CHANCE, LumiboardError
from engine.properties import PROPERTIES, sample_match
from engine.protocol import SEATING
from engine.quartier import Race
from engine.quartier.files import check_deck, default_components
from engine.quartier.rules.city import City
from engine.selfplay import play_game

AMOUNTS = {
    "move": (1, 6),
    "extra_turn": (None,),
    "reroll": (None,),
    "ladders": (-9, -1, 2),
    "points": (1, 9),
    "slow": (1, 9),
    "skip": (1, 9),
}
DEFAULT = default_components()
ALL_MYSTERY = City([[cell if cell == "C" else cell[0] + "?" for cell in row] for row in DEFAULT.city.rows])


def sensible_cards():
    for effect, keep, target in product(AMOUNTS, (None, "before_roll", "after_roll"), ("self", "rival")):
        for amount in AMOUNTS[effect]:
            card = {"name": "Own", "effect": effect, "amount": amount, "keep": keep, "target": target}
            try:
                check_deck({"own": {"count": 1, **card}})
            except LumiboardError:
                continue
            yield card


CARDS = list(sensible_cards())


def race(players, cards, city=DEFAULT.city):
    deck, defined = check_deck(
        {f"card{n}": {"count": count, **card} for n, (card, count) in enumerate(cards)}
    )
    return Race(SEATING[players], DEFAULT._replace(city=city, deck=deck, cards=defined))


def check(game, seed):
    match = sample_match(game, seed)
    for holds in PROPERTIES:
        holds(match)
    return match


@settings(max_examples=10, deadline=None, derandomize=True, database=None)
@given(
    st.integers(2, 4),
    st.lists(st.tuples(st.sampled_from(CARDS), st.integers(0, 5)), max_size=12),
    st.integers(),
)
def test_a_random_deck_passes_the_property_suite(players, cards, seed):
    check(race(players, cards), seed)


def test_the_coach_ranks_every_card_and_its_review_adds_up():
    game = race(3, [(card, 1) for card in Random(1).sample(CARDS, 40)], ALL_MYSTERY)
    match, phases = check(game, 1), set()
    for step in match.backwards():
        state = step.before.state
        plays = {action for action in state.actions() if action.startswith("play")}
        if state.actor != CHANCE and plays:
            phases.add(state.view().public.phase)
            advised = {advice.action for advice in game.coach.advise(state.view(state.actor))}
            assert plays <= advised <= set(state.actions())
    assert phases == {"roll", "move", "aim"}
    for journey in game.coach.review(match.actions()).players.values():
        spent = journey.turns[-1] + journey.luck[-1] + journey.choice[-1] + journey.rivals[-1]
        assert journey.distance[0] - spent == pytest.approx(journey.distance[-1], abs=0.05)


@pytest.mark.parametrize("level", ["greedy", "expert"])
def test_no_card_stalls_a_race_though_it_is_the_whole_deck_and_every_move_draws(level):
    for number, card in enumerate(CARDS):
        game = race(2, [(card, 20)], ALL_MYSTERY)
        assert play_game(game, dict.fromkeys(game.seats, level), number, max_decisions=3000).winners, card
