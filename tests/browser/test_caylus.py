from collections import Counter

import pytest
from playwright.sync_api import expect

from benchmarks.harness.mqtt import Client
from benchmarks.harness.play import Play, wait_for
from benchmarks.harness.record import sensible_action, stored_match
from controller.words import load_words
from tests.browser.hands import DESK, Hands, awaited
from tests.browser.phones import SMALL, TINY, TV, Phone


def choose_by_phone(phone, action):
    verb, *words = action.split()
    if verb in ("build", "prestige", "convert"):
        phone.open("road" if verb == "convert" else "hand")
        phone.press(f'main [data-action^="{verb} {words[0]} "]')
        expect(phone.page.locator('main [aria-pressed="true"]')).to_have_count(1)
        payment = phone.page.locator(f'.dock [data-action="{action}"][aria-pressed="false"]')
        if payment.count():
            phone.press(payment)
    elif verb in ("worker", "provost"):
        phone.open("road")
        phone.press(f'main [data-action="{action}"]')
    else:
        phone.press(f'.dock [data-action="{action}"]')


def read_the_road(phone, length):
    phone.press_button("Fermer")
    tiles, opened = phone.page.locator(".tiles button"), phone.page.locator(".opened")
    expect(tiles).to_have_count(length)
    expect(tiles.last).to_be_in_viewport(ratio=1)
    phone.press(tiles.nth(1))
    expect(opened).to_contain_text("Colporteur")
    expect(opened).to_contain_text("Achetez 1 cube pour 1 denier")
    phone.press_button("Lire toutes les cartes")
    expect(phone.page.locator(".road .effect").first).to_contain_text("Ouvrier")
    phone.press_button("Voir la route")


@pytest.mark.timeout(400)
def test_an_advanced_game_with_real_workers_survives_a_kill(tmp_path, open_page, brisk, look):
    options = "--game", "caylus", "--rules", "advanced", "--players", 2, "--bots", 1, "--seed", 4
    with Play(tmp_path, *options, *brisk) as play, Client(play) as watcher:
        hands = Hands(open_page(play.url, viewport=DESK), watcher)
        phone = Phone(open_page(viewport=SMALL, locale="fr"), play.url)
        phone.join("Zoé")
        by_hand, of_light, was_killed = [], [], False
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
                look(hands.page, "simulator-caylus")
                phone.press(".language")
                look(television := open_page(f"{play.url}/tv", viewport=DESK), "tv-caylus")
                television.close()
            action, tabletop = sensible_action(match, "expert"), match.game.tabletop
            offer = next(
                offer for offer in tabletop.offers(match.state.view().public) if offer.action == action
            )
            phone.shows(state)
            if state["phase"] == "mulligan":
                expect(phone.page.locator("main .verdict")).to_have_count(3)
            if offer.lift and offer.lift._asdict() in state["tabletop"]["light"]:
                expect(hands.page.locator("#prompt")).to_contain_text("The provost is made of light")
                choose_by_phone(phone, action)
                phone.confirm()
                of_light.append(action.split()[0])
            elif offer.drop:
                hands.make(offer, match)
                by_hand.append(action.split()[0])
            else:
                look(phone.page, f"phone-caylus-{state['phase']}")
                choose_by_phone(phone, action)
                phone.confirm()
            wait_for(lambda state=state: watcher.state["seq"] > state["seq"], action)
            assert stored_match(play.data_dir, state["match"]).actions()[match.length] == action

        assert was_killed and (set(by_hand), set(of_light)) == ({"worker"}, {"provost"})
        totals = [str(score["total"]) for score in watcher.state["scores"].values()]
        expect(phone.page.locator(".score tbody tr:last-child td")).to_have_text(totals)
        look(phone.page, "phone-caylus-score")


