"""A race on phones."""

import re

import pytest
from playwright.sync_api import expect

from benchmarks.harness.mqtt import Client
from benchmarks.harness.play import Play, wait_for
from benchmarks.harness.record import sensible_action, stored_match
from tests.browser.hands import awaited
from tests.browser.phones import HEADLINE, INERT, SHORT, TINY, Phone

MARKUP = "<img src=x> {who}"


def make(phone, action):
    verb, *words = action.split()
    if verb == "play":
        phone.open("hand")
        phone.press(f'[data-action="{action}"]')
    elif verb == "stay":
        phone.press(phone.page.locator(".tools button").last)
    elif verb == "block":
        phone.press(f'.dock .height:text-is("{words[0]}")')
    elif verb == "zipline":
        phone.press_button(re.compile("line|Tyro"))
    for square in (word for word in words if word[0].isupper()):
        phone.tap(square)
    phone.confirm()
    if verb == "play":
        phone.open("city")


def tour(phone, look, stage, tabs):
    for tab in tabs:
        phone.open(tab)
        look(phone.page, f"phone-{stage}-{tab}-{phone.page.get_attribute('html', 'lang')}")


@pytest.mark.timeout(400)
def test_phones_join_and_finish_a_race_in_both_languages(tmp_path, open_page, brisk, look):
    with Play(tmp_path, "--seed", 2, *brisk) as play, Client(play) as watcher:
        red, green = (Phone(open_page(viewport=TINY, locale=tag), play.url) for tag in ("en-GB", "fr-FR"))
        phones = {"red": red, "green": green}
        red.join("Ada")
        green.join("Zoé")
        red.page.get_by_role("button", name="3", exact=True).click()
        red.page.select_option('[data-seat="blue"] select', "random")
        for phone in phones.values():
            tour(phone, look, "lobby", ["rules", "history", "table", "lobby"])
        # The second half of a double tap on "Join" lands here.
        assert "Start the match" in red.has_seen(INERT)
        red.confirm()

        has_stayed = False
        while state := awaited(watcher, *phones):
            phone, match = phones[state["turn"]], stored_match(play.data_dir, state["match"])
            if phone.is_asleep:
                assert phone.page.get_attribute(".phone", "data-seq") != str(state["seq"])
                phone.wake()
            phone.shows(state)
            if (state["round"], state["phase"]) == (6, "move"):
                phone.tap("H8")
                expect(phone.page.locator(".banner")).to_contain_text(
                    re.compile("the key|la clé|next to|à côté")
                )
                phone.press_button("Coach")
                expect(phone.page.locator(".advice-row").first).to_be_visible()
                expect(phone.page.locator(".banner")).to_contain_text(re.compile("Best:|Le mieux"))
                tour(phone, look, "race", ["city", "hand", "log", "rules", "table", "city"])
                phone.page.reload()
                phone.shows(state)
            if phone is red and state["round"] in (2, 9) and state["phase"] == "move":
                green.sleep()
            if state["door_shut"] and sensible_action(match) == "stay":
                expect(phone.page.locator(".banner")).to_contain_text(re.compile("roll a 6|faites un 6"))
                look(phone.page, "phone-door")
                phone.confirm()
                has_stayed = True
            else:
                make(phone, sensible_action(match))
            wait_for(lambda: watcher.state["seq"] > state["seq"], "the action")

        assert has_stayed
        green.wake()
        expect(red.page.locator(".laurels")).to_be_visible()
        assert "Rematch" in red.has_seen(INERT)
        assert any("finds the key" in line for line in red.has_seen(HEADLINE))
        for phone in phones.values():
            expect(phone.page.locator(".chart")).to_be_visible()
            assert phone.page.evaluate("buzzes") > 0
            tour(phone, look, "over", ["result", "history"])
        red.press(".matches a")
        red.page.get_by_role("slider").fill("90")
        expect(red.page.locator(".counter")).to_contain_text("90 /")
        look(red.page, "phone-replay")
        television = open_page(f"{play.url}/tv", viewport={"width": 1280, "height": 720})
        expect(television.locator(".chart")).to_be_visible()
        expect(television.locator(".small-print")).to_be_in_viewport(ratio=1)
        look(television, "tv-over")
        order, city = watcher.state["order"], watcher.state["blocks"]
        for page in (television, red.page, green.page):
            page.evaluate("location.hash = ''")
            expect(page.locator(".finishers li")).to_have_count(3)
            assert page.locator(".finishers li").evaluate_all("all => all.map(e => e.dataset.seat)") == order
        green.press_button("dans la même ville")
        wait_for(lambda: watcher.state["match"] == 2, "the rematch")
        assert watcher.state["blocks"] == city
        expect(television.locator('[data-stage="playing"]')).to_be_visible()
        expect(television.locator(".address")).to_have_text(f"127.0.0.1:{play.http_port}/phone")
        look(television, "tv-race")


def test_a_mission_waits_for_a_tap_names_stay_text_and_the_keyboard_plays(tmp_path, open_page, look):
    with (
        Play(tmp_path, "--players", 2, "--bots", 1, "--pace", 0, "--seed", 1) as play,
        Client(play) as watcher,
    ):
        phone = Phone(open_page(viewport=SHORT, reduced_motion="no-preference"), play.url)
        spectator = Phone(open_page(viewport=SHORT), play.url)
        phone.join(MARKUP)
        state = awaited(watcher, "red")
        key = stored_match(play.data_dir, 1).state.view("red").private.key
        phone.open("hand")
        expect(phone.page.locator(".mission-card")).not_to_contain_text(key)
        phone.press(".mission-card")
        expect(phone.page.locator(".mission-card")).to_contain_text(key)
        look(phone.page, "phone-mission")
        expect(spectator.page.locator(".racers")).to_contain_text(MARKUP)
        assert spectator.page.locator('img[src="x"], [href="#hand"]').count() == 0

        phone.open("city")
        expect(phone.page.locator(".city")).to_be_in_viewport(ratio=1)
        phone.page.focus(".city")
        for name in ("ArrowRight", "ArrowDown", "Enter"):
            phone.page.keyboard.press(name)
            phone.page.evaluate("new Promise((done) => setTimeout(done))")
        assert "B2" not in state["blocks"]
        wait_for(lambda: "B2" in watcher.state["blocks"], "the block")

        simulator = open_page(play.url)
        simulator.click('[data-drawer="faults"]')
        simulator.click('[data-fault="unplug"]')
        expect(phone.page.locator(".alerts")).to_have_text("The sensors are not answering.")
        expect(phone.page.locator(".banner")).to_contain_text("Your turn!")
        phone.open("table")
        expect(phone.page.locator(".fault").first).to_contain_text("USB")
