from collections import Counter

import pytest

from engine import CHANCE, Match, new_game
from engine.quartier.files import default_components
from engine.quartier.game import Race, game_from_position
from engine.quartier.rules.city import City


def at(red="A1", *actions, blue="P16", components=None, **position):
    """Red's turn in a race against blue, after these actions."""
    position = {"pawns": {"red": red, "blue": blue}, "ladders": {"red": 0}, "keys": {"red": "N8"}} | position
    return Match.replay(game_from_position(position, components), actions)


def rolled(square, die, *actions, **position):
    return at(square, "roll", f"die {die}", *actions, **position)


def public(match):
    return match.state.view().public


def red(match):
    return public(match).players["red"]


def squares(match):
    return " ".join(action[5:] for action in match.state.actions() if action.startswith("move"))


def dealt(players=2):
    game = new_game("quartier", players)
    return Match.replay(game, ["first blue", *(f"mission {game.missions[seat][0]}" for seat in game.seats)])


MYSTERY = new_game("quartier", 2).city.mysteries
MYSTERY_SQUARE, BESIDE_IT = "C5", "B5"


def drew(card, *actions, **position):
    return rolled(BESIDE_IT, 1, f"move {MYSTERY_SQUARE}", f"draw {card}", *actions, **position)


def test_the_default_city_is_as_described():
    city = new_game("quartier", 2).city
    cells = Counter(cell.rstrip("?") for row in city.rows for cell in row)
    assert (cells["S"], cells["W"], cells["C"], MYSTERY.bit_count()) == (112, 72, 4, 12)
    assert len(city.zipline_sites) == 44
    assert [tuple(row) for row in zip(*city.rows[::-1], strict=True)] == [tuple(row) for row in city.rows]


@pytest.mark.parametrize(
    ("players", "pawns"),
    [
        (2, {"red": "A1", "blue": "P16"}),
        (3, {"red": "A1", "green": "P1", "blue": "P16"}),
        (4, {"red": "A1", "green": "P1", "blue": "P16", "yellow": "A16"}),
    ],
)
def test_seats_start_in_their_corners_with_two_ladders_and_five_blocks(players, pawns):
    view = public(dealt(players))
    assert view.pawns == pawns
    assert {(player.ladders, player.blocks) for player in view.players.values()} == {(2, (2, 3, 4, 5, 6))}
    assert view.box == (2, 2, 3, 3, 4, 4, 5, 5, 6, 6)


def test_a_mission_comes_from_the_seats_own_deck_and_stays_secret():
    match = Match.replay(new_game("quartier", 2), ["first red"])
    assert [action[8:] for action in match.state.actions()] == list(match.game.missions["red"])
    key = match.game.missions["red"][3]
    match = match.play(f"mission {key}")
    assert match.state.view("red").private.key == key
    assert key not in repr((match.state.view("blue"), match.events))


def test_blocks_are_set_up_three_then_two_in_turn_order():
    match, placers = dealt(3), []
    while public(match).phase == "setup":
        placers.append(match.state.actor)
        match = match.play(match.state.actions()[0])
    order = ("blue", "red", "green")
    assert placers == [seat for count in (3, 2) for seat in order for _ in range(count)]
    assert Counter(public(match).blocks.values()) == dict.fromkeys(range(2, 7), 3)
    assert (match.state.actor, public(match).round) == ("blue", 1)


def test_a_block_needs_a_free_white_building_and_may_cover_a_key():
    match = dealt().play("block 4 B2")
    city = match.game.city
    sites = {action.split()[2] for action in match.state.actions()}
    whites = {
        f"{chr(65 + x)}{y + 1}"
        for y, row in enumerate(city.rows)
        for x, cell in enumerate(row)
        if cell == "W"
    }
    assert sites == whites - {"B2"}
    assert "O2" in sites
    assert {action.split()[1] for action in match.state.actions()} == set("2356")


@pytest.mark.parametrize(
    ("start", "die", "ladders", "expected"),
    [
        ("A1", 3, 0, "A2 A3 A4 B1 C1 D1"),
        ("A1", 2, 0, "A2 A3 B1 B2 C1"),
        ("E5", 5, 0, "A4 A5 B5 C4 C5 C7 C8 D2 D3 D4 D5 D6 D7 E3 E4 E6 E7 F3 F4 F5 F6 G3 G4 G5 H5"),
        ("G5", 3, 0, "H5 I5"),
        ("G5", 1, 1, "F5 G4 G6 H5"),
        ("G7", 4, 0, "F6 F7 G6"),
        ("G7", 6, 0, "E6 F6 F7 G6 G8 H7"),
    ],
)
def test_where_a_roll_may_end(start, die, ladders, expected):
    assert squares(rolled(start, die, ladders={"red": ladders})) == expected


