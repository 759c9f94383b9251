"""The one rule for taking a decision back: by phone, by button and by hand."""

from random import Random

import pytest
from msgspec.structs import replace

from controller import requests as ops
from controller.config import Config
from controller.model import take_back
from controller.simulator.bench import Bench
from controller.simulator.players import Player
from controller.storage import Store
from controller.table.journal import Chance
from engine import new_game
from engine.caylus.layout import ROAD
from engine.quartier import game_from_position
from tests.support.listener import Listener, config_of
from tests.support.plugins import examples_installed
from tests.support.seats import ADA, BOB, EVE, from_table_menu, play_on, refusal, seated, state, view
from tests.support.tables import (
    SETTLED,
    bring_home,
    enter_secretly,
    published,
    race,
    record,
    rolled,
    send_worker,
)

AMEND_MS, PACE_MS = Config().timing.amend_ms, Config().timing.pace_ms
REAL_DIE = replace(Config(), game=replace(Config().game, real_die=True))
BOT = {"blue": "greedy"}


def act(bench, client, action):
    assert bench.ask(client, ops.Act(bench.table.record.seq, action)).ok


def undo(bench, client):
    """Returns why it is refused, or None."""
    error = bench.ask(client, ops.Undo(bench.table.record.seq)).error
    return error and error.reason.removeprefix("no_undo.")


def log(bench):
    return [(event["code"], event["args"]) for event in bench.ask(EVE, ops.Log()).result]


def caylus(kind="none", bots=None, seed=0, **options):
    """Ada, who is red, is to choose her first action."""
    bench = Bench(kind, new_game("caylus", 2, {"rules": "advanced"}), bots=bots, seed=seed, **options)
    for client, seat, name in (ADA, "red", "Ada"), (BOB, "blue", "Bob"):
        assert seat in (bots or ()) or bench.ask(client, ops.Join(seat, name)).ok
    while (bench.public.phase, bench.public.turn) != ("actions", "red"):
        Player(bench).follow_lights()
        if client := bench.table.record.seats[bench.public.turn].client:
            act(bench, client, "skip" if bench.public.phase == "mulligan" else "worker 2")
        bench.wait(100)
    Player(bench).follow_lights()
    return bench


def first(bench, verb):
    return next(action for action in view(bench, ADA)["actions"] if action.startswith(verb))


@pytest.fixture
def gomoku(tmp_path):
    """Ada is one stone short of five in a row."""
    with examples_installed(tmp_path):
        store = Store.open(tmp_path / "data")
        bench = seated(Bench("hall", new_game("gomoku", 2), store=store, carries=True))
        for column in "ABCD":
            for client, row in (ADA, 1), (BOB, 3):
                act(bench, client, f"place {column}{row}")
                bench.wait(1000)
        yield bench
        bench.store.close()


# What can be taken back


@pytest.mark.parametrize("verb", ["worker", "build", "pass"])
@pytest.mark.parametrize("way", ["phone", "button", "phone after a restart"])
def test_a_wrong_worker_card_or_pass_is_taken_back(verb, way):
    bench = caylus()
    before, action = view(bench, ADA), first(bench, verb)
    act(bench, ADA, action)
    assert view(bench, ADA)["take_back"]["action"] == action and "take_back" not in view(bench, BOB)
    if "restart" in way:
        bench.restart()
    if way == "button":
        bench.hold("back")
    else:
        assert undo(bench, ADA) is None
    after = view(bench, ADA)
    assert (after["hand"], after["actions"]) == (before["hand"], before["actions"])


def test_a_kept_card_that_was_played_goes_back_into_the_hand():
    bench = seated(race("none", cards={"red": ["booster"]}))
    held = view(bench, ADA)["cards"]
    if "play booster" not in view(bench, ADA)["actions"]:
        act(bench, ADA, "roll")
    act(bench, ADA, "play booster")
    assert undo(bench, ADA) is None and view(bench, ADA)["cards"] == held == ["booster"]


