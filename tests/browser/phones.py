"""A person with a phone."""

from playwright.sync_api import expect

SMALL = {"width": 360, "height": 720}
SHORT = {"width": 360, "height": 560}
HEADLINE, INERT = ".headline p", '.dock .primary[aria-disabled="true"]'

# A socket that has been through a sleep looks open, and carries nothing.
_HANDSET = """
  window.buzzes = 0;
  navigator.vibrate = () => ++window.buzzes;
  window.sockets = [];
  window.WebSocket = class extends WebSocket {
    dead = Boolean(window.asleep);
    constructor(url) {
      super(url);
      sockets.push(this);
      this.addEventListener("message", (event) => this.dead && event.stopImmediatePropagation());
    }
    send(text) {
      if (!this.dead) super.send(text);
    }
  };
"""

_MEMORY = """
  window.seen = Object.fromEntries(%s.map((selector) => [selector, new Set()]));
  new MutationObserver(() => {
    for (const [selector, texts] of Object.entries(seen)) {
      for (const node of document.querySelectorAll(selector)) texts.add(node.textContent);
    }
  }).observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
"""


class Phone:
    def __init__(self, page, url):
        self.page, self.is_asleep = page, False
        page.add_init_script(_HANDSET + _MEMORY % [HEADLINE, INERT])
        page.goto(f"{url}/phone")

    def sleep(self):
        self.is_asleep = True
        self.page.evaluate("window.asleep = true; sockets.forEach((socket) => (socket.dead = true))")

    def wake(self):
        self.is_asleep = False
        self.page.evaluate("window.asleep = false; document.dispatchEvent(new Event('visibilitychange'))")

    def join(self, name):
        self.page.fill(".dock input", name)
        self.page.keyboard.press("Enter")
        expect(self.page.locator("header")).to_contain_text(name)

    def shows(self, state):
        expect(self.page.locator(".phone")).to_have_attribute("data-seq", str(state["seq"]))

    def open(self, tab):
        self.page.click(f'.tabs [href="#{tab}"]')
        expect(self.page.locator(f'.tabs [href="#{tab}"]')).to_have_attribute("aria-current", "page")

    def tap(self, square):
        city = self.page.locator(".city")
        x, y = city.evaluate(_PLACE, square)
        city.click(position={"x": x, "y": y})

    def has_seen(self, selector):
        """The texts of `HEADLINE` or `INERT` since the page was loaded, however briefly shown."""
        return self.page.evaluate("(selector) => [...seen[selector]]", selector)

    def confirm(self):
        self.page.click('.confirm[aria-disabled="false"]')


_PLACE = """async (city, square) => {
  const view = city.querySelector("svg").viewBox.baseVal;
  const { CELL } = await import("/static/phone/quartier/geometry.js");
  const lines = [square.charCodeAt(0) - 65, square.slice(1) - 1];
  return lines.map((line) => (((line + 0.5) * CELL - view.x) / view.width) * city.clientWidth);
}"""
