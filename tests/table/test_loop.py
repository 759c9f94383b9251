"""What holds for the loop as a whole."""

from random import Random

import pytest
from msgspec.structs import replace

from controller import requests as ops
from controller.config import Config
from controller.inputs import Done
from controller.simulator.bench import Bench
from controller.table import Table
from engine.squares import NAMES
from hw_sim import Piece
from tests.support.seats import ADA, BOB, seated
from tests.support.tables import race


def played_at_random(seed, between):
    """Gives all that the table publishes. `between` is called after each thing that people do."""
    rng, bench = Random(seed), race(bench={"bots": {"blue": "greedy"}, "seed": seed, "carries": True})
    for _ in range(80):
        if rng.random() < 0.5:
            bench.press(rng.choice(["ok", "ok", "next", "back"]), rng.choice([100, 100, 100, 2500]))
        elif rng.random() < 0.3:
            bench.world.drop(rng.choice(NAMES), Piece("block", "6"))
        else:
            bench.place_pieces()
            bench.wait(1000)
            if moves := [
                offer for offer in bench.table.scene().offers if offer.lift and offer.lift.label == "red"
            ]:
                bench.move(moves[0].lift.spot, rng.choice(moves).drop.spot)
        between(bench)
        bench.wait(rng.choice([0, 300, 2500]))
        between(bench)
    assert len(bench.actions) > 5
    return list(bench.messages)


@pytest.mark.parametrize("seed", range(3))
def test_asking_the_table_anything_changes_nothing(seed):
    def ask(bench):
        table = bench.table
        assert (table.scene(), table.verdict, table.wrong) == (table.scene(), table.verdict, table.wrong)
        bench.frame()
        table.next_deadline()

    assert played_at_random(seed, ask) == played_at_random(seed, lambda _: None)


@pytest.mark.parametrize("seed", range(3))
def test_nothing_is_left_due_when_an_input_has_been_handled(seed):
    def run_the_loop_again(bench):
        before = len(bench.messages)
        bench.post(Done(lambda: None))
        assert len(bench.messages) == before

    played_at_random(seed, run_the_loop_again)


@pytest.mark.parametrize(
    ("settings", "game", "names"),
    [
        ({"name": "caylus"}, "caylus", ["Ada", "", "Bob", ""]),
        ({"players": 3}, "quartier", ["Ada", "", "Bob"]),
        ({"real_die": True}, "quartier", ["Ada", "", "Bob", ""]),
    ],
)
def test_a_fresh_start_opens_the_lobby_that_was_asked_for_and_phones_keep_their_seats(settings, game, names):
    bench = seated(Bench())
    assert bench.ask(ADA, ops.Configure(players=2)).ok
    config = replace(Config(), game=replace(Config().game, **settings))
    table = Table(config, bench.store, bench.calibration)
    table.begin(0, fresh=True)
    record = table.record
    assert (record.game, record.real_die) == (game, config.game.real_die)
    assert [held.name for held in record.seats.values()] == names
    assert (record.seats["red"].client, record.seats["blue"].client) == (ADA, BOB)