def test_bots_replies_go_back_with_it_each_with_its_line():
    for seed in range(20):
        bench = caylus(bots=BOT, seed=seed)
        length, lines = bench.match.length, log(bench)
        act(bench, ADA, "worker 1" if "worker 1" in view(bench, ADA)["actions"] else "worker 2")
        bench.wait(PACE_MS + 100)
        if bench.match.action.startswith("build"):
            break
    reply = bench.match.action
    assert reply.startswith("build") and undo(bench, ADA) is None and bench.match.length == length
    added = [
        (code, args["seat"], args["action"], "is_reply" in args) for code, args in log(bench)[len(lines) :]
    ]
    assert added[0] == ("undone", "blue", reply, True) and [each[3] for each in added] == [True, False]


def test_an_entered_die_is_a_decision_on_a_phone_and_after_a_restart():
    bench = seated(race("none", bench={"config": REAL_DIE}))
    act(bench, ADA, "roll")
    act(bench, ADA, "die 2")
    bench.restart()
    assert undo(bench, BOB) == "other_person" and undo(bench, ADA) is None
    act(bench, ADA, "die 5")
    assert bench.public.roll == 5 and bench.public.players["red"].tally[1] == 0


def test_a_printed_card_is_taken_back_and_never_named():
    bench = seated(Bench("none", new_game("quartier", 2, {"draws": "printed"})))
    action = view(bench, ADA)["actions"][3]
    act(bench, ADA, action)
    assert view(bench, ADA)["take_back"]["action"] == "mission" and undo(bench, ADA) is None
    assert action.split()[1] not in str(published(bench, "event")[-1]["args"])
    assert (bench.table.prompt.code, bench.table.prompt.seat) == ("card", "red")


@pytest.mark.parametrize("way", ["phone", "button"])
def test_the_move_that_ends_a_game_with_no_secrets_is_taken_back_everywhere(gomoku, way):
    bench = gomoku
    act(bench, ADA, "place E1")
    assert bench.ask(EVE, ops.Standings()).result["gomoku"][0] == {"name": "Ada", "played": 1, "won": 1}
    assert bench.ask(EVE, ops.Replay(1, 99)).result["steps"] == 9
    bench.carries = False
    bench.place_pieces()
    bench.wait(1000)
    bench.hold("back") if way == "button" else undo(bench, ADA)
    assert [fix.source for fix in bench.table.prompt.fixes] == [("E1",)]
    assert bench.ask(EVE, ops.History()).result == [] and bench.ask(EVE, ops.Standings()).result == {}
    assert refusal(bench, EVE, ops.Replay(1)) == "no_such_match"
    bench.restart()
    bench.wait(1000)
    Player(bench).follow_lights()
    bench.carries = True
    for client, square in (ADA, "I9"), (BOB, "E3"):
        act(bench, client, f"place {square}")
        bench.wait(1000)
    assert [match["winners"] for match in bench.ask(EVE, ops.History()).result] == [["blue"]]
    assert bench.ask(EVE, ops.Standings()).result["gomoku"][0]["name"] == "Bob"
    assert bench.ask(EVE, ops.Replay(1, 99)).result["steps"] == 10


def test_an_ending_that_was_taken_back_stays_so_when_only_the_last_move_file_knows(gomoku, tmp_path):
    folder = tmp_path / "data"
    act(gomoku, ADA, "place E1")
    gomoku.store.close()
    finished = {path: path.read_bytes() for path in folder.glob("*.db")}
    gomoku.store = Store.open(folder)
    gomoku.restart()
    assert undo(gomoku, ADA) is None
    gomoku.store.close()
    for path, data in finished.items():
        path.write_bytes(data)
    gomoku.store = Store.open(folder)
    gomoku.restart()
    assert (gomoku.match.length, state(gomoku)["stage"]) == (8, "playing")