def test_losers_with_equal_scores_share_a_place(tmp_path, open_page, look):
    options = "--game", "caylus", "--players", 4, "--bots", 4, "--level", "random", "--pace", 0, "--seed", 0
    with Play(tmp_path, *options) as play, Client(play) as watcher:
        wait_for(lambda: watcher.state["winners"], "the end")
        assert sorted(watcher.state["tabletop"]["scores"].values()) == [22, 22, 24, 27]
        television = open_page(f"{play.url}/tv", viewport=TV)
        expect(television.locator(".finishers li > strong")).to_have_text(["1st", "2nd", "3rd", "3rd"])
        look(television, "tv-caylus-tie")


# Tiles that spill over, and names that are cut short.
_CRAMPED = """() =>
  [...document.querySelectorAll(".tiles .road-card, .tiles .card-title, .builders bdi, .score bdi")]
  .filter((element) => element.scrollWidth > element.clientWidth + 1).map((element) => element.textContent)"""
_CUBES = {"F": "food", "W": "wood", "S": "stone", "G": "gold"}


def goods_shown(page, seat):
    """The sum of a seat's earnings, from the pictures and their signed figures."""
    read = "all => all.map((stat) => [stat.querySelector('svg').dataset.good, stat.textContent])"
    goods = Counter()
    for good, figure in page.locator(f'.earnings [data-seat="{seat}"] .stat').evaluate_all(read):
        goods[good] += int(figure.replace("−", "-"))
    return {good: count for good, count in goods.items() if count}


def goods_earned(match, seat, round_number):
    """The change in the seat's goods over the round, less all that is not the road's or the castle's."""
    step, goods = type(match).start(match.game), Counter()
    for action in match.actions():
        before, step = step.state.view().public, step.play(action)
        if before.round != round_number:
            continue
        was, now = before.players[seat], step.state.view().public.players[seat]
        for letter, name in {**_CUBES, "d": "deniers"}.items():
            goods[letter] += getattr(now, name) - getattr(was, name)
        goods["token"] += len(now.tokens) - len(was.tokens)
        goods["points"] += sum(now.tokens) - sum(was.tokens)
        for code, args in (
            (event.code, event.args) for event in step.events if event.args.get("seat") == seat
        ):
            if code in ("built", "prestige_built"):
                goods.update(args["paid"])
            goods["d"] += code in ("worker_placed", "card_bought", "hand_replaced")
            goods["d"] -= args["deniers"] if code in ("income", "passed") else 0
    return {good: count for good, count in goods.items() if count}


