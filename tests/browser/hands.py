"""A person at the simulator page, who only moves pieces and presses buttons."""

from playwright.sync_api import expect

from benchmarks.harness.play import wait_for
from tests.lighting.reader import code_in

DESK = {"width": 1280, "height": 800}


class Hands:
    def __init__(self, page, watcher):
        """`watcher` is an MQTT client, which stands for the person's eyes."""
        self.page, self._watcher = page, watcher

    @property
    def prompt(self):
        return self._watcher.latest("prompt")

    def press(self, name):
        before = len(self._watcher.all("prompt"))
        self.page.keyboard.press(name[0])
        wait_for(lambda: len(self._watcher.all("prompt")) > before, f"{name} to be heard")

    def choose(self, *path):
        for word in path:
            while self._selected() != word:
                assert word in self.prompt["menu"]["options"], self.prompt
                self.press("next")
            self.press("ok")

    def read_code(self):
        """Reads the four digits that the lights show."""
        pixels = "[...leds.getContext('2d').getImageData(0, 0, 16, 16).data].filter((_, at) => at % 4 < 3)"
        return wait_for(
            lambda: code_in([max(0, level - 80) for level in self.page.evaluate(pixels)]), "the code"
        )

    def square(self, name):
        return self.page.locator(f'#squares [data-square="{name}"]')

    def drag(self, source, target):
        self.square(source).drag_to(self.square(target))
        expect(self.page.locator(f'#pieces [data-piece^="pawn"][data-on="{target}"]')).to_have_count(1)

    def put(self, kind, label, square):
        self.page.click(f'#box [data-kind="{kind}"][data-label="{label}"]')
        self.square(square).click()

    def make(self, offer, match):
        """By piece if the action has one, and by buttons for whatever the sensors cannot tell."""
        seq, tabletop = self._watcher.state["seq"], match.game.tabletop
        if offer.drop is None:
            return self.choose(*offer.path)
        spots = tabletop.spots
        light = [tuple(piece.values()) for piece in self._watcher.state["tabletop"]["light"]]
        self._see(
            [piece for piece in tabletop.pieces(match.state.view().public) if piece not in light], spots
        )
        free = next((s for s in spots[offer.drop.spot] if not self._pawns_on(s)), offer.drop.spot)
        if offer.lift:
            self.drag(next(s for s in spots[offer.lift.spot] if self._pawns_on(s, offer.lift.label)), free)
        else:
            self.put(offer.drop.kind, offer.drop.label, free)

        def is_taken():
            return self._watcher.state["seq"] > seq

        # The simulator points the board's question at the true answer.
        wait_for(lambda: is_taken() or self._selected() == offer.action, offer.action)
        return None if is_taken() else self.press("ok")

    def _see(self, pieces, spots):
        """The page may be a frame behind the record, and show a taken square as free."""
        pawns = sorted((f"pawn {piece.label}", piece.spot) for piece in pieces if piece.kind == "pawn")
        spot_of = {square: spot for spot, squares in spots.items() for square in squares}
        shown = self.page.locator('#pieces [data-piece^="pawn"]')
        read = "all => all.map(({dataset}) => [dataset.piece, dataset.on])"
        wait_for(
            lambda: sorted((name, spot_of.get(on, "")) for name, on in shown.evaluate_all(read)) == pawns
        )

    def _pawns_on(self, square, label=""):
        return self.page.locator(f'#pieces [data-piece^="pawn {label}"][data-on="{square}"]').count()

    def _selected(self):
        menu = (prompt := self.prompt)["menu"]
        if menu and menu["cursor"] is not None:
            return menu["options"][menu["cursor"]]
        # OK alone is ignored for a moment after a question appears. A choice made with Next never is.
        return None if prompt["answers"] else prompt["default"]


def awaited(watcher, *seats, hand_over=None):
    """Waits until one of the seats is to decide, and gives the state. None once the match is over."""

    def settled():
        state, prompt = watcher.state, watcher.latest("prompt")
        if hand_over and prompt["code"] == "look":
            hand_over()
        is_due = state["ready"] and state["turn"] == prompt["seat"] and state["turn"] in seats
        return (state["winners"] or (is_due and prompt["code"] in ("decide", "phone"))) and state

    state = wait_for(settled, "a decision")
    return None if state["winners"] else state
