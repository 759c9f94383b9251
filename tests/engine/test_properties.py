"""What any game must satisfy, on seeded play that mixes sensible and random choices."""

import json
from functools import cache
from random import Random

import msgspec
import pytest

from engine import CHANCE, GAMES, Match, game_type, new_game
from engine.errors import IllegalActionError, MalformedActionError

TABLES = [
    *(("quartier", players, "") for players in (2, 3, 4)),
    *(("caylus", players, rules) for players in (2, 3, 4) for rules in ("beginner", "advanced")),
]


@cache
def played(name, players, rules, seed=0):
    game = new_game(name, players, {"rules": rules} if rules else {})
    rng = Random(f"{name} {players} {rules} {seed}")
    bot = game.bot("greedy", rng)
    match = Match.start(game)
    while (actor := match.state.actor) is not None:
        assert match.length < 20_000, "the game does not end"
        sensible = actor != CHANCE and rng.random() < 0.75
        match = match.play(
            bot.choose(match.state.view(actor)) if sensible else rng.choice(match.state.actions())
        )
    return match


@pytest.fixture(params=TABLES, ids=lambda table: "-".join(map(str, table)))
def match(request):
    return played(*request.param)


def moments(match, every=1):
    return [step.before.state for step in match.backwards()][::every]


def test_every_game_of_the_catalogue_is_covered():
    assert {name for name, _, _ in TABLES} == set(GAMES)


def test_it_is_never_stuck_and_ends_with_winners(match):
    for state in moments(match):
        assert state.actions()
        assert state.view().public.winners is None
    assert not match.state.actions()
    assert set(match.state.view().public.winners) <= set(match.game.seats)
    assert match.state.view().public.winners


def test_every_listed_action_applies_and_leaves_the_old_state_alone(match):
    for state in moments(match, 3):
        before = msgspec.json.encode([state.view(seat) for seat in match.game.seats])
        for action in set(state.actions()):
            after, _ = state.apply(action)
            assert after.actor is None or after.actions()
        assert msgspec.json.encode([state.view(seat) for seat in match.game.seats]) == before


def test_nothing_unlisted_applies(match):
    vocabulary = set(match.actions())
    for state in [match.state, *moments(match, 25)]:
        for action in vocabulary - set(state.actions()):
            with pytest.raises(IllegalActionError):
                state.apply(action)


def test_text_forms_round_trip_however_they_are_typed(match):
    for action in {action for state in moments(match) for action in state.actions()}:
        assert match.game.parse(action) == action
        assert match.game.parse(f"  {action.swapcase().replace(' ', '   ')}\t") == action


@pytest.mark.parametrize("text", ["", "fly A1", "move", "worker 999", "roll roll", "\0", "x" * 9999])
def test_nonsense_is_refused_briefly(match, text):
    with pytest.raises(MalformedActionError) as refusal:
        match.game.parse(text)
    assert len(str(refusal.value)) < 300


def test_a_replay_from_the_stored_setup_matches(match):
    game = game_type(match.game.name).restore(json.loads(json.dumps(match.game.setup())))
    again = Match.replay(game, match.actions())
    for ours, theirs in zip(match.backwards(), again.backwards(), strict=True):
        assert list(ours.events) == list(theirs.events)
        assert all(ours.state.view(seat) == theirs.state.view(seat) for seat in game.seats)


def test_only_the_seat_to_decide_is_told_its_actions(match):
    for state in moments(match, 3):
        assert (state.view().private, tuple(state.view().actions)) == (None, ())
        for seat in match.game.seats:
            assert tuple(state.view(seat).actions) == (tuple(state.actions()) if seat == state.actor else ())


def test_changing_one_seats_secret_changes_nobody_elses_view(match):
    """A draw that gives the same events whatever its outcome is a secret. Replay on with another outcome."""
    game, steps, compared = match.game, list(match.backwards())[::-1], 0
    for index, step in enumerate(steps):
        start = step.before.state
        if start.actor != CHANCE:
            continue
        twins = [a for a in start.actions() if a != step.action and start.apply(a)[1] == step.events]
        if not twins:
            continue
        owner = start.view().public.turn
        other, _ = start.apply(twins[0])
        assert other.view(owner).private != step.state.view(owner).private
        for now, following in zip(steps[index : index + 60], steps[index + 1 :], strict=False):
            for seat in (None, *set(game.seats) - {owner}):
                assert other.view(seat) == now.state.view(seat)
            compared += 1
            if following.action not in other.actions():
                break
            other, events = other.apply(following.action)
            if any(event.reveals and event.args["seat"] == owner for event in [*events, *following.events]):
                break
            assert list(events) == list(following.events)
    assert compared > 20


def test_the_table_offers_only_legal_actions_and_no_path_starts_another(match):
    tabletop = match.game.tabletop
    for state in moments(match, 3):
        if state.actor == CHANCE:
            continue
        public = state.view().public
        offers = tabletop.offers(public)
        assert {offer.action for offer in offers if not offer.secret} <= set(state.actions())
        if not game_type(match.game.name).needs_phones:
            assert {offer.action for offer in offers} >= set(state.actions())
        paths = {offer.path for offer in offers}
        assert not any(path[:length] in paths for path in paths for length in range(1, len(path)))
        if forced := tabletop.forced(public):
            assert list(state.actions()) == [forced]


@pytest.mark.parametrize("level", ["random", "greedy", "expert"])
def test_a_fresh_bot_chooses_legally_at_any_point(match, level):
    for state in moments(match, 23):
        if state.actor != CHANCE:
            assert match.game.bot(level, Random(1)).choose(state.view(state.actor)) in state.actions()
