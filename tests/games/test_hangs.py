"""A plug-in that hangs is set aside like one that raises, and a healthy one never is."""

import signal
import sqlite3
import time
from random import Random

import pytest
from msgspec.structs import replace

from benchmarks.harness.play import Play, wait_for
from controller.config import Config
from controller.config.table import TimingSettings
from controller.runtime.workers import Inbox, Lane
from controller.simulator.bench import Bench
from controller.storage import schema
from controller.storage.exports import replay_stored
from engine import LumiboardError, Match, game_names, hangs, new_game, plugins
from engine.bots import ask, make_bot
from engine.properties import check_game
from engine.protocol import NoSecrets
from engine.selfplay import play_game
from engine.survey import is_open
from tests.games.test_table import act, last, started, statuses

STEP = "walked = list(self.walked)"
SLEEP = "__import__('time').sleep"
HANGS = {
    "loop": "while True: pass",
    "catches": f'exec("while True:\\n try: {SLEEP}(0.05)\\n except Exception: pass")',
    "catches all": f'exec("while True:\\n try: {SLEEP}(9)\\n except: pass")',
    "gives up": f'exec("try: {SLEEP}(999)\\nexcept: pass")',
    "sleep": f"{SLEEP}(999)",
    "lock": "lock = __import__('threading').Lock(); lock.acquire(); lock.acquire()",
}
LIMIT_MS = 300
CONFIG = Config(timing=TimingSettings(plugin_ms=LIMIT_MS))


@pytest.fixture(autouse=True)
def short_limit(monkeypatch):
    monkeypatch.setattr(hangs.settings, "limit_ms", LIMIT_MS)


def in_a_step(hang, when="self.moves == 2"):
    return STEP, f"if {when}:\n            {hang}\n        {STEP}"


def in_the_bot(hang):
    return 'if level != "random":', f'if level != "random":\n            {hang}'


def set_aside():
    assert all("did not answer within" in each.reason for each in plugins.failures())
    return [(each.name, each.part) for each in plugins.failures()]


def on_a_lane(work):
    lane = Lane("trial", inbox := Inbox())
    lane.add(work)
    result, _ = wait_for(lambda: inbox.take(1))
    lane.add(None)
    return result


@pytest.mark.parametrize("hang", HANGS)
def test_the_match_is_shelved_and_the_board_answers_again(install, hang):
    install(*in_a_step(HANGS[hang]))
    bench = started(config=CONFIG)
    assert act(bench, "step 1").ok
    bench.wait(9000, lambda: bench.public.turn == "red" and last(bench, "state")["ready"])
    act(bench, "step 1")
    assert set_aside() == [("walk", "game")] and "rules.py, line" in str(*plugins.failures())
    assert statuses(bench) == [("walk", "shelved")] and last(bench, "state")["game"] == "quartier"


def test_a_stored_match_whose_replay_hangs_does_not_hang_the_start(install):
    install(*in_a_step(HANGS["sleep"], "STEPS[2:]"))
    bench = started(config=CONFIG)
    act(bench, "step 1")
    bench.match.state.actions().append("hang")
    bench.restart()
    assert bench.table.match is None and statuses(bench) == [("walk", "shelved")]
    assert "did not answer" in bench.store.notice
    with pytest.raises(LumiboardError, match=r"is kept.*did not answer"):
        replay_stored(bench.store.archive.match(1))


@pytest.mark.parametrize("place", ["STEPS, DRAWS =", "return State(self.goal)", "if len(seats) != 2"])
def test_a_game_that_hangs_as_it_loads_is_left_out(install, place):
    install(place, f"{HANGS['sleep']}\n{' ' * {'S': 0, 'r': 8, 'i': 4}[place[0]]}{place}")
    assert "walk" not in game_names() and set_aside() == [("walk", "game")]


@pytest.mark.parametrize("part", ["lights", "speech"])
def test_extras_that_hang_give_way_to_the_default_ones(install, part):
    sources = {"lights": f"def board(*_): {HANGS['sleep']}", "speech": HANGS["loop"]}
    install(**{part: sources[part]})
    bench = started(config=CONFIG)
    assert any(bench.frame()) and act(bench, "step 1").ok and set_aside() == [("walk", part)]


