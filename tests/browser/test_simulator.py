"""The simulator page."""

import re

import pytest
from playwright.sync_api import expect

from benchmarks.harness.mqtt import Client
from benchmarks.harness.play import Play, wait_for
from benchmarks.harness.record import sensible_action, stored_match
from hw_sim import FAULTS
from tests.browser.hands import DESK, Hands, awaited


@pytest.mark.timeout(300)
@pytest.mark.parametrize("sensors", ["hall", "reed"])
def test_a_race_from_set_up_to_the_win_by_pieces_and_buttons(tmp_path, open_page, brisk, look, sensors):
    with Play(tmp_path, "--sensors", sensors, "--seed", 5, *brisk) as play, Client(play) as watcher:
        hands = Hands(open_page(play.url, viewport=DESK), watcher)
        expect(hands.page.locator('#prompt [data-code="lobby"]')).to_be_visible()
        look(hands.page, "simulator-lobby")
        hands.choose("players", "2")
        hands.choose("seat", "blue", "random")
        hands.choose("start")

        def hand_over():
            expect(hands.page.locator("#prompt")).to_contain_text("Hold Next to look. OK hands over.")
            look(hands.page, "simulator-look")
            hands.press("ok")

        while state := awaited(watcher, "red", hand_over=hand_over):
            look(hands.page, f"simulator-{state['phase']}")
            if state["door_shut"]:
                expect(hands.page.locator("#prompt")).to_contain_text(re.compile("needs a 6.*OK: Stay put"))
                expect(hands.page.locator("#prompt")).not_to_contain_text("lit square")
                look(hands.page, "simulator-door")
            elif {"H8", "I8", "H9", "I9"} & set(state["moves"]):
                expect(hands.page.locator("#prompt")).to_contain_text("Drag your pawn into the centre")
            elif state["ladder_moves"]:
                expect(hands.page.locator("#prompt")).to_contain_text("Orange squares cost a ladder")
            match = stored_match(play.data_dir, state["match"])
            action, tabletop = sensible_action(match, "expert"), match.game.tabletop
            offers = tabletop.offers(match.state.view().public)
            hands.make(next(offer for offer in offers if offer.action == action), match)
            wait_for(lambda: watcher.state["seq"] > state["seq"], action)
            assert stored_match(play.data_dir, state["match"]).actions()[match.length] == action
        expect(hands.page.locator("#prompt")).to_contain_text("Red wins")
        expect(hands.page.locator(".log")).to_contain_text("key")
        expect(hands.page.locator(".finishers li")).to_contain_text(
            ["1stRed1 win tonight", "2ndBlue0 wins tonight"]
        )
        look(hands.page, "simulator-won")
        assert any(event["code"] == "door_shut" for event in watcher.all("event"))
        city = watcher.state["blocks"]
        hands.page.click('[data-pick="keep_board"]')
        wait_for(lambda: watcher.state["match"] == 2, "the rematch")
        assert watcher.state["blocks"] == city


def test_a_wrong_move_is_put_into_words_and_every_fault_is_a_click_away(tmp_path, open_page, look):
    with Play(tmp_path, "--players", 2, "--seed", 1) as play, Client(play) as watcher:
        hands = Hands(page := open_page(play.url, viewport=DESK), watcher)
        awaited(watcher, "red", "blue")
        hands.square("A1").drag_to(hands.square("P16"))
        expect(page.locator("#prompt")).to_contain_text("There is a piece on P16")
        page.keyboard.press("Escape")
        expect(page.locator('#pieces [data-on="A1"]')).to_have_count(1)
        hands.drag("A1", "A9")
        expect(page.locator("#prompt")).to_contain_text("from A9 to A1")
        look(page, "simulator-wrong")
        hands.drag("A9", "A1")
        expect(page.locator('#prompt [data-code="decide"]')).to_be_visible()

        hands.put("block", "2", "B2")
        expect(page.locator("#prompt")).to_contain_text("How high is the block on B2?")
        expect(page.locator("#prompt .hint")).to_contain_text(re.compile("OK: block 2 on B2 for (Red|Blue)"))
        hands.square("B2").drag_to(page.locator("#box"))
        expect(page.locator('#prompt [data-code="decide"]')).to_be_visible()

        page.click('[data-drawer="faults"]')
        page.click('[data-fault="stuck on"]')
        hands.square("D4").click()
        expect(page.locator("#prompt")).to_contain_text("D4")
        page.click('[data-fault="unplug"]')
        expect(page.locator('#prompt [data-code="outage"]')).to_be_visible()
        look(page, "simulator-faults")
        page.click('[data-fault="replug"]')
        page.click('[data-fault="dark"]')
        wait_for(lambda: (status := watcher.latest("status"))["sensors"]["ok"] and not status["lights"]["ok"])
        assert watcher.join(watcher.state["turn"]).act()["ok"]

        offered = page.eval_on_selector_all(
            "[data-fault]", "all => all.map(b => b.dataset.fault.split(' ')[0])"
        )
        assert set(offered) == {"power"} | {name for name, fault in FAULTS.items() if "hall" in fault.kinds}