# What cannot, and why


def test_each_obstacle_is_named_to_the_phone_and_changes_nothing():
    bench = seated(
        race("none", dice=(1, 1), keys={"red": "O2", "blue": "C9"}, pawns={"red": "O3", "blue": "P16"})
    )
    assert undo(bench, ADA) == "nothing"
    act(bench, ADA, "roll")
    seq = bench.table.record.seq
    assert undo(bench, ADA) == "chance" and bench.table.record.seq == seq
    act(bench, ADA, "move O4")
    assert undo(bench, BOB) == "other_person" and refusal(bench, EVE, ops.Undo(seq + 1)) == "not_seated"
    assert undo(bench, ADA) is None
    act(bench, ADA, "move O2")
    assert undo(bench, ADA) == "secret" and "take_back" not in view(bench, ADA)
    play_on(bench)
    assert undo(bench, ADA) == undo(bench, BOB) == "over"


def test_another_persons_decision_closes_it_until_that_is_taken_back_too():
    bench = caylus()
    act(bench, ADA, "pass")
    act(bench, BOB, view(bench, BOB)["actions"][0])
    assert (undo(bench, ADA), undo(bench, BOB), undo(bench, ADA)) == ("other_person", None, None)


def test_a_stale_or_repeated_undo_changes_nothing():
    bench = caylus()
    act(bench, ADA, "pass")
    act(bench, BOB, view(bench, BOB)["actions"][0])
    act(bench, BOB, view(bench, BOB)["actions"][0])
    seq, length = bench.table.record.seq, bench.match.length
    assert [refusal(bench, BOB, ops.Undo(each)) for each in (seq - 1, seq + 1)] == ["stale", "stale"]
    assert [refusal(bench, BOB, ops.Undo(seq)) for _ in range(2)] == [None, "stale"]
    assert bench.match.length == length - 1


@pytest.mark.parametrize("language", ["en", "fr"])
def test_the_voice_says_why_it_is_too_late(language):
    bench = Listener("hall", race().match.game, config=config_of(language))
    bench.press("ok")
    bench.listen()
    bench.hold("back")
    assert {"en": "the board has rolled", "fr": "le plateau a lancé"}[language] in bench.listen()


def test_a_piece_that_is_about_to_count_is_not_handed_to_the_player_before():
    bench = caylus("hall", carries=True)
    act(bench, ADA, "pass")
    send_worker(bench, "blue", ROAD[0].spot)
    assert bench.wait(2000, lambda: bench.table.prompt.countdown)
    assert undo(bench, ADA) == "under_way"
    bench.wait(SETTLED)
    assert (bench.actions[-1].seat, bench.actions[-1].action) == ("blue", "worker 1")


# Bots leave time


@pytest.mark.parametrize("way", ["phone", "buttons"])
def test_a_bot_waits_before_it_rolls_however_the_move_was_made(way):
    bench = rolled("none", bench={"bots": BOT})
    if way == "phone":
        assert refusal(bench, ADA, ops.Join("red")) == "approval_needed"
        bench.wait(2000)
        bench.hold("ok")
        act(bench, ADA, "move D1")
    else:
        Player(bench).choose("move", "D1")
    bench.wait(10_000, lambda: record(bench)[-1] == "roll")
    assert bench.actions[-1].ms - bench.actions[-2].ms == AMEND_MS


def test_a_reply_that_can_go_back_comes_at_the_usual_pace():
    bench = caylus(bots=BOT)
    act(bench, ADA, first(bench, "worker"))
    bench.wait(10_000, lambda: bench.public.turn == "red")
    assert bench.actions[-1].ms - bench.actions[-2].ms == PACE_MS and "take_back" in view(bench, ADA)


