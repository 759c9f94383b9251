"""Phones on another machine: the plain page, its link, and what someone on the network can read."""

import json
import re
import time

import pytest
from playwright.sync_api import expect

from benchmarks.harness.lan import tapped
from benchmarks.harness.play import wait_for
from benchmarks.harness.record import sensible_action, stored_match
from tests.browser.phones import TINY, TV, Phone
from tests.browser.test_proxy import DOCUMENTED, nginx
from tests.support.browser import running_chromium
from tests.support.certificates import make_certificate
from tests.support.lan import lan, start_remote_board  # noqa: F401

CAYLUS = "--game", "caylus", "--players", 2
LINK = ".dock .secure a"
OLD_ID = "0123456789abcdef" * 2


@pytest.fixture(scope="module")
def chromium(lan):  # noqa: F811
    """Only the whole browser has the page that warns of a certificate."""
    with running_chromium("chromium") as browser:
        yield browser


@pytest.fixture
def start(start_remote_board):  # noqa: F811
    return start_remote_board


def pass_the_warning(page):
    page.click("#details-button")
    page.click("#proceed-link")
    expect(page.locator(".phone")).to_be_visible()


def go_secure(phone):
    phone.press(LINK)
    pass_the_warning(phone.page)


def stored(page, name):
    return page.evaluate("(name) => localStorage[`lumiboard.${name}`]", name)


def leaks(streams, browser_id, program_id):
    """Public topics name cards too, so a secret is known by the field that only a seat's view has."""
    signs = {
        "hand": rb'"hand":\["',
        "deck": rb'"deck":\["',
        "id that the browser sent": rb'client/%s/request","payload' % browser_id.encode(),
        "browser's id": browser_id.encode(),
        "program's id": program_id.encode(),
    }
    return {name: any(re.search(sign, stream) for stream in streams) for name, sign in signs.items()}


@pytest.mark.parametrize("with_mosquitto", [False, True], ids=["embedded", "mosquitto"])
@pytest.mark.parametrize("tls", [True, False], ids=["tls", "plain"])
def test_a_whole_game_leaves_no_secret_on_the_cable_unless_tls_is_off(
    request, start, open_page, with_mosquitto, tls
):
    with tapped(request.getfixturevalue("lan")[1]) as streams:
        board = start(*CAYLUS, web="" if tls else "tls = false", with_mosquitto=with_mosquitto)
        phone, blue = Phone(open_page(viewport=TINY), board.url), board.client(tls=tls).join("blue")
        if tls:
            go_secure(phone)
        phone.join("Ada")
        while not (state := board.watcher.state)["winners"] and (tls or state["round"] < 2):
            match = stored_match(board.play.data_dir, state["match"])
            # A bot's pace would pass the limit of requests a second.
            time.sleep(0.02)
            if state["ready"] and match.state.actor == state["turn"] and state is board.watcher.state:
                move = {"op": "act", "seq": state["seq"], "action": sensible_action(match)}
                phone.send(**move) if state["turn"] == "red" else blue.send(json.dumps(move))
                wait_for(lambda state=state: board.watcher.state["seq"] > state["seq"], "the action")
        if tls:
            expect(phone.page.locator(".laurels")).to_be_visible()
        browser_id = stored(phone.page, "client")
        phone.page.close()
    assert any(b'"hand_size"' in stream for stream in streams), "The tap must see the public topics"
    found = leaks(streams, browser_id, blue.id)
    assert found == dict.fromkeys(found, not tls)


@pytest.mark.parametrize(
    ("locale", "words"), [("en", "will warn you once"), ("fr", "vous avertira une fois")]
)
def test_the_plain_page_says_why_and_any_way_to_sit_leads_on(start, open_page, look, locale, words):
    board = start()
    phone = Phone(open_page(viewport=TINY, locale=locale), board.url)
    expect(phone.page.locator(".dock .secure p")).to_contain_text([words, "«" if locale == "fr" else "“"])
    look(phone.page, f"phone-plain-lobby-{locale}")
    host = board.client(tls=True).join("red")
    assert host.ask("start")["ok"]
    phone.shows(wait_for(lambda: host.view["actions"] and host.state))
    look(phone.page, f"phone-plain-playing-{locale}")
    assert phone.page.url == f"{board.url}/phone"
    phone.open("table")
    phone.press(".seat-row button")
    pass_the_warning(phone.page)
    assert phone.page.url == f"{board.secure_url}/phone"

    television = open_page(f"{board.url}/tv", viewport=TV)
    expect(television.locator(".qr").first).to_be_attached()
    assert television.url == f"{board.url}/tv"


