"""Each card and ruling. Goods are written as cubes and deniers: ("FFW", 3)."""

import pytest
from msgspec.structs import replace

from engine import CHANCE, Match, new_game
from engine.caylus.cubes import count, spell
from engine.caylus.game import CaylusState
from engine.caylus.position import Position, cubes_of
from engine.caylus.views import Building


def road(*cards):
    """From `park`, `bank red` (its owner) or `bank red blue` (and the worker on it). `-` owns a neutral."""
    buildings = []
    for card, owner, worker in ((*text.split(), None, None)[:3] for text in cards):
        owner = None if owner == "-" else owner
        kind = "neutral" if owner is None else "building"
        buildings.append(Building(card, kind, owner, 2 if card.startswith("small") else 0, worker))
    return tuple(buildings)


def table(*cards, red=("", 0), blue=("", 0), hand=(), rules="advanced", players=2, **fields):
    """Red to act in round 1. With nothing in hand but what is given."""
    game = new_game("caylus", players, {"rules": rules})
    position = Position.before_setup(game.rules)
    position.first, position.phase, position.round = "red", "actions", 1
    position.road = road(*cards or ["park"])
    position.provost = len(position.road) if rules == "advanced" else None
    for seat in game.seats:
        cubes, deniers = {"red": red, "blue": blue}.get(seat, ("", 0))
        food, wood, stone, gold = count(cubes)
        points = sum(game.rules.cards[b.card].points for b in position.road if b.owner == seat)
        position.players[seat] = replace(
            position.players[seat],
            food=food,
            wood=wood,
            stone=stone,
            gold=gold,
            deniers=deniers,
            building_points=points,
        )
    position.set_cards("red", tuple(hand), tuple(card for card in game.rules.deck if card not in hand))
    for name, value in fields.items():
        setattr(position, name, value)
    return Match(game, CaylusState(position))


def play(match, *actions):
    for action in actions:
        match = match.play(action)
    return match


def resolving(*cards, **options):
    """Blue has passed first, so its bonus is behind it, and red passes. Nobody moves the provost."""
    match = table(*cards, passed=("blue",), **options).play("pass")
    while public(match).phase == "provost":
        match = match.play("skip")
    return match


def public(match):
    return match.state.view().public


def goods(match, seat):
    """Without the income of the next round, if that has begun."""
    view = public(match)
    player = view.players[seat]
    return spell(cubes_of(player)), player.deniers - (player.income if view.round > 1 else 0)


def choices(match, verb):
    return [action for action in match.state.actions() if action.startswith(verb)]


def tokens_left(match):
    castle = public(match).castle
    return castle.dungeon, castle.walls, castle.towers


@pytest.mark.parametrize(("players", "castle"), [(2, (5, 6, 7)), (3, (6, 7, 8)), (4, (7, 8, 9))])
@pytest.mark.parametrize(("rules", "deck"), [("beginner", 10), ("advanced", 12)])
def test_the_set_up(players, castle, rules, deck):
    match = Match.start(new_game("caylus", players, {"rules": rules}))
    while match.state.actor == CHANCE:
        match = match.play(match.state.actions()[0])
    view = public(match)
    assert (len(view.road), view.road[-1].card, tokens_left(match)) == (players, "neutral_peddler", castle)
    assert view.provost == (players if rules == "advanced" else None)
    for seat, player in view.players.items():
        assert (goods(match, seat), player.workers) == (("FFWW", 4), 4)
        assert (player.hand_size, player.deck_size) == (3, deck - 3)

    first = match.state.view("red").private.hand
    match = match.play("mulligan")
    while match.state.actor == CHANCE:
        match = match.play(match.state.actions()[0])
    assert (public(match).players["red"].discards, goods(match, "red")[1]) == (first, 4)
    assert not set(first) & set(match.state.view("red").private.hand)
    match = play(match, *["skip"] * (players - 1))
    assert (public(match).phase, goods(match, "red")[1]) == ("actions", 6)


