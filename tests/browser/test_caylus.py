import pytest
from playwright.sync_api import expect

from tests.browser.hands import DESK, Hands, awaited
from tests.browser.phones import SMALL, Phone
from tests.support.mqtt import Client
from tests.support.play import Play, wait_for
from tests.support.record import sensible_action, stored_match


def by_phone(phone, action):
    verb, *words = action.split()
    if verb in ("build", "prestige", "convert"):
        phone.open("road" if verb == "convert" else "hand")
        phone.page.click(f'main [data-action^="{verb} {words[0]} "]')
        expect(phone.page.locator('main [aria-pressed="true"]')).to_have_count(1)
        payment = phone.page.locator(f'.dock [data-action="{action}"][aria-pressed="false"]')
        if payment.count():
            payment.click()
    else:
        phone.page.click(f'.dock [data-action="{action}"]')
    phone.confirm()


def read_the_road(phone, length):
    tiles, opened = phone.page.locator(".tiles button"), phone.page.locator(".opened")
    expect(tiles).to_have_count(length)
    expect(tiles.last).to_be_in_viewport(ratio=1)
    tiles.nth(1).click()
    expect(opened).to_contain_text("Colporteur")
    expect(opened).to_contain_text("Achetez 1 cube pour 1 denier")
    phone.page.get_by_role("button", name="Lire toutes les cartes").click()
    expect(phone.page.locator(".road .effect").first).to_contain_text("Ouvrier")
    phone.page.get_by_role("button", name="Voir la route").click()


@pytest.mark.timeout(400)
def test_an_advanced_game_with_real_workers_survives_a_kill(tmp_path, open_page, brisk, look):
    options = "--game", "caylus", "--rules", "advanced", "--players", 2, "--bots", 1, "--seed", 4
    with Play(tmp_path, *options, *brisk) as play, Client(play) as watcher:
        hands = Hands(open_page(play.url, viewport=DESK), watcher)
        phone = Phone(open_page(viewport=SMALL, locale="fr"), play.url)
        phone.join("Zoé")
        by_hand, was_killed = [], False
        while state := awaited(watcher, "red"):
            match = stored_match(play.data_dir, state["match"])
            if state["round"] == 4 and state["players"]["red"]["workers"] < 4 and not was_killed:
                was_killed, heard = True, len(watcher.all("state"))
                play.kill()
                play.start()
                wait_for(lambda heard=heard: len(watcher.all("state")) > heard, "the board to return")
                state = awaited(watcher, "red")
                assert stored_match(play.data_dir, state["match"]).actions() == match.actions()
                expect(hands.page.locator('#prompt [data-code="decide"]')).to_be_visible()
                phone.shows(state)
                for tab in ("hand", "log", "rules", "road"):
                    phone.open(tab)
                    look(phone.page, f"phone-caylus-{tab}")
                read_the_road(phone, len(state["road"]))
                look(hands.page, "table-caylus")
                phone.page.click(".language")
                look(television := open_page(f"{play.url}/tv", viewport=DESK), "tv-caylus")
                television.close()
            action, tabletop = sensible_action(match, "expert"), match.game.tabletop
            offer = next(
                offer for offer in tabletop.offers(match.state.view().public) if offer.action == action
            )
            phone.shows(state)
            if state["phase"] == "mulligan":
                expect(phone.page.locator("main .verdict")).to_have_count(3)
            if offer.drop:
                hands.make(offer, match)
                by_hand.append(action.split()[0])
            else:
                look(phone.page, f"phone-caylus-{state['phase']}")
                by_phone(phone, action)
            wait_for(lambda state=state: watcher.state["seq"] > state["seq"], action)
            assert stored_match(play.data_dir, state["match"]).actions()[match.length] == action

        assert was_killed and set(by_hand) == {"worker", "provost"}
        totals = [str(score["total"]) for score in watcher.state["scores"].values()]
        expect(phone.page.locator(".score tbody tr:last-child td")).to_have_text(totals)
        look(phone.page, "phone-caylus-score")
