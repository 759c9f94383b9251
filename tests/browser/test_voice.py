"""Pages as the board's speaker, and the guided race from a phone."""

from playwright.sync_api import expect

from benchmarks.harness.mqtt import Client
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
        expect(desk.locator(".drawer")).to_contain_text("Bienvenue ! Trouvez votre clé")
        look(desk, "voice-transcript")
        assert tv.evaluate("heard") == handset.evaluate("heard") == []

        phone.open("table")
        phone.press(handset.get_by_role("group", name="Speak for the board").get_by_role("button").last)
        handset.wait_for_function("() => heard.some((text) => /^fr: \\S/.test(text))")

        with desk.context.expect_page() as opened:
            desk.get_by_role("link", name="Rules").click()
        expect(opened.value.locator("main")).to_contain_text("even die")


# As Safari does, this drops every sentence until one has been spoken while a tap is being handled.
_SAFARI = """
  const speak = speechSynthesis.speak;
  let isAllowed = false;
  speechSynthesis.speak = (utterance) => {
    isAllowed ||= window.event?.type === "click" && window.event.isTrusted;
    if (isAllowed) speak(utterance);
  };
"""


def test_after_a_reload_any_tap_lets_safari_speak_again(tmp_path, open_page, look):
    with Play(tmp_path) as play, Client(play) as player:
        tv = open_page(viewport=TV)
        tv.add_init_script(_EAR + _SAFARI)
        tv.goto(f"{play.url}/tv")
        tv.get_by_role("button", name="Speak for the board").click()
        player.join("red", "Ada")
        tv.wait_for_function("() => heard.some((text) => /Ada/.test(text))")
        tv.reload()
        expect(hint := tv.get_by_text("Tap the page once")).to_be_visible()
        look(tv, "voice-needs-tap")
        tv.locator(".tv-poster").click()
        expect(hint).to_have_count(0)
        with Client(play) as second:
            second.join("blue", "Bob")
        tv.wait_for_function("() => heard.some((text) => /Bob/.test(text))")
