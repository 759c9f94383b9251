import io
import shlex
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from random import Random

import chess
import chess.pgn
import lumiboard_chess
import psutil
import pytest
from lumiboard_chess import uci
from lumiboard_chess.commands import as_pgn

from controller.api.matches import PastMatch
from controller.api.testing import offers, play_by_hand
from controller.words import find_problems
from engine import LumiboardError, Match, game_type, plugins
from engine.properties import check_game

SHUFFLE = "g1f3 g8f6 f3g1 f6g8"
MATE_IN_ONE = "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1"
# En passant, a promotion to a knight with a capture, and castling on both sides.
SPECIAL_MOVES = (
    "e2e4 g8f6 e4e5 d7d5 e5d6 e7e6 d6c7 f8e7 c7b8n e8g8 b1c3 a8b8 d2d3 a7a6 c1d2 a6a5 d1e2 a5a4 e1c1"
)


@pytest.fixture(autouse=True)
def default_engine(monkeypatch):
    monkeypatch.delenv(uci.VARIABLE, raising=False)
    yield
    plugins.forget()


def game_from(fen):
    return game_type("chess").restore({"seats": ["red", "blue"], "files": {"fen": fen}})


def after(script, fen=chess.STARTING_FEN):
    """A script has moves, and the first words of other actions."""
    words = (
        f"{word} draw" if word in ("offer", "ask", "accept", "decline", "claim") else word
        for word in script.split()
    )
    return Match.replay(game_from(fen), words)


def choice(match, level="expert", seed=0):
    return match.game.bot(level, Random(seed)).choose(match.state.view(match.state.actor))


def lumiboard(*arguments):
    command = [
        sys.executable,
        "-c",
        "from controller.commands.main import main; main()",
        *map(str, arguments),
    ]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False)


def test_the_rules_are_sound(monkeypatch):
    monkeypatch.setenv(uci.VARIABLE, "no-such-engine")
    check_game("chess")


def test_no_phrase_is_missing_in_any_language():
    assert not find_problems(Path(lumiboard_chess.__file__).parent / "words")


@pytest.mark.parametrize(
    ("ending", "winners", "script", "fen"),
    [
        ("checkmate", "red", "a1a8", MATE_IN_ONE),
        ("checkmate", "red", "a1a8", MATE_IN_ONE.replace("0 1", "149 90")),
        ("resignation", "red", "e2e4 resign", chess.STARTING_FEN),
        ("agreement", "red blue", "offer e2e4 accept", chess.STARTING_FEN),
        ("agreement", "red blue", "e2e4 ask accept", chess.STARTING_FEN),
        ("stalemate", "red blue", "g1g6", "7k/8/8/8/8/8/8/K5Q1 w - - 0 1"),
        ("insufficient_material", "red blue", "a1b2", "7k/8/8/8/8/8/1r6/K6N w - - 0 1"),
        ("threefold", "red blue", f"{SHUFFLE} {SHUFFLE} claim", chess.STARTING_FEN),
        ("threefold", "red blue", f"{SHUFFLE} g1f3 g8f6 f3g1 offer f6g8", chess.STARTING_FEN),
        ("fivefold", "red blue", " ".join([SHUFFLE] * 4), chess.STARTING_FEN),
        ("fifty_moves", "red blue", "a1a2 claim", MATE_IN_ONE.replace("0 1", "99 90")),
        ("seventyfive_moves", "red blue", "a1a2", MATE_IN_ONE.replace("0 1", "149 90")),
    ],
)
def test_each_way_to_end(ending, winners, script, fen):
    public = after(script, fen).state.public()
    assert (public.ending, public.winners) == (ending, tuple(winners.split()))


@pytest.mark.parametrize(
    ("script", "fen"),
    [
        (f"{SHUFFLE} g1f3 g8f6 f3g1", chess.STARTING_FEN),
        ("e1e2 e8e7 e2e1 e7e8 " * 2, "4k3/8/8/8/8/8/8/4K2R w K - 0 1"),  # White could castle the first time.
        ("a1a2", MATE_IN_ONE.replace("0 1", "98 90")),
    ],
)
def test_a_draw_cannot_be_claimed_early(script, fen):
    assert "claim draw" not in after(script, fen).state.actions()


def test_a_draw_can_be_asked_for_once_in_a_turn_and_the_move_stays_with_who_asked():
    assert after("ask").state.actions() == ["decline draw", "accept draw"]
    declined = after("ask decline").state
    assert declined.actor == "red" and "ask draw" not in declined.actions()
    assert "ask draw" in after("ask decline e2e4").state.actions()