def test_a_bot_draws_its_mission_only_once_a_printed_one_could_be_corrected():
    game = new_game("quartier", 2, {"draws": "printed"})
    bench = Bench("hall", game, bots=BOT)
    enter_secretly(bench, game.missions["red"][0])
    bench.wait(1500)
    assert bench.table.prompt.code == "bot" and any(bench.frame())
    bench.hold("back")
    enter_secretly(bench, game.missions["red"][1])
    bench.restart()
    bench.wait(SETTLED)
    assert (bench.public.phase, bench.match.state.view("red").private.key) == (
        "setup",
        game.missions["red"][1],
    )


def worker_by_hand(bench):
    number = int(first(bench, "worker").split()[1])
    send_worker(bench, "red", square := ROAD[number - 1].spot)
    assert bench.wait(SETTLED, lambda: record(bench)[-1] == f"worker {number}")
    return square


@pytest.mark.parametrize("kind", ["hall", "reed"])
@pytest.mark.parametrize("after_the_reply", [False, True])
def test_a_worker_put_back_in_its_camp_is_taken_back(kind, after_the_reply):
    bench = caylus(kind, BOT, bot_pieces="light")
    length, square = bench.match.length, worker_by_hand(bench)
    bench.wait(SETTLED * 2 if after_the_reply else 500)
    assert bench.match.length == length + 1 + after_the_reply
    bring_home(bench, square)
    bench.wait(SETTLED)
    assert (bench.match.length, bench.table.wrong, bench.public.turn) == (length, [], "red")


@pytest.mark.parametrize("kind", ["hall", "reed"])
@pytest.mark.parametrize("after_the_reply", [False, True])
def test_a_stone_put_back_in_the_box_is_asked_about_for_as_long_as_it_takes(tmp_path, kind, after_the_reply):
    with examples_installed(tmp_path):
        bench = Bench(kind, new_game("gomoku", 2), bots={"blue": "random"}, carries=True)
        Player(bench).play("place E5")
        bench.wait(SETTLED * 2 if after_the_reply else 500)
        bench.world.put_away(bench.world.lift("E5"))
        bench.wait(120_000)
        assert (bench.table.prompt.code, bench.match.length) == ("question", 1 + after_the_reply)
        Player(bench).choose("undo")
        Player(bench).follow_lights()
        assert (bench.match.length, bench.table.wrong, bench.public.turn) == (0, [], "red")


@pytest.mark.parametrize("kind", ["hall", "reed"])
@pytest.mark.parametrize("instead", ["", "A1"])
def test_a_stone_is_taken_back_or_moved_by_hand_after_a_bots_reply(tmp_path, kind, instead):
    with examples_installed(tmp_path):
        bench = Bench(kind, new_game("gomoku", 2), bots=BOT)
        player = Player(bench)
        player.play("place E5")
        bench.wait(SETTLED)
        player.follow_lights()
        assert bench.match.length == 2
        if instead:
            bench.move("E5", instead)
            bench.wait(SETTLED)
            # It may as well be a new stone, put down while the last one is in the air.
            assert [answer.amends for answer in bench.table.prompt.answers] == [False, True]
            player.choose(bench.table.prompt.answers[1].word)
        else:
            bench.world.lift("E5")
            bench.world.put_away()
            bench.wait(10_000)
            assert [answer.word for answer in bench.table.prompt.answers] == ["undo"]
            player.choose("undo")
        assert record(bench) == [f"place {instead}"] * bool(instead) and bench.table.wrong


def test_a_last_worker_that_has_paid_out_is_lifted_with_no_question():
    bench = Bench("hall", new_game("caylus", 2), bots=BOT, seed=3, carries=True)
    assert bench.ask(ADA, ops.Join("red")).ok
    for _ in range(200):
        seen = view(bench, ADA)
        last = seen.get("take_back", {}).get("action", "")
        if bench.public.phase == "buildings" and last.startswith("worker"):
            break
        action = min(seen["actions"], key=lambda each: not each.startswith(("build", "worker")), default="")
        if action.startswith("worker"):
            Player(bench).play(action)
        elif action:
            act(bench, ADA, action)
        bench.wait(100 if action else PACE_MS)
    bench.wait(1000)
    bench.world.lift(next(each for each in ROAD[int(last.split()[1]) - 1].squares if bench.world.at(each)))
    bench.world.put_away()
    bench.wait(10_000)
    assert bench.public.phase == "buildings" and not bench.table.prompt.answers


