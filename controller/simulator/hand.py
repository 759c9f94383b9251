"""The simulator's own hand, which carries out the moves of bots, phones and MQTT clients."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

import hw_sim
from controller.inputs import Carried, Pick, Post
from controller.present.scene import Scene
from controller.runtime.devices.gpio import PinFactory
from controller.simulator.rig import Rig
from controller.table import Carry, Table
from engine.squares import Square
from engine.tabletop import Piece, Spot

if TYPE_CHECKING:
    from aiohttp.web import AbstractRouteDef

_LONGEST_WAIT_MS = 700
"""The move is lit for this long first, as it would be for a person."""
_CONFIRM_EVERY_MS = 400


class Hand:
    """Carries simulated pieces. The table learns of that only from its sensors."""

    def __init__(self, rig: Rig, pace_ms: int) -> None:
        self._rig = rig
        self._wait_ms = min(pace_ms, _LONGEST_WAIT_MS)
        self._pending: tuple[Carry, int] | None = None
        self._has_carried = False
        self._confirmed_at = 0
        self._scene: Scene | None = None
        self._match: int | None = None
        self._pointed_at: str | None = None

    @property
    def pin_factory(self) -> PinFactory:
        return self._rig.pin_factory

    def routes(self, cut_power: Callable[[], None], post: Post) -> "Iterable[AbstractRouteDef]":
        """Yields the simulator page's routes, lazily, so that aiohttp loads after the first frame."""
        from controller.simulator.routes import routes

        yield from routes(self._rig, cut_power, post)

    def lay_out(self, table: Table) -> None:
        scene = table.scene()
        if not scene.draws_pieces:
            self._arrange(Carry(scene.real_pieces, scene.game.tabletop.spots))

    def carry(self, carry: Carry, table: Table, now: int) -> None:
        self._pending, self._has_carried = None, False
        if table.verdict.errands:
            self._pending = carry, now + self._wait_ms
        elif self._rig.helper_enabled:
            # The winning move, or a swap that no sensor can see.
            self._arrange(carry)

    def act(self, table: Table, now: int) -> Carried | Pick | None:
        if (scene := table.scene()) is not self._scene:
            self._rig.hints = self._rig.hints.following(scene, is_new_match=table.record.match != self._match)
            self._rig.offers, self._rig.spots = scene.hand_offers, scene.game.tabletop.spots
            self._scene, self._match = scene, table.record.match
        if pick := self._point_at_answer(table):
            return pick
        if not table.verdict.errands:
            self._pending, self._has_carried = None, False
        elif self._pending and self._rig.helper_enabled and now >= self._pending[1]:
            self._arrange(self._pending[0])
            self._pending = None
        elif self._has_carried and (table.verdict.needs_ok or now >= self._confirmed_at + _CONFIRM_EVERY_MS):
            # It moves every piece in one instant, so no sensor sees it exchange two or turn one over.
            self._confirmed_at = now
            return Carried()
        return None

    def _point_at_answer(self, table: Table) -> Pick | None:
        """Points the board's question at what the pieces show, such as the height on a block.

        It does so before the table hears the next press, so however quick an OK is, it gives that answer.
        """
        prompt, world, shown = table.prompt, self._rig.world, []
        for proposal, answer in zip(table.verdict.answers, prompt.answers, strict=False):
            if proposal.offer and (drop := proposal.offer.drop) and not proposal.amends:
                piece = hw_sim.Piece(drop.kind, drop.label)
                shown += [answer.word] if any(piece in world.at(square) for square in answer.squares) else []
        # Pieces that fit several answers, as at a choice of ranks, say nothing.
        word = shown[0] if len(shown) == 1 else None
        is_new, self._pointed_at = word != self._pointed_at, word
        # Whoever has pressed Next since then has chosen otherwise.
        if word and prompt.menu and word in prompt.menu.options and (is_new or prompt.menu.cursor is None):
            return Pick((word,), only_points=True)
        return None

    def _arrange(self, carry: Carry) -> None:
        world = self._rig.world
        world.arrange(on_squares(carry.pieces, carry.spots, world.pieces()))
        self._has_carried = True


def on_squares(
    pieces: Sequence[Piece],
    spots: Mapping[Spot, tuple[Square, ...]],
    standing: Mapping[Square, Sequence[hw_sim.Piece]],
) -> list[tuple[Square, hw_sim.Piece]]:
    """Chooses a square for each piece. On a tile of several, one that is already there stays put."""
    placed: list[tuple[Square, hw_sim.Piece]] = []
    newcomers = []
    for kind, label, spot in pieces:
        piece = hw_sim.Piece(kind, label)
        own = [s for s in spots[spot] if piece in standing.get(s, ()) and (s, piece) not in placed]
        if own:
            placed.append((own[0], piece))
        else:
            newcomers.append((spot, piece))
    for spot, piece in newcomers:
        taken = {square for square, _ in placed}
        # Not on the very square that another piece leaves, where no sensor would notice the exchange.
        free = sorted((s for s in spots[spot] if s not in taken), key=lambda square: square in standing)
        placed.append((free[0] if free else spot, piece))
    return placed
