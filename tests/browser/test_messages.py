"""What the phones say is so."""

import re

import pytest
from playwright.sync_api import expect

from benchmarks.harness.mqtt import Client
from benchmarks.harness.play import Play, wait_for
from benchmarks.harness.record import sensible_action, stored_match
from tests.browser.hands import awaited
from tests.browser.phones import TINY, Phone

# The answers to one kind of request are held back, as by a board that is slow to work them out.
_SLOW_CHART = """
  const send = WebSocket.prototype.send;
  WebSocket.prototype.send = function (text) {
    setTimeout(() => send.call(this, text), text.includes('"review"') ? 5000 : 0);
  };
"""


def test_too_few_seats_is_not_a_seat_taken(tmp_path, open_page):
    with Play(tmp_path) as play, Client(play) as green, Client(play) as blue:
        green.join("green")
        blue.join("blue")
        phone = Phone(open_page(viewport=TINY), play.url)
        phone.join("Ada")
        phone.press(phone.page.get_by_role("button", name="2", exact=True))
        expect(phone.page.locator(".alerts")).to_contain_text("too few seats")


@pytest.mark.timeout(300)
def test_the_coach_the_reasons_and_the_replay_of_a_race(tmp_path, open_page, brisk, look):
    options = "--players", 2, "--bots", 1, "--level", "random", "--seed", 5
    with Play(tmp_path, *options, *brisk) as play, Client(play) as watcher:
        phone, spectator = (Phone(open_page(viewport=TINY), play.url) for _ in range(2))
        phone.join("Ada")
        banner, checked = phone.page.locator(".banner"), set()
        while state := awaited(watcher, "red"):
            match = stored_match(play.data_dir, 1)
            action = sensible_action(match, "expert")
            wins = match.play(action).state.actor is None
            if (case := "wins" if wins else state["phase"]) not in checked:
                checked.add(case)
                phone.shows(state)
                if case == "setup":
                    phone.press_button("Coach")
                    phone.press(phone.page.locator(".advice-row").last)
                    expect(banner).to_contain_text("hinders your rivals most")
                    expect(phone.page.locator("main")).not_to_contain_text("turns")
                    expect(phone.page.locator(".tools > *").last).to_be_in_viewport(ratio=1)
                    look(phone.page, "phone-coach-block")
                elif case == "move":
                    spectator.shows(state)
                    spectator.tap(state["pawns"]["red"])
                    expect(spectator.page.locator(".banner")).to_contain_text("Ada’s pawn")
                    spectator.tap("H8")
                    expect(spectator.page.locator(".banner")).to_contain_text("For Ada: The centre")
                    spectator.page.goto("about:blank")
                elif case == "wins":
                    phone.tap(action.split()[1])
                    expect(banner).to_contain_text("wins the race")
            phone.send(op="act", seq=state["seq"], action=action)
            wait_for(lambda state=state: watcher.state["seq"] > state["seq"], action)
        assert checked >= {"setup", "move", "wins"}

        spectator.page.goto(f"{play.url}/phone#log")
        expect(spectator.page.locator("main .log")).to_contain_text("wins")
        spectator.page.evaluate(f"() => {{ {_SLOW_CHART} }}")
        spectator.open("result")
        expect(spectator.page.locator(".chart")).to_be_visible()
        assert spectator.page.evaluate("sockets.length") == 1, "A slow chart was taken for a lost board"

        phone.press('main [href^="#history/"]')
        actions = stored_match(play.data_dir, 1).actions()
        step = actions.index("roll") + 1
        phone.page.get_by_role("slider").fill(str(step))
        expect(phone.page.locator(".replay-events")).to_contain_text("rolls the die")

        phone.send(op="rematch")
        wait_for(lambda: watcher.state["match"] == 2, "the rematch")
        expect(phone.page.locator(".back-to-match")).to_contain_text("Your turn!")
        expect(phone.page.locator(".counter")).to_have_text(re.compile(f"^{step} /"))
        look(phone.page, "phone-replay-my-turn")
        phone.press(".back-to-match")
        expect(banner).to_contain_text("Your turn!")
