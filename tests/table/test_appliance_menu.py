"""The table menu's `address` and `off`."""

from controller.present.lighting.glyphs import lettering
from controller.simulator.players import Player
from engine.squares import NAMES
from tests.support.tables import published, race, record


def choose(bench, *words):
    bench.hold("ok")
    Player(bench).choose(*words)


def test_the_address_scrolls_by_whole_and_the_press_that_ends_it_does_nothing_else():
    bench = race()
    choose(bench, "address")
    assert (bench.table.prompt.code, bench.table.prompt.detail) == ("address", "http://127.0.0.1:8080/phone")
    letters, rows = lettering("127.0.0.1:8080"), [""] * 5
    for _ in range(letters.width):
        leds = bench.leds
        rows = [row + ".#"[any(leds[NAMES[(10 + y) * 16 + 15]])] for y, row in enumerate(rows)]
        bench.wait(170)
    assert tuple(rows) == letters.rows
    assert lettering(".") != lettering(":") != lettering("_")
    assert any("127 dot 0 dot 0 dot 1 colon 8080" in said["text"] for said in published(bench, "speech"))
    bench.press("ok")
    assert (bench.table.prompt.code, record(bench)) == ("decide", [])


def test_bots_wait_while_the_address_is_shown_and_it_ends_by_itself():
    bench = race(bench={"bots": {"red": "greedy"}})
    choose(bench, "address")
    before = record(bench)
    bench.wait(59_000)
    assert record(bench) == before
    bench.wait(5000)
    assert bench.table.prompt.code != "address"


def test_off_asks_first_and_the_match_is_there_afterwards():
    bench = race()
    bench.press("ok")
    choose(bench, "off")
    assert (bench.table.prompt.menu.options, bench.table.prompt.menu.cursor) == (("no", "yes"), 0)
    bench.press("ok")
    assert (bench.powered, bench.table.prompt.code) == (True, "decide")
    choose(bench, "off", "yes")
    assert (bench.powered, bench.table.prompt.code) == (False, "off")
    bench.power_on()
    assert (record(bench), bench.table.has_resumed) == (["roll"], True)