@pytest.mark.parametrize(("die", "reached"), [(2, False), (3, False), (4, True), (5, False), (6, True)])
def test_climbing_onto_a_block_costs_its_height_and_an_even_die(die, reached):
    assert ("B2" in squares(rolled("B1", die, blocks={"B2": 3})).split()) == reached


@pytest.mark.parametrize("die", range(1, 7))
def test_coming_down_needs_an_odd_die(die):
    assert ("B1" in squares(rolled("B2", die)).split()) == (die % 2 == 1)


def test_a_pawn_is_passed_through_but_not_stopped_on():
    assert squares(rolled("A1", 3, blue="B1")) == "A2 A3 A4 C1 D1"


def test_a_ladder_is_spent_only_when_the_square_needs_it():
    match = rolled("B1", 1, blocks={"B2": 6}, ladders={"red": 2})
    assert red(match.play("move B2")).ladders == 1
    assert red(match.play("move C1")).ladders == 2


def test_one_ladder_a_move_at_most():
    match = rolled("B1", 2, blocks={"B2": 6, "B3": 6}, ladders={"red": 2})
    assert "B2" in public(match).ladder_moves
    assert "B3" not in squares(match).split()


@pytest.mark.parametrize(("start", "end"), [("C2", "E2"), ("E2", "C2")])
def test_a_zipline_costs_one_both_ways(start, end):
    assert end not in squares(rolled(start, 1)).split()
    assert end in squares(rolled(start, 1, ziplines=[["C2", "E2"]], blocks={"C2": 6})).split()


def test_staying_is_refused_on_a_square_that_may_hold_a_rivals_key():
    assert "stay" in rolled("A1", 1).state.actions()
    assert "stay" not in rolled("E5", 1).state.actions()
    assert "stay" in rolled("E5", 1, found=["blue"]).state.actions()


def test_nobody_is_made_to_spend_a_ladder_or_a_card_to_leave_a_rivals_square():
    blocks = {"B15": 2, "B14": 6, "C15": 6}
    match = rolled("B15", 2, blocks=blocks, ladders={"red": 1}, cards={"red": ["booster"]})
    assert (public(match).moves, "A15" in public(match).ladder_moves) == ((), True)
    assert "stay" in match.state.actions()


def test_ones_own_deck_and_that_of_an_empty_seat_allow_staying():
    assert "stay" in rolled("O2", 1).state.actions()
    assert "stay" in rolled("B2", 1).state.actions()


def test_crossing_the_key_does_nothing():
    assert red(rolled("A1", 3, "move D1", keys={"red": "C1"})).found is None


def test_the_key_brings_a_zipline_and_a_block_from_each_rival_to_the_left():
    pawns = {"red": "A1", "green": "P1", "blue": "P16"}
    match = rolled("A1", 2, "move B2", pawns=pawns, keys={"red": "B2"})
    assert (red(match).found, red(match).zipline, match.can_undo) == ("B2", "held", False)
    assert match.state.actor == "green"
    assert "block 6 B2" not in match.state.actions()
    match = match.play("block 6 C2")
    assert match.state.actor == "blue"
    match = match.play("block 6 B3")
    assert (public(match).box.count(6), match.state.actor, public(match).phase) == (0, "green", "roll")


def with_whites(*whites):
    """The default game, with a printed 2 for every other white building."""
    default = default_components()
    rows = [
        [cell if f"{chr(65 + x)}{y}" in whites else cell.replace("W", "2") for x, cell in enumerate(row)]
        for y, row in enumerate(default.city.rows, 1)
    ]
    return default._replace(city=City(rows))


def with_box(**box):
    return default_components()._replace(box=default_components().box._replace(**box))


@pytest.mark.parametrize("components", [with_box(spares=()), with_whites("B2", "F6")])
def test_rivals_skip_with_an_empty_box_or_no_free_white_building(components):
    match = rolled("A1", 2, "move B2", keys={"red": "B2"}, components=components)
    assert [event.code for event in match.events] == ["moved", "key_found", "block_skipped"]
    assert (match.state.actor, public(match).phase) == ("blue", "roll")


