"""Games with a grid, ranks and routes, on phones and in the simulator."""

import pytest
from playwright.sync_api import expect

from benchmarks.harness.mqtt import Client
from benchmarks.harness.play import Play, wait_for
from benchmarks.harness.record import stored_match
from engine.grid import Grid
from tests.browser.hands import DESK, Hands, awaited
from tests.browser.phones import TINY, Phone
from tests.support.plugins import EXAMPLES, installed

GRID = Grid("abcdefgh", "87654321")

# Chess has no words and no page here, and draughts starts where each player has two routes to one cell.
_GAMES = {"chess": "lumiboard_chess.game:GAME_TYPE", "draughts": "two_routes:GAME_TYPE"}
_TWO_ROUTES = """
from lumiboard_draughts.game import CELLS, GAME_TYPE, Draughts, Position

LETTERS = dict.fromkeys("c1 e7 g7 e5 g5".split(), "r") | dict.fromkeys("b2 d2 b4 d4 f8".split(), "b")
LETTERS["a7"] = "B"
Draughts.start = lambda _: Position("".join(LETTERS.get(cell, ".") for cell in CELLS))
"""


@pytest.fixture(autouse=True)
def games(tmp_path):
    (tmp_path / "two_routes.py").write_text(_TWO_ROUTES)
    points = {"lumiboard.games": _GAMES, "lumiboard.extras": {"draughts": "lumiboard_draughts"}}
    with installed(tmp_path, points, sources=[EXAMPLES / "chess", EXAMPLES / "draughts"]):
        yield


def test_ranks_routes_and_captures_on_a_phone_and_in_the_simulator(tmp_path, open_page, brisk, look):
    (tmp_path / "fen").write_text("r3k3/7r/8/8/8/8/1p5P/R3K2R w K - 0 1")
    options = "--game", "chess", "--file", f"fen={tmp_path / 'fen'}", "--players", 2, "--bots", 0
    with Play(tmp_path, *options, *brisk) as play, Client(play) as watcher:

        def expect_played(*actions):
            wait_for(lambda: stored_match(play.data_dir, watcher.state["match"]).actions() == list(actions))

        def drag(source, target):
            """From the last square of a cell, where its piece does not stand."""
            hands.square(GRID.cells[source][-1]).drag_to(hands.square(GRID.cells[target][-1]))

        watcher.join("red", "Ada")
        phone = Phone(page := open_page(viewport=TINY, locale="fr"), play.url)
        phone.join("Zoé")
        hands = Hands(open_page(play.url, viewport=DESK), watcher)
        awaited(watcher, "red")
        expect(hands.page.locator("#labels .left")).to_have_text("87654321")
        expect(hands.page.locator("#pieces .invites")).to_have_count(4)
        drag("h2", "h7")
        expect(hands.page.locator("#prompt")).to_contain_text("There is a piece on h7")
        drag("a1", "a8")
        expect_played("a1a8")
        expect(
            hands.page.locator(f'#pieces [data-on="{GRID.spot("a8")}"] [data-rank="rook"]')
        ).to_be_visible()
        expect(hands.page.locator("#pieces .piece")).to_have_count(7)

        # Blue sits at the top, so its page is turned.
        phone.shows(awaited(watcher, "blue"))
        first, last = (page.locator(".rulers").get_by_text(row).bounding_box()["y"] for row in "18")
        assert first < last
        expect(page.locator(".last-move path")).to_have_count(2)
        phone.tap_cell("e8")
        phone.tap_cell("d7")
        phone.confirm()
        awaited(watcher, "red")
        expect(hands.page.locator("#pieces .invites")).to_have_count(4)
        drag("e1", "g1")
        phone.shows(awaited(watcher, "blue"))
        expect(page.locator(".offered .end")).to_have_count(0)
        phone.tap_cell("b2")
        expect(page.locator(".offered .end")).to_have_count(1)
        expect(page.locator(".dock .way")).to_have_text(["QQueen", "RRook", "BBishop", "KnKnight"])
        look(page, "phone-promotion")
        phone.press_button("Knight")
        phone.confirm()
        expect_played("a1a8", "e8d7", "e1g1", "b2b1n")
        assert watcher.ask("act", seq=awaited(watcher, "red")["seq"], action="h2h4")["ok"]
        phone.shows(awaited(watcher, "blue"))
        expect(page.locator(".dock")).not_to_contain_text("Resign")
        phone.press_button("Autres actions")
        phone.press_button("Resign")
        assert watcher.state["stage"] == "playing"
        phone.confirm()

        wait_for(lambda: watcher.state["stage"] == "over")
        watcher.ask("lobby")
        watcher.ask("configure", game="draughts")
        watcher.ask("start")
        awaited(watcher, "red")
        expect(hands.page.locator('#pieces [data-rank="king"]')).to_have_text(["K"])
        drag("c1", "a3")
        drag("a3", "c5")
        expect_played("jump c1 a3 c5")
        expect(hands.page.locator("#pieces .piece")).to_have_count(9)

        phone.shows(awaited(watcher, "blue"))
        phone.tap_cell("f8")
        expect(page.locator(".routes polyline")).to_have_count(3)
        phone.tap_cell("f4")
        expect(page.locator(".dock .way")).to_have_text(["Par d6", "Par h6"])
        phone.tap_cell("h6")
        expect(page.locator(".routes .chosen")).to_have_attribute("data-action", "jump f8 h6 f4")
        expect(page.locator(".picked .taken")).to_have_count(2)
        look(page, "phone-routes")
        phone.confirm()
        expect_played("jump c1 a3 c5", "jump f8 h6 f4")
