"""What phones show of shelved matches and of the board's health."""

from playwright.sync_api import expect

from benchmarks.harness.mqtt import Client
from benchmarks.harness.play import Play, wait_for
from controller.words import load_words
from tests.browser.phones import TINY, Phone


def test_a_phone_resumes_a_shelved_match_and_is_told_of_damage_in_its_language(
    tmp_path, open_page, brisk, look
):
    words = load_words("fr")
    with Play(tmp_path, "--players", 2, "--bots", 1, "--seed", 2, *brisk) as play:
        phone = Phone(open_page(viewport=TINY, locale="fr-FR"), play.url)
        phone.join("Zoé")
        with Client(play) as watcher:
            wait_for(lambda: watcher.state["ready"] and watcher.state["turn"] == "red")
            phone.send(op="shelve")
            expect(phone.page.locator(".matches")).to_contain_text("Zoé")
            look(phone.page, "phone-shelf")
            phone.press_button(words.say("shelf.resume_match", match=1))
            expect(phone.page.locator(".seating .mine")).to_contain_text("Zoé")
            look(phone.page, "phone-seating")
            assert watcher.state["stage"] == "lobby"
            phone.press_button(words.say("seating.go_on"))
            phone.shows(
                wait_for(lambda: watcher.state["match"] == 1 and watcher.state["ready"] and watcher.state)
            )
        phone.open("log")
        expect(phone.page.locator("main")).to_contain_text(words.say("event.resumed", match=1))
        expect(phone.page.locator("main")).to_contain_text("mission")

        play.stop()
        for name in ("lumiboard.db", "last-move"):
            (play.data_dir / name).write_bytes(b"")
        play.start()
        expect(phone.page.locator(".alerts")).to_contain_text(words.say("health.record_incomplete"))
        phone.open("table")
        look(phone.page, "phone-damage")
        phone.press_button(words.say("health.understood"))
        expect(phone.page.locator(".alerts")).not_to_contain_text(words.say("health.record_incomplete"))
        phone.press(".fault summary")
        expect(phone.page.locator(".fault")).to_contain_text("damaged-1.db")


def test_a_hardware_fault_reaches_a_phone_in_its_language(tmp_path, open_page, look):
    with Play(tmp_path, "--players", 2) as play:
        phone = Phone(open_page(viewport=TINY, locale="fr-FR"), play.url)
        simulator = open_page(play.url)
        simulator.click('[data-drawer="faults"]')
        simulator.click('[data-fault="unplug"]')
        phone.open("table")
        expect(phone.page.locator(".fault")).to_contain_text("Vérifiez le câble USB du Pico")
        expect(phone.page.locator('.fault [lang="en"]')).to_be_hidden()
        look(phone.page, "phone-outage")
