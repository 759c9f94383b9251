"""A simulated person at the bench. They know what they mean to do, and learn the rest from the prompt."""

from collections.abc import Mapping, Sequence
from random import Random

from controller.payloads import Fix, Prompt
from controller.simulator.bench import Bench
from engine import tabletop
from engine.errors import LumiboardError
from engine.squares import INDEX, NAMES, Square
from engine.tabletop import Change, Offer, Spot
from hw_sim import HABITS, Piece
from hw_sim.grid import around

PATIENCE_MS = 1000
"""How long a player looks at a board that shows no countdown before using the buttons."""
_REACTION_MS = 250
_CARRY_MS = 300
_MOST_TRIES = 60


class LostError(LumiboardError):
    """Following the board led the player nowhere."""


class Player:
    """Makes given actions politely, by piece or by buttons, and follows the lights."""

    def __init__(self, bench: Bench, habit: str = "careful", seed: int = 0) -> None:
        self._bench = bench
        self._habit = HABITS[habit]
        self._rng = Random(seed)

    def play(self, action: str) -> None:
        """Makes an action of the seat to decide, by piece if it has one and else by buttons."""
        bench = self._bench
        self.hand_over()
        offers = bench.table.scene().offers
        offer = next(offer for offer in offers if offer.action == action)
        by_hand = next((each for each in bench.table.scene().hand_offers if each.action == action), None)
        if by_hand is None:
            self.choose(*offer.path)
            return
        before = bench.match.length
        self._carry(by_hand, offers)

        def is_recorded() -> bool:
            steps = (step for step in bench.match.backwards() if step.length == before + 1)
            return bench.match.length > before and next(steps).action == action

        for _ in range(_MOST_TRIES):
            # A player never stops a countdown, not even a wrong one: the board alone must be right.
            if bench.wait(PATIENCE_MS, is_recorded):
                return
            if not (bench.table.prompt.countdown or self._help(offer)):
                break
        raise LostError(f"The board does not take `{action}`: it shows {bench.table.prompt}.")

    def hand_over(self) -> None:
        """Lets play go on, if the board is waiting for someone to look at a secret."""
        if self._bench.table.prompt.code == "look":
            self._bench.wait(self._bench.config.timing.ok_guard_ms)
            self._bench.press("ok")

    def choose(self, *path: str) -> None:
        """Walks the button menu."""
        self.hand_over()
        self._bench.wait(self._bench.config.timing.ok_guard_ms)
        for word in path:
            for _ in range(_MOST_TRIES):
                if selected_word(self._bench.table.prompt) == word:
                    break
                self._bench.press("next")
            else:
                raise LostError(f"The buttons do not offer `{word}`: they show {self._bench.table.prompt}.")
            self._bench.press("ok")

    def follow_lights(self) -> None:
        """Does what the prompt asks, until it asks for nothing."""
        bench = self._bench
        for _ in range(_MOST_TRIES):
            prompt = bench.table.prompt
            if not prompt.fixes:
                self.hand_over()
                return
            for fix in prompt.fixes if prompt.default == "done" else prompt.fixes[:1]:
                self._obey(fix)
            bench.wait(PATIENCE_MS)
            kind, label, target = prompt.fixes[0].kind, prompt.fixes[0].label, prompt.fixes[0].target
            if kind and label and target[1:] and not is_filled(bench, Piece(kind, label), target):
                continue
            if prompt.default == "done" or bench.table.prompt.fixes == prompt.fixes:
                # The piece is in its place, and the sensors cannot see it.
                if bench.table.prompt.code not in ("carry", "fix"):
                    return
                self._bench.press("ok")
        raise LostError(f"The board is never satisfied: it shows {bench.table.prompt}.")

    def change(self, change: Change) -> None:
        """Takes one piece off, puts one down, or both, without haste."""
        bench, world = self._bench, self._bench.world
        if change.lift:
            world.put_away(world.lift(self._square_of(change.lift)))
            bench.wait(_CARRY_MS)
        if drop := change.drop:
            squares = bench.match.game.tabletop.spots[drop.spot]
            world.drop(min(squares, key=lambda square: len(world.at(square))), Piece(drop.kind, drop.label))
            bench.wait(_CARRY_MS)

    def _carry(self, offer: Offer, offers: Sequence[Offer]) -> None:
        """Clears the spot where the piece will land, moves it along its route, and then moves any others."""
        bench, spots = self._bench, self._bench.match.game.tabletop.spots
        assert offer.drop
        in_the_way = [each for each in offer.also if each.lift and each.lift.spot == offer.drop.spot]
        for change in in_the_way:
            self.change(change)
        if offer.lift is None:
            bench.world.drop(self._free_square(spots[offer.drop.spot]), Piece(*offer.drop[:2]))
            bench.wait(40)
        else:
            lit = {other.drop.spot for other in offers if other.drop and other.lift == offer.lift}
            lit |= {standing.spot for standing in bench.table.scene().pieces if standing.kind == "pawn"}
            piece = offer.lift
            for stop in (*offer.route, offer.drop.spot):
                way = [stop] if offer.route else _way(piece.spot, stop, lit, spots)[1:]
                squares = [self._square_of(piece), *(self._free_square(spots[spot]) for spot in way)]
                bench.wait(0 if piece is offer.lift else _REACTION_MS)
                bench.perform(self._habit(bench.world, squares, self._rng))
                piece = piece._replace(spot=stop)
        for change in offer.also:
            if change not in in_the_way:
                self.change(change)

    def _square_of(self, piece: tabletop.Piece) -> Square:
        squares, real = self._bench.match.game.tabletop.spots[piece.spot], Piece(piece.kind, piece.label)
        return next(square for square in squares if real in self._bench.world.at(square))

    def _help(self, offer: Offer) -> bool:
        """Answers the prompt when the board has not taken the move. Returns False if nothing helps."""
        bench, prompt = self._bench, self._bench.table.prompt
        words = prompt.menu.options if prompt.menu else ()
        borrowed = [
            fix for fix in prompt.fixes if Piece(fix.kind or "pawn", fix.label or "") in bench.world.hand
        ]
        if borrowed:
            self._obey(borrowed[0])
        elif offer.action in words:
            self.choose(offer.action)
        elif offer.path[0] in words:
            self.choose(*offer.path)
        else:
            return False
        return True

    def _obey(self, fix: Fix) -> None:
        bench, world = self._bench, self._bench.world
        if fix.kind is None or fix.label is None or not fix.target:
            if taken := [square for square in fix.source if world.at(square)]:
                world.lift(taken[0])
                if fix.kind:
                    world.put_away()
            return
        piece = Piece(fix.kind, fix.label)
        places = [square for square in fix.source if piece in world.at(square)]
        if not places and is_filled(bench, piece, fix.target):
            return
        for square in places[:1]:
            while world.lift(square) != piece:
                bench.wait(_REACTION_MS)
        bench.wait(_REACTION_MS)
        target = self._free_square(fix.target)
        # A block goes under the pawn that stands there.
        above = [
            world.lift(target) for other in world.at(target) if (piece.kind, other.kind) == ("block", "pawn")
        ]
        for held in (piece, *above):
            bench.wait(_REACTION_MS)
            world.drop(target, held)

    def _free_square(self, squares: Sequence[Square]) -> Square:
        return next((square for square in squares if not self._bench.world.at(square)), squares[0])


def selected_word(prompt: Prompt) -> str | None:
    """Returns the word that a press of OK would choose."""
    menu = prompt.menu
    return menu.options[menu.cursor] if menu and menu.cursor is not None else prompt.default


def is_filled(bench: Bench, piece: Piece, squares: Sequence[Square]) -> bool:
    """Checks whether a marked place has its piece, or all of them if several alike belong there."""
    scene = bench.table.scene()
    belonging = [p for p in scene.pieces if p[:2] == piece and scene.game.tabletop.spots[p.spot] == squares]
    return sum(piece in bench.world.at(square) for square in squares) >= max(1, len(belonging))


def _way(start: Spot, end: Spot, lit: set[Spot], spots: Mapping[Spot, tuple[Square, ...]]) -> list[Spot]:
    """Returns the shortest walk over lit places, or one hop where there is none, as along a zipline."""
    spot_at = {square: spot for spot in lit for square in spots[spot]}
    ways = {start: [start]}
    for spot in (queue := [start]):
        for square in spots[spot]:
            for near, across, down in around(INDEX[square]):
                found = spot_at.get(NAMES[near])
                if found and found not in ways and not (across and down):
                    ways[found] = [*ways[spot], found]
                    queue.append(found)
    return ways.get(end, [start, end])
