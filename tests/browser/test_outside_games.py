"""Games from other packages, on the default page and on their own."""

import pytest
from playwright.sync_api import expect

from benchmarks.harness.mqtt import Client
from benchmarks.harness.play import Play, wait_for
from benchmarks.harness.record import sensible_action, stored_match
from tests.browser.hands import DESK, Hands, awaited
from tests.browser.phones import TINY, TV, Phone
from tests.support.plugins import examples_installed, installed


@pytest.fixture(autouse=True)
def examples(tmp_path):
    with examples_installed(tmp_path):
        yield


def test_gomoku_with_rules_alone_is_played_to_its_end(tmp_path, open_page, brisk, look):
    with Play(tmp_path, "--seed", 1, *brisk) as play, Client(play) as watcher:
        phone = Phone(open_page(viewport=TINY), play.url)
        phone.join("Ada")
        phone.press_button("Gomoku")
        expect(phone.page.locator(".seat-row")).to_have_count(2)
        expect(phone.page.locator(".field .label")).to_have_text(["Size", "The bots’ pieces"])
        phone.press(phone.page.get_by_role("button", name="9", exact=True))
        phone.page.select_option('[data-seat="blue"] select', "random")
        look(phone.page, "phone-gomoku-lobby")
        television = open_page(f"{play.url}/tv", viewport=TV)
        expect(television.locator("h1")).to_have_text("Gomoku")
        look(television, "tv-gomoku-lobby")
        phone.confirm()

        hands = Hands(open_page(play.url, viewport=DESK), watcher)
        while state := awaited(watcher, "red"):
            phone.shows(state)
            stones = state["stones"]
            rows = ([f"{column}{row}" for column in "CDEFG"] for row in (5, 4, 6, 3, 7, 2, 8))
            line = next(row for row in rows if all(stones.get(square) != "blue" for square in row))
            square = next(square for square in line if square not in stones)
            expect(phone.page.locator(".offered .end")).to_have_count(81 - len(stones))
            if len(stones) == 2:
                hands.put("pawn", "red", stored_match(play.data_dir, 1).game.tabletop.grid.spot(square))
            else:
                phone.tap_cell(square)
                expect(phone.page.locator(".confirm")).to_have_text(f"Place {square}")
                if len(stones) == 6:
                    # The table's own fields are not facts of the game.
                    expect(phone.page.locator("body")).not_to_contain_text("Guided")
                    expect(phone.page.locator("main")).to_contain_text("Five or more in a line win.")
                    expect(phone.page.locator(".rulers text")).to_have_count(18)
                    expect(phone.page.locator(".last-move path")).to_have_count(1)
                    look(phone.page, "phone-gomoku")
                    look(hands.page, "simulator-gomoku")
                phone.confirm()
            wait_for(lambda square=square: square in watcher.state["stones"], square)

        expect(phone.page.locator(".laurels")).to_contain_text("You win!")
        expect(phone.page.locator(".winning path")).to_have_count(5)
        expect(phone.page.locator(".finishers li").first).to_have_text("1stAda1 win tonight")
        phone.open("log")
        expect(phone.page.locator("main .log")).to_contain_text(f"Ada: placed ({square}).")
        stones = watcher.state["stones"]
        expect(television.locator(".standing .token")).to_have_count(len(stones))
        look(television, "tv-gomoku")
        phone.open("result")
        phone.press('main [href^="#history/"]')
        phone.page.get_by_role("slider").fill("3")
        expect(phone.page.locator(".standing .token")).to_have_count(3)
        expect(phone.page.locator(".rulers text")).to_have_count(18)


@pytest.mark.timeout(300)
def test_ludo_with_its_own_page_and_words_is_played_to_its_end(tmp_path, open_page, brisk, look):
    options = "--game", "ludo", "--option", "pawns=2", "--players", 2, "--bots", 1, "--seed", 3
    with Play(tmp_path, *options, *brisk) as play, Client(play) as watcher:
        phone = Phone(open_page(viewport=TINY, locale="fr"), play.url)
        phone.join("Zoé")
        chosen = set()
        while state := awaited(watcher, "red"):
            phone.shows(state)
            match = stored_match(play.data_dir, state["match"])
            action, public = sensible_action(match, "random"), match.state.view().public
            offer = next(offer for offer in match.game.tabletop.offers(public) if offer.action == action)
            if offer.drop:
                # By the pawn and by its destination, in turn.
                phone.tap(offer.lift.spot if match.length % 2 else offer.drop.spot)
                chosen.add(action.split()[0])
            elif not offer.default:
                phone.press(f'.dock [data-action="{action}"]')
            if offer.drop and state["round"] > 12:
                look(phone.page, "phone-ludo")
            phone.page.locator('.confirm[aria-disabled="false"]').press("Enter")
            wait_for(lambda state=state: watcher.state["seq"] > state["seq"], action)
            assert stored_match(play.data_dir, state["match"]).actions()[match.length] == action

        assert chosen == {"enter", "move"}
        expect(phone.page.locator(".laurels")).to_contain_text("gagne")
        television = open_page(f"{play.url}/tv", viewport=TV)
        expect(television.locator(".quarter")).to_have_count(4)
        look(television, "tv-ludo")
        simulator = open_page(play.url, viewport=DESK)
        expect(simulator.locator("#seats")).to_contain_text("2 of 2 home")
        look(simulator, "simulator-ludo")


