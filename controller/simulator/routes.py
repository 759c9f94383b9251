"""The simulator page's link to the simulated table: the WebSocket `/sim/ws`.

It sends each LED frame as 768 bytes, and the pieces and faults as JSON. It takes what a person could do at a
real table, so nothing that arrives here reaches the game but through the sensors and the buttons.
"""

import asyncio
from collections import Counter
from contextlib import suppress
from typing import Annotated, Literal, Protocol

import msgspec
from aiohttp import WSMsgType, web
from msgspec import Meta, Struct

from controller.inputs import ButtonName
from controller.simulator.rig import Rig
from hw_sim import FAULTS, Piece, SimulatorError

_MAX_MESSAGE_BYTES = 1024
_FRAME_SECONDS = 1 / 30
# A click can be over in a millisecond. A finger is slower, and the debounce counts on it.
_SHORTEST_PRESS_SECONDS = 0.09

Text = Annotated[str, Meta(max_length=64)]


class Helper(Protocol):
    """The simulator's own hand."""

    enabled: bool

    def restart(self) -> None: ...


class _Gesture(Struct, tag_field="op", forbid_unknown_fields=True):
    """Something that the simulator's page does to the simulated board."""


class _Press(_Gesture, tag="press"):
    """Pushes or releases a button."""

    name: ButtonName
    down: bool


class _Lift(_Gesture, tag="lift"):
    """Lifts the top piece of a square."""

    square: Text


class _Drop(_Gesture, tag="drop"):
    """Puts the piece in hand on a square."""

    square: Text


class _Take(_Gesture, tag="take"):
    """Takes a piece from the box."""

    kind: Literal["pawn", "block"]
    label: Text


class _PutAway(_Gesture, tag="put_away"):
    """Puts the piece in hand back in the box."""


class _Fault(_Gesture, tag="fault"):
    """Injects a fault."""

    fault: Text


class _Help(_Gesture, tag="helper"):
    """Turns the simulator's own hand on or off."""

    enabled: bool


class _PowerCut(_Gesture, tag="power_cut"):
    """Cuts the controller's power for a moment."""


_Any = _Press | _Lift | _Drop | _Take | _PutAway | _Fault | _Help | _PowerCut
_DECODER: msgspec.json.Decoder[_Any] = msgspec.json.Decoder(_Any)


class _Page:
    """One open simulator page, with the buttons that it presses and the pieces that it holds."""

    def __init__(self, rig: Rig, helper: Helper, socket: web.WebSocketResponse) -> None:
        self._rig, self._world, self._helper, self._socket = rig, rig.world, helper, socket
        self._held: list[Piece] = []
        self._pressed: set[ButtonName] = set()
        self._gestures = 0

    async def watch(self) -> None:
        """Sends the page each change. A slow page gets fewer frames, so nothing queues up for it."""
        frame, seen = b"", None
        with suppress(ConnectionError):
            await self._socket.send_json({"board": self._board()})
            while True:
                if seen != (seen := (self._world.changes, self._helper.enabled, self._gestures)):
                    await self._socket.send_json({"table": self._table()})
                if frame != (frame := bytes(self._rig.frame)):
                    await self._socket.send_bytes(frame)
                await asyncio.sleep(_FRAME_SECONDS)

    async def listen(self) -> None:
        async for message in self._socket:
            if message.type is not WSMsgType.TEXT:
                continue
            try:
                await self._make(_DECODER.decode(message.data))
            except (msgspec.DecodeError, RecursionError) as error:
                await self._socket.send_json({"error": f"That is no gesture ({error}): reload the page."})
            except SimulatorError as error:
                await self._socket.send_json({"error": str(error)})
            self._gestures += 1

    def leave(self) -> None:
        for name in self._pressed:
            self._rig.press(name, False)
        while self._holding():
            self._put_away()

    async def _make(self, gesture: _Any) -> None:
        world = self._world
        match gesture:
            case _Press(name, down):
                (self._pressed.add if down else self._pressed.discard)(name)
                self._rig.press(name, down)
                await asyncio.sleep(_SHORTEST_PRESS_SECONDS)
            case _Lift(square):
                self._held.append(world.lift(square))
            case _Drop(square):
                if any(piece.kind == "pawn" for piece in world.pieces().get(square, ())):
                    raise SimulatorError(f"Nothing can stand on the pawn on {square}: choose a free square.")
                world.drop(square, self._top_piece())
                self._held.pop()
            case _Take(kind, label):
                world.take(Piece(kind, label))
                self._held.append(Piece(kind, label))
            case _PutAway():
                self._put_away()
            case _Fault(fault):
                in_the_air = len(world.hand)
                world.inject(fault)
                self._held += world.hand[in_the_air:]
            case _Help(enabled):
                self._helper.enabled = enabled
            case _PowerCut():
                await asyncio.to_thread(self._helper.restart)

    def _holding(self) -> list[Piece]:
        """Returns the pieces that this page holds, which are none once the table has been set afresh."""
        if Counter(self._held) - Counter(self._world.hand):
            self._held = []
        return self._held

    def _top_piece(self) -> Piece:
        if not self._holding():
            raise SimulatorError("You hold no piece: pick one up first.")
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
            "helper": self._helper.enabled,
            "gestures": self._gestures,
        }


def routes(rig: Rig, hand: Helper) -> list[web.RouteDef]:
    """Returns the simulator's routes, to which the web server admits only its own page on loopback."""

    async def visit(request: web.Request) -> web.WebSocketResponse:
        socket = web.WebSocketResponse(max_msg_size=_MAX_MESSAGE_BYTES, compress=False, heartbeat=20)
        await socket.prepare(request)
        page = _Page(rig, hand, socket)
        watching = asyncio.create_task(page.watch())
        try:
            with suppress(ConnectionError):
                await page.listen()
        finally:
            watching.cancel()
            page.leave()
        return socket

    return [web.get("/sim/ws", visit)]