def test_an_offer_keeps_nobody_waiting_and_a_move_declines_it():
    assert "accept draw" not in after("offer").state.actions()
    assert {"accept draw", "e7e5"} <= set(after("offer e2e4").state.actions())
    assert "accept draw" not in after("offer e2e4 e7e5 g1f3").state.actions()


@pytest.mark.parametrize(
    ("fen", "words"),
    [
        ("", "no position"),
        ("1. e4 e5", "no position"),
        ("8/8/8/8/8/8/8/K7 w - - 0 1", "king"),
        ("7k/8/6Q1/8/8/8/8/K7 b - - 0 1", "already over"),
    ],
)
def test_a_bad_start_is_refused_with_its_cause(fen, words):
    with pytest.raises(LumiboardError, match=words):
        game_from(fen)


@pytest.mark.parametrize("sensors", ["hall", "reed"])
def test_the_special_moves_are_played_by_hand_and_a_draw_by_buttons(make_bench, sensors):
    bench = make_bench("chess", sensors=sensors)
    for action in [*SPECIAL_MOVES.split(), "ask draw", "decline draw", "offer draw", "a4a3", "accept draw"]:
        play_by_hand(bench, action)
    assert bench.public.fen.startswith("1rbq1rk1/1p2bppp/4pn2/8/8/p1NP4/PPPBQPPP/2KR1BNR w")
    assert bench.public.ending == "agreement"


def test_each_offer_moves_just_the_pieces_that_its_action_does():
    match = after(SPECIAL_MOVES)
    tabletop = match.game.tabletop
    for state in (step.before.state for step in match.backwards() if step.before):
        for offer in tabletop.offers(state.public()):
            lifts, drops = zip((offer.lift, offer.drop), *offer.also, strict=True)
            moved = (set(tabletop.pieces(state.public())) - set(lifts) | set(drops)) - {None}
            assert moved == set(tabletop.pieces(state.play(offer.action)[0].public())), offer.action


def test_a_queen_is_offered_first_and_only_a_cell_that_can_be_passed_is_on_the_way(make_bench, tmp_path):
    (fen := tmp_path / "start.fen").write_text("8/P7/8/4k3/8/8/7P/4K3 w - - 0 1\n")
    found = offers(make_bench("chess", files={"fen": fen}))
    assert [offer.action for offer in found[:4]] == ["a7a8q", "a7a8r", "a7a8b", "a7a8n"]
    assert [offer.action for offer in found if offer.on_the_way] == ["h2h3"]


def test_one_press_of_ok_too_many_never_ends_the_game(make_bench):
    bench = make_bench("chess")
    for action in ("offer draw", "e2e4"):
        play_by_hand(bench, action)
    endings = [offer for offer in offers(bench) if not offer.drop]
    assert [offer.path for offer in endings] == [("end", "accept", "yes"), ("end", "resign", "yes")]
    assert not any(offer.default for offer in endings)


def test_stockfish_is_found_off_the_path_and_sees_a_mate_in_two(monkeypatch):
    monkeypatch.setenv("PATH", "/usr/local/bin:/usr/bin:/bin")
    assert choice(after("", "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1")) == "a1a6"
    assert not plugins.failures()
    assert not [child for child in psutil.Process().children() if "stockfish" in child.name()]


def test_the_easy_bot_sometimes_misses_a_free_knight_and_the_expert_does_not():
    match = after("g1f3 e7e5 f3d4")
    easy, expert = ({choice(match, level, seed) for seed in range(3)} for level in ("random", "expert"))
    assert easy - expert and expert == {"e5d4"}


@pytest.mark.parametrize(
    ("script", "fen", "answer"),
    [
        ("offer e2e4", chess.STARTING_FEN, None),
        ("offer a1a2", "4k3/8/8/8/8/8/8/R3K3 w - - 0 1", "accept draw"),
        ("offer e1e2", "r3k3/8/8/8/8/8/8/4K3 w - - 0 60", None),
        ("offer a1a2", "1r2k3/8/8/8/8/8/8/R3K3 w - - 0 60", "accept draw"),
        ("a1a2", "4k3/8/8/8/8/8/8/R3K3 w - - 99 90", "claim draw"),
        ("ask", "4k3/8/8/8/8/8/8/R3K3 w - - 0 1", "accept draw"),
        ("ask", "r3k3/8/8/8/8/8/8/4K3 w - - 0 60", "decline draw"),
    ],
)
def test_a_bot_takes_a_draw_when_it_is_losing_or_a_long_game_is_even(script, fen, answer):
    action = choice(after(script, fen))
    assert (action if "draw" in action else None) == answer


