"""Whatever hands, buttons, phones, faults and power cuts do, obeying the lights ends and records nothing."""

import pytest
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule

from benchmarks.accuracy.hands import near
from controller import requests
from controller.simulator.bench import Bench
from engine import new_game
from engine.quartier import game_from_position
from hw_sim import Piece

pytestmark = pytest.mark.usefixtures("examples")
POSITION = {
    "pawns": {"red": "B2", "green": "D3", "blue": "C2"},
    "blocks": {"B2": 2, "C2": 3, "B3": 4, "C4": 2},
}
GAMES = {
    "race": lambda: game_from_position(POSITION),
    "caylus": lambda: new_game("caylus", 3, {"rules": "advanced"}),
    "draughts": lambda: new_game("draughts", 2),
}
number, pause = st.integers(0, 63), st.sampled_from([0, 60, 200, 500, 900, 2500])


def pick(items, index):
    return items[index % len(items)]


@seed(1)
class AnyTable(RuleBasedStateMachine):
    @initialize(kind=st.sampled_from(["hall", "reed"]), name=st.sampled_from(list(GAMES)), chance=number)
    def sit_down(self, kind, name, chance):
        game = GAMES[name]()
        self.bench = Bench(kind, game, seed=chance)
        self.world, self.broken = self.bench.world, set()
        for seat in game.seats:
            self.bench.ask(seat * 8, requests.Join(seat=seat))
        while getattr(self.bench.public, "phase", None) == "mulligan":
            self.act("skip")

    def act(self, action):
        seat = self.bench.match.state.actor
        return self.bench.ask(seat * 8, requests.Act(seq=self.bench.table.record.seq, action=action))

    def is_playing(self):
        return self.bench.powered and self.bench.table.match and self.bench.match.state.actor

    def somewhere(self, index):
        """A lit square, or one near a piece."""
        scene = self.bench.table.scene()
        lit = [s for o in scene.offers if o.drop for s in scene.game.tabletop.spots[o.drop.spot]]
        beside = [other for square in self.world.pieces() for other in (square, *near(square, 2))]
        return pick(lit if lit and index % 2 else beside or ["M1"], index * 7)

    def put(self, square, piece):
        pile = [other.kind for other in self.world.at(square)]
        if not pile or (pile, piece.kind) == (["block"], "pawn"):
            self.world.drop(square, piece)

    @precondition(lambda self: self.world.pieces())
    @rule(which=number, ms=pause)
    def lift(self, which, ms):
        self.world.lift(pick(list(self.world.pieces()), which))
        self.bench.wait(ms)

    @rule(which=number, where=number, ms=pause)
    def drop(self, which, where, ms):
        self.put(
            self.somewhere(where), pick([*self.world.hand, *self.world.hand, Piece("pawn", "red")], which)
        )
        self.bench.wait(ms)

    @precondition(is_playing)
    @rule(which=number, ms=pause)
    def make_a_lit_move(self, which, ms):
        scene = self.bench.table.scene()
        if offers := [offer for offer in scene.offers if offer.drop]:
            offer, spots = pick(offers, which), scene.game.tabletop.spots
            piece = Piece(*offer.drop[:2])
            for square in spots[offer.lift.spot] if offer.lift else ():
                if piece in self.world.at(square)[-1:]:
                    self.world.lift(square)
            self.bench.wait(200)
            self.put(pick(spots[offer.drop.spot], which), piece)
            self.bench.wait(ms)

    @precondition(is_playing)
    @rule(name=st.sampled_from(["ok", "ok", "next", "back"]), ms=pause)
    def press(self, name, ms):
        self.bench.press(name)
        self.bench.wait(ms)

    @precondition(is_playing)
    @rule()
    def undo(self):
        self.bench.hold("back")

    @precondition(is_playing)
    @rule(which=number, ms=pause)
    def phone(self, which, ms):
        self.act(pick(self.bench.match.state.actions(), which))
        self.bench.wait(ms)

    @precondition(lambda self: self.world.pieces())
    @rule(which=number, fault=st.sampled_from(["sweep {}", "weak {} 1500", "stuck {} off", "stuck {} on"]))
    def fault(self, which, fault):
        square = self.somewhere(which) if "stuck" in fault else pick(list(self.world.pieces()), which)
        self.world.inject(fault.format(square))
        self.broken.add(square)
        self.bench.wait(300)

    @precondition(lambda self: self.world.kind == "hall")
    @rule()
    def cable(self):
        self.world.inject("unplug" if self.world.plugged else "replug")
        self.bench.wait(300)

    @rule()
    def power(self):
        self.bench.power_off() if self.bench.powered else self.bench.power_on()
        self.bench.wait(300)

    @rule()
    def put_everything_right(self):
        bench = self.bench
        self.mend()
        for _ in range(10):
            if not self.is_playing():
                return
            bench.wait(3500)
            prompt = bench.table.prompt
            if (
                prompt.code != "question"
                and not prompt.countdown
                and not (prompt.menu and prompt.menu.cursor is not None)
            ):
                break
            bench.press("back")
        before = bench.match
        for _ in range(80):
            if bench.table.prompt.code == "question":
                bench.press("back")
            elif not self.obey() and not bench.wait(
                6500, lambda: bench.table.prompt.fixes or bench.table.prompt.code == "question"
            ):
                break
        assert not bench.table.prompt.fixes, "The lights are never satisfied."
        assert bench.match is before, "Obeying the lights has recorded an action."
        assert self.act(before.state.actions()[-1]).ok

    def teardown(self):
        if hasattr(self, "bench"):
            self.put_everything_right()

    def mend(self):
        self.bench.power_on()
        if not self.world.plugged:
            self.world.inject("replug")
        while self.broken:
            self.world.inject(f"heal {self.broken.pop()}")

    def obey(self):
        """One cue, by its squares, with a piece of the name that it gives."""
        bench, world = self.bench, self.world
        if not (fixes := bench.table.prompt.fixes):
            return False
        fix, piece = fixes[0], Piece(fixes[0].kind, fixes[0].label)
        taken = sorted((s for s in fix.source if world.at(s)), key=lambda s: piece not in world.at(s))
        for square in taken[:1]:
            world.put_away(world.lift(square))
            bench.wait(400)
        free = [square for square in fix.target if not world.at(square)]
        for square in (free or fix.target)[:1]:
            if piece.kind == "block" and world.at(square):
                above = world.lift(square)
                bench.wait(400)
                world.drop(square, piece)
                bench.wait(400)
                piece = above
            self.put(square, piece)
        bench.wait(1000)
        prompt = bench.table.prompt
        if prompt.code in ("carry", "fix") and (prompt.fixes[:1] == (fix,) or prompt.default == "done"):
            bench.press("ok")
        return True


