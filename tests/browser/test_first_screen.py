"""A newcomer at the simulator's page."""

from playwright.sync_api import expect

from benchmarks.harness.mqtt import TABLE, Client
from benchmarks.harness.play import Play, wait_for
from tests.browser.hands import Hands, awaited

LAPTOP = {"width": 1280, "height": 720}
_FITS = """() => document.documentElement.scrollHeight <= innerHeight
  && drawers.getBoundingClientRect().bottom <= innerHeight"""
_LESSON_ONCE_SAID = """(words) => document.querySelector(".drawer")?.textContent.includes(words)
  && document.querySelector(".lesson").textContent"""


def test_in_french_one_key_starts_the_guide_and_the_page_explains_itself(tmp_path, open_page, brisk, look):
    with Play(tmp_path, "--seed", 1, *brisk) as play, Client(play) as watcher:
        hands = Hands(page := open_page(play.url, viewport=LAPTOP, locale="fr-FR"), watcher)
        page.select_option('#seats [data-seat="blue"] select', "person")
        wait_for(lambda: watcher.state["seats"]["blue"]["holder"] == "open", "a second person")
        look(page, "first-screen")
        assert page.evaluate(_FITS)
        page.click('[data-drawer="settings"]')
        page.get_by_role("group", name="Joueurs").get_by_role("button", name="2").click()
        expect(page.locator("#seats li")).to_have_count(2)
        page.locator('[data-pick="guide"]').press("Enter")
        expect(page.locator(".caption")).to_have_attribute("lang", "fr")
        expect(page.locator(".speak")).to_have_attribute("aria-pressed", "true")
        assert watcher.state["guided"]
        expect(page.locator("#seats")).not_to_contain_text("Personne")

        seat = awaited(watcher, "red", "blue")["turn"]
        hands.square("A1").drag_to(hands.square("P16"))
        expect(page.locator("#prompt")).to_contain_text("Il y a une pièce en P16")
        expect(page.locator('#pieces [data-on="A1"]')).to_have_count(1)
        hands.put("block", "2", "B2")
        # As early and as often as it can be pressed.
        wait_for(lambda: page.keyboard.press("o") or watcher.state["blocks"], "the block")
        assert watcher.state["blocks"] == {"B2": 2}
        assert watcher.state["turn"] == seat
        expect(page.locator('#box [data-label="2"]')).to_be_disabled()
        page.click('[data-drawer="voice"]')
        page.keyboard.press("o")
        expect(page.locator("#prompt .aside").first).to_contain_text("Posez d’abord")
        # The voice says so too, but only a lesson takes a lesson's place.
        lesson = page.wait_for_function(_LESSON_ONCE_SAID, arg="Posez d’abord").json_value()
        assert "Posez d’abord" not in lesson


def test_a_quick_race_is_one_click_away_and_caylus_leads_to_a_phone(tmp_path, open_page, look):
    (config := tmp_path / "board.toml").write_text("[mqtt]\nhome_assistant = true\n[strip]\nfps = 10")
    with Play(tmp_path, "--seed", 3, "--config", config) as play, Client(play) as watcher:
        page = open_page(play.url, viewport=LAPTOP)
        page.click('[data-pick="caylus"]')
        expect(page.locator('[data-pick="start"]')).to_have_attribute("aria-disabled", "true")
        with page.expect_popup() as opened:
            page.get_by_role("link", name="Take your seat on a phone").click()
        opened.value.locator(".dock input").fill("Ada")
        opened.value.keyboard.press("Enter")
        expect(page.locator('[data-pick="start"]')).to_have_attribute("aria-disabled", "false")
        opened.value.close()
        expect(page.locator('#seats [data-seat="red"] select')).to_have_value("phone")
        look(page, "first-screen-phone")
        page.select_option('#seats [data-seat="red"] select', "person")
        wait_for(lambda: watcher.state["seats"]["red"]["holder"] == "open", "the seat to be free")

        page.click('[data-pick="quartier"]')
        page.click('[data-pick="quick"]')
        prompt = page.locator("#prompt")
        expect(prompt).to_contain_text("Click OK: Roll")
        expect(prompt).to_contain_text("You have not looked at your key")
        square, height = next(iter(watcher.state["blocks"].items()))
        expect(page.locator(f'#light [data-on="{square}"]')).to_have_text(str(height))
        expect(page.locator("#pieces .piece")).to_have_count(1)
        page.keyboard.down("n")
        expect(prompt).to_contain_text("Let go of Next")
        page.keyboard.up("n")
        expect(prompt).to_contain_text("Click OK: Roll")

        watcher.paho.publish(f"{TABLE}brightness/set", "0")
        expect(prompt).to_contain_text("The board is asleep")
        page.click('[data-button="ok"]')
        expect(prompt).to_contain_text("Hold Next to see it again")
        page.click('[data-button="ok"]')
        expect(prompt).to_contain_text("Drag the red pawn. The lights show where")