def test_the_first_road_is_drawn_from_the_other_neutrals_with_no_repeat():
    match = Match.replay(new_game("caylus", 3), ["first green", "lay forest"])
    assert match.state.actions() == ("lay park", "lay quarry", "lay trading_post")


@pytest.mark.parametrize(
    ("card", "cost", "points"),
    [
        *((f"small_{kind}", "FW", 1) for kind in ("farm", "sawmill", "quarry")),
        *((f"large_{kind}", "FSS", 2) for kind in ("farm", "sawmill", "quarry")),
        ("peddler", "WS", 2),
        ("market", "FW", 2),
        ("gold_mine", "FSS", 2),
        ("bank", "WSS", 3),
        ("lawyer", "FW", 2),
        ("church", "WSS", 3),
    ],
)
def test_what_a_building_costs_and_scores(card, cost, points):
    assert not choices(table(red=(cost[1:], 9), hand=[card]), "build")
    match = table(red=(cost, 0), hand=[card]).play(f"build {card} {cost}")
    assert (goods(match, "red"), public(match).scores["red"].total) == (("", 0), points)
    assert (public(match).road[-1].card, public(match).road[-1].owner) == (card, "red")


@pytest.mark.parametrize(
    ("card", "worker", "owner"),
    [
        ("park -", ("F", 0), ("", 0)),
        ("forest -", ("W", 0), ("", 0)),
        ("quarry -", ("S", 0), ("", 0)),
        ("trading_post -", ("", 2), ("", 0)),
        ("small_farm blue", ("F", 0), ("F", 0)),
        ("small_sawmill blue", ("W", 0), ("W", 0)),
        ("small_quarry blue", ("S", 0), ("S", 0)),
        ("large_farm blue", ("FF", 0), ("F", 0)),
        ("large_sawmill blue", ("WW", 0), ("W", 0)),
        ("large_quarry blue", ("SS", 0), ("S", 0)),
        ("large_quarry red", ("SS", 0), ("", 0)),
        ("gold_mine blue", ("G", 0), ("", 0)),
        ("market blue", ("", 0), ("", 1)),
        ("lawyer blue", ("", 0), ("", 2)),
    ],
)
def test_free_goods_are_given_without_a_question(card, worker, owner):
    match = resolving(f"{card} red")
    assert (public(match).round, goods(match, "red"), goods(match, "blue")) == (2, worker, owner)


@pytest.mark.parametrize(
    ("card", "offered", "answer", "after"),
    [
        ("neutral_peddler -", "buy F,buy W,buy S", "buy S", ("FS", 4)),
        ("peddler red", "buy F,buy W,buy S,buy FF,buy FW,buy FS,buy WW,buy WS,buy SS", "buy SS", ("FSS", 3)),
        ("market red", "sell F", "sell F", ("", 9)),
        ("bank red", "buy G,buy GG", "buy G", ("FG", 4)),
        ("bank red", "buy G,buy GG", "buy GG", ("FGG", 2)),
        ("church red", "tokens 1,tokens 2", "tokens 1", ("F", 3)),
        ("church red", "tokens 1,tokens 2", "tokens 2", ("F", 0)),
    ],
)
def test_a_primary_effect_with_a_price(card, offered, answer, after):
    match = resolving(f"{card} red", red=("F", 5))
    assert list(match.state.actions()) == [*offered.split(","), "skip"]
    assert goods(match.play(answer), "red") == after


@pytest.mark.parametrize(
    ("card", "offered", "after"),
    [
        ("peddler", "buy F,buy W,buy S", ("FFW", 4)),
        ("gold_mine", "swap F,swap W", ("WG", 5)),
        ("bank", "buy G", ("FWG", 3)),
        ("church", "tokens 1", ("FW", 2)),
    ],
)
def test_a_secondary_effect_with_a_price(card, offered, after):
    match = resolving(f"{card} blue red", blue=("FW", 5))
    assert (match.state.actor, list(match.state.actions())) == ("blue", [*offered.split(","), "skip"])
    match = match.play(match.state.actions()[0])
    assert goods(match, "blue") == after