def test_a_worker_is_not_asked_back_to_a_square_of_its_camp_that_another_has_taken():
    state = AnyTable()
    state.sit_down(chance=46, kind="hall", name="caylus")
    state.drop(ms=900, where=60, which=41)
    state.fault(fault="stuck {} off", which=14)
    state.drop(ms=200, where=3, which=32)
    state.cable()
    state.fault(fault="sweep {}", which=2)
    state.make_a_lit_move(ms=60, which=33)
    state.power()
    state.power()
    state.fault(fault="stuck {} off", which=3)
    state.put_everything_right()
    state.drop(ms=500, where=46, which=48)
    state.make_a_lit_move(ms=2500, which=31)
    state.make_a_lit_move(ms=900, which=17)
    state.fault(fault="weak {} 1500", which=32)
    state.lift(ms=500, which=10)
    state.put_everything_right()
    assert not state.bench.table.prompt.fixes


def test_a_reply_made_before_an_errand_is_asked_about_after_a_power_cut_too():
    state = AnyTable()
    state.sit_down(kind="reed", chance=45, name="draughts")
    state.phone(ms=500, which=3)
    state.make_a_lit_move(ms=0, which=2)
    state.power()
    state.power()
    state.obey()
    state.bench.wait(5000)
    assert (state.bench.match.length, state.bench.table.prompt.code) == (1, "question")


TestAnyTable = AnyTable.TestCase
TestAnyTable.settings = settings(
    max_examples=60,
    stateful_step_count=30,
    deadline=None,
    database=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)
