"""Tables on a virtual clock."""

import json
from unittest.mock import patch

from controller.config import Config
from controller.config.table import TimingSettings
from controller.simulator.bench import Bench
from controller.simulator.players import Player
from engine import new_game
from engine.caylus.layout import CAMP_AT, CAMPS
from engine.caylus.tabletop import CaylusTabletop
from engine.quartier import game_from_position

SETTLED = 4000
"""Longer than any countdown."""


def race(kind="hall", *, dice=(3,), bench=None, **position):
    """Red's turn against blue, before the roll. `bench` holds more arguments of `Bench`."""
    position = {
        "pawns": {"red": "A1", "blue": "P16"},
        "keys": {"red": "N8", "blue": "C9"},
        "ladders": {"red": 0, "blue": 0},
    } | position
    return Bench(kind, game_from_position(position), dice=dice, **(bench or {}))


def rolled(kind="hall", die=3, **options):
    bench = race(kind, dice=(die, 2, 2), **options)
    bench.press("ok")
    bench.wait(1000)
    return bench


def drawn(kind="hall", bots=None, **position):
    """Red has just drawn a card to keep, which ends its turn."""
    for seed in range(50):
        options = {"seed": seed, "bots": bots}
        bench = race(kind, dice=[1], pawns={"red": "B5", "blue": "P16"}, bench=options, **position)
        Player(bench).play("roll")
        Player(bench).play("move C5")
        if bench.public.players["red"].cards:
            return bench
    raise AssertionError("no seed draws a card to keep")


def caylus_of_bots(seed):
    """A whole game of four bots that never pause. In that of seed 0, green and yellow tie behind blue."""
    game, config = new_game("caylus", 4), Config(timing=TimingSettings(pace_ms=0))
    return Bench("none", game, bots=dict.fromkeys(game.seats, "random"), seed=seed, config=config)


class _WithoutCamps(CaylusTabletop):
    def __init__(self, rules):
        super().__init__(rules)
        self.reserves = {}

    def pieces(self, public):
        return [piece for piece in super().pieces(public) if piece.spot not in CAMP_AT]

    def offers(self, public):
        offers = super().offers(public)
        return [
            each._replace(lift=None, quick=False) if each.path[0] == "worker" else each for each in offers
        ]


def workers_from_the_box():
    """A bench that is made in this context has a Caylus with no camps, whose workers come from the box."""
    return patch("engine.caylus.game.CaylusTabletop", _WithoutCamps)


def send_worker(bench, seat, square):
    """Carries a worker of Caylus from its camp. It returns as the hand starts to put it down."""
    bench.move(next(each for each in CAMPS[seat] if bench.world.at(each)), square, 150)


def bring_home(bench, square):
    """Carries the worker of Caylus on this square to its camp."""
    (worker,) = bench.world.at(square)
    bench.move(square, next(each for each in CAMPS[worker.label] if not bench.world.at(each)))


def record(bench):
    return [timed.action for timed in bench.actions]


def published(bench, topic):
    return [json.loads(message.payload) for message in bench.messages if message.topic == topic]


def secret_choice(bench):
    """The printed card that the lights show to the player who is entering one."""
    secret = bench.table.scene().secret_menu
    return secret.menu.options[secret.menu.cursor] if secret else None


def enter_secretly(bench, word):
    """Gives the number of presses of Next."""
    bench.wait(1000)
    presses = 0
    while secret_choice(bench) != word:
        assert presses < 50
        bench.press("next")
        presses += 1
    bench.press("ok")
    return presses