def test_the_owner_is_served_even_if_the_worker_declines():
    assert goods(resolving("market blue red", red=("F", 0)).play("skip"), "blue") == ("", 1)


@pytest.mark.parametrize(("players", "stock"), [(2, 2), (3, 4), (4, 4)])
def test_a_small_buildings_stock_depends_on_the_players(players, stock):
    match = table(red=("FW", 0), hand=["small_farm"], players=players).play("build small_farm FW")
    assert public(match).road[-1].stock == stock


def test_a_stock_runs_out():
    match = resolving("small_farm blue red")
    for _ in range(2):
        while match.state.actor != "red":
            match = match.play("pass")
        match, ending = match.play("worker 1"), public(match).round
        while public(match).round == ending:
            match = match.play("pass")
    assert (goods(match, "red")[0], goods(match, "blue")[0]) == ("FFF", "FF")


PRESTIGE = [
    ("theatre", "WWG", 6),
    ("statue", "SSG", 6),
    ("stables", "FFFGG", 10),
    ("town_hall", "WWWGG", 10),
    ("monument", "SSSGG", 10),
    ("cathedral", "SSSSSGGG", 14),
]


@pytest.mark.parametrize(("card", "cost", "points"), PRESTIGE)
def test_a_beginners_prestige_card_stays_off_the_road(card, cost, points):
    match = table(red=(cost, 0), blue=(cost, 0), rules="beginner").play(f"prestige {card} {cost}")
    assert (public(match).scores["red"].total, len(public(match).road)) == (points, 1)
    assert not choices(match, f"prestige {card}")


def with_residence(cubes):
    """Red's turn in round 2, its bank having become a residence."""
    match = resolving("lawyer red red", "bank red", red=("F" + cubes, 0)).play("convert 2 F")
    while (public(match).phase, match.state.actor) != ("actions", "red"):
        match = match.play(match.state.actions()[-1])
    return match


def test_a_residence_scores_one_yields_a_denier_and_takes_no_worker():
    match = with_residence("")
    view = public(match)
    assert (view.scores["red"].buildings, view.players["red"].deniers) == (2 + 1, 2 + 1)
    assert choices(match, "worker") == ["worker 1"]


@pytest.mark.parametrize(
    ("card", "cost", "points"), [*PRESTIGE, ("hotel", "SSSG", 6), ("library", "WWWG", 6)]
)
def test_an_advanced_prestige_card_covers_a_residence(card, cost, points):
    assert not choices(table(red=(cost, 0)), "prestige")
    match = with_residence(cost).play(f"prestige {card} {cost}")
    view = public(match)
    assert (view.road[1].card, view.scores["red"].buildings, view.scores["red"].prestige) == (card, 2, points)
    assert view.players["red"].income == (3 if card == "hotel" else 2)
    while public(match).round == 2:
        match = match.play(match.state.actions()[-1])
    assert (match.state.actor == CHANCE) == (card == "library")


def test_hotel_and_library_are_advanced_and_the_library_optional():
    def prestige(**options):
        return set(new_game("caylus", 2, options).start().view().public.prestige)

    assert prestige(rules="advanced") - prestige(rules="beginner") == {"hotel", "library"}
    assert prestige(rules="advanced") - prestige(rules="advanced", library="off") == {"library"}


def test_the_lawyer_converts_only_the_workers_own_plain_buildings_anywhere():
    cards = "park", "lawyer blue red", "lawyer red", "bank blue", "market red"
    assert choices(resolving(*cards, red=("FG", 0), provost=2), "convert") == ["convert 5 F", "convert 5 G"]


def test_the_lawyer_converts_no_residence_and_no_prestige_card():
    for match in (with_residence("F"), with_residence("FWWG").play("prestige theatre WWG")):
        match = match.play("worker 1")
        while public(match).round == 2:
            assert not choices(match, "convert")
            match = match.play(match.state.actions()[-1])
        assert [event.code for event in match.events].count("unusable") == 1


