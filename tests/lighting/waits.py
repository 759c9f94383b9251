"""Every way in which the board waits: how to get there, what a player must do, and what must be in view."""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

from controller import requests as ops
from controller.config import Config
from controller.config.network import OwnerSettings
from controller.config.table import GameSettings, TimingSettings
from controller.inputs import Button, StillOn
from controller.present.lighting.glyphs import lettering
from controller.simulator.bench import Bench
from controller.simulator.players import Player
from controller.storage import StorageError
from engine import new_game
from hw_sim import Piece
from tests.lighting.reader import NEXT, OK
from tests.support.tables import drawn, race, rolled, send_worker, workers_from_the_box

BOTH = ("reed", "hall")
BLOCKS = {"B2": 2, "E2": 4, "H3": 6, "K2": 3, "D4": 5, "L5": 2, "G7": 6, "M6": 3, "C9": 4, "J7": 5, "N8": 2}
BLOCKS |= {"D11": 3, "G10": 6, "E12": 2, "H13": 4, "K13": 5, "M13": 6, "C15": 3, "I15": 4, "O14": 5}
"""As crowded as a city is after its set-up."""


class Wait(NamedTuple):
    name: str
    reach: Callable[[str], Bench]
    code: str
    needs: str
    """What a player must do. Waits that differ in this must not look alike."""
    signs: tuple = ()
    marks: tuple = ()
    kinds: tuple = BOTH
    ms: int = 9600


def city(kind, **position):
    return race(kind, **{"blocks": BLOCKS} | position)


def moving(kind, die=3, **position):
    bench = rolled(kind, die, **{"blocks": BLOCKS} | position)
    bench.wait(600)
    return bench


def then(bench, *steps):
    """A step is a button, a time to wait, or a function of the bench."""
    for step in steps:
        if isinstance(step, int):
            bench.wait(step)
        elif isinstance(step, str):
            bench.press(step)
        else:
            step(bench)
    return bench


def choose(*path):
    return lambda bench: Player(bench).choose(*path)


def browse(word):
    def step(bench):
        for _ in range(20):
            menu = bench.table.prompt.menu
            if menu.cursor is not None and menu.options[menu.cursor] == word:
                return
            bench.press("next")
        raise AssertionError(f"{word} is not in {menu}")

    return step


def hold(button):
    return lambda bench: bench.hold(button)


def drop(square, kind, label):
    return lambda bench: bench.world.drop(square, Piece(kind, label))


def lift(square):
    return lambda bench: bench.world.lift(square)


def move(source, target):
    return lambda bench: bench.move(source, target)


def ask(client, op):
    return lambda bench: bench.ask(client * 20, op)


def act(action):
    return lambda bench: bench.ask(bench.public.turn * 8, ops.Act(bench.table.record.seq, action))


def unplug(bench):
    bench.world.inject("unplug")
    bench.wait(200)


def still_shutting_down(bench):
    bench.powered = True


def fill_the_disk(bench):
    def refuse(*_, **__):
        raise StorageError("The disk is full.")

    bench.store.save = refuse


def setting_up(kind):
    return then(Bench(kind, new_game("quartier", 2), seed=1), 1000)


def printed(kind):
    return Bench(kind, new_game("quartier", 2, {"draws": "printed"}))


def real_die(kind):
    return then(city(kind, bench={"config": Config(game=GameSettings(real_die=True))}), "ok", 800)


def slow_bot(kind):
    config = Config(timing=TimingSettings(pace_ms=60_000))
    return city(kind, bench={"config": config, "bots": {"red": "greedy"}})


def by_phone(kind, die, action, **position):
    bench = city(kind, dice=(die,), **position)
    return then(bench, lambda b: b.ask("red" * 8, ops.Join(seat="red")), act("roll"), 1500, act(action), 500)


def won(kind):
    bench = moving(kind, 6, pawns={"red": "H7", "blue": "P16"}, found=["red"])
    return then(bench, move("H7", "H8"), 1000)


def caylus(kind, phase=None, *, joined=True):
    """Two phones play at random until a decision of this phase, and the pieces follow."""
    bench, rng = Bench(kind, new_game("caylus", 2, {"rules": "advanced"}), carries=True), Random(2)
    for seat in ("red", "blue") if joined else ():
        bench.ask(seat * 8, ops.Join(seat=seat))
    while phase and bench.public.phase != phase:
        actions = bench.match.state.actions()
        liked = [action for action in actions if action.startswith("worker")]
        is_after_goods = phase == "castle" and bench.public.phase == "buildings"
        liked = liked or [action for action in actions if action in ("pass", "skip") and not is_after_goods]
        then(bench, act(rng.choice(liked or actions)), 300)
    bench.carries = False
    return then(bench, 6000)


def tile(bench, number):
    offer = next(offer for offer in bench.table.scene().offers if offer.action == f"worker {number}")
    return next(s for s in bench.match.game.tabletop.spots[offer.drop.spot] if not bench.world.at(s))


