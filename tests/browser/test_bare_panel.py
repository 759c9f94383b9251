"""The pages of a board with no sensors."""

import pytest
from playwright.sync_api import expect

from benchmarks.harness.mqtt import Client
from benchmarks.harness.play import Play, wait_for
from benchmarks.harness.record import sensible_action, stored_match
from controller.words import load_words
from tests.browser.hands import DESK, Hands
from tests.browser.phones import TINY, Phone


def test_the_simulator_is_a_bare_panel_that_the_buttons_play(tmp_path, open_page, brisk, look):
    with Play(tmp_path, "--sensors", "none", "--seed", 5, *brisk) as play, Client(play) as watcher:
        page = open_page(play.url, viewport=DESK)
        expect(page.locator("#box")).to_contain_text("the lights are the pieces")
        page.click('[data-drawer="settings"]')
        expect(page.locator(".drawer")).to_contain_text("Door")
        expect(page.locator(".drawer")).not_to_contain_text("bots’ pieces")
        hands = Hands(page, watcher)
        hands.choose("start")
        wait_for(lambda: watcher.state["turn"] == "red" and watcher.latest("prompt")["code"] == "decide")
        page.click('[data-drawer="faults"]')
        expect(page.locator('[data-fault="wiring leds rotated"]')).to_be_visible()
        expect(
            page.locator('.piece, #box button, [data-fault*="sensors"], [data-fault="noise"]')
        ).to_have_count(0)
        look(page, "simulator-panel")


@pytest.mark.parametrize("language", ["en", "fr"])
def test_with_no_buttons_the_code_on_the_lights_grants_and_a_bot_fills_an_empty_seat(
    tmp_path, open_page, look, language
):
    (tmp_path / "panel.toml").write_text(
        '[sensors]\nkind = "none"\n[buttons]\nfitted = false\n[timing]\nclaim_ms = 120000'
    )
    say, options = load_words(language).say, ("--game", "caylus", "--players", 2, "--seed", 1)
    with Play(tmp_path, "--config", tmp_path / "panel.toml", *options) as play, Client(play) as watcher:
        ada, other = (Phone(open_page(viewport=TINY, locale=language), play.url) for _ in range(2))
        board = Hands(open_page(play.url, viewport=DESK), watcher)

        def send_code(code):
            other.page.fill('.alerts [name="code"]', code)
            other.press_button(say("claim.send_code"))

        ada.join("Ada")
        while watcher.state["turn"] == "red":
            seq = watcher.state["seq"]
            ada.send(op="act", seq=seq, action=sensible_action(stored_match(play.data_dir, 1)))
            wait_for(lambda seq=seq: watcher.state["seq"] > seq)
        expect(ada.page.locator(".alerts")).to_contain_text(say("away.to_bot"))
        look(ada.page, f"panel-away-{language}")
        ada.press_button(say("away.to_bot"))
        wait_for(lambda: watcher.state["seats"]["blue"]["holder"] == "bot", "the bot")

        other.press_button(say("claim.i_am", who="Ada"))
        expect(ada.page.locator(".alerts button")).to_have_text(say("claim.refuse"))
        look(ada.page, f"panel-asked-for-{language}")
        ada.press_button(say("claim.refuse"))
        expect(other.page.locator(".alerts")).to_contain_text(
            say("claim.asker.refused", what=say("seat.red"))
        )

        ada.open("table")
        ada.press_button(say("menu.abandon"))
        expect(ada.page.locator("main")).to_contain_text(say("vote.at_once"))
        look(ada.page, f"panel-abandoning-{language}")
        ada.press_button(say("vote.abandon.cast"))
        other.page.reload()
        expect(other.page.locator("main")).to_contain_text(say("seating.abandoned", match=1))
        look(other.page, f"panel-abandoned-{language}")

        other.open("history")
        other.press_button(say("shelf.resume_match", match=1))
        expect(other.page.locator(".seating")).to_contain_text(say("seating.needs_grant"))
        look(other.page, f"panel-seating-{language}")
        other.press_button(say("seating.ask"))
        code = board.read_code()
        look(board.page, "panel-code-on-the-lights")
        send_code(f"{(int(code) + 1) % 10_000:04}")
        expect(other.page.locator(".alerts")).to_contain_text(say("error.wrong_code"))
        look(other.page, f"panel-code-{language}")
        send_code(code)
        expect(other.page.locator(".phone")).to_have_attribute("data-stage", "playing")
        expect(ada.page.locator("header")).to_contain_text("Ada")
