"""Phones that come, go and change their names."""

import pytest
from playwright.sync_api import expect

from benchmarks.harness.mqtt import Client
from benchmarks.harness.play import Play, wait_for
from benchmarks.harness.record import sensible_action, stored_match
from tests.browser.hands import DESK, awaited
from tests.browser.phones import TINY, TV, Phone

ADA = "Ada-Marguerite 👩‍👩‍👧‍👦"
_HOLD_BACK_JOIN = """() => {
  const { send } = WebSocket.prototype;
  WebSocket.prototype.send = function (text) {
    if (window.release || !text.includes('"join"')) return send.call(this, text);
    window.release = () => send.call(this, text);
  };
}"""


@pytest.fixture
def panel(tmp_path):
    """A board with buttons and no pieces to carry, on which nothing waits for a person's sake."""
    settings = "[timing]\nok_guard_ms = 0\npace_ms = 0\nhold_ms = 300\nclaim_ms = 120000\n[strip]\nfps = 10"
    (tmp_path / "panel.toml").write_text(settings)
    return "--config", tmp_path / "panel.toml", "--sensors", "none"


def hold_ok(board, watcher):
    wait_for(lambda: watcher.latest("prompt")["claim"], "the claim")
    expect(board.locator("#prompt")).to_contain_text("hold OK")
    board.wait_for_timeout(2200)  # It must have been on show for two seconds.
    board.keyboard.down("o")
    wait_for(lambda: not watcher.latest("prompt")["claim"], "the claim to be granted")
    board.keyboard.up("o")
    board.close()


def play_on(play, watcher, phones, decisions=10_000):
    for _ in range(decisions):
        if not (state := awaited(watcher, *phones)):
            return
        action = sensible_action(stored_match(play.data_dir, state["match"]))
        phones[state["turn"]].send(op="act", seq=state["seq"], action=action)
        wait_for(lambda state=state: watcher.state["seq"] > state["seq"], action)


def test_a_seated_page_on_the_screen_keeps_telling_the_board_that_it_is_there(tmp_path, open_page):
    with Play(tmp_path) as play, Client(play) as rival:
        page, sent = open_page(viewport=TINY), []
        page.on("websocket", lambda socket: socket.on("framesent", lambda _: sent.append(True)))
        Phone(page, play.url).join("Ada")
        rival.join("blue")
        page.wait_for_timeout(1500)
        sent.clear()

        def has_spoken():
            # A page that hears nothing asks for news anyway, so the board is kept talking.
            rival.ask("configure", coach=not rival.state["coach"])
            page.wait_for_timeout(500)
            return sent

        wait_for(has_spoken, "a sign of life")


@pytest.mark.timeout(400)
def test_seats_change_hands_through_a_race(tmp_path, open_page, panel, look):
    with Play(tmp_path, *panel, "--seed", 3) as play, Client(play) as watcher:
        ada, bob, other = (Phone(open_page(viewport=TINY), play.url) for _ in range(3))
        alerts = other.page.locator(".alerts")

        # Bob's tap for the same seat reaches the board just after Ada's.
        bob.page.fill(".dock input", "Bob")
        bob.page.evaluate(_HOLD_BACK_JOIN)
        bob.page.keyboard.press("Enter")
        ada.join(ADA)
        bob.page.evaluate("release()")
        expect(bob.page.locator(".alerts")).to_have_text("That seat is taken. Choose another.")
        assert watcher.latest("prompt")["claim"] is None
        other.page.fill(".dock input", ADA.upper())
        expect(other.page.locator(".dock button")).to_have_text("Ask for Red")
        look(other.page, "seats-name-is-seated")
        ada.send(op="configure", players=2)
        expect(bob.page.locator(".dock button")).to_have_text("Join as Blue")
        bob.join("Bob")
        ada.send(op="start")
        phones = {"red": ada, "blue": bob}
        play_on(play, watcher, phones, 8)

        while (state := awaited(watcher, *phones))["turn"] != "red" or state["phase"] != "move":
            play_on(play, watcher, phones, 1)
        ada.shows(state)
        ada.tap(sensible_action(stored_match(play.data_dir, 1)).split()[1])
        bob.open("table")
        bob.page.fill("main input", "Robert")
        bob.press_button("Rename")
        wait_for(lambda: watcher.state["seats"]["blue"]["name"] == "Robert", "the new name")
        ada.shows(watcher.state)
        expect(ada.page.locator(".confirm")).to_have_attribute("aria-disabled", "false")
        ada.open("log")
        expect(ada.page.locator("main .log li").first).to_have_text("Bob is now called Robert.")
        expect(ada.page.locator("main .log")).to_contain_text("Bob rolls")

        bob.press_button("Abandon the match")
        bob.press_button("Vote to abandon")
        expect(bob.page.locator(".vote")).to_contain_text(f"once {ADA} agrees")
        look(bob.page, "seats-vote-cast")
        expect(ada.page.locator(".alerts")).to_contain_text("Robert wants to abandon")
        look(ada.page, "seats-vote-asked")
        ada.press_button("Play on")
        expect(bob.page.locator(".alerts")).to_contain_text(f"{ADA} plays on, so the vote is over.")
        look(bob.page, "seats-vote-refused")
        bob.press_button("Abandon the match")
        bob.press_button("Vote to abandon")
        expect(ada.page.locator(".alerts button")).to_have_text(["Agree", "Play on"])
        bob.press_button("Withdraw my vote")

        look(other.page, "seats-way-back")
        other.press_button(f"I am {ADA}")
        expect(ada.page.locator(".alerts")).to_contain_text(f"A phone named {ADA} asks for your seat")
        look(other.page, "seats-asking")
        look(ada.page, "seats-asked-for")
        other.press_button("Withdraw")
        expect(ada.page.locator(".alerts")).to_contain_text("was withdrawn")
        other.press_button(f"I am {ADA}")
        hold_ok(open_page(play.url, viewport=DESK), watcher)
        expect(alerts).to_contain_text("Red is yours")
        expect(other.page.locator("header")).to_contain_text(ADA)
        expect(ada.page.locator(".alerts")).to_contain_text("has been given your seat")
        look(ada.page, "seats-lost")
        assert other.page.evaluate("localStorage['lumiboard.name']") == ADA

        bob.send(op="leave", bot="random")
        wait_for(lambda: watcher.state["seats"]["blue"]["holder"] == "bot", "the bot")
        expect(bob.page.locator(".dock .choices button")).to_have_text(["Robert"])
        look(bob.page, "seats-left-to-a-bot")
        bob.page.close()
        play_on(play, watcher, {"red": other})
        expect(other.page.locator(".laurels h2")).to_have_text("You win!")
        ada.open("table")
        ada.page.fill("main input", "Eve")
        ada.press_button("Ask for it (Red)")
        hold_ok(open_page(play.url, viewport=DESK), watcher)
        expect(ada.page.locator("header")).to_contain_text("Eve")
        ada.open("result")
        expect(ada.page.locator(".laurels h2")).to_have_text(f"{ADA} wins!")
        look(ada.page, "seats-newcomer")
        ada.open("history")
        expect(ada.page.locator(".standings tbody tr")).to_have_text([f"{ADA}11", "Robert01"])
        expect(ada.page.locator(".matches")).to_contain_text("Robert, then Easy bot")
        look(ada.page, "seats-history")
        television = open_page(f"{play.url}/tv", viewport=TV)
        expect(television.locator(".leaders li")).to_have_text([f"{ADA}won 1 of 1", "Robertwon 0 of 1"])
        look(television, "seats-tv-over")