@pytest.mark.parametrize("hang", ["loop", "catches", "sleep"])
def test_a_bot_that_hangs_on_its_thread_is_set_aside_and_its_seat_plays_on(install, monkeypatch, hang):
    install(*in_the_bot(HANGS[hang]))
    monkeypatch.setattr(hangs, "_TIMES_FOR_A_BOT", 1)
    if hang == "sleep":
        monkeypatch.setattr(hangs, "_STUCK_AFTER_MS", 100)
    else:
        # Left behind, it would spin until the tests end.
        monkeypatch.setattr(hangs, "_STUCK_AFTER_MS", 10**9)

    def run_job(bench, job):
        bench.post(on_a_lane(job.work) if job.lane == "bots" else job.work())

    monkeypatch.setattr(Bench, "run_job", run_job)
    bench = started(config=CONFIG)
    for moves in (2, 4):
        assert act(bench, "step 1").ok
        assert bench.wait(
            9000, lambda n=moves: bench.match.state.moves == n and last(bench, "state")["ready"]
        )
    assert set_aside() == [("walk", "greedy bot")]


def test_a_bot_has_longer_than_the_game(install):
    install(*in_the_bot(f"{SLEEP}(0.7)"))
    game = new_game("walk", 2)
    with plugins.named_if_failing("walk"):
        assert play_game(game, {"red": "greedy", "blue": "random"}, 1).winners
    with pytest.raises(LumiboardError, match=r"within 0\.3 s"), plugins.named_if_failing("walk"):
        game.bot("greedy", None)


def test_rules_that_hang_under_the_search_get_no_more_time_than_usual(install):
    install(*in_a_step(HANGS["sleep"], "hasattr(self, 'hangs')"))
    game = new_game("walk", 2)
    state = Match.replay(game, ["draw 1"] * 2).state
    view, game.start = type(state).view, lambda: state
    type(state).view = lambda *given: replace(view(*given), private=NoSecrets())
    assert is_open(game, state)
    type(state).hangs = True
    with pytest.raises(LumiboardError, match=r"within 0\.3 s"), plugins.named_if_failing("walk"):
        ask(make_bot(game, "greedy", Random(0)), game, state)


def test_the_property_suite_names_a_hang(install):
    install(*in_a_step(HANGS["loop"]))
    with pytest.raises(AssertionError, match="A call into the game must end"):
        check_game("walk")


def test_many_slow_calls_are_no_hang(install, monkeypatch):
    install(*in_a_step(f"{SLEEP}(0.15)", "True"))
    monkeypatch.setattr(hangs.settings, "limit_ms", 900)
    with plugins.named_if_failing("walk"):
        assert Match.replay(new_game("walk", 2), ["draw 1"] * 2 + ["step 1"] * 11).state.actor is None


def test_a_slow_write_of_the_record_is_neither_interrupted_nor_blamed_on_the_game(install, monkeypatch):
    install()
    bench, commit = started(config=CONFIG), schema.commit
    monkeypatch.setattr(schema, "commit", lambda *given: (time.sleep(0.8), commit(*given)))
    assert act(bench, "step 1").ok and not plugins.failures()


def test_time_that_a_call_waits_for_the_disk_is_not_counted(install, monkeypatch):
    install("STEPS, DRAWS =", f"{SLEEP}(0.8)\nSTEPS, DRAWS =")
    monkeypatch.setattr(hangs.Path, "read_bytes", lambda _: b"7 (a) b) D 1 7")
    assert "walk" in game_names()


@pytest.mark.parametrize("is_frozen", [False, True], ids=["deaf", "frozen"])
def test_a_restart_does_not_meet_a_hang_that_cannot_be_interrupted(install, tmp_path, is_frozen):
    deaf = f"import signal; signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGURG]); {SLEEP}(999)"
    frozen = "__import__('ctypes').PyDLL(None).sleep(999)"
    install(*in_a_step(frozen if is_frozen else deaf, "self.moves == 2 and self.drawn"))
    (config := tmp_path / "board.toml").write_text('[game]\nname = "walk"\n[timing]\nplugin_ms = 1000')
    play = Play(tmp_path, "--config", config, "--players", 2, "--bots", 2, "--level", "random", "--pace", 0)
    note = play.data_dir / "hung.txt"
    play.start()
    try:
        wait_for(lambda: "rules.py" in note.read_text())
        assert is_frozen or (play.wait() == 1 and "cannot be interrupted" in play.errors)
    finally:
        play.kill()
    play._arguments = ("--config", config)
    with play:
        wait_for(lambda: "walk is set aside: it hung when the board last ran" in play.errors)
        assert play.stop(signal.SIGINT) == 0
    assert not note.exists()
    with sqlite3.connect(play.data_dir / "lumiboard.db") as database:
        assert database.execute("select game, status from matches").fetchall() == [("walk", "shelved")]