def test_the_last_free_white_building_takes_a_block_though_a_zipline_ends_there():
    position = {"keys": {"red": "B2"}, "ziplines": [["C2", "E2"]], "components": with_whites("B2", "C2")}
    match = rolled("A1", 2, "move B2", **position)
    assert match.state.actions() == tuple(f"block {height} C2" for height in range(2, 7))


def test_a_set_up_ends_early_when_the_white_buildings_run_out():
    game = Race(("red", "blue"), with_whites("B2"))
    match = Match.replay(game, [*dealt().actions(), "block 3 B2"])
    assert (match.state.actor, public(match).phase, red(match).blocks) == ("blue", "roll", ())


def test_a_key_on_a_mystery_square_draws_after_the_rivals_blocks():
    match = rolled(BESIDE_IT, 1, f"move {MYSTERY_SQUARE}", keys={"red": MYSTERY_SQUARE})
    assert (match.state.actor, public(match).phase) == ("blue", "answer")
    match = match.play("block 2 B2")
    assert (public(match).phase, public(match).turn) == ("draw", "red")


@pytest.mark.parametrize(("card", "sites"), [("tailwind3", 0), ("second_wind", 44)])
def test_a_new_zipline_waits_for_a_later_turn(card, sites):
    steps = f"move {MYSTERY_SQUARE}", "block 2 B2", f"draw {card}"
    match = rolled(BESIDE_IT, 1, *steps, keys={"red": MYSTERY_SQUARE})
    assert sum(action.startswith("zipline") for action in match.state.actions()) == sites


def test_a_zipline_is_placed_once_before_or_after_the_roll():
    before, after = at(zipline_held=["red"]), rolled("A1", 1, zipline_held=["red"])
    for match in (before, after):
        assert sum(action.startswith("zipline") for action in match.state.actions()) == 44
        match = match.play("zipline E2 C2")
        assert public(match).ziplines == (("C2", "E2"),)
        assert match.state.actor == "red"
        assert not any(action.startswith("zipline") for action in match.state.actions())
    assert "zipline C2 E2" not in at(zipline_held=["red"], ziplines=[["C2", "E2"]]).state.actions()


def test_the_door_opens_on_a_six_with_the_key_from_next_to_it():
    won = rolled("H7", 6, "move H8", found=["red"])
    assert (public(won).winners, won.state.actor) == (("red",), None)
    for refused in (
        rolled("H7", 6),
        rolled("H7", 5, found=["red"], ladders={"red": 2}),
        rolled("H7", 4, "play booster", found=["red"], cards={"red": ["booster"]}),
        rolled("G7", 6, found=["red"], ladders={"red": 2}),
    ):
        assert not {"H8", "I8", "H9", "I9"} & set(squares(refused).split())


def test_being_slowed_does_not_shut_the_door():
    assert "move H8" in rolled("H7", 6, found=["red"], slowed=["red"]).state.actions()


def test_ending_on_a_mystery_square_draws_from_the_deck_of_24():
    match = rolled(BESIDE_IT, 1, f"move {MYSTERY_SQUARE}")
    assert match.state.actor == CHANCE
    pairs = [
        "tailwind3",
        "tailwind4",
        "second_wind",
        "hack",
        "jammer",
        "blackout",
        "patrol",
        "smog",
        "pickpocket",
    ]
    assert Counter(action[5:] for action in match.state.actions()) == dict.fromkeys(pairs, 2) | {
        "ladder": 3,
        "booster": 3,
    }
    assert rolled(MYSTERY_SQUARE, 1, "stay").state.actor == "blue"


@pytest.mark.parametrize("number", [3, 4])
def test_a_tailwind_is_a_move_as_if_rolled(number):
    assert squares(drew(f"tailwind{number}")) == squares(rolled(MYSTERY_SQUARE, number))


def test_a_tailwind_may_use_a_ladder_and_draws_no_card():
    match = drew("tailwind4", "move F6", ladders={"red": 1})
    assert (match.state.actor, red(match).ladders) == ("blue", 0)


def test_a_tailwind_may_reach_the_key_and_still_draws_no_card():
    match = drew("tailwind4", "move F6", "block 2 B2", ladders={"red": 1}, keys={"red": "F6"})
    assert (red(match).found, match.state.actor, public(match).phase) == ("F6", "blue", "roll")


def test_a_tailwind_is_no_roll_so_it_is_neither_slowed_nor_boosted():
    match = drew("tailwind3", slowed=["red"], cards={"red": ["booster", "hack"]})
    assert public(match).points == 3
    assert not any(action.startswith("play") for action in match.state.actions())