def test_the_library_gives_no_card_when_none_is_left():
    match = table(passed=("blue",))
    position = match.state._position
    position.set_cards("red", ("bank",), ())
    position.add("red", prestige=("library",))
    view = public(match.play("pass"))
    assert (view.round, view.phase, view.players["red"].hand_size) == (2, "actions", 1)


def test_a_worker_on_a_converted_card_resolves_under_the_old_one_and_its_stock_is_lost():
    match = resolving("lawyer red red", "small_quarry red blue", red=("F", 0)).play("convert 2 F")
    assert (goods(match, "blue")[0], goods(match, "red")[0]) == ("S", "S")
    assert (public(match).road[1].card, public(match).road[1].stock) == ("residence", 0)


def test_the_church_gives_the_best_tokens_and_is_no_batch():
    match = resolving("church red red", red=("", 5), tokens_left=14).play("tokens 2")
    assert (public(match).players["red"].tokens, goods(match, "red")[0]) == ((4, 3), "")
    assert tokens_left(match) == (0, 3, 7)


def test_the_church_sells_only_the_tokens_left_and_the_last_one_ends_the_game():
    match = resolving("church red red", "park - blue", red=("FWS", 9), tokens_left=1)
    assert choices(match, "tokens") == ["tokens 1"]
    match = match.play("tokens 1")
    assert (public(match).players["red"].tokens, public(match).winners) == ((2,), ("red",))
    assert (goods(match, "red"), goods(match, "blue")) == (("FWS", 7), ("F", 0))


@pytest.mark.parametrize(
    ("card", "deniers", "offered"), [("bank", 2, "buy G"), ("church", 4, "tokens 1"), ("market", 0, "sell G")]
)
def test_only_what_the_worker_can_pay_for_is_offered(card, deniers, offered):
    assert resolving(f"{card} red red", red=("G", deniers)).state.actions() == (offered, "skip")


def test_buildings_resolve_in_road_order_so_earlier_gains_can_be_spent():
    assert choices(resolving("trading_post - red", "bank red red"), "buy") == ["buy G"]
    assert public(resolving("bank red red", "trading_post - red")).round == 2


def test_a_swap_is_made_unasked_for_one_kind_of_cube():
    assert goods(resolving("gold_mine blue red", blue=("WW", 0)), "blue") == ("WG", 0)


@pytest.mark.parametrize(
    ("held", "payments"), [("FWWS", ["FW", "WW", "WS"]), ("FSG", ["FG", "SG"]), ("GG", ["GG"]), ("FFSS", [])]
)
def test_any_cube_is_the_payers_choice_beside_the_wood(held, payments):
    assert choices(table(red=(held, 0), hand=["market"]), "build") == [f"build market {p}" for p in payments]


def test_gold_stands_in_at_the_castle():
    assert choices(resolving(red=("FWG", 0)), "batch") == ["batch FWG"]


def test_gold_stands_in_for_any_cube_as_the_payer_chooses_and_nothing_for_gold():
    assert [a.split()[2] for a in choices(table(red=("FWG", 0), hand=["lawyer"]), "build")] == [
        "FW",
        "FG",
        "WG",
    ]
    assert not choices(table(red=("FFWWWWSS", 9), rules="beginner"), "prestige")


def test_a_worker_costs_a_denier_and_needs_a_free_building_even_a_new_one():
    match = play(table("park", red=("FW", 1), blue=("", 2), hand=["market"]), "build market FW", "worker 2")
    assert (goods(match, "blue")[1], public(match).players["blue"].workers) == (1, 3)
    assert choices(match, "worker") == ["worker 1"]
    assert not choices(table(red=("", 0)), "worker")


def test_four_workers_are_all():
    match = table(*["park"] * 5, red=("", 9), passed=("blue",))
    assert not choices(play(match, *(f"worker {number}" for number in range(1, 5))), "worker")


def test_only_the_first_to_pass_gains_a_denier():
    match = play(table(players=3), "pass", "pass")
    assert (goods(match, "red")[1], goods(match, "green")[1], match.state.actor) == (1, 0, "blue")