# The log


def test_the_log_keeps_no_event_of_what_was_taken_back_and_reads_the_same_after_a_restart():
    bench = caylus()
    act(bench, ADA, "pass")
    assert bench.ask(BOB, ops.Join(name="Rob")).ok and undo(bench, ADA) is None
    act(bench, ADA, first(bench, "worker"))
    lines = log(bench)
    assert [code for code, _ in lines[-3:]] == ["renamed", "undone", "worker_placed"]
    assert "passed" not in dict(lines) and lines[-2][1]["then"]["phase"] == "actions"
    bench.restart()
    assert log(bench)[1:] == lines[lines[0][0] == "match_started" :]


# No undo changes what the board has rolled or drawn


def board_outcomes_survive(seed, monkeypatch):
    """Plays at random, with many undos. Returns the counts of the board's outcomes and of the undos."""
    rng, given, outcome, undos = Random(seed), {}, Chance.outcome, 0

    def noted(chance, position, number):
        assert position.match.length not in given, "the board has rolled or drawn again"
        given[position.match.length] = outcome(chance, position, number)
        return given[position.match.length]

    def any_action():
        for client in ADA, BOB:
            if actions := view(bench, client)["actions"]:
                bench.ask(client, ops.Act(bench.table.record.seq, rng.choice(actions)))
                return

    def change_hands():
        client, seat = rng.choice([(ADA, "red"), (BOB, "blue")])
        bench.ask(client, ops.Leave("random") if view(bench, client)["seat"] else ops.Join(seat))

    with monkeypatch.context() as patch:
        patch.setattr(Chance, "outcome", noted)
        name, options = rng.choice([("caylus", {}), ("quartier", {}), ("quartier", {"draws": "printed"})])
        near_cards = {"pawns": {"red": "B5", "blue": "C4"}, "keys": {"red": "N8", "blue": "C9"}}
        is_under_way = name == "quartier" and rng.random() < 0.8
        game = game_from_position(near_cards, options=options) if is_under_way else new_game(name, 2, options)
        bench = seated(Bench("none", game, config=rng.choice([Config(), REAL_DIE]), seed=seed))
        steps = {
            any_action: 14,
            lambda: bench.ask(rng.choice([ADA, BOB]), ops.Undo(bench.table.record.seq)): 6,
            lambda: bench.hold("back"): 3,
            lambda: bench.wait(rng.choice([1300, 3000])): 4,
            lambda: from_table_menu(bench, "die", rng.choice(["board", "real"])): 1,
            change_hands: 2,
            bench.restart: 0.3,
        }
        for step in rng.choices(list(steps), list(steps.values()), k=150):
            length = bench.match.length
            step()
            undos += bench.match.length < length
            actions = bench.match.actions()
            assert all(actions[place : place + 1] == [each] for place, each in given.items()), (
                "an outcome is gone"
            )
    return len(given), undos


def test_no_sequence_of_undos_changes_a_roll_or_a_draw_that_the_board_made(monkeypatch):
    counts = [board_outcomes_survive(seed, monkeypatch) for seed in range(40)]
    assert min(map(sum, zip(*counts, strict=True))) > 300


def test_that_check_notices_a_rule_that_forgets_who_rolled(monkeypatch):
    monkeypatch.setattr(take_back, "with_final_steps", lambda record, *_: record)
    with pytest.raises(AssertionError, match=r"outcome is gone|again"):
        for seed in range(40):
            board_outcomes_survive(seed, monkeypatch)
