"""The quick set-up, the easing door, the kept city and the order of finishing."""

from collections import Counter
from itertools import combinations
from math import dist
from random import Random
from statistics import fmean

import pytest

from benchmarks.ziplines import presses_for, ziplines_placed
from engine import CHANCE, IllegalActionError, LumiboardError, MalformedActionError, Match, new_game
from engine.catalogue import options_of
from engine.properties import PROPERTIES, sample_match
from engine.protocol import SEATING
from engine.quartier import GAME_TYPE, Race, game_from_position
from engine.quartier.files import check_deck, default_components
from engine.quartier.rules.city import CENTRE_SQUARES, City
from engine.squares import INDEX, NAMES

QUICK, EASING = {"setup": "quick"}, {"door": "easing"}
DEFAULT = default_components()


def public(match):
    return match.state.view().public


def codes(match):
    return [event.code for step in match.since(None) for event in step.events]


def until_a_decision(game, seed=0):
    match, rng = Match.start(game), Random(seed)
    while match.state.actor == CHANCE:
        match = match.play(rng.choice(match.state.actions()))
    return match


def with_whites(whites):
    cells = ["C" if name in CENTRE_SQUARES else "W" if name in whites else "S" for name in NAMES]
    return DEFAULT._replace(city=City([cells[row * 16 :][:16] for row in range(16)]))


def quarter(square):
    row, column = divmod(INDEX[square], 16)
    return row // 8, column // 8


def turned(square):
    row, column = divmod(INDEX[square], 16)
    return NAMES[column * 16 + 15 - row]


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_quick_set_up_spreads_every_block_evenly_and_the_first_decision_is_a_roll(players):
    game, layouts = new_game("quartier", players, GAME_TYPE.quick_options), set()
    keys = {key for deck in game.missions.values() for key in deck}
    for seed in range(12):
        match = until_a_decision(game, seed)
        view = public(match)
        assert match.state.actions() == ("roll",)
        assert codes(match) == ["first_player", "blocks_spread", *["mission_drawn"] * players, "race_started"]
        assert Counter(view.blocks.values()) == dict.fromkeys(range(2, 7), players)
        assert view.box == DEFAULT.box.spares and not any(player.blocks for player in view.players.values())
        assert {game.city.cells[INDEX[square]] for square in view.blocks} == {"W"}
        assert not keys & set(view.blocks)
        assert game.tabletop.light_pieces(view) and set(view.spread) == set(view.blocks)
        assert set(game.tabletop.light_pieces(view)) == set(game.tabletop.pieces(view)[: 5 * players])
        counts = Counter(map(quarter, view.blocks)).values()
        assert len(counts) == 4 and max(counts) - min(counts) <= 1
        places = [divmod(INDEX[square], 16) for square in view.blocks]
        assert min(dist(*pair) for pair in combinations(places, 2)) > 1
        layouts.add(frozenset(view.blocks.items()))
    assert len(layouts) > 9


@pytest.mark.parametrize(("players", "turns"), [(2, 2), (4, 1)])
def test_the_spread_city_looks_the_same_from_every_seat(players, turns):
    blocks = seen = public(until_a_decision(new_game("quartier", players, QUICK))).blocks
    for _ in range(turns):
        seen = {turned(square): height for square, height in seen.items()}
    assert seen == blocks


def test_with_three_players_no_quarter_is_likelier_to_be_left_out():
    spreads = Match.replay(new_game("quartier", 3, QUICK), ["first red"]).state.actions()
    groups = Counter(frozenset(action.split()[2:]) for action in spreads)
    assert Counter(frozenset(map(turned, group)) for group in groups.elements()) == groups


