"""The pages of a board with no sensors."""

from playwright.sync_api import expect

from benchmarks.harness.mqtt import Client
from benchmarks.harness.play import Play, wait_for
from tests.browser.hands import DESK, Hands
from tests.browser.phones import SMALL, Phone


def test_the_simulator_is_a_bare_panel_that_the_buttons_play(tmp_path, open_page, brisk, look):
    with Play(tmp_path, "--sensors", "none", "--seed", 5, *brisk) as play, Client(play) as watcher:
        page = open_page(play.url, viewport=DESK)
        expect(page.locator("#box")).to_contain_text("the lights are the pieces")
        hands = Hands(page, watcher)
        hands.choose("start")
        wait_for(lambda: watcher.state["turn"] == "red" and watcher.latest("prompt")["code"] == "decide")
        page.click('[data-drawer="faults"]')
        expect(page.locator('[data-fault="wiring leds rotated"]')).to_be_visible()
        expect(
            page.locator('.piece, #box button, [data-fault*="sensors"], [data-fault="noise"]')
        ).to_have_count(0)
        look(page, "simulator-panel")


def test_with_no_buttons_an_open_page_keeps_its_seat(tmp_path, open_page):
    (tmp_path / "panel.toml").write_text('[sensors]\nkind = "none"\n[buttons]\nfitted = false')
    with Play(tmp_path, "--config", tmp_path / "panel.toml") as play, Client(play) as rival:
        phone = Phone(open_page("about:blank", viewport=SMALL), play.url)
        phone.join("Ada")
        rival.join("blue")

        def is_refused():
            # A page that hears nothing for a while asks for news, which would also keep its seat.
            rival.ask("configure", coach=not rival.state["coach"])
            phone.page.wait_for_timeout(300)
            return (
                any(prompt["claim"] for prompt in rival.all("prompt")) and not rival.latest("prompt")["claim"]
            )

        assert rival.ask("join", seat="red", name="Bob")["error"]["code"] == "approval_needed"
        wait_for(is_refused, "the objection")
        assert rival.state["seats"]["red"]["name"] == "Ada"