def test_turns_go_clockwise_past_those_who_have_passed_and_the_next_seat_starts_the_next_round():
    match, actors = table("park", "forest", red=("", 2), players=3, rules="beginner"), []
    for action in ("worker 1", "pass", "pass", "worker 2", "pass"):
        actors.append(match.state.actor)
        match = match.play(action)
    assert (actors, match.state.actor) == (["red", "green", "blue", "red", "red"], "green")


def test_a_replaced_hand_is_discarded_first_so_it_can_come_back():
    match = table(red=("", 1), hand=["bank"])
    match.state._position.set_cards("red", ("bank",), ())
    assert choices(match, "replace") == choices(match, "draw") == []
    match.state._position.add("red", discards=("market",))
    match = Match(match.game, CaylusState(match.state._position)).play("replace")
    assert (match.state.actions(), goods(match, "red")[1]) == (("deal red bank", "deal red market"), 0)


def test_drawing_costs_a_denier_and_an_empty_hand_cannot_be_replaced():
    match = table(red=("", 1))
    assert not choices(match, "replace")
    match = play(match, "draw", "deal red bank")
    assert (match.state.view("red").private.hand, goods(match, "red")[1]) == (("bank",), 0)


def test_the_provost_is_moved_in_passing_order_up_to_three_cards_within_the_road():
    match = table(*["park"] * 8, red=("", 1), blue=("", 9), passed=("blue",), provost=3).play("pass")
    assert (match.state.actor, [int(a[8:]) for a in choices(match, "provost")]) == ("blue", [1, 2, 4, 5, 6])
    match = match.play("provost 6")
    assert (goods(match, "blue")[1], choices(match, "provost")) == (6, ["provost 5", "provost 7"])


def test_workers_beyond_the_provost_get_nothing_and_he_advances_two_at_most_to_the_end():
    match = resolving("park - red", "forest - red", "quarry", "park", provost=1)
    view = public(match)
    assert (goods(match, "red")[0], view.players["red"].workers, view.provost, view.first) == (
        "F",
        4,
        3,
        "blue",
    )
    assert public(resolving("park", "forest", provost=1)).provost == 2


def test_residences_count_as_provost_steps():
    match = with_residence("").play("pass")
    assert (public(match).provost, choices(match, "provost")) == (2, ["provost 1"])


@pytest.mark.parametrize(("batches", "gold", "tokens"), [(1, "blue", (4,)), (2, "red", (4, 4))])
def test_the_most_batches_earn_gold_and_a_tie_goes_to_the_earlier_passer(batches, gold, tokens):
    match = play(resolving(red=("FFWWSS", 0), blue=("FWS", 0)), *["batch FWS"] * (1 + batches))
    match = match.play("skip") if batches == 1 else match
    assert [seat for seat, player in public(match).players.items() if player.gold] == [gold]
    assert (public(match).players["red"].tokens, tokens_left(match)) == (tokens, (4 - batches, 6, 7))


def test_two_tokens_go_when_nobody_gives():
    assert tokens_left(resolving()) == (3, 6, 7)


@pytest.mark.parametrize(("players", "rounds"), [(2, 9), (3, 11), (4, 12)])
def test_with_no_batch_the_castle_lasts_half_as_many_rounds_as_it_has_tokens(players, rounds):
    match = table(players=players, rules="beginner")
    while match.state.actor:
        match = match.play("pass")
    assert public(match).round == rounds


def test_the_score_and_a_shared_win():
    match = play(
        resolving("bank blue", red=("FFWWSS", 5), blue=("WWWGG", 2), tokens_left=1), "skip", "batch FWS"
    )
    red, blue = public(match).scores.values()
    assert (red.tokens, red.gold, red.cubes, red.deniers, red.total) == (2, 1, 1, 1, 5)
    assert (blue.buildings, blue.gold, blue.cubes, blue.total, public(match).winners) == (
        3,
        2,
        1,
        6,
        ("blue",),
    )
    assert public(resolving(tokens_left=2)).winners == ("red", "blue")