def worker_in_doubt(kind):
    """With no camps, the last worker is taken up, and one comes down on another tile: whose is it?"""
    with workers_from_the_box():
        bench = caylus(kind, "actions")
    seat, one, two = bench.public.turn, tile(bench, 1), tile(bench, 2)
    return then(bench, drop(one, "pawn", seat), 5000, lift(one), 500, drop(two, "pawn", seat), 3000)


def workers_due_back(kind):
    bench = caylus(kind, "actions")
    for number in 1, 2:
        send_worker(bench, bench.public.turn, tile(bench, number))
        bench.wait(4000)
    while bench.table.prompt.code != "carry":
        then(bench, act("pass" if bench.public.phase == "actions" else "skip"), 300)
    return then(bench, 6000)


def digits(text):
    return tuple(map(lettering, text))


ON_A_ROOF = {"pawns": {"red": "B1", "blue": "P16"}}
TWO_BLOCKS = {"pawns": {"red": "B1", "blue": "P16"}, "blocks": BLOCKS | {"C2": 2}}
THREE = {"pawns": {"red": "A1", "green": "P1", "blue": "P16"}, "keys": {}, "ladders": {}}
ZIPLINE = {"zipline_held": ["red"]}

WAITS = [
    Wait("lobby", Bench, "lobby", "start", (OK, "start", NEXT, "guide", *digits("2"), "quick")),
    Wait(
        "who sits where",
        lambda k: then(Bench(k), choose("seat", "green", "greedy")),
        "lobby",
        "start",
        ("person", "bot"),
        ms=2000,
    ),
    Wait("players", lambda k: then(Bench(k), browse("players")), "lobby", "open players", ("players",)),
    Wait("two players", lambda k: then(Bench(k), choose("players")), "lobby", "take 2", digits("2")),
    Wait(
        "lobby with no phone",
        lambda k: then(Bench(k), choose("game", "caylus")),
        "lobby",
        "join",
        ("phone", "caylus"),
    ),
    Wait("put a pawn on", lambda k: then(Bench(k), "ok", 500), "carry", "put red", ("pawn", "red"), ("A1",)),
    Wait("place a block", setting_up, "decide", "place", ("eye", NEXT), ("B2",)),
    Wait(
        "height",
        lambda k: then(setting_up(k), drop("B2", "block", "2"), 800),
        "question",
        "take 6",
        (*digits("6?"), OK, NEXT),
        ("B2",),
    ),
    Wait(
        "another height",
        lambda k: then(setting_up(k), drop("B2", "block", "2"), 800, "next"),
        "question",
        "take 2",
        (*digits("2"), OK),
        ("B2",),
    ),
    Wait("roll", city, "decide", "roll", (OK,), ("A1",)),
    Wait("roll or card", lambda k: city(k, cards={"red": ["jammer"]}), "decide", "roll", (OK, "card", NEXT)),
    Wait("move", moving, "decide", "move", (NEXT,)),
    Wait("slowed", lambda k: moving(k, 5, slowed=["red"]), "decide", "move", digits("3")),
    Wait("stay", lambda k: then(moving(k), "next"), "decide", "stay", ("stay", OK), ("A1",)),
    Wait(
        "countdown",
        lambda k: then(moving(k), move("A1", "B1"), 150),
        "countdown",
        "wait",
        marks=("B1",),
        ms=1800,
    ),
    Wait(
        "on a block",
        lambda k: then(moving(k, 2, **ON_A_ROOF), move("B1", "B2"), 2500),
        "question",
        "confirm B2",
        (OK, "red"),
        ("B2",),
        ("reed",),
    ),
    Wait(
        "on a block by ladder",
        lambda k: then(moving(k, 1, **ON_A_ROOF, ladders={"red": 1}), move("B1", "B2"), 2500),
        "question",
        "pay for B2",
        (OK, "ladder", "red"),
        ("B2",),
        ("reed",),
    ),
    Wait(
        "on one of two blocks",
        lambda k: then(moving(k, 4, **TWO_BLOCKS), move("B1", "B2"), 2500),
        "question",
        "pick a block",
        (*digits("?"), NEXT, "red"),
        ("B2", "C2"),
        ("reed",),
    ),
    Wait(
        "in the air for long",
        lambda k: then(moving(k), lift("A1"), 7000),
        "question",
        "pick a square",
        (*digits("?"), NEXT, "red"),
    ),
    Wait(
        "in place but unseen",
        lambda k: then(by_phone(k, 2, "move B2", **ON_A_ROOF), move("B1", "B2"), 1000),
        "carry",
        "vouch",
        (OK,),
        ("B2",),
        ("reed",),
    ),
    Wait(
        "gone on to a block",
        lambda k: then(moving(k, 4), move("A1", "B1"), 3000, move("B1", "B2"), 2500),
        "question",
        "change the move",
        (*digits("?"), NEXT, "red"),
        ("B2",),
        ("reed",),
    ),
    Wait("carry", lambda k: by_phone(k, 3, "move D1"), "carry", "carry red", ("pawn", "red"), ("A1", "D1")),
    Wait("mistake", lambda k: then(moving(k), move("A1", "H1"), 1500), "fix", "put back", ("pawn",), ("H1",)),
    Wait("block astray", lambda k: then(city(k), move("E2", "D3"), 1500), "fix", "block back", digits("4")),
    Wait("real die", real_die, "die", "type", (*digits("123456"), NEXT, "tap")),
    Wait("real die, a 2", lambda k: then(real_die(k), "next", "next"), "die", "take 2", (*digits("2"), OK)),
    Wait("printed mission", printed, "card", "name the mission", ("eye", NEXT)),
    Wait("bot", slow_bot, "bot", "wait", marks=("A1",)),
    Wait(
        "rival",
        lambda k: then(city(k, **THREE, cards={"red": ["jammer"]}), choose("play", "jammer")),
        "decide",
        "aim at green",
        ("green", OK),
        ("P1",),
    ),
    Wait(
        "zipline",
        lambda k: then(city(k, **ZIPLINE), "next"),
        "decide",
        "open zipline",
        ("zipline", OK, "tap"),
    ),
    Wait(
        "zipline's column",
        lambda k: then(city(k, **ZIPLINE), choose("zipline"), browse("C")),
        "decide",
        "open column",
        (lettering("c"), OK),
    ),
    Wait(
        "zipline's site",
        lambda k: then(city(k, **ZIPLINE), choose("zipline", "C"), browse("C2-E2")),
        "decide",
        "place zipline",
        ("zipline", OK),
        ("C2", "E2"),
    ),
    Wait(
        "a block left on a roof",
        lambda k: then(city(k, **ZIPLINE), choose("zipline"), drop("C2", "block", "2"), 1500),
        "decide",
        "lift it",
        ("untap",),
    ),
    Wait("table menu", lambda k: then(city(k), hold("ok"), browse("die")), "menu", "open die", ("die",)),
    Wait(
        "peek",
        lambda k: then(city(k), lambda b: b.post(Button("next", True)), 1000),
        "peek",
        "look away",
        marks=("N8",),
    ),
    Wait(
        "claim",
        lambda k: then(city(k), ask("a", ops.Join(seat="red")), ask("b", ops.Join(seat="red"))),
        "decide",
        "grant",
        ("phone", *digits("?"), OK),
    ),
    Wait("look", lambda k: drawn(k, blocks=BLOCKS), "look", "look or hand over", ("eye", NEXT, OK)),
    Wait(
        "stuck button",
        lambda k: then(city(k), lambda b: b.post(Button("back", True)), 20_000),
        "decide",
        "roll",
        ("no", *digits("back")),
    ),
    Wait("outage", lambda k: then(city(k), unplug), "outage", "plug in", ("outage", OK), kinds=("hall",)),
    Wait(
        "menu in an outage",
        lambda k: then(moving(k), unplug, "next"),
        "outage",
        "stay",
        ("stay", OK),
        kinds=("hall",),
    ),
    Wait("full disk", lambda k: then(city(k), fill_the_disk, "ok"), "storage", "free space", ("storage",)),
    Wait("address", lambda k: then(city(k), hold("ok"), choose("address")), "address", "type it", ("phone",)),
    Wait(
        "password",
        lambda k: then(
            city(k, bench={"config": Config(owner=OwnerSettings("password"))}), hold("ok"), choose("password")
        ),
        "password",
        "type the code",
        ("password",),
    ),
    Wait(
        "off",
        lambda k: then(city(k), hold("ok"), choose("off", "yes"), still_shutting_down),
        "off",
        "unplug",
        ("power",),
    ),
    Wait(
        "still on",
        lambda k: then(city(k), lambda b: b.post(StillOn("Refused."))),
        "still_on",
        "leave plugged",
        ("power", "no"),
        ms=5400,
    ),
    Wait("won", won, "over", "rematch", ("crown", "red", "rematch", OK, "keep_board", NEXT), ms=16_000),
    Wait("no phone yet", lambda k: caylus(k, joined=False), "phone", "join", ("phone", "bot", NEXT)),
    Wait("first hand", lambda k: caylus(k, "mulligan"), "decide", "browse", ("next",)),
    Wait("worker", lambda k: caylus(k, "actions"), "decide", "place a worker", (NEXT,)),
    Wait("provost", lambda k: caylus(k, "provost"), "decide", "move the provost", ("provost", NEXT)),
    Wait("building", lambda k: caylus(k, "buildings"), "decide", "browse", (NEXT,)),
    Wait("castle", lambda k: caylus(k, "castle"), "decide", "browse", (NEXT,)),
    Wait("whose worker", worker_in_doubt, "question", "pick a worker", (*digits("?"), NEXT, "red", "blue")),
    Wait(
        "that worker",
        lambda k: then(worker_in_doubt(k), browse("worker 2")),
        "question",
        "pay for a worker",
        ("coin", OK),
    ),
    Wait("workers due back", workers_due_back, "carry", "carry", ("pawn",)),
]