def test_a_second_wind_allows_another_kept_card():
    steps = "play jammer blue", "roll", "die 1", f"move {MYSTERY_SQUARE}", "draw second_wind"
    assert (
        "play blackout blue" in at(BESIDE_IT, *steps, cards={"red": ["jammer", "blackout"]}).state.actions()
    )


def test_a_second_wind_is_another_turn():
    match = drew("second_wind")
    assert (match.state.actor, match.state.actions()) == ("red", ("roll",))


def test_ladders_are_gained_and_picked():
    assert red(drew("ladder")).ladders == 1
    assert red(drew("pickpocket", ladders={"red": 2})).ladders == 1
    assert red(drew("pickpocket")).ladders == 0


def test_a_patrol_costs_one_turn():
    match = drew("patrol", "roll", "die 1", "stay")
    assert match.state.actor == "blue"
    assert match.play("roll").play("die 1").play("stay").state.actor == "red"


@pytest.mark.parametrize(("die", "points"), [(1, 1), (2, 1), (3, 1), (6, 4)])
def test_smog_takes_two_points_from_the_next_roll_only(die, points):
    match = drew("smog", "roll", "die 1", "stay", "roll", f"die {die}")
    assert (public(match).roll, public(match).points) == (die, points)
    assert not red(match.play("stay")).slowed


def test_a_kept_card_shows_only_as_a_count():
    match = drew("hack")
    assert (match.state.view("red").private.cards, red(match).cards) == (("hack",), 1)
    assert "hack" not in repr((match.state.view("blue"), match.events))


def test_a_booster_adds_after_the_slowing_and_keeps_the_parity():
    match = rolled("A1", 1, "play booster", cards={"red": ["booster"]}, slowed=["red"])
    assert squares(match) == "A2 A3 A4 B1 C1 D1"
    assert public(match).discards == ("booster",)


def test_a_hack_rolls_again_and_one_card_a_turn_is_all():
    match = rolled("A1", 6, "play hack", "die 1", cards={"red": ["hack", "hack", "booster"]})
    assert match.state.actions() == ("move A2", "move B1", "stay")


def test_a_hacked_roll_is_still_slowed_and_may_open_the_door():
    match = rolled("H7", 1, "play hack", "die 6", cards={"red": ["hack"]}, slowed=["red"], found=["red"])
    assert (public(match).points, "move H8" in match.state.actions()) == (4, True)


def test_a_card_before_the_roll_is_the_turns_only_one():
    match = at("A1", "play jammer blue", cards={"red": ["jammer", "blackout", "booster"]})
    assert match.state.actions() == ("roll",)
    assert match.play("roll").play("die 1").state.actions() == ("move A2", "move B1", "stay")


def test_jammer_and_blackout_come_before_the_roll_and_name_a_rival():
    cards = {"red": ["jammer", "blackout", "booster"]}
    assert set(at(cards=cards).state.actions()) == {"roll", "play jammer blue", "play blackout blue"}
    assert [a for a in rolled("A1", 1, cards=cards).state.actions() if "play" in a] == ["play booster"]
    assert public(at("A1", "play jammer blue", cards=cards)).players["blue"].slowed
    assert at("A1", "play blackout blue", "roll", "die 1", "stay", cards=cards).state.actor == "red"


def test_penalties_do_not_stack_and_a_missed_turn_keeps_a_slowing():
    turn = ("roll", "die 1", "stay")
    penalties = {"cards": {"red": ["blackout", "jammer"]}, "slowed": ["blue"], "misses_turn": ["blue"]}
    match = at("A1", "play blackout blue", *turn, "play jammer blue", *turn, "roll", "die 6", **penalties)
    assert (match.state.actor, public(match).points) == ("blue", 4)


def test_an_empty_deck_is_rebuilt_from_the_discards():
    match, draws = at(BESIDE_IT), 0
    while not any(event.code == "deck_rebuilt" for event in match.events):
        assert match.length < 2000
        actions = match.state.actions()
        draws += public(match).phase == "draw"
        wanted = ("roll", "die 1", f"move {MYSTERY_SQUARE}", f"move {BESIDE_IT}", "stay", actions[0])
        match = match.play(next(action for action in wanted if action in actions))
    assert draws == 24
    assert (len(match.state.actions()), red(match).cards, public(match).discards) == (15, 9, ())
