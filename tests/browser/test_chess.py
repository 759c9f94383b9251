"""The chess example's own page."""

import chess.pgn
from playwright.sync_api import expect

from benchmarks.harness.mqtt import Client
from benchmarks.harness.play import Play, wait_for
from tests.browser.hands import awaited
from tests.browser.phones import TINY, Phone
from tests.support.plugins import examples_installed


def test_two_phones_promote_agree_a_draw_and_save_it_as_pgn(tmp_path, open_page, brisk, look):
    (fen := tmp_path / "start.fen").write_text("8/2k2P1p/8/8/8/8/8/4K3 w - - 0 40\n")
    options = "--game", "chess", "--file", f"fen={fen}", "--players", 2, "--bots", 0, "--sensors", "none"
    with examples_installed(tmp_path), Play(tmp_path, *options, *brisk) as play, Client(play) as watcher:
        white, black = (Phone(open_page(viewport=TINY, locale=code), play.url) for code in ("fr", "en"))
        white.join('Zoé "Z"')
        black.join("Bo")
        expect(black.page.locator('.chess-players [data-seat="blue"] small')).to_have_text("You play Black")

        def act(phone, seat, *presses):
            phone.shows(state := awaited(watcher, seat))
            for target in presses:
                phone.press(*target)
            look(phone.page, "phone-chess")
            phone.confirm()
            wait_for(lambda: watcher.state["seq"] > state["seq"])

        more = (".dock [aria-expanded]",)
        act(white, "red", more, ('[data-action="ask draw"]',))
        act(black, "blue", ('[data-action="decline draw"]',))
        act(white, "red", more, ('[data-action="offer draw"]',))
        f7, f8 = (("main .ground", 5.5 / 8, row / 8) for row in (1.5, 0.5))
        act(white, "red", f7, f8, ('[data-action="f7f8r"]',))
        expect(white.page.locator(".chess-latest")).to_have_text("40. f8=T")
        expect(black.page.locator(".banner")).to_contain_text("A draw is on offer")
        act(black, "blue", more, ('[data-action="accept draw"]',))

        expect(black.page.locator(".laurels h2")).to_have_text("It is a draw.")
        with white.page.expect_download() as download:
            white.press("main a[download]")
        with open(download.value.path(), encoding="utf-8") as file:
            game = chess.pgn.read_game(file)
        assert [game.headers[tag] for tag in ("White", "Black", "Result")] == ['Zoé "Z"', "Bo", "1/2-1/2"]
        assert [move.uci() for move in game.mainline_moves()] == ["f7f8r"]
