"""Pages whose WebSockets hang: they neither open, nor close, nor fail."""

import socket

import pytest
from playwright.sync_api import expect

from benchmarks.harness.mqtt import Client
from benchmarks.harness.play import Play, wait_for
from benchmarks.harness.record import sensible_action, stored_match
from tests.browser.hands import DESK, Hands, awaited
from tests.browser.phones import TINY, TV, Phone
from tests.browser.test_phones import make

RACE = "--game", "quartier", "--players", 2, "--bots", 1, "--level", "random", "--seed", 5
# The browser's own WebSocket, sent to a port that takes the connection and never says a word.
_HANG = """
  window.socketEvents = [];
  window.WebSocket = class extends WebSocket {
    constructor(url) {
      super(window.socketsWork ? url : url.replace(/:\\d+\\//, ":%d/"));
      for (const type of ["open", "error", "close"]) {
        this.addEventListener(type, () => socketEvents.push(type));
      }
    }
  };
"""
_IS_LIT = """() => document.getElementById("leds").getContext("2d").getImageData(0, 0, 16, 16).data
  .some((value, index) => index % 4 < 3 && value > 100)"""


@pytest.fixture
def open_hanging(open_page):
    with socket.create_server(("127.0.0.1", 0)) as silent:

        def open_one(**options):
            page = open_page(**options)
            page.context.add_init_script(_HANG % silent.getsockname()[1])
            return page

        yield open_one


@pytest.mark.timeout(300)
def test_a_race_is_played_to_its_end_while_websockets_hang(tmp_path, open_hanging, brisk, look):
    with Play(tmp_path, *RACE, *brisk) as play, Client(play) as watcher:
        phone, television = Phone(open_hanging(viewport=TINY), play.url), open_hanging(viewport=TV)
        television.goto(f"{play.url}/tv")
        phone.join("Ada")
        while state := awaited(watcher, "red"):
            phone.shows(state)
            if state["round"] == 3:
                look(phone.page, "phone-without-websocket")
            make(phone, sensible_action(stored_match(play.data_dir, 1), "expert"))
            wait_for(lambda: watcher.state["seq"] > state["seq"], "the action")
        expect(phone.page.locator(".laurels")).to_contain_text("You win!")
        expect(television.locator(".laurels")).to_contain_text("Ada")
        look(television, "tv-without-websocket")
        assert phone.page.evaluate("[socketEvents, sockets.map((each) => each.readyState)]") == [[], [0]]


def test_a_socket_that_opens_and_carries_nothing_is_passed_over_too(tmp_path, open_page):
    with Play(tmp_path) as play:
        page = open_page(viewport=TINY)
        page.route_web_socket("**/ws", lambda mute: None)
        Phone(page, play.url).join("Ada")
        assert page.evaluate("sockets.map((each) => each.readyState)") == [1]


def test_nothing_is_sent_into_a_socket_that_is_closing(tmp_path, open_page):
    """The page asks at once whether the board is there, and the browser would log that as an error."""
    with Play(tmp_path) as play, Client(play) as other:
        phone = Phone(open_page(viewport=TINY), play.url)
        phone.join("Ada")
        phone.page.wait_for_function("() => localStorage['lumiboard.line'] === 'socket'")
        phone.page.evaluate("sockets.at(-1).close(); dispatchEvent(new Event('online'))")
        other.join("blue", "Bob")
        expect(phone.page.locator("body")).to_contain_text("Bob")


def test_the_simulator_shows_its_lights_and_moves_its_pieces(tmp_path, open_hanging, brisk, look):
    with Play(tmp_path, *RACE, *brisk) as play, Client(play) as player:
        page = open_hanging(viewport=DESK)
        page.goto(play.url)
        player.join("red")
        awaited(player, "red")
        page.wait_for_function(_IS_LIT)
        Hands(page, player).drag(player.state["pawns"]["red"], "H8")
        wait_for(lambda: player.latest("prompt")["fixes"], "the board to ask for the pawn back")
        look(page, "simulator-without-websocket")
        assert page.evaluate("socketEvents") == []


def test_a_phone_that_wakes_does_not_wait_for_the_socket_again(tmp_path, open_hanging):
    """The page's clock is stopped, and is given 0.8 s: enough to give up a dead line, and no more."""

    def hold_the_old_line(route):
        headers = route.request.headers
        if headers.get("line-name") == (held[0] if held else headers)["line-name"]:
            held.append(headers)
        else:
            route.continue_()

    with Play(tmp_path) as play, Client(play) as other:
        page = open_hanging(viewport=TINY)
        page.clock.install()
        phone = Phone(page, play.url)
        phone.join("Ada")
        page.clock.pause_at(page.evaluate("Date.now() / 1000") + 1)
        held = []
        page.route("**/ws", hold_the_old_line)
        wait_for(
            lambda: page.clock.run_for(0) or any("line-heard" in each for each in held), "the line to die"
        )
        other.join("blue", "Bob")

        phone.wake()
        page.clock.run_for(800)
        wait_for(lambda: page.clock.run_for(0) or "Bob" in page.inner_text("body"), "the present state")
        wait_for(lambda: page.clock.run_for(0) or "Ada" in page.inner_text("header"), "the seat")
        page.unroute_all(behavior="ignoreErrors")


def test_more_tabs_than_a_browser_has_connections_all_play_on(tmp_path, open_hanging):
    with Play(tmp_path) as play:
        context = open_hanging(viewport=TINY).context
        tabs = [Phone(context.new_page(), play.url) for _ in range(8)]
        tabs[-1].join("Ada")
        for tab in tabs:
            expect(tab.page.locator("header")).to_contain_text("Ada")


def test_a_socket_that_works_again_takes_over_from_the_requests(tmp_path, open_hanging):
    with Play(tmp_path) as play, Client(play) as watcher:
        phone = Phone(open_hanging(viewport=TINY, may_fail=True), play.url)
        phone.join("Ada")
        phone.page.evaluate("window.socketsWork = true")
        play.stop()
        play.start()
        phone.page.wait_for_function("() => localStorage['lumiboard.line'] === 'socket'")
        phone.page.route("**/ws", lambda route: route.abort())
        phone.confirm()
        wait_for(lambda: watcher.state["stage"] == "playing", "the match")