@pytest.mark.timeout(400)
def test_a_beginner_game_on_a_tiny_phone_shows_what_is_paid_and_earned(tmp_path, open_page, brisk, look):
    options = "--game", "caylus", "--players", 4, "--bots", 3, "--seed", 2
    with Play(tmp_path, *options, *brisk) as play, Client(play) as watcher:
        phone = Phone(open_page(viewport=TINY), play.url)
        phone.join("Marie-Christine")
        page, rounds_read, gold_stood_in, television = phone.page, {0}, False, None
        while state := awaited(watcher, "red"):
            match = stored_match(play.data_dir, state["match"])
            if not television and not state["castle"]["walls"]:
                television = open_page(f"{play.url}/tv", viewport=TV)
                expect(television.locator(".ending")).to_contain_text("The game ends with the round")
                look(television, "tv-caylus-ending")
                expect(television.locator(".earnings")).to_be_in_viewport(ratio=0.99)
            if state["round"] > 4 and gold_stood_in and len(rounds_read) > 4:
                phone.send(op="act", seq=state["seq"], action=sensible_action(match))
                wait_for(lambda state=state: watcher.state["seq"] > state["seq"], "the action")
                continue
            phone.shows(state)
            if state["phase"] == "actions" and state["round"] - 1 not in rounds_read:
                rounds_read.add(last := state["round"] - 1)
                phone.open("road")
                expect(page.locator(".earnings h2")).to_have_text(f"Earned in round {last}")
                for seat in state["seats"]:
                    assert goods_shown(page, seat) == goods_earned(match, seat, last)
                assert page.evaluate(_CRAMPED) == []
                if last == 4:
                    look(page, "phone-caylus-earnings")
                phone.press_button("Close")

            cards = watcher.latest("setup")["data"]["cards"]
            builds = (action.split() for action in match.state.actions() if action.startswith("build"))
            with_gold = next(
                (words for words in builds if "G" in words[2] and "G" not in cards[words[1]]["cost"]), None
            )
            action = " ".join(with_gold) if with_gold and not gold_stood_in else sensible_action(match)
            choose_by_phone(phone, action)
            if action.startswith(("build", "prestige")):
                for letter, count in Counter(action.split()[2]).items():
                    for place in (".confirm", 'main [aria-pressed="true"] .verdict'):
                        expect(page.locator(place)).to_contain_text(f"{count} {_CUBES[letter]}")
                if with_gold and not gold_stood_in:
                    gold_stood_in = True
                    expect(page.locator('main [aria-pressed="true"]')).to_contain_text(
                        "gold makes up the cost"
                    )
                    look(page, "phone-caylus-gold")
            if state["round"] == 4 and action.startswith("worker"):
                look(page, "phone-caylus-tiny-road")
            phone.confirm()
            wait_for(lambda state=state: watcher.state["seq"] > state["seq"], action)

        assert gold_stood_in and len(rounds_read) > 4
        expect(page.locator(".score")).to_be_visible()
        assert page.evaluate(_CRAMPED) == []
        look(page, "phone-caylus-tiny-score")
        expect(television.locator(".score")).to_be_visible()
        look(television, "tv-caylus-over")
        expect(television.locator(".earnings")).to_be_in_viewport(ratio=0.99)

        match, last = stored_match(play.data_dir, 1), watcher.state["round"]
        page.goto(f"{play.url}/phone#history/1")
        phone.press_button(load_words("en").say("history.last"))
        expect(page.locator(".market .earnings h2")).to_have_text(f"Earned in round {last}")
        for seat in match.game.seats:
            assert goods_shown(page, seat) == goods_earned(match, seat, last)


def test_figures_come_from_the_board_and_an_old_action_keeps_its_card(tmp_path, open_page, brisk):
    def change_amounts(socket):
        def pass_on(frame):
            frame = frame.replace('"fee":1', '"fee":7').replace('"cubes_a_point":3', '"cubes_a_point":8')
            socket.send(frame.replace('"first_pass":1', '"first_pass":9'))

        socket.connect_to_server().on_message(pass_on)

    with Play(tmp_path, "--game", "caylus", "--players", 2, "--bots", 1, "--seed", 1, *brisk) as play:
        page = open_page(viewport=TINY)
        page.route_web_socket("**/ws", change_amounts)
        page.goto(f"{play.url}/phone#rules")
        expect(page.locator("main")).to_contain_text("(7 deniers each)")
        page.goto(f"{play.url}/phone#log")
        expect(page.locator(".score")).to_contain_text("Cubes ÷ 8")

        phone = Phone(page, play.url)
        phone.join("Ada")
        choose_by_phone(phone, "skip")
        phone.confirm()
        choose_by_phone(phone, "draw")
        expect(page.locator(".banner")).to_contain_text("Pay 7 deniers")
        choose_by_phone(phone, "pass")
        expect(page.locator(".banner")).to_contain_text("You gain 9 deniers")

        # The log words an undone action by the road as it is now.
        old_lines = """async (actions) => {
          const { actionWords } = await import("/games/caylus/wording.js");
          const state = { road: [{ card: "residence", covers: "bank" }] };
          const setup = { data: { cards: { bank: { name: { en: "Bank" } } } } };
          return actions.map((action) => actionWords(action.split(" "), { state, setup }));
        }"""
        assert page.evaluate(old_lines, ["worker 1", "convert 1 F", "provost 1"]) == [
            "worker on Bank (1)",
            "residence on Bank (1), for 1 food",
            "provost to card 1",
        ]
