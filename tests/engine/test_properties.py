"""The built-in games pass the suite that an outside game imports, at every table."""

from functools import cache

import pytest

from engine import MalformedActionError, game_names, game_type, new_game
from engine.catalogue import check_opening
from engine.properties import PROPERTIES, a_secret_draw_changes_nobody_elses_view, sample_match

TABLES = [
    *(("quartier", players, "") for players in (2, 3, 4)),
    *(("caylus", players, rules) for players in (2, 3, 4) for rules in ("beginner", "advanced")),
]


@cache
def played(name, players, rules):
    game = new_game(name, players, {"rules": rules} if rules else {})
    return sample_match(game, f"{name} {players} {rules} 0")


@pytest.fixture(params=TABLES, ids=lambda table: "-".join(map(str, table)))
def match(request):
    return played(*request.param)


def test_every_game_of_the_catalogue_is_covered():
    assert {name for name, _, _ in TABLES} == set(game_names())


@pytest.mark.parametrize("check", [p for p in PROPERTIES if p is not a_secret_draw_changes_nobody_elses_view])
def test_the_property_holds(match, check):
    check(match)


def test_there_are_secrets_and_they_change_nobody_elses_view(match):
    assert a_secret_draw_changes_nobody_elses_view(match) > 20


def test_it_would_be_admitted_as_an_outside_game_and_somebody_wins(match):
    check_opening(game_type(match.game.name), len(match.game.seats))
    assert match.state.view().public.winners


@pytest.mark.parametrize("text", ["", "fly A1", "move", "worker 999", "roll roll", "\0", "x" * 9999])
def test_nonsense_is_refused_briefly(match, text):
    with pytest.raises(MalformedActionError) as refusal:
        match.game.parse(text)
    assert len(str(refusal.value)) < 300
