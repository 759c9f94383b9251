"""The owner's page on a phone, against the simulated board and a stand-in Pi."""

import zipfile

import pytest
from playwright.sync_api import expect

from benchmarks.harness.mqtt import Client
from benchmarks.harness.play import Play, wait_for
from benchmarks.harness.record import stored_match
from controller.words import OWNER_WORDS, load_words
from tests.browser.hands import DESK, Hands, awaited
from tests.browser.phones import SMALL, Phone
from tests.hardware.standin import PI_4, StandInPi
from tests.hardware.standin.network_manager import network_manager_of
from tests.support.own_box import own_files
from tests.support.owner import PASSWORD, OwnerClient, history, installed, with_a_finished_match

_BRIGHTEST_CORNER = """() => ["A1", "P1", "A16", "P16"].find((square) =>
  document.querySelector(`.map [data-square=${square}] rect`).style.fill != "rgb(0, 0, 0)")"""


class Owner:
    def __init__(self, open_page, play, language="en", **options):
        self.page = open_page(f"{play.url}/owner", viewport=SMALL, locale=language, **options)
        self.words = load_words(language, OWNER_WORDS)

    def say(self, key, **values):
        return self.words.say(f"owner.{key}", **values)

    def tap(self, key, within="main", **values):
        self.page.locator(within).get_by_role("button", name=self.say(key, **values), exact=True).click()

    def open(self, tab):
        self.tap(f"tab.{tab}", "nav")

    def reads(self, key, within="main", **values):
        expect(self.page.locator(within)).to_contain_text(self.say(key, **values))

    def choose(self, form, label):
        self.page.locator(f"#{form}").get_by_text(label, exact=False).first.click()
        self.tap("save", f"#{form}")
        self.reads("saved", f"#{form}")


def miswire(simulator, *faults):
    simulator.click('[data-drawer="faults"]')
    for fault in faults:
        simulator.click(f'[data-fault="{fault}"]')
    expect(simulator.locator(".in-force")).to_contain_text(faults[-1])


@pytest.mark.timeout(300)
def test_a_miswired_hall_board_is_set_up_and_then_reads_a_move(tmp_path, open_page, brisk, look):
    with Play(tmp_path, "--sensors", "none", "--seed", 5, *brisk) as play, Client(play) as watcher:
        owner, hands = Owner(open_page, play), Hands(open_page(play.url, viewport=DESK), watcher)
        owner.open("setup")
        owner.reads("title.build")
        look(owner.page, "owner-setup")
        owner.choose("build", "Hall sensors")
        miswire(hands.page, "wiring sensors mirrored", "wiring leds rotated", "cross rows")
        hands.page.goto("about:blank")

        owner.tap("start.calibrate")
        expect(owner.page.locator(".instruction")).to_contain_text("Slide the pawn to")
        look(owner.page, "owner-calibrating")
        owner.reads("outcome.calibrate.done")
        expect(owner.page.locator("#calibrate")).to_contain_text("rows 9 and 10 are crossed")
        look(owner.page, "owner-calibrated")
        owner.tap("start.doctor")
        owner.reads("about.live_map")
        expect(owner.page.locator(".map")).to_contain_text("✓")
        look(owner.page, "owner-live-map")
        owner.reads("outcome.doctor.done")
        expect(owner.page.locator("#doctor")).to_contain_text("All 256 answer")
        look(owner.page, "owner-tested")

        hands.page.goto(play.url)
        expect(hands.page.locator('#prompt [data-code="lobby"]')).to_be_visible()
        hands.choose("quick")
        seat = awaited(watcher, "red", "green", "blue", "yellow")["turn"]
        hands.choose("roll")
        target = wait_for(lambda: watcher.state["moves"])[0]
        hands.drag(watcher.state["pawns"][seat], target)
        wait_for(lambda: watcher.state["pawns"][seat] == target, "the move")

        owner.open("health")
        expect(owner.page.locator(f'.map [data-square="{target}"]')).to_have_text("●")
        owner.page.click('.map [data-square="D4"]')
        owner.tap("mask", square="D4")
        wait_for(lambda: watcher.latest("status").get("masked") == ["D4"])
        expect(owner.page.locator('.map [data-square="D4"]')).to_have_text("M")
        look(owner.page, "owner-health")
        owner.tap("unmask", square="D4")
        wait_for(lambda: not watcher.latest("status").get("masked"))


