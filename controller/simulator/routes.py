"""The simulator page's link to the simulated table: the line `/sim/ws`.

It sends the LEDs' frames, the pieces, the faults and the hints. It takes what a person could do at a real
table, so nothing that arrives here reaches the game but through the sensors, the buttons and their menu.
"""

import asyncio
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import Annotated

import msgspec
from aiohttp import web

from controller.inputs import ButtonName, Pick, Post
from controller.runtime.web.lines import Line, Lines
from controller.simulator.dragging import Drag
from controller.simulator.rig import Rig
from engine import tabletop
from engine.squares import Square
from engine.tabletop import Spot
from hw_sim import FAULTS, Piece, SimulatorError, World

_MAX_MESSAGE_BYTES = 1024
_FRAME_SECONDS = 1 / 30
# A click can be over in a millisecond. A finger is slower, and the debounce counts on it.
_SHORTEST_PRESS_SECONDS = 0.09
# The sensors must see a captured piece go before another stands in its place.
_EXCHANGE_SECONDS = 0.25
_Word = Annotated[str, msgspec.Meta(max_length=64)]
_Gesture = dict[str, _Word | bool | list[_Word]]


class _Page:
    """One open simulator page, with the buttons that it presses and the pieces that it holds."""

    def __init__(self, rig: Rig, cut_power: Callable[[], None], post: Post, line: Line) -> None:
        self._rig, self._line = rig, line
        self._cut_power, self._post = cut_power, post
        self._held: list[Piece] = []
        self._pressed: set[ButtonName] = set()
        self._gestures = 0
        self._drag = Drag()

    @property
    def _world(self) -> World:
        return self._rig.world

    async def watch(self) -> None:
        """Sends the page each change. A slow page gets fewer frames, so nothing queues up for it."""
        frame, world, seen, hints = b"", None, None, None
        with suppress(ConnectionError):
            while True:
                if world is not (world := self._world):
                    await self._send(board=self._board())
                if seen != (seen := (world, world.changes, self._rig.helper_enabled, self._gestures)):
                    await self._send(table=self._table())
                if hints != (hints := self._rig.hints):
                    await self._send(hints=hints)
                if frame != (frame := self._rig.strip.frame):
                    await self._send(leds=frame)
                await asyncio.sleep(_FRAME_SECONDS)

    async def listen(self) -> None:
        async for frame in self._line.frames():
            try:
                await self._make(msgspec.json.decode(frame, type=_Gesture))
            except msgspec.DecodeError as error:
                await self._send(error=f"That is no gesture ({error}): reload the page.")
            except SimulatorError as error:
                await self._send(error=str(error), code=error.code, square=error.square)
            self._gestures += 1

    def leave(self) -> None:
        for name in self._pressed:
            self._rig.press(name, False)
        while self._holding():
            self._put_away()

    async def _send(self, **fields: object) -> None:
        await self._line.send(msgspec.json.encode(fields))

    async def _make(self, gesture: _Gesture) -> None:
        world = self._world
        match gesture:
            case {"op": "press", "name": "ok" | "next" | "back" as name, "down": bool(down)}:
                (self._pressed.add if down else self._pressed.discard)(name)
                self._rig.press(name, down)
                await asyncio.sleep(_SHORTEST_PRESS_SECONDS)
            case {"op": "pick", "path": list(path)}:
                self._post(Pick(tuple(path)))
            case {"op": "lift", "square": str(square)}:
                self._held.append(world.lift(square))
                self._drag.lift(self._spot_of(square), self._rig.offers)
            case {"op": "drop", "square": str(square)}:
                await self._drop(square)
            case {"op": "take", "kind": "pawn" | "block" as kind, "label": str(label)}:
                world.take(Piece(kind, label))
                self._held.append(Piece(kind, label))
                self._drag.lift(None, ())
            case {"op": "put_away"}:
                self._put_away()
            case {"op": "fault", "fault": str(fault)}:
                in_the_air = len(world.hand)
                world.inject(fault)
                self._held += world.hand[in_the_air:]
            case {"op": "helper", "enabled": bool(enabled)}:
                self._rig.helper_enabled = enabled
            case {"op": "power_cut"}:
                await asyncio.to_thread(self._cut_power)
            case _:
                raise SimulatorError("That is no gesture: reload the page.")

    async def _drop(self, square: Square) -> None:
        """Puts the piece down. The simulator's hand takes off or moves the others of its move."""
        world, spot = self._world, self._spot_of(square)
        changes = [
            (self._square_of(lift), drop)
            for lift, drop in self._drag.changes_at(spot, self._top_piece(), self._rig.offers)
            if lift and (self._rig.helper_enabled or lift.spot == spot)
        ]
        taken = {source for source, _ in changes if source}
        if square not in taken and any(piece.kind == "pawn" for piece in world.at(square)):
            raise SimulatorError(f"Nothing can stand on the piece on {square}.", "on_a_pawn", square)
        # A piece that is not in the way, such as a castling rook, follows once the main one is down.
        later = [
            (source, drop) for source, drop in changes if source and drop and self._spot_of(source) != spot
        ]
        first = [change for change in changes if change[0] and change not in later]
        for source, drop in first:
            self._carry(source, drop)
        if first:
            await asyncio.sleep(_EXCHANGE_SECONDS)
        world.drop(square, self._top_piece())
        self._held.pop()
        self._drag.drop(spot)
        for source, drop in later:
            await asyncio.sleep(_EXCHANGE_SECONDS)
            self._carry(source, drop)

    def _carry(self, source: Square | None, drop: tabletop.Piece | None) -> None:
        """Takes a piece off, if it is still there, and puts it on its new spot if it has one."""
        world = self._world
        if source and world.at(source):
            world.put_away(world.lift(source))
            if drop:
                # Taken first, or an equal piece that the page holds would be the one put down.
                world.take(piece := Piece(drop.kind, drop.label))
                world.drop(min(self._rig.spots[drop.spot], key=lambda each: len(world.at(each))), piece)

    def _spot_of(self, square: Square) -> Spot:
        return next((spot for spot, squares in self._rig.spots.items() if square in squares), square)

    def _square_of(self, piece: tabletop.Piece) -> Square | None:
        """Returns where on its spot a piece stands, or None if it has been taken off already."""
        real = Piece(piece.kind, piece.label)
        return next((each for each in self._rig.spots[piece.spot] if real in self._world.at(each)), None)

    def _holding(self) -> list[Piece]:
        """Returns the pieces that this page holds, which are none once the table has been set afresh."""
        if Counter(self._held) - Counter(self._world.hand):
            self._held = []
        return self._held

    def _top_piece(self) -> Piece:
        if not self._holding():
            raise SimulatorError("You hold no piece: pick one up first.", "empty_hand")
        return self._held[-1]

    def _put_away(self) -> None:
        self._world.put_away(self._top_piece())
        self._held.pop()

    def _board(self) -> dict[str, object]:
        kind = self._world.kind
        faults = {name: fault._asdict() for name, fault in FAULTS.items() if kind in fault.kinds}
        return {"sensors": kind, "faults": faults}

    def _table(self) -> dict[str, object]:
        world, held = self._world, self._holding()
        return {
            "pieces": world.pieces(),
            "held": held,
            "carried": list((Counter(world.hand) - Counter(held)).elements()),
            "faults": world.faults(),
            "helper": self._rig.helper_enabled,
            "gestures": self._gestures,
        }


def routes(rig: Rig, cut_power: Callable[[], None], post: Post) -> list[web.RouteDef]:
    """Returns the simulator's routes, to which the web server admits only its own page on loopback."""

    async def visit(line: Line) -> None:
        page = _Page(rig, cut_power, post, line)
        watching = asyncio.create_task(page.watch())
        try:
            with suppress(ConnectionError):
                await page.listen()
        finally:
            watching.cancel()
            page.leave()

    return Lines(visit, _MAX_MESSAGE_BYTES).routes("/sim/ws")