@pytest.mark.parametrize(
    ("whites", "blocks"),
    [
        pytest.param({name for name in NAMES if quarter(name) == (0, 0)}, 15, id="all in one quarter"),
        pytest.param({"A1", "B2", "C2", "N2", "D9", "K4", "K12", "P3"}, 6, id="few, with keys and a corner"),
        pytest.param({"B2", "C2"}, 0, id="fewer than the players"),
    ],
)
def test_any_city_gets_whole_sets_of_blocks_while_it_has_room(whites, blocks):
    match = until_a_decision(Race(SEATING[3], with_whites(whites), options=QUICK))
    view = public(match)
    assert view.phase == "roll" and len(view.blocks) == blocks
    assert set(view.blocks) <= whites - {*view.pawns.values()}
    assert set(Counter(view.blocks.values()).values()) <= {3}
    assert codes(match).count("blocks_spread") == bool(blocks)


def test_a_spread_is_no_printed_card_and_no_die():
    game = new_game("quartier", 2, {**QUICK, "draws": "printed"})
    view = public(Match.replay(game, ["first red"]))
    assert (view.phase, view.turn) == ("spread", None)
    assert not game.tabletop.printed_cards(view) and not game.tabletop.die_faces(view)


def test_a_stored_spread_replays_though_chance_would_not_choose_it_now():
    start = Match.replay(new_game("quartier", 2, QUICK), ["first red"])
    assert "spread 6 B2 C2" not in start.state.actions()
    match = start.play("Spread 6  c2 b2")
    assert public(match).blocks == {"B2": 6, "C2": 6}
    # A height that has gone, a taken site, a street, a mystery square, and a block too many.
    for text in ("6 E1 F1", "5 E1 B2", "5 D1 E1", "5 E1 F6", "5 E1 F1 J1"):
        with pytest.raises(IllegalActionError):
            match.play(f"spread {text}")
    for text in ("", "5", "5 E1", "5 E1 E1", "7 E1 F1", "5 E1 Z9", "5 E1 F1 J1 K1 B3"):
        with pytest.raises(MalformedActionError):
            match.play(f"spread {text}")
    with pytest.raises(IllegalActionError):
        Match.replay(new_game("quartier", 2), ["first red", "spread 6 B2 O15"])


def at_the_door(*actions, options=EASING, **position):
    position = {"pawns": {"red": "G8", "blue": "P16"}, "found": ["red"], **position}
    return Match.replay(game_from_position(position, options=options), actions)


def failing(*dice):
    """Red fails with each die, and blue passes its turn after each."""
    return [action for die in dice for action in ("roll", f"die {die}", "stay", "roll", "die 1", "stay")]


def defaults(match):
    return [offer.action for offer in match.game.tabletop.offers(public(match)) if offer.default]


@pytest.mark.parametrize(("options", "numbers"), [(EASING, [6, 5, 4, 3, 2, 1]), ({}, [6] * 6)])
def test_only_an_easing_door_asks_one_less_after_each_failure(options, numbers):
    for failures, number in enumerate(numbers):
        ready = at_the_door(*failing(*[1] * failures), "roll", options=options)
        assert {seat: player.door for seat, player in public(ready).players.items()} == {
            "red": number,
            "blue": 6,
        }
        for die in range(1, 7):
            match = ready.play(f"die {die}")
            view, is_shut = public(match), die < number
            needs = number - (is_shut and bool(options))
            assert (view.door_shut, view.players["red"].door) == (is_shut, needs)
            assert ("move H8" in match.state.actions()) != is_shut
            assert defaults(match) == ["stay"] * is_shut
            shut = [("door_shut", {"seat": "red", "die": die, "needs": needs})] * is_shut
            assert [(event.code, event.args) for event in match.events[1:]] == shut


def test_the_reasons_name_the_players_own_number():
    match = at_the_door(*failing(1), "roll", "die 2")
    explain = match.game.tabletop.explain
    assert explain(public(match), "H8") == ("needs_six", {"square": "H8", "die": 2, "needs": 5})
    assert explain(public(match), "I9") == ("needs_door", {"square": "I9", "needs": 4})


@pytest.mark.parametrize("position", [{"found": []}, {"pawns": {"red": "F8", "blue": "P16"}}])
def test_a_roll_without_the_key_or_away_from_the_door_is_no_failure(position):
    match = at_the_door("roll", "die 2", **position)
    assert not public(match).door_shut and not defaults(match) and "door_shut" not in codes(match)
    assert public(match.play("stay")).players["red"].door == 6