def test_without_stockfish_the_owner_is_told_the_remedy_and_the_bot_plays_on(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(uci, "_DEBIAN_FOLDER", str(tmp_path))
    assert choice(after("", MATE_IN_ONE)) == "a1a8"
    assert "sudo apt install stockfish" in str(plugins.failure_of("chess", "engine"))


def name_engine(monkeypatch, folder, on_go):
    """Names a shell script that speaks just enough UCI. It leaves a child, and notes both process numbers."""
    (folder / "pids").touch()
    script = f"""sleep 99 >/dev/null & echo $$ $! >>{shlex.quote(str(folder / "pids"))}
        while read -r word _; do
            case $word in uci) echo uciok;; isready) echo readyok;; go) {on_go};; esac
        done"""
    monkeypatch.setenv(uci.VARIABLE, shlex.join(["sh", "-c", script]))


def wait_until_gone(folder):
    for pid in map(int, (folder / "pids").read_text().split()):
        with suppress(psutil.NoSuchProcess):
            deadline = time.monotonic() + 30
            while psutil.Process(pid).status() != psutil.STATUS_ZOMBIE:
                assert time.monotonic() < deadline, "The engine is still running"
                time.sleep(0.01)


def test_an_engine_with_no_options_and_no_scores_plays_and_may_crash_once(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    name_engine(monkeypatch, tmp_path, "mkdir crashed && exit 3; echo bestmove h2h3")
    assert choice(after(""), "random") == "h2h3"
    assert not plugins.failures()
    wait_until_gone(tmp_path)


@pytest.mark.parametrize("on_go", ["exit 3", "sleep 99", "echo bestmove h2h8", "echo bestmove 0000"])
def test_an_engine_that_fails_is_ended_and_the_bot_plays_on(monkeypatch, tmp_path, on_go):
    name_engine(monkeypatch, tmp_path, on_go)
    monkeypatch.setattr(uci, "_PATIENCE_SECONDS", 0.5)
    assert choice(after("", MATE_IN_ONE)) == "a1a8"
    assert plugins.failure_of("chess", "engine")
    wait_until_gone(tmp_path)


def test_an_engine_that_is_thinking_ends_with_the_program(monkeypatch, tmp_path):
    name_engine(monkeypatch, tmp_path, f"touch {shlex.quote(str(tmp_path / 'thinking'))}; sleep 99")
    program = """if True:
        import chess.engine, os, threading, time
        from lumiboard_chess.uci import rate_moves
        question = chess.Board(), chess.engine.Limit(1), 1
        threading.Thread(target=rate_moves, args=question, daemon=True).start()
        while not os.path.exists("thinking"):
            time.sleep(0.01)"""
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True, timeout=60)
    wait_until_gone(tmp_path)


def test_a_game_against_stockfish_comes_out_as_pgn_from_the_record_and_from_an_export(tmp_path):
    start = "8/8/8/8/8/1r6/2k5/K7 b - - 0 40"
    (tmp_path / "start.fen").write_text(start)
    data, export = ("--data-dir", tmp_path / "data"), tmp_path / "game.jsonl"
    ports = ("--http-port", 0, "--mqtt-port", 0, "--mqtt-ws-port", 0)
    bots = ("--players", 2, "--bots", 2, "--pace", 0, "--exit-when-over")
    played = lumiboard(
        "play", "--game", "chess", "--file", f"fen={tmp_path / 'start.fen'}", *bots, *ports, *data
    )
    assert played.returncode == 0 and "engine" not in played.stderr
    game = chess.pgn.read_game(io.StringIO(lumiboard("pgn", *data).stdout))
    assert list(game.headers)[:7] == ["Event", "Site", "Date", "Round", "White", "Black", "Result"]
    assert [game.headers[tag] for tag in ("Black", "Result", "FEN")] == ["greedy bot", "0-1", start]
    assert game.end().board().is_checkmate()

    lumiboard("export", "--output", export, *data)
    named = export.read_text().replace('"name":"","bot":"greedy"', r'"name":"Zoé \"Z\" \\","bot":null', 1)
    export.write_text(named, encoding="utf-8")
    again = chess.pgn.read_game(io.StringIO(lumiboard("pgn", export).stdout))
    assert again.headers["White"] == 'Zoé "Z" \\'
    assert list(again.mainline_moves()) == list(game.mainline_moves())


@pytest.mark.parametrize(
    ("script", "text"), [("offer e2e4 accept", "1. e4 1/2-1/2"), ("resign", "0-1"), ("e2e4", "1. e4 *")]
)
def test_pgn_has_only_the_moves_and_the_result(script, text):
    assert as_pgn(PastMatch(1, "2026-01-02T03:04:05", {}, after(script))).endswith(f"\n{text}")
