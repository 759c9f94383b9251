"""The table goes on answering while games load and the record is read, and loses nothing by it."""

import pytest
from msgspec.structs import replace

from controller import requests as ops
from controller.config import Config
from controller.inputs import Request
from controller.runtime.recording.playback import replay_readings
from controller.simulator.bench import Bench
from controller.simulator.players import Player
from controller.storage.archive import Archive
from controller.table import games
from engine import Match, new_game
from hw_sim import Piece
from tests.support.own_box import own_files
from tests.support.seats import ADA, BOB, EVE, from_table_menu, play_on, refusal, seated, state
from tests.support.tables import published


class SlowBench(Bench):
    """All slow work but the bots' waits for `finish`, once `is_slow` is set."""

    is_slow = False

    def __init__(self, *arguments, **options):
        self.jobs = []
        super().__init__(*arguments, **options)

    def run_job(self, job):
        if self.is_slow and job.lane != "bots":
            self.jobs.append(job)
        else:
            super().run_job(job)

    def send(self, client, op):
        self.post(Request(client, "web", op))

    def finish(self):
        while self.jobs:
            self.post(self.jobs.pop(0).work())

    def answers(self, client):
        heard = published(self, f"client/{client}/response")
        return [(each["id"], each.get("error", {}).get("code")) for each in heard if each["id"]]


def lobby(kind="hall", **options):
    bench = seated(SlowBench(kind, carries=True, **options))
    bench.is_slow = True
    return bench


def with_a_finished_and_a_shelved_match():
    bench = seated(SlowBench("none", new_game("quartier", 2)))
    play_on(bench)
    assert bench.ask(ADA, ops.Rematch()).ok
    play_on(bench, 5)
    assert bench.ask(ADA, ops.Shelve()).ok and bench.ask(BOB, ops.Shelve()).ok
    bench.is_slow = True
    return bench


@pytest.mark.parametrize(
    "op",
    [
        ops.Configure(game="caylus"),
        ops.Configure(players=3),
        ops.Resume(2),
        ops.History(),
        ops.Standings(),
        ops.Replay(1, 5),
        ops.Review(1),
    ],
    ids=lambda op: type(op).__name__,
)
def test_nothing_slow_is_done_on_the_tables_thread(op, monkeypatch):
    bench, slow_calls = with_a_finished_and_a_shelved_match(), []

    def spy(owner, name):
        real = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *a, **k: slow_calls.append(name) or real(*a, **k))

    spy(games, "new_game")
    spy(Match, "replay")
    for name in vars(Archive):
        if not name.startswith("_"):
            spy(Archive, name)
    bench.send(ADA, replace(op, id=1))
    assert bench.ask(EVE, ops.Sync()).ok
    assert (slow_calls, bench.answers(ADA)) == ([], [])
    result = bench.jobs.pop().work()
    assert slow_calls
    slow_calls.clear()
    bench.post(result)
    assert (slow_calls, bench.answers(ADA)) == ([], [(1, None)])


def test_one_clients_requests_keep_their_order_while_its_game_loads():
    bench = lobby()
    for op in (
        ops.Configure(game="caylus", id=1),
        ops.Configure(players=2, id=2),
        ops.Start(id=3),
        ops.Log(id=4),
    ):
        bench.send(ADA, op)
    assert bench.ask(BOB, ops.Join(name="Robert")).ok
    bench.finish()
    assert bench.answers(ADA) == [(number, None) for number in (1, 2, 3, 4)]
    names = [seat["name"] for seat in state(bench)["seats"].values()]
    assert (state(bench)["game"], state(bench)["stage"], names) == ("caylus", "playing", ["Ada", "Robert"])


@pytest.mark.parametrize("op", [ops.Configure(game="caylus", id=1), ops.Resume(2, id=1)])
def test_a_request_that_waited_never_replaces_a_match_that_began_meanwhile(op):
    bench = with_a_finished_and_a_shelved_match()
    bench.send(ADA, op)
    assert bench.ask(BOB, ops.Start()).ok
    bench.finish()
    assert (bench.answers(ADA), state(bench)["match"]) == ([(1, "wrong_stage")], 3)