def test_a_reroll_has_the_lower_number_and_extra_points_open_nothing():
    hand = {"red": ["hack", "booster"]}
    assert "move H8" in at_the_door("roll", "die 5", "play hack", "die 5", cards=hand).state.actions()
    boosted = at_the_door("roll", "die 5", "play booster", cards=hand)
    assert "move H8" not in boosted.state.actions() and public(boosted).door_shut


@pytest.mark.parametrize("number", [2, 6])
def test_a_cards_move_neither_enters_nor_counts(number):
    rows = [list(row) for row in DEFAULT.city.rows]
    rows[7][6] = "W?"
    position = {"pawns": {"red": "G7", "blue": "P16"}, "found": ["red"], "door": {"red": number}}
    game = game_from_position(position, DEFAULT._replace(city=City(rows)), options=EASING)
    match = Match.replay(game, ["roll", "die 1", "move G8", "draw tailwind4"])
    assert "move H8" not in match.state.actions() and not defaults(match)
    assert "door_shut" not in codes(match) and public(match.play("stay")).players["red"].door == number


@pytest.mark.parametrize(("square", "default"), [("G9", ["stay"]), ("F8", [])])
def test_a_failed_roll_stays_failed_when_a_kept_card_moves_the_pawn(square, default):
    deck, cards = check_deck(
        {"tram": {"count": 1, "name": "Tram", "keep": "after_roll", "effect": "move", "amount": 6}}
    )
    position = {"pawns": {"red": "G8", "blue": "P16"}, "found": ["red"], "cards": {"red": ["tram"]}}
    game = game_from_position(position, DEFAULT._replace(deck=deck, cards=cards), options=EASING)
    match = Match.replay(game, ["roll", "die 5", "play tram", f"move {square}"])
    assert "move H9" not in match.state.actions() and defaults(match) == default
    assert game.tabletop.explain(public(match), "I9").args["needs"] == 5


@pytest.mark.parametrize("door", [{"red": 0}, {"red": 7}, {"green": 3}])
def test_a_position_with_an_impossible_door_number_is_refused(door):
    with pytest.raises(LumiboardError, match="door"):
        at_the_door(door=door)


def test_a_lower_door_number_needs_the_easing_door():
    with pytest.raises(LumiboardError, match="door=easing"):
        at_the_door(options={}, door={"red": 3})


@pytest.mark.parametrize("level", ["greedy", "expert"])
@pytest.mark.parametrize(("die", "choice"), [(4, "move H8"), (3, "stay")])
def test_a_bot_takes_an_open_door_and_waits_at_a_shut_one(level, die, choice):
    match = at_the_door(*failing(1, 1), "roll", f"die {die}")
    assert match.game.bot(level, Random(0)).choose(match.state.view("red")) == choice


def test_the_coach_counts_the_turns_at_an_easing_door():
    def best(match):
        advice = match.game.coach.advise(match.state.view("red"))[0]
        return advice.action, pytest.approx(advice.turns)

    from_five = 1 + 4 / 6 * (1 + 3 / 6 * (1 + 2 / 6 * (1 + 1 / 6)))
    assert best(at_the_door()) == ("roll", 1 + 5 / 6 * from_five)
    assert best(at_the_door(slowed=["red"])) == ("roll", 1 + 5 / 6 * from_five)
    assert best(at_the_door("roll", "die 2")) == ("stay", from_five)
    assert best(at_the_door("roll", "die 2", cards={"red": ["hack"]})) == ("play hack", from_five - 1)
    assert best(at_the_door(options={})) == ("roll", 6)


def test_in_the_review_the_dice_at_an_easing_door_add_up_to_no_luck():
    def journey(die):
        match = at_the_door(*failing(die)) if die < 6 else at_the_door("roll", "die 6", "move H8")
        return match.game.coach.review(match.actions()).players["red"]

    journeys = [journey(die) for die in range(1, 7)]
    assert fmean(each.luck[-1] for each in journeys) == pytest.approx(0, abs=0.01)
    assert {(each.distance[0], each.choice[-1], each.rivals[-1]) for each in journeys} == {(2.77, 0, 0)}


