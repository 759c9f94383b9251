"""Matches that differ only in secrets sound the same, to the millisecond."""

from random import Random

import pytest

from controller import requests as ops
from controller.model import extras
from controller.simulator.bench import PRESS_MS
from controller.simulator.players import Player
from controller.table.journal import Chance
from engine.bots import make_bot
from engine.protocol import View
from engine.quartier.views import Private
from engine.squares import INDEX
from tests.support.listener import Listener, config_of, join_all, play


def deal_secrets(monkeypatch, pick):
    """Every roll is the same in each match. Missions, kept cards and hands are `pick`'s."""

    def outcome(_chance, position, _match):
        match = position.match
        outcomes = sorted(match.state.actions())
        if outcomes[0].startswith("draw"):
            cards = match.game.components.cards
            return pick([each for each in outcomes if cards[each.split()[1]].keep] or outcomes[:1])
        is_secret = outcomes[0].startswith(("mission", "deal"))
        return pick(outcomes) if is_secret else Random(match.length).choice(outcomes)

    monkeypatch.setattr(Chance, "outcome", outcome)


def secrets_of(bench):
    return [bench.match.state.view(seat).private for seat in bench.match.game.seats]


def race_without_reveals(bench, seat, rng):
    """Peeks and reads the menu, then nears a square where a key may lie, but never stops on one."""
    game, scene = bench.match.game, bench.table.scene()
    if scene.public.phase == "roll":
        bench.press("next", 3500)
        for name in ("next", "next", "back", "back", "back"):
            bench.press(name)
            bench.wait(400)
        bench.wait(6000)
        return "roll"
    if scene.public.phase != "move":
        return rng.choice(scene.offers).action
    bench.listen()
    keys = game.missions[seat]
    moves = [offer.action for offer in scene.offers if offer.drop and offer.drop.spot not in keys]
    mysteries = [move for move in moves if game.city.mysteries >> INDEX[move.split()[1]] & 1]
    if mysteries and not scene.public.players[seat].cards:
        return mysteries[0]
    pretended = View(seat, scene.public, Private(min(keys), ()), [*moves, "stay"])
    action = make_bot(game, "greedy", rng).choose(pretended)
    return action if action in moves else next(iter(moves), "stay")


@pytest.mark.parametrize(("kind", "language"), [("hall", "en"), ("reed", "fr")])
def test_a_guided_race_sounds_the_same_whatever_the_keys_and_kept_cards(monkeypatch, kind, language):
    benches = []
    for pick in (min, max):
        deal_secrets(monkeypatch, pick)
        benches.append(bench := Listener(kind, config=config_of(language, {"talk": "all"}), carries=True))
        Player(bench).choose("guide")
        play(bench, race_without_reveals, actions=56)
    one, other = benches
    key_lesson = extras.words("quartier", language).say("speech.lesson.key")
    for ours, theirs in zip(secrets_of(one), secrets_of(other), strict=True):
        assert ours.key != theirs.key
    assert {private.cards for private in secrets_of(one)} != {private.cards for private in secrets_of(other)}
    assert key_lesson in one.said, "a key must have been in reach"
    assert one.heard == other.heard


def test_caylus_sounds_the_same_whatever_the_hands(monkeypatch):
    def choose(bench, _seat, rng):
        offers = bench.table.scene().offers
        return rng.choice(
            [o.action for o in offers if not o.secret and o.action not in ("replace", "mulligan")]
        )

    benches = []
    for pick in (min, max):
        deal_secrets(monkeypatch, pick)
        config = config_of(speech={"talk": "all"}, name="caylus", options={"rules": "advanced"})
        benches.append(bench := Listener(config=config, carries=True))
        phones = join_all(bench)
        assert bench.ask(phones["red"], ops.Start()).ok
        play(bench, choose, phones=phones, actions=40, think_ms=5000)
    one, other = benches
    assert secrets_of(one)[0].hand != secrets_of(other)[0].hand
    assert len(one.said) > 60
    assert one.heard == other.heard


def test_entering_a_printed_card_sounds_the_same_whichever_it_is():
    heard = []
    for presses in (1, 4):
        bench = Listener(config=config_of(options={"draws": "printed"}), carries=True)
        Player(bench).choose("start")
        bench.wait(3000)
        seat = bench.table.prompt.seat
        for turn in range(4):
            bench.press("next") if turn < presses else bench.wait(PRESS_MS)
            bench.wait(900)
        bench.press("ok")
        bench.listen()
        heard.append((bench.match.state.view(seat).private.key, bench.heard))
    assert heard[0][0] != heard[1][0]
    assert heard[0][1] == heard[1][1]
