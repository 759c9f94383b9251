"""A city and a deck of an owner's own, played to a win from a phone."""

from itertools import cycle

import pytest
from playwright.sync_api import expect

from benchmarks.harness.mqtt import Client
from benchmarks.harness.play import Play, wait_for
from benchmarks.harness.record import sensible_action, stored_match
from engine.squares import INDEX
from tests.browser.phones import SMALL, Phone
from tests.support.own_box import own_files


def my_turn(watcher):
    """The state once red is to act, or None at the end."""

    def settled():
        state, prompt = watcher.state, watcher.latest("prompt")
        is_due = (
            state["ready"]
            and state["turn"] == prompt["seat"] == "red"
            and prompt["code"] in ("decide", "card")
        )
        return (state["winners"] or is_due) and state

    state = wait_for(settled, "red's turn")
    return None if state["winners"] else state


def card_hunters_action(match):
    """It plays every card at once, and makes for the mystery squares. So a bot wins."""
    actions, cells = match.state.actions(), match.game.city.cells
    wanted = [action for action in actions if action.startswith("play")]
    wanted += [action for action in actions if action.startswith("move") and "?" in cells[INDEX[action[5:]]]]
    return wanted[0] if wanted else sensible_action(match)


@pytest.mark.timeout(300)
@pytest.mark.parametrize(("draws", "locale"), [("printed", "fr-FR"), ("board", "en-GB")])
def test_it_is_played_to_a_win_from_a_phone(tmp_path, open_page, brisk, look, draws, locale):
    files = [word for key, path in own_files(tmp_path).items() for word in (f"--{key}", path)]
    with (
        Play(tmp_path, "--seed", 1, *files, *brisk) as play,
        Client(play) as watcher,
    ):
        phone = Phone(open_page(viewport=SMALL, locale=locale), play.url)
        phone.join("Ada")
        if draws == "printed":
            phone.press_button("Imprimées")
            wait_for(lambda: watcher.state["options"]["draws"] == "printed", "the option")
        phone.open("rules")
        expect(phone.page.locator("main")).to_contain_text("Fusée × 3" if locale == "fr-FR" else "Rocket × 3")
        phone.open("lobby")
        phone.confirm()

        deck = {"mission": iter(["mission J2"]), "draw": cycle(["draw metro", "draw vol", "draw turbo"])}
        phases = set()
        while state := my_turn(watcher):
            match = stored_match(play.data_dir, state["match"])
            is_draw = state["phase"] in ("mission", "draw")
            action = next(deck[state["phase"]]) if is_draw else card_hunters_action(match)
            if is_draw or action.startswith("play"):
                phone.shows(state)
                phone.open("city" if is_draw or state["aiming"] else "hand")
                phone.press(f'[data-action="{action}"]')
                look(phone.page, f"own-box-{state['phase']}-{locale}")
                phone.confirm()
                phases.add(state["phase"])
            else:
                phone.send(op="act", seq=state["seq"], action=action)
            wait_for(lambda: watcher.state["seq"] > state["seq"], "the action")
        expect(phone.page.locator(".laurels")).to_be_visible()
        assert phases & {"roll", "move"}
        assert (phases >= {"mission", "draw", "aim"}) == (draws == "printed")
