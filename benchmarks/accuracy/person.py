"""Someone at the table who reads the board, presses its buttons and does what its lights ask."""

from collections.abc import Callable
from random import Random

from benchmarks.accuracy.hands import Gestures, Hand, dragged, free_square, together, where
from controller.inputs import ButtonName
from controller.payloads import Fix, Prompt
from controller.simulator.bench import Bench
from controller.simulator.players import is_filled
from engine.squares import NAMES
from hw_sim import Piece

_MOST_PRESSES = 90


class JamError(Exception):
    """Following the board has led nowhere."""


class Person:
    """Learns of the board only from its prompt, which says what the lights show."""

    def __init__(self, bench: Bench, rng: Random, watch: Callable[[], object] = lambda: None) -> None:
        self.presses = 0
        self._bench = bench
        self._rng = rng
        self._watch = watch

    @property
    def prompt(self) -> Prompt:
        return self._bench.table.prompt

    def wait(self, ms: int, until: Callable[[], object] = lambda: None) -> bool:
        return self._bench.wait(ms, lambda: self._watch() or until())

    def press(self, name: ButtonName) -> None:
        self.presses += 1
        self._bench.press(name)
        self.wait(self._rng.randint(40, 150))

    def choose(self, *words: str) -> bool:
        """Walks the menu. False if a word is not there."""
        for word in words:
            for _ in range(_MOST_PRESSES):
                menu = self.prompt.menu
                if menu is None or word not in menu.options:
                    return False
                if word == (self.prompt.default if menu.cursor is None else menu.options[menu.cursor]):
                    break
                self.press("next")
            self.press("ok")
        return True

    def hand_over(self) -> None:
        """Presses OK after drawing a card. It answers no question, so it is not among `presses`."""
        self.wait(self._rng.randint(700, 1500))
        self._bench.press("ok")
        self.wait(self._rng.randint(700, 1500))

    def leave_menu(self) -> None:
        for _ in range(5):
            if self.prompt.menu and self.prompt.menu.cursor is not None:
                self.press("back")

    def obey(self, *, cues: int = 1, drags: bool = False) -> None:
        """Does what the lights ask first, or the first two things with two hands, then looks again."""
        before = self.prompt
        fixes = list(before.fixes[:cues])
        if len(fixes) > 1 and {*fixes[0].source, *fixes[0].target} & {*fixes[1].source, *fixes[1].target}:
            del fixes[1:]
        together(self._bench, [self._doing(fix, drags) for fix in fixes], self._watch)
        self.wait(self._rng.randint(300, 1200))
        now = self.prompt
        # A mark that stays though the piece is in place means that the board cannot see it.
        is_same = now.fixes and now.fixes[0].target == before.fixes[0].target and self._is_done(now.fixes[0])
        if is_same and now.code in ("carry", "fix", "outage"):
            self.press("ok")

    def _is_done(self, fix: Fix) -> bool:
        if fix.target and fix.kind and fix.label and not self._only_piece(fix):
            piece = Piece(fix.kind, fix.label)
            # Workers that have come back early may fill a camp, while the lights still mark this one.
            is_marked = len(fix.target) > len(fix.source) == 1 and where(self._bench.world, piece, fix.source)
            return is_filled(self._bench, piece, fix.target) and not is_marked
        return self._to_take(fix) is None

    def _only_piece(self, fix: Fix) -> str | None:
        """If the marked place has one piece, that is the one, whatever colour the lights give it."""
        taken = [square for square in fix.source if self._bench.world.at(square)]
        return taken[0] if len(taken) == 1 and (not fix.target or len(fix.source) > 1) else None

    def _to_take(self, fix: Fix) -> str | None:
        """The square of the piece that a cue means."""
        world = self._bench.world
        if fix.kind is None or fix.label is None:
            return next((square for square in fix.source if world.at(square)), None)
        piece = Piece(fix.kind, fix.label)
        if found := where(world, piece, fix.source):
            return found
        if not fix.target or (len(fix.source) > 1 and self._only_piece(fix)):
            return self._only_piece(fix)
        if piece in world.hand:
            return None
        # A piece that is neither in a hand nor where the lights say may stand where it should not.
        shown = self._bench.table.scene()
        spots = shown.game.tabletop.spots
        proper = {s for p in shown.pieces if p[:2] == piece for s in spots[p.spot]}
        return where(world, piece, (square for square in NAMES if square not in proper))

    def _doing(self, fix: Fix, drags: bool) -> Gestures:
        world, rng = self._bench.world, self._rng
        yield rng.randint(0, 200)
        if self._is_done(fix):
            return
        piece = Piece(fix.kind, fix.label) if fix.kind and fix.label else None
        hand, source = Hand(world), self._to_take(fix)
        while source and world.at(source) and not (hand.held and piece in (None, hand.held[-1])):
            hand.lift(source)
            yield rng.randint(150, 600)
        if not fix.target or piece is None:
            if hand.held and piece == hand.held[-1]:
                hand.put_away()
            return
        target = free_square(world, fix.target, rng)
        hand = Hand(world, hand.held[-1] if hand.held and len(fix.source) > 1 else piece)
        if drags and source and not world.at(target):
            yield from dragged(hand, source, target, rng)
            return
        # A block goes under the pawn that stands there.
        above = Hand(world)
        if piece.kind == "block" and world.at(target):
            above.lift(target)
            yield rng.randint(200, 500)
        hand.drop(target)
        if above.held:
            yield rng.randint(200, 500)
            above.drop(target)
