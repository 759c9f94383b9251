"""Cards of an owner's own: how they are read, and what they do."""

import json

import pytest

from engine import LumiboardError, Match, new_game
from engine.quartier.files import check_deck, default_components
from engine.quartier.game import game_from_position, restore

ISSUED = {
    "tailwind3": (2, None, "move", 3, "self"),
    "tailwind4": (2, None, "move", 4, "self"),
    "second_wind": (2, None, "extra_turn", 0, "self"),
    "ladder": (3, None, "ladders", 1, "self"),
    "booster": (3, "after_roll", "points", 2, "self"),
    "hack": (2, "after_roll", "reroll", 0, "self"),
    "jammer": (2, "before_roll", "slow", 2, "rival"),
    "blackout": (2, "before_roll", "skip", 1, "rival"),
    "patrol": (2, None, "skip", 1, "self"),
    "smog": (2, None, "slow", 2, "self"),
    "pickpocket": (2, None, "ladders", -1, "self"),
}
DECK = """booster = 3

[turbo]
count = 3
name = { fr = "Fusée", en = "Rocket" }
keep = "after_roll"
effect = "points"
amount = 3

[vol_a_la_tire]
count = 2
name = "Vol à la tire"
effect = "ladders"
amount = -1
target = "rival"
picture = \"""
.#.
#w#
\"""
"""
TO_THE_MYSTERY = ("roll", "die 1", "move C5", "draw own")
IDLE = ("roll", "die 1", "stay")
THREE = {"red": "B5", "green": "P1", "blue": "P16"}


def game_with(tmp_path, text, encoding="utf-8"):
    (tmp_path / "deck.toml").write_text(text, encoding=encoding, newline="")
    return new_game("quartier", 2, files={"deck": tmp_path / "deck.toml"})


def played(card, *actions, **position):
    """Red's turn from B5, with a deck of one card of the owner's. Red holds it if it is one to keep."""
    deck, cards = check_deck({"own": {"count": 4, "name": "Own", **card}})
    hand = {"red": ["own"] if card.get("keep") else []}
    position = {"pawns": {"red": "B5", "blue": "P16"}, "cards": hand} | position
    return Match.replay(
        game_from_position(position, default_components()._replace(deck=deck, cards=cards)), actions
    )


def public(match):
    return match.state.view().public


def test_the_built_in_cards_never_change_as_stored_matches_only_count_them():
    _, _, deck, _, cards = default_components()
    assert {c.id: (deck[c.id], c.keep, c.effect, c.amount, c.target) for c in cards.values()} == ISSUED
    setup = new_game("quartier", 2).setup()
    assert restore({key: value for key, value in setup.items() if key != "cards"}).setup() == setup


def test_a_deck_mixes_counts_and_definitions_and_is_stored_with_the_match(tmp_path):
    setup = game_with(tmp_path, DECK).setup()
    assert setup["deck"] == {"booster": 3, "turbo": 3, "vol_a_la_tire": 2}
    assert setup["cards"]["vol_a_la_tire"] == {
        "name": {"en": "Vol à la tire", "fr": "Vol à la tire"},
        "keep": None,
        "effect": "ladders",
        "amount": -1,
        "target": "rival",
        "picture": [".#.", "#w#"],
    }
    assert restore(json.loads(json.dumps(setup))).setup() == setup


def test_a_built_in_cards_heading_may_be_given_a_new_meaning(tmp_path):
    game = game_with(tmp_path, DECK.replace("booster = 3", "").replace("turbo", "smog"))
    assert restore(game.setup()).components.cards["smog"].effect == "points"


@pytest.mark.parametrize(
    ("clean", "typed", "encoding"),
    [
        ("\n", "\r\n", "cp1252"),
        ("\n", "\r", "utf-16"),
        ('"after_roll"', '"After roll"', "utf-8-sig"),
        ("amount = 3", 'Amount = "+3"', "utf-8"),
        ("amount = -1", "amount = -1.0", "utf-8"),
        ("vol_a_la_tire", '"Vol à la tire"', "utf-8"),
        ("fr =", "FR =", "utf-8"),
        ("booster = 3", "[Booster]\ncount = 3", "utf-8"),
    ],
)
def test_a_deck_as_people_type_it_reads_like_the_clean_one(tmp_path, clean, typed, encoding):
    assert (
        game_with(tmp_path, DECK.replace(clean, typed), encoding).setup() == game_with(tmp_path, DECK).setup()
    )


@pytest.mark.parametrize(
    ("clean", "typed", "cause"),
    [
        ('"after_roll"', "“After roll”", "line 6. It has a curly quote"),
        ("amount = -1", "amount = –1", "line 14. It has a dash for a minus"),
        ("vol_a_la_tire", "Vol à la tire", "line 10. A heading"),
        ("fr =", "fr\u00a0=", "line 5. It has a no-break space"),
    ],
)
def test_a_deck_that_is_not_toml_gets_its_line_and_cause(tmp_path, clean, typed, cause):
    with pytest.raises(LumiboardError, match=cause):
        game_with(tmp_path, DECK.replace(clean, typed))


