"""Pages as the board's speaker, and the guided race from a phone."""

from playwright.sync_api import expect

from benchmarks.harness.play import Play
from tests.browser.hands import DESK
from tests.browser.phones import SMALL, TV, Phone

# In place of the sound device: a headless browser has no voice.
_EAR = """
  window.heard = [];
  speechSynthesis.speak = (utterance) => {
    heard.push(`${utterance.lang}: ${utterance.text}`);
    utterance.onend();
  };
  const start = OscillatorNode.prototype.start;
  OscillatorNode.prototype.start = function (when) {
    heard.push(this.frequency.value);
    start.call(this, when);
  };
"""


def test_only_the_page_that_is_asked_speaks_and_every_page_shows_the_lessons(tmp_path, open_page, look):
    with Play(tmp_path, "--language", "fr") as play:
        desk, tv, handset = (open_page(viewport=size) for size in (DESK, TV, SMALL))
        for page in (desk, tv, handset):
            page.add_init_script(_EAR)
        desk.goto(play.url)
        tv.goto(f"{play.url}/tv")
        phone = Phone(handset, play.url)
        desk.get_by_role("button", name="Speak for the board").click()
        expect(tv.get_by_role("button", name="Speak for the board")).to_be_visible()
        phone.join("Zoé")
        desk.wait_for_function("() => heard.includes('fr: Zoé joue en rouge.') && heard.includes(880)")

        look(handset, "voice-lobby")
        phone.press_button("First time?")
        for name, page in {"simulator": desk, "tv": tv, "phone": handset}.items():
            expect(page.locator(".caption")).to_have_attribute("lang", "fr")
            look(page, f"voice-{name}")
        desk.get_by_role("button", name="Voice").click()
        expect(desk.locator(".drawer")).to_contain_text("Bienvenue dans une ville du futur")
        look(desk, "voice-transcript")
        assert tv.evaluate("heard") == handset.evaluate("heard") == []

        phone.open("table")
        phone.press(handset.get_by_role("group", name="Speak for the board").get_by_role("button").last)
        handset.wait_for_function("() => heard.length > 0")

        with desk.context.expect_page() as opened:
            desk.get_by_role("link", name="Rules").click()
        expect(opened.value.locator("main")).to_contain_text("even die")