BROKEN_PAGES = [
    "export function sheet( {",
    'import "./absent.js";',
    "export const tabs = 7; export const board = ({ state }) => state.no.such.field;",
    'export const tabs = [{ id: "own", icon: "eye", render: () => { throw new Error("Oops"); } }];',
    "setTimeout(() => window.no.such.field);",
    "setTimeout(() => window.no.such.field); await new Promise((loaded) => setTimeout(loaded, 50));",
]


def test_a_broken_page_gives_way_to_the_default_and_harms_no_other_game(tmp_path, open_page, brisk):
    static = tmp_path / "outside" / "fancy" / "static"
    static.mkdir(parents=True)
    (static.parent / "__init__.py").touch()
    (static / "page.css").write_text("main, .dock { display: none !important; }")
    (static.parent / "words" / "en").mkdir(parents=True)
    (static.parent / "words" / "en" / "game.toml").write_text("name = ")
    options = "--game", "gomoku", "--players", 2, "--bots", 1, "--seed", 1
    with (
        installed(tmp_path / "outside", {"lumiboard.extras": {"gomoku": "fancy"}}),
        Play(tmp_path, *options, *brisk) as play,
        Client(play) as watcher,
    ):
        (static / "page.js").write_text(BROKEN_PAGES[0])
        phone = Phone(open_page(viewport=TINY, may_fail=True), play.url)
        phone.join("Ada")
        for script in BROKEN_PAGES:
            (static / "page.js").write_text(script)
            phone.page.reload()
            phone.shows(state := awaited(watcher, "red"))
            square = next(f"A{row}" for row in range(1, 16, 2) if f"A{row}" not in state["stones"])
            phone.tap_cell(square)
            phone.confirm()
            wait_for(lambda square=square: square in watcher.state["stones"], script)
        phone.open("table")
        expect(phone.page.locator(".fault").last).to_contain_text("own page has failed")

        (static / "page.js").write_text("")
        assert phone.page.request.get(f"{play.url}/games/gomoku/..%2F__init__.py").status == 404
        phone.press_button("Abandon the match")
        phone.press_button("Vote to abandon")
        phone.press_button("Quartier Central")
        phone.page.reload()
        phone.confirm()
        expect(phone.page.locator(".city")).to_be_visible()


# The page's script is told that no game has words or files of its own.
_WITHOUT_EXTRAS = """Object.defineProperty(window, "lumiboard", { configurable: true, set(value) {
  for (const catalogue of value.catalogues) catalogue.games = {};
  value.gameFiles = {};
  Object.defineProperty(value, "isJoined", { get: () => () => false, set() {} });
  Object.defineProperty(window, "lumiboard", { value });
  for (const sheet of document.querySelectorAll("style[data-game]")) sheet.remove();
} })"""


def test_the_default_page_plays_a_game_with_secrets_tiles_and_many_choices(tmp_path, open_page, brisk, look):
    options = "--game", "caylus", "--players", 2, "--bots", 1, "--seed", 1
    with Play(tmp_path, *options, *brisk) as play, Client(play) as watcher:
        page = open_page(viewport=TINY, may_fail=True)
        page.add_init_script(_WITHOUT_EXTRAS)
        phone = Phone(page, play.url)
        phone.join("Ada")
        phone.shows(awaited(watcher, "red"))
        card = stored_match(play.data_dir, 1).state.view("red").private.hand[0]
        expect(page.locator("main")).not_to_contain_text(card)
        phone.press_button("Show")
        expect(page.locator("main")).to_contain_text(card)
        look(page, "phone-default-secrets")
        phone.press('.dock [data-action="skip"]')
        phone.confirm()

        wait_for(lambda: watcher.state["phase"] == "actions")
        phone.shows(state := awaited(watcher, "red"))
        number = next(number for number, card in enumerate(state["road"], 1) if not card["worker"])
        phone.tap(watcher.latest("setup")["data"]["layout"]["road"][number - 1]["squares"][-1])
        look(page, "phone-default-tiles")
        phone.confirm()
        wait_for(lambda: watcher.state["road"][number - 1]["worker"] == "red", "the worker")

        bids = """(path) => {
          const { controls } = lumiboard.load("static/default/controls.js");
          const actions = ["pass", ..."123456789".split("").map((amount) => `bid ${amount}`)];
          const [choices] = controls({ actions, draft: { path }, state: { game: "auction" }, log: [] });
          return [...choices.children].map((button) => button.textContent);
        }"""
        assert page.evaluate(bids, []) == ["Pass", "Bid…"]
        assert page.evaluate(bids, ["bid"])[1:] == [f"Bid {amount}" for amount in range(1, 10)]