@pytest.mark.parametrize(
    ("fields", "wrong"),
    [
        ({"effect": "fly"}, "effect"),
        ({"effect": "move"}, "amount"),
        ({"effect": "move", "amount": 7}, "amount"),
        ({"effect": "move", "amount": True}, "amount"),
        ({"effect": "move", "amount": 2, "target": "rival"}, "target"),
        ({"effect": "ladders", "amount": 0}, "amount"),
        ({"effect": "extra_turn", "amount": 2}, "amount"),
        ({"effect": "extra_turn", "keep": True}, "keep"),
        ({"effect": "reroll"}, "keep"),
        ({"effect": "reroll", "keep": "before_roll"}, "keep"),
        ({"effect": "points", "amount": 2}, "keep"),
        ({"effect": "skip", "amount": 1000}, "amount"),
        ({"effect": "skip", "amount": 1, "keep": "before_roll"}, "target"),
        ({"effect": "skip", "amount": 1, "target": "all"}, "target"),
        ({"effect": "extra_turn", "name": "\x1b[2J"}, "name"),
        ({"effect": "extra_turn", "name": {"de": "Zug"}}, "name"),
        ({"effect": "extra_turn", "count": 21}, "count"),
        ({"effect": "extra_turn", "picture": "## #"}, "picture"),
        ({"effect": "extra_turn", "picture": ["#x"]}, "picture"),
        ({"effect": "extra_turn", "colour": "red"}, "colour"),
        ({"effect": "extra_turn", "hack": 2}, "hack.*top"),
    ],
)
def test_nonsense_is_refused_by_card_and_field(fields, wrong):
    with pytest.raises(LumiboardError, match=f"^Card own: .*{wrong}"):
        check_deck({"own": {"count": 1, "name": "Own"} | fields})


def test_a_card_that_acts_at_once_on_a_rival_lets_its_drawer_choose():
    card = {"effect": "slow", "amount": 4, "target": "rival"}
    match = played(card, *TO_THE_MYSTERY, pawns=THREE)
    assert (match.state.actor, match.state.actions()) == ("red", ("play own green", "play own blue"))
    after = public(Match.replay(match.game, [*match.actions(), "play own green", "roll", "die 6"]))
    assert (after.turn, after.points, after.discards) == ("green", 2, ("own",))
    assert public(played(card, *TO_THE_MYSTERY)).players["blue"].slowing == 4


@pytest.mark.parametrize("turns", [1, 3])
def test_skip_costs_its_amount_in_turns(turns):
    match = played({"effect": "skip", "amount": turns}, *TO_THE_MYSTERY, *IDLE * turns)
    assert match.state.actor == "blue"
    assert Match.replay(match.game, [*match.actions(), *IDLE]).state.actor == "red"


@pytest.mark.parametrize(("amount", "points"), [(1, 4), (3, 3)])
def test_of_two_slowings_the_heavier_stands(amount, points):
    card = {"effect": "slow", "amount": amount, "target": "rival", "keep": "after_roll"}
    match = played(card, "roll", "die 1", "play own blue", "stay", "roll", "die 6", slowed=["blue"])
    assert public(match).points == points


@pytest.mark.parametrize(("amount", "left"), [(3, 5), (-1, 1), (-5, 0)])
def test_ladders_are_gained_or_lost_down_to_none(amount, left):
    assert (
        public(played({"effect": "ladders", "amount": amount}, *TO_THE_MYSTERY)).players["red"].ladders
        == left
    )


def test_points_played_before_the_roll_go_to_that_roll_only():
    card = {"effect": "points", "amount": 3, "keep": "before_roll"}
    assert public(played(card, "play own", "roll", "die 2", slowed=["red"])).points == 4
    assert public(played(card, "play own", *IDLE, "roll", "die 2")).points == 2


def test_a_kept_move_is_made_at_once_and_the_turn_goes_on():
    card = {"effect": "move", "amount": 1}
    before = public(played(card | {"keep": "before_roll"}, "play own", "move C5"))
    assert (before.turn, before.phase, before.pawns["red"]) == ("red", "roll", "C5")
    after = public(
        played(card | {"keep": "after_roll"}, "roll", "die 5", "play own", "move C5", slowed=["red"])
    )
    assert (after.turn, after.phase, after.roll, after.points, after.tailwind) == ("red", "move", 5, 3, False)


def test_a_key_found_by_a_kept_move_brings_its_zipline_for_a_later_turn():
    card, steps = (
        {"effect": "move", "amount": 1, "keep": "before_roll"},
        ("play own", "move A5", "block 2 B2"),
    )
    assert played(card, *steps, keys={"red": "A5"}).state.actions() == ("roll",)
    assert "zipline C2 E2" in played(card, *steps, *IDLE * 2, keys={"red": "A5"}).state.actions()


def test_a_cards_six_does_not_open_the_door():
    position = {"pawns": {"red": "H7", "blue": "P16"}, "found": ["red"]}
    match = played({"effect": "move", "amount": 6, "keep": "before_roll"}, "play own", **position)
    assert "move H8" not in match.state.actions()
    assert match.game.tabletop.explain(public(match), "H8").code == "needs_die"


def test_a_kept_extra_turn_follows_this_one():
    card = {"effect": "extra_turn", "keep": "before_roll"}
    assert [played(card, "play own", *IDLE * turns).state.actor for turns in (1, 2)] == ["red", "blue"]


def test_the_menu_lists_a_built_in_card_that_only_a_position_holds():
    match = played({"effect": "extra_turn"}, cards={"red": ["jammer"]})
    assert "play jammer blue" in [offer.action for offer in match.game.tabletop.offers(public(match))]