def won_by_red(**position):
    match = at_the_door("roll", "die 6", **position)
    assert public(match).order == ()
    match = match.play("move H8")
    return match.game.tabletop.finishing_order(public(match))


def test_key_holders_finish_before_the_others_and_each_by_the_way_left():
    pawns = {"red": "G8", "green": "J7", "blue": "P16", "yellow": "K9"}
    order = won_by_red(pawns=pawns, found=["red", "blue", "yellow"], keys={"green": "I7"})
    assert order == ("red", "yellow", "blue", "green")
    order = won_by_red(pawns=pawns, keys={"green": "A15", "blue": "O16", "yellow": "K10"})
    assert order == ("red", "yellow", "blue", "green")


def test_a_tie_at_the_door_goes_to_the_lower_number_and_then_to_the_next_to_play():
    pawns = {"red": "G8", "green": "H7", "blue": "I7", "yellow": "J8"}
    assert won_by_red(pawns=pawns, found=list(pawns), door={"yellow": 4}) == (
        "red",
        "yellow",
        "green",
        "blue",
    )


@pytest.mark.parametrize(
    "game",
    [
        new_game("quartier", 3, {**QUICK, **EASING, "draws": "printed"}),
        new_game("quartier", 2),
        game_from_position({"pawns": {"green": "G8", "blue": "A2"}, "blocks": {"F6": 3}}, options=EASING),
    ],
    ids=["quick", "placed", "position"],
)
def test_a_rematch_keeps_the_blocks_again_and_again_and_nothing_else(game):
    for seed in range(3):
        end = public(sample_match(game, seed))
        rematch = GAME_TYPE.restore(GAME_TYPE.keep_board(game, end).setup())
        match = until_a_decision(rematch, seed)
        view = public(match)
        assert codes(match) == ["first_player", *["mission_drawn"] * len(game.seats), "race_started"]
        assert (view.blocks, view.spread, view.box) == (end.blocks, end.spread, end.box)
        fresh = public(until_a_decision(Race(game.seats, game.components, options=QUICK)))
        assert (view.pawns, view.players, view.deck) == (fresh.pawns, fresh.players, fresh.deck)
        assert (view.phase, view.ziplines, view.discards) == ("roll", (), ())
        assert (rematch.components, options_of(rematch, {})) == (game.components, options_of(game, {}))
        game = rematch
    assert len(view.box) < len(DEFAULT.box.spares)


@pytest.mark.parametrize(
    "damage",
    [
        {"kept": {"blocks": {"A1": 3}, "spread": [], "box": []}},
        {"kept": {"blocks": {"B2": 9}, "spread": [], "box": []}},
        {"kept": {"blocks": {"B2": 3}, "spread": ["C2"], "box": []}},
        {"kept": {"blocks": {"b2": 3}, "spread": ["b2"], "box": []}},
        {"kept": {"blocks": {}, "spread": [], "box": [7]}},
        {"kept": {"blocks": {}}},
        {"options": {"door": "open"}},
    ],
)
def test_a_damaged_setup_is_refused(damage):
    with pytest.raises(LumiboardError):
        GAME_TYPE.restore(new_game("quartier", 2).setup() | damage)


def test_a_game_tells_its_own_options_whatever_the_table_was_set_to():
    told = options_of(new_game("quartier", 2, EASING), QUICK)
    assert told == {"draws": "board", "setup": "placed", "door": "easing"}


def test_a_quick_race_with_an_easing_door_and_its_rematch_have_every_property():
    match = sample_match(new_game("quartier", 3, {**QUICK, **EASING}))
    for each in match, sample_match(GAME_TYPE.keep_board(match.game, public(match))):
        for check in PROPERTIES:
            check(each)


def test_the_ziplines_that_the_expert_would_place_take_six_presses_at_most():
    placed = ziplines_placed("expert", 2, "test")
    assert len(placed) > 3 and max(presses_for(*each) for each in placed) <= 6
