"""A person with a phone."""

import time

from playwright.sync_api import expect

SMALL = {"width": 360, "height": 720}
TINY = {"width": 320, "height": 568}
TV = {"width": 1280, "height": 720}
SHORT = {"width": 360, "height": 560}
_BETWEEN_TAPS_SECONDS = 0.4
HEADLINE, INERT = ".headline p", '.dock .primary[aria-disabled="true"]'

# A socket that has been through a sleep looks open, and carries nothing.
_HANDSET = """
  window.buzzes = 0;
  navigator.vibrate = () => ++window.buzzes;
  const { fetch } = window;
  window.fetch = (...request) => (window.asleep ? new Promise(() => {}) : fetch(...request));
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

_IN_VIEW = """(element) => {
  element.scrollIntoViewIfNeeded();
  return { ...element.getBoundingClientRect().toJSON(), isGround: element.matches(".ground") };
}"""

_SEND = """(payload) => {
  const topic = `client/${localStorage["lumiboard.client"]}/request`;
  sockets[sockets.length - 1].send(JSON.stringify({ topic, payload }));
}"""


class Phone:
    def __init__(self, page, url):
        self.page, self.is_asleep = page, False
        self._last_tap = (0, -99, -99)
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

    def press(self, target, across=0.5, down=0.5):
        """As a person does: a second tap on the same place comes too late to be half of a double tap."""
        target = self.page.locator(target).first if isinstance(target, str) else target
        box, (when, last_x, last_y) = target.evaluate(_IN_VIEW), self._last_tap
        x, y = box["width"] * across, box["height"] * down
        if abs(box["x"] + x - last_x) < 30 and abs(box["y"] + y - last_y) < 30:
            time.sleep(max(0, when + _BETWEEN_TAPS_SECONDS - time.monotonic()))
        target.click(position={"x": x, "y": y}, force=box["isGround"])
        self._last_tap = (time.monotonic(), box["x"] + x, box["y"] + y)

    def press_button(self, name):
        self.press(self.page.get_by_role("button", name=name).first)

    def open(self, tab):
        self.press(f'.tabs [href="#{tab}"]')
        expect(self.page.locator(f'.tabs [href="#{tab}"]')).to_have_attribute("aria-current", "page")

    def tap(self, square):
        self.press("main .ground", (ord(square[0]) - 64.5) / 16, (int(square[1:]) - 0.5) / 16)

    def tap_cell(self, name):
        """On the default board, where the column and the row that are named on its edges cross."""
        names = self.page.locator("main .rulers")
        column, row = (names.get_by_text(part, exact=True).bounding_box() for part in (name[0], name[1:]))
        ground = self.page.locator("main .ground").bounding_box()
        across = (column["x"] + column["width"] / 2 - ground["x"]) / ground["width"]
        self.press("main .ground", across, (row["y"] + row["height"] / 2 - ground["y"]) / ground["height"])

    def has_seen(self, selector):
        """The texts of `HEADLINE` or `INERT` since the page was loaded, however briefly shown."""
        return self.page.evaluate("(selector) => [...seen[selector]]", selector)

    def send(self, **request):
        """Past the screens, for the part of a match that a test is not about."""
        self.page.evaluate(_SEND, request)

    def confirm(self):
        self.press('.confirm[aria-disabled="false"]')