def test_a_match_that_was_loaded_in_vain_is_loaded_afresh():
    bench = with_a_finished_and_a_shelved_match()
    bench.send(ADA, ops.Resume(2))
    bench.send(BOB, ops.Resume(2))
    bench.finish()
    play_on(bench, 3)
    actions = bench.match.actions()
    for client, op in (ADA, ops.Shelve()), (BOB, ops.Shelve()), (ADA, ops.Resume(2)):
        bench.send(client, op)
        bench.finish()
    assert bench.match.actions() == actions


def test_ok_never_starts_the_old_game_while_the_chosen_one_loads():
    bench = lobby()
    Player(bench).choose("players", "2")
    bench.wait(2000)
    bench.press("ok")
    assert (state(bench)["stage"], bench.table.scene().refusal) == ("lobby", "busy")
    bench.finish()
    bench.wait(2000)
    bench.press("ok")
    assert (state(bench)["stage"], list(state(bench)["seats"])) == ("playing", ["red", "blue"])


def test_a_choice_at_the_board_lapses_if_a_phone_starts_the_match_first():
    bench = lobby()
    Player(bench).choose("game", "caylus")
    assert bench.ask(ADA, ops.Start()).ok
    bench.finish()
    assert (state(bench)["game"], state(bench)["stage"]) == ("quartier", "playing")


def test_two_pawns_on_corners_both_sit_though_the_larger_game_must_load():
    bench = SlowBench(config=replace(Config(), game=replace(Config().game, players=2, bots=1)))
    bench.is_slow = True
    for square in "P1", "A16":
        bench.world.drop(square, Piece("pawn", "red"))
        bench.wait(1000)
    bench.finish()
    holders = {seat: held["holder"] for seat, held in state(bench)["seats"].items()}
    assert holders == {"red": "open", "green": "open", "blue": "bot", "yellow": "open"}


def test_a_match_is_shelved_once_its_lobby_has_loaded():
    bench = SlowBench("hall", new_game("quartier", 3))
    bench.is_slow = True
    from_table_menu(bench, "shelve")
    bench.finish()
    assert [each["match"] for each in state(bench)["shelved"]] == [1]


def test_a_client_with_many_slow_requests_is_told_to_wait_and_can_still_play():
    bench = with_a_finished_and_a_shelved_match()
    for _ in range(4):
        bench.send(ADA, ops.History())
    assert refusal(bench, ADA, ops.Standings()) == "busy"
    assert (len(bench.jobs), bench.ask(ADA, ops.Start()).ok) == (1, True)


def test_clients_with_no_seat_neither_use_up_a_players_room_nor_keep_it_waiting():
    bench = with_a_finished_and_a_shelved_match()
    for number in range(17):
        bench.send(f"{number:020}", ops.History(id=1))
    assert (bench.answers(f"{16:020}"), len(bench.jobs)) == ([(1, "busy")], 1)
    bench.send(ADA, ops.History(id=1))
    bench.post(bench.jobs.pop().work())
    assert (bench.answers(ADA), len(bench.jobs)) == ([(1, None)], 1)


def test_the_history_is_read_again_only_when_a_match_has_finished():
    bench = with_a_finished_and_a_shelved_match()
    bench.send(EVE, ops.History())
    bench.send(ADA, ops.Resume(2))
    bench.finish()
    play_on(bench, 2)
    assert ([each["match"] for each in bench.ask(EVE, ops.History()).result], bench.jobs) == ([1], [])
    bench.is_slow = False
    play_on(bench)
    assert [each["match"] for each in bench.ask(EVE, ops.History()).result] == [2, 1]


def test_a_recording_replays_however_long_the_loading_took(tmp_path):
    bench = lobby("none", record=tmp_path / "readings.gz")
    bench.send(ADA, ops.Configure(players=2))
    bench.send(ADA, ops.Start())
    bench.wait(3000)
    bench.finish()
    play_on(bench, 6)
    bench.close()
    replayed = replay_readings(tmp_path / "readings.gz")
    assert (len(replayed["actions"]), replayed["difference"]) == (6, None)


def test_a_broken_map_is_refused_and_read_again_once_it_is_mended(tmp_path):
    files = own_files(tmp_path)
    city = files["map"].read_text()
    files["map"].write_text("no city")
    paths = {key: str(path) for key, path in files.items()}
    bench = lobby(config=replace(Config(), game=replace(Config().game, data_files=paths)))
    for number in 1, 2:
        bench.send(ADA, ops.Start(id=number))
        bench.finish()
        files["map"].write_text(city)
    assert bench.answers(ADA) == [(1, "bad_setting"), (2, None)]
