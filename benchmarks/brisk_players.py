"""The simulated people of the benchmarks of a game night.

They take 2 s to roll, 6 s to put a block down and 4 s for anything else, and never wait for the voice. On top
of that come half a second for each press that answers the board, and a look at each secret. They choose as
the greedy bot would from their own view.
"""

from random import Random

from controller import requests as ops
from controller.inputs import Button, ButtonName, Pick
from controller.payloads import Fix
from controller.simulator.bench import PRESS_MS, Bench
from controller.simulator.players import LostError, Player, selected_word
from engine.squares import Square
from engine.tabletop import Offer
from hw_sim import Piece

_ROLL_MS, _MOVE_MS, _BLOCK_MS = 2000, 4000, 6000
_IN_THE_AIR_MS, _PRESS_MS, _GLANCE_MS, _PATIENCE_MS = 600, 500, 1000, 4000


class BriskPlayers:
    """Everyone at a bench who is not a bot."""

    def __init__(self, bench: Bench, seed: int, *, has_phones: bool = False, looks: bool = True) -> None:
        """With phones they still move pieces by hand. Without `looks`, they save the time of every peek."""
        self.bench = bench
        self.began_at = self.carried_for_bots = 0
        self.acts: list[int] = []
        """When someone put a piece down, pressed a button or tapped a phone."""
        self.decided_at: dict[int, int] = {}
        """When someone completed a decision, by the length of the match before it."""
        self._rng, self._has_phones, self._looks = Random(seed), has_phones, looks and not has_phones

    def start(self, word: str) -> None:
        """Starts a match by that word of the lobby."""
        bench = self.bench
        if self._has_phones:
            people = list(filter(bench.table.scene().is_person, bench.table.record.seats))
            for seat in people:
                self._ask(seat, ops.Join(seat=seat))
            self._ask(people[0], ops.Start(guided=word == "guide", quick=word == "quick"))
        else:
            Player(bench).choose(word)
        self.began_at = bench.now
        self.acts.append(bench.now)

    def play(self, most_decisions: int = 10_000) -> None:
        while self.bench.match.state.actor and len(self.decided_at) < most_decisions:
            self.step()

    def step(self) -> None:
        """Does the next thing that the board asks for, or waits until it asks for something else."""
        bench, prompt = self.bench, self.bench.table.prompt
        if prompt.fixes:
            self._carry(prompt.fixes[0])
        elif self._looks and bench.table.scene().look:
            self._look()
        elif prompt.code == "look":
            self._press("ok", _ROLL_MS)
        elif prompt.code in ("decide", "phone") and prompt.seat:
            view = bench.match.state.view(prompt.seat)
            self._make(prompt.seat, bench.match.game.bot("greedy", self._rng).choose(view))
        elif not bench.wait(120_000, lambda: bench.table.prompt != prompt):
            raise LostError(f"The board stays at {prompt}.")

    def _look(self) -> None:
        bench = self.bench
        bench.post(Button("next", True))
        bench.wait(10_000, lambda: bench.table.scene().peek)
        bench.wait(_GLANCE_MS)
        bench.post(Button("next", False))

    def _carry(self, fix: Fix) -> None:
        bench, last = self.bench, self.bench.actions[-1:]
        owner = fix.label if fix.kind == "pawn" else last[0].seat if last else None
        self.carried_for_bots += not bench.table.scene().is_person(owner)
        self._put(fix.source, fix.target, Piece(fix.kind or "pawn", fix.label or ""))
        length = bench.match.length
        bench.wait(_PRESS_MS, lambda: not bench.table.prompt.fixes)
        if bench.table.prompt.default == "done" and bench.match.length == length:
            self._press("ok", PRESS_MS)

    def _make(self, seat: str, action: str) -> None:
        bench, before = self.bench, self.bench.match.actions()
        scene = bench.table.scene()
        by_hand = next((each for each in scene.hand_offers if each.action == action), None)
        ms = {"roll": _ROLL_MS, "block": _BLOCK_MS}.get(action.split()[0], _MOVE_MS)
        if by_hand and scene.has_buttons:
            self._move(by_hand, ms)
        else:
            offer = next((each for each in scene.offers if each.action == action), None)
            ms = _ROLL_MS if offer and offer.default else ms
            self.decided_at[len(before)] = bench.now + ms
            if self._has_phones or offer is None:
                bench.wait(ms)
                self._ask(seat, ops.Act(seq=bench.table.record.seq, action=action))
            elif scene.draws_pieces:
                bench.wait(ms)
                bench.post(Pick(offer.path))
                self.acts.append(bench.now)
            else:
                bench.wait(ms - _PRESS_MS)
                self._choose(offer.path)
        bench.wait(_PATIENCE_MS, lambda: bench.match.length > len(before))
        if bench.match.actions()[: len(before) + 1] != [*before, action]:
            raise LostError(f"`{action}` was recorded as {bench.match.actions()[len(before) :]}.")

    def _move(self, offer: Offer, ms: int) -> None:
        """Makes an offer with its piece, and names it with the buttons if the sensors cannot tell."""
        assert offer.drop
        bench, length, spots = self.bench, self.bench.match.length, self.bench.match.game.tabletop.spots
        self.decided_at[length] = bench.now + ms
        source = spots[offer.lift.spot] if offer.lift else ()
        self._put(source, spots[offer.drop.spot], Piece(offer.drop.kind, offer.drop.label))
        bench.wait(_PATIENCE_MS, lambda: bench.match.length > length or bench.table.prompt.code == "question")
        if bench.match.length == length:
            self._choose((offer.action,))

    def _put(self, source: tuple[Square, ...], target: tuple[Square, ...], piece: Piece) -> None:
        bench, world = self.bench, self.bench.world
        bench.wait((_BLOCK_MS if piece.kind == "block" else _MOVE_MS) - _IN_THE_AIR_MS)
        if source:
            world.lift(next(square for square in source if piece in world.at(square)))
        bench.wait(_IN_THE_AIR_MS)
        if target:
            world.drop(next((square for square in target if not world.at(square)), target[0]), piece)
        else:
            world.put_away()
        self.acts.append(bench.now)

    def _choose(self, path: tuple[str, ...]) -> None:
        for word in path:
            for _ in range(100):
                if selected_word(self.bench.table.prompt) == word:
                    break
                self._press("next", _PRESS_MS)
            self._press("ok", _PRESS_MS)

    def _press(self, name: ButtonName, ms: int) -> None:
        self.bench.wait(ms - PRESS_MS)
        self.bench.press(name)
        self.acts.append(self.bench.now)

    def _ask(self, seat: str, op: ops.Op) -> None:
        self.bench.ask(seat.ljust(32, "0"), op)
        self.acts.append(self.bench.now)