def test_a_phone_keeps_its_seat_across_the_upgrade_and_never_sends_its_id_in_the_clear(
    request, start, open_page
):
    board = start(*CAYLUS)
    board.client(tls=True, client_id=OLD_ID).join("red", "Zoé")
    page = open_page(f"{board.url}/address", viewport=TINY, may_fail=True)
    page.evaluate(
        f"Object.assign(localStorage, {{'lumiboard.client': '{OLD_ID}', 'lumiboard.language': 'fr'}})"
    )
    with tapped(request.getfixturevalue("lan")[1]) as streams:
        go_secure(Phone(page, board.url))
        expect(page.locator("header")).to_contain_text("Zoé")
        expect(page.locator("html")).to_have_attribute("lang", "fr")
        assert page.url == f"{board.secure_url}/phone"
        # The next visit needs no tap.
        page.goto(f"{board.url}/phone", wait_until="commit")
        expect(page).to_have_url(f"{board.secure_url}/phone")
        expect(page.locator("header")).to_contain_text("Zoé")
        page.goto("about:blank")
    assert any(b'"op":"sync"' in each for each in streams) and not any(
        OLD_ID.encode() in each for each in streams
    )

    page.goto(f"{board.secure_url}/phone#carried?client={'f' * 32}")
    expect(page.locator("header")).to_contain_text("Zoé")
    assert stored(page, "client") == OLD_ID


def test_a_link_from_a_rival_cannot_choose_a_new_browsers_id(start, open_page):
    board = start()
    page = open_page(board.url + "/phone", viewport=TINY, ignore_https_errors=True)
    expect(page.locator(LINK)).to_be_visible()
    page.goto(f"{board.secure_url}/phone#carried?client={OLD_ID}&proof=")
    expect(page.locator(".dock input")).to_be_visible()
    assert stored(page, "client") not in (None, OLD_ID)


def test_a_browser_that_turned_back_at_the_warning_stays_on_the_plain_page(start, open_page):
    board = start()
    phone = Phone(open_page(viewport=TINY), board.url)
    phone.press(LINK)
    expect(phone.page.locator("#details-button")).to_be_visible()
    with phone.page.expect_event("requestfailed", lambda request: request.url.startswith("https:")):
        phone.page.goto(f"{board.url}/phone")
    expect(phone.page.locator(LINK)).to_be_visible()


def test_a_browser_that_refuses_the_secure_websocket_plays_all_the_same(start, open_page):
    board = start("--players", 2)
    page = open_page(viewport=TINY, ignore_https_errors=True)
    page.add_init_script(
        "window.WebSocket = class extends WebSocket { constructor(url) { super(`${url}-refused`); } };"
    )
    phone = Phone(page, board.secure_url)
    phone.join("Ada")
    board.play.stop()
    with board.machine.entered():
        board.play.start()
    blue = board.client(tls=True).join("blue", "Bob")
    phone.shows(wait_for(lambda: blue.state["seats"]["blue"]["name"] and blue.state))
    expect(page.locator("header")).to_contain_text("Ada")


@pytest.mark.parametrize("has_headers", [True, False], ids=["documented", "bare"])
def test_a_proxy_carries_seats_only_if_its_outer_leg_is_secure(start, open_page, tmp_path, has_headers):
    host = "192.168.77.1"
    board = start(web=f'url = "https://{host}/board"')
    location = DOCUMENTED if has_headers else re.sub(".*X-Forwarded.*", "", DOCUMENTED)
    certificate, key = make_certificate(tmp_path, address=host)
    listen = f"listen 80; listen 443 ssl; ssl_certificate {certificate}; ssl_certificate_key {key};"
    with board.machine.entered(), nginx(tmp_path, board.play.http_port, {"board": location}, listen):
        phone = Phone(open_page(viewport=TINY, ignore_https_errors=True), f"http://{host}/board")
        expect(phone.page.locator(".dock .secure p")).to_have_count(1)
        phone.press(".seat-row button")
        expect(phone.page).to_have_url(f"https://{host}/board/phone")
        assert board.watcher.state["seats"]["red"]["holder"] != "phone"
        phone.join("Ada")
