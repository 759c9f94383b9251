"""Phones at a bench."""

import json

from msgspec.structs import replace

from benchmarks.harness.record import sensible_action
from controller import requests as ops
from controller.config import Config
from controller.simulator.bench import Bench
from controller.simulator.players import Player
from tests.support.tables import published

ADA, BOB, EVE, ZOE = (letter * 20 for letter in "abez")


def refusal(bench, client, op):
    error = bench.ask(client, op).error
    return error and error.code


def state(bench):
    return published(bench, "state")[-1]


def view(bench, client):
    topic = f"client/{client}/view"
    return json.loads(next(each.payload for each in reversed(bench.messages) if each.topic == topic))


def seated(bench):
    assert bench.ask(ADA, ops.Join(seat="red", name="Ada")).ok
    assert bench.ask(BOB, ops.Join(seat="blue", name="Bob")).ok
    return bench


def from_table_menu(bench, *path):
    bench.hold("ok")
    Player(bench).choose(*path)


def grant(bench):
    """Someone reads the request on the lights, and holds OK."""
    bench.wait(2000)
    bench.hold("ok")


def without_buttons(game=None, kind="none", **options):
    config = replace(Config(), buttons=replace(Config().buttons, fitted=False))
    return Bench(kind, game, config=config, **options)


def take_over(bench, client, seat, name=""):
    if refusal(bench, client, ops.Join(seat=seat, name=name)) == "approval_needed":
        grant(bench)
    assert view(bench, client)["seat"] == seat


def play_on(bench, decisions=10_000):
    """The phones make that many decisions, or finish the match. The bench must carry the pieces."""

    def client():
        held = bench.table.record.seats.get(bench.match.state.actor)
        return held and held.client

    for _ in range(decisions):
        assert bench.wait(3_600_000, lambda: bench.match.state.actor is None or client())
        if bench.match.state.actor is None:
            return
        action, phone = sensible_action(bench.match), client()
        for _ in range(100):
            if not refusal(bench, phone, ops.Act(bench.table.record.seq, action)):
                break
            bench.wait(200)
        else:
            raise AssertionError(f"{action} is refused")
