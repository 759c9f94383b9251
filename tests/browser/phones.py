"""A person with a phone."""

from playwright.sync_api import expect

SMALL = {"width": 360, "height": 720}


class Phone:
    def __init__(self, page, url):
        self.page, self.is_asleep = page, False
        self._routes, self._dead = [], []
        page.add_init_script("window.buzzes = 0; navigator.vibrate = () => ++window.buzzes")
        page.route_web_socket("**/ws", self._relay)
        page.goto(f"{url}/phone")

    def _relay(self, route):
        server = route.connect_to_server()
        self._routes.append(route)
        route.on_message(lambda text: route in self._dead or server.send(text))
        server.on_message(lambda text: route in self._dead or route.send(text))
        if self.is_asleep:
            self._dead.append(route)

    def sleep(self):
        """Its socket looks open, and carries nothing."""
        self.is_asleep, self._dead = True, list(self._routes)

    def wake(self):
        self.is_asleep = False
        self.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")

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

    def confirm(self):
        self.page.click('.confirm[aria-disabled="false"]')


_PLACE = """async (city, square) => {
  const view = city.querySelector("svg").viewBox.baseVal;
  const { CELL } = await import("/static/phone/quartier/geometry.js");
  const lines = [square.charCodeAt(0) - 65, square.slice(1) - 1];
  return lines.map((line) => (((line + 0.5) * CELL - view.x) / view.width) * city.clientWidth);
}"""