def test_a_miswired_panel_is_set_up_in_french_and_then_plays(tmp_path, open_page, look):
    with Play(tmp_path, "--seed", 5, "--pace", 0) as play, Client(play) as watcher:
        owner = Owner(open_page, play, "fr")
        owner.open("setup")
        owner.choose("build", "Un panneau de LED")
        miswire(simulator := open_page(play.url, viewport=DESK), "wiring leds rotated")
        simulator.close()

        owner.tap("start.calibrate")
        for number in (1, 2, 3):
            expect(owner.page.locator(".instruction")).to_contain_text(f"{number} sur 3")
            look(owner.page, "owner-corner-fr")
            corner = owner.words.say(f"corner.{owner.page.evaluate(_BRIGHTEST_CORNER)}")
            owner.page.get_by_role("button", name=corner).click()
        owner.reads("outcome.calibrate.done")
        owner.tap("start.doctor")
        expect(owner.page.locator(".instruction")).to_contain_text("Est-ce le cas")
        colours = [owner.page.locator(f'.map [data-square="{each}"] rect') for each in ("A1", "B1", "A2")]
        lit = [[int(n) > 0 for n in each.evaluate("(e) => e.style.fill.match(/\\d+/g)")] for each in colours]
        assert lit == [[True, False, False], [False, True, False], [False, False, True]]
        look(owner.page, "owner-test-card-fr")
        owner.page.get_by_role("button", name="oui").click()
        owner.reads("outcome.doctor.done")
        look(owner.page, "owner-tested-fr")

        owner.open("settings")
        owner.page.fill('[name="speech.volume"]', "")
        owner.tap("save", "#voice")
        owner.reads("unsaved", "#voice")
        owner.page.fill('[name="speech.volume"]', "30")
        owner.choose("voice", "Français")
        assert OwnerClient(play.url).ask("GET", "/settings")["speech"]["volume"] == 30
        look(owner.page, "owner-settings-fr")
        phone = Phone(open_page(viewport=SMALL), play.url)
        phone.join("Ada")
        phone.press_button("Quick race")
        awaited(watcher, "red")
        phone.press_button("Roll")
        target = wait_for(lambda: watcher.state["moves"])[0]
        phone.shows(watcher.state)
        phone.tap(target)
        phone.confirm()
        wait_for(lambda: watcher.state["pawns"]["red"] == target, "the move")
        assert wait_for(lambda: watcher.all("speech"))[-1]["language"] == "fr"


def test_a_broken_city_is_explained_and_a_good_one_is_shown_used_and_printed(tmp_path, open_page, look):
    good = own_files(tmp_path)["map"].rename(tmp_path / "Ma ville.csv")
    (broken := tmp_path / "broken.csv").write_text(good.read_text().replace("W", "X", 1))
    with Play(tmp_path, "--sensors", "none") as play, Client(play) as watcher:
        owner, before = Owner(open_page, play, may_fail=True), watcher.latest("setup")["data"]["map"]
        owner.open("files")
        owner.page.set_input_files("#file-map input", broken)
        expect(owner.page.locator("#file-map")).to_contain_text("The map broken.csv cannot be used. B2")
        look(owner.page, "owner-broken-city")
        owner.page.set_input_files("#file-map input", good)
        expect(owner.page.locator('.preview [data-square="D2"]')).to_have_text("2")
        look(owner.page, "owner-city")
        assert watcher.latest("setup")["data"]["map"] == before
        owner.tap("file.use")
        owner.reads("file.own", "#file-map", name="Ma ville.csv")
        wait_for(lambda: watcher.latest("setup")["data"]["map"][1][:4] == ["S", "W", "S?", "2"])
        with owner.page.expect_download() as download:
            owner.tap("download_kit")
        assert "board-a4.pdf" in zipfile.ZipFile(download.value.path()).namelist()
        owner.tap("file.revert")
        owner.reads("file.revert_question", name="Ma ville.csv")
        owner.tap("file.revert")
        wait_for(lambda: watcher.latest("setup")["data"]["map"] == before)


