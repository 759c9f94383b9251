"""The lobby, the end of a match, and signs that turn towards their reader."""

import pytest

from controller.config import Config
from controller.config.devices import LightSettings
from controller.config.table import BoardSettings, GameSettings
from controller.present.lighting.glyphs import icon, lettering, picture
from controller.simulator.bench import Bench
from engine.squares import NAMES, SIZE
from tests.lighting.reader import OK, Film
from tests.lighting.waits import browse, choose, digits, hold, then
from tests.support.tables import caylus_of_bots, race, rolled

FOUR = {"pawns": {"red": "C1", "green": "P3", "blue": "N16", "yellow": "A14"}, "keys": {}, "ladders": {}}
QUARTERS = {"blue": 0, "yellow": 1, "red": 2, "green": 3}


def test_the_lobby_opens_on_the_whole_city_and_never_hides_half_of_it_for_an_offer():
    bench = Bench()
    city = {at for at, cell in enumerate(bench.table.scene().game.city.cells) if cell != "S"}
    lit = [{at for at in city if max(frame[at]) > 12} for frame in Film(bench, 14_000).frames]
    assert lit[0] == city and sum(each == city for each in lit) > len(lit) / 2
    assert min(map(len, lit)) > len(city) / 2


def test_the_lobby_tells_a_person_from_a_bot_and_shows_a_change_of_seats_at_once():
    bench = Bench()
    assert [any(bench.leds[beside]) for beside in ("B1", "O1")] == [True, False]
    assert not Film(bench, 1000).shows("bot")
    assert Film(then(bench, choose("seat", "green", "person")), 1000).shows("bot")


def test_the_lobby_of_a_game_with_a_bare_board_shows_its_picture_and_offers_only_what_it_has(examples):
    film = Film(Bench(config=Config(game=GameSettings(name="gomoku", players=2))))
    assert film.shows("gomoku") and film.shows("settings") and not film.shows("quick")


def test_every_word_of_the_lobby_has_a_picture():
    words = Bench().table.prompt.menu.options
    choices = ("light", "carried", "en", "fr", "talk.off", "six", "easing", "keep_board")
    assert [word for word in (*words, *choices) if not icon(word, "quartier")] == []


def test_the_language_looks_the_same_in_every_language():
    english, french = (
        Film(then(Bench(config=Config(board=BoardSettings(language=code))), browse("language")), 2000).frames
        for code in ("en", "fr")
    )
    assert english == french


def colours_above(frame, glyph):
    """The brightest channel of what stands two squares above each white or gold copy of a number."""
    dots = {(x, y) for x, y, _ in glyph.dots()}
    for at in range(2 * SIZE, 12 * SIZE):
        cells = {(x, y): frame[at + y * SIZE + x] for x in range(3) for y in range(5) if at % SIZE < 14}
        if {place for place, led in cells.items() if min(led[:2]) > 60} == dots:
            above = [sum(frame[at - 2 * SIZE + x][channel] for x in range(3)) for channel in range(3)]
            yield "rgb"[above.index(max(above))]


def test_the_end_gives_the_places_and_then_the_evenings_score():
    pawns = {"red": "H7", "green": "P1", "blue": "I10"}
    bench = rolled("none", 6, pawns=pawns, keys={}, ladders={}, found=["red", "blue"])
    then(bench, choose("move", "H8"), 6000)
    assert bench.public.order == ("red", "blue", "green")
    frame = Film(bench, 230).frames[0]
    assert [list(colours_above(frame, number)) for number in digits("123")] == [["r"], ["b"], ["g"]]
    evening = Film(then(bench, 2500), 230)
    assert (
        evening.shows("crown") and all(map(evening.shows, digits("10"))) and not evening.shows(*digits("2"))
    )


def test_losers_with_equal_scores_stand_on_the_same_number():
    frame = Film(then(caylus_of_bots(0), 6500), 230).frames[0]
    assert [len(list(colours_above(frame, number))) for number in digits("1234")] == [1, 1, 2, 0]


def facing(seat, **settings):
    config = Config(lights=LightSettings(facing="player"), **settings)
    return race(turn=seat, **FOUR, bench={"config": config})


@pytest.mark.parametrize("seat", QUARTERS)
def test_signs_and_menus_turn_to_the_seat_and_marks_stay(seat):
    def upright(film, glyph):
        return [quarters for quarters in range(4) if film.shows(glyph.turned(quarters))]

    bench, unturned = facing(seat), race(turn=seat, **FOUR)
    assert upright(Film(bench, 500), picture(OK)) == [QUARTERS[seat]]
    for each in (bench, unturned):
        then(each, "ok", 1500)
    assert {bench.leds[s] for s in bench.public.moves} == {unturned.leds[s] for s in bench.public.moves}
    assert upright(Film(then(bench, hold("ok"), browse("die")), 1500), lettering("die")) == [QUARTERS[seat]]


def test_a_real_dies_numbers_turn_but_stay_where_a_tap_picks_them():
    bench = then(facing("green", game=GameSettings(real_die=True)), "ok", 500)
    lit = [any(bench.leds[name]) for name in NAMES]
    rows = ["".join(".#"[on] for on in lit[row * SIZE :][:5]) for row in range(8, 16)]
    assert tuple(row for row in rows if "#" in row) == lettering("4").turned(3).rows


def test_what_a_bot_does_faces_the_next_person():
    config = Config(lights=LightSettings(facing="player"))
    bench = race(
        turn="green", **FOUR, bench={"config": config, "bots": dict.fromkeys(("green", "blue"), "greedy")}
    )
    then(bench, hold("ok"), browse("die"))
    assert Film(bench, 1500).shows(lettering("die").turned(QUARTERS["yellow"]))