def test_a_backup_brings_the_history_and_the_match_in_play_to_an_empty_board(tmp_path, open_page, look):
    with_a_finished_match(tmp_path / "old")
    options = "--sensors", "none", "--players", 2, "--bots", 1, "--pace", 0
    with Play(tmp_path / "old", *options) as old, Client(old) as player:
        player.join("red", "Ada").act()
        wait_for(lambda: player.view["actions"])
        owner = Owner(open_page, old)
        owner.open("system")
        with owner.page.expect_download() as download:
            owner.tap("backup.download")
        download.value.save_as(tmp_path / "backup.zip")
        owner.page.close()
    with Play(tmp_path / "new", "--sensors", "none") as new, Client(new) as watcher:
        owner = Owner(open_page, new)
        owner.open("system")
        owner.page.set_input_files("#backup input", tmp_path / "backup.zip")
        owner.reads("backup.question", name="backup.zip")
        look(owner.page, "owner-restoring")
        owner.tap("backup.restore")
        owner.reads("backup.restored", n=2)
        owner.tap("power.restart")
        look(owner.page, "owner-system")
        owner.tap("power.restart")
        owner.reads("power.restarted")
        owner.tap("power.off")
        owner.tap("power.off")
        assert new.wait() == 0
        owner.reads("error.away", "#app")
        new.start()
        wait_for(lambda: watcher.latest("status")["online"] and "Match 2 was unfinished" in new.output)
        assert history(new) == history(old)
        assert stored_match(new.data_dir, 2).actions() == stored_match(old.data_dir, 2).actions() != []
        assert watcher.state["seats"]["red"]["name"] == "Ada"


def test_on_a_pi_the_owner_logs_in_and_sees_its_health_and_its_wifi(tmp_path, open_page, look):
    pi = StandInPi(tmp_path, PI_4)
    pi.write("bin/vcgencmd", "#!/bin/sh\necho throttled=0x50005")
    (pi.root / "bin/vcgencmd").chmod(0o755)
    pi.environment["PATH"] += f":{pi.root}/bin"
    with network_manager_of(pi) as manager, installed(pi, speech_volume=0) as board:
        owner = Owner(open_page, board, may_fail=True)
        owner.page.get_by_label("Password", exact=True).fill("a guess")
        owner.tap("log_in")
        owner.reads("error.wrong_password")
        owner.page.get_by_text(owner.say("password.forgotten")).click()
        look(owner.page, "owner-login")
        owner.page.get_by_label("Password", exact=True).fill(PASSWORD)
        owner.tap("log_in")
        owner.reads("title.build")

        owner.open("health")
        expect(owner.page.locator("#findings")).to_contain_text("supply is too weak now")
        expect(owner.page.locator("#log")).to_contain_text("Cannot use the broker")
        look(owner.page, "owner-findings")

        owner.open("system")
        owner.page.get_by_role("button", name="Home").click()
        for password, outcome in ("incorrect horse", "wrong_password"), ("correct horse", "joined"):
            owner.page.get_by_label(owner.say("wifi.password")).fill(password)
            owner.tap("wifi.join")
            owner.reads(f"joining.{outcome}", name="Home")
            look(owner.page, "owner-wifi")
        assert manager.saved == {b"Home": "correct horse"}
        owner.reads("wifi.on", name="Home")

        owner.page.get_by_label(owner.say("password.old")).fill(PASSWORD)
        owner.page.get_by_label(owner.say("password.new")).fill("one of my own")
        owner.tap("password.change")
        owner.reads("password.changed")
        owner.tap("log_out")
        owner.reads("title.login")
