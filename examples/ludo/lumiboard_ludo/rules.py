"""The rules. Nothing is secret, so a state is no more than its public view."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from msgspec.structs import replace

from engine.basics import BasicState
from engine.protocol import CHANCE, Event, Public, Seat
from lumiboard_ludo.track import FIRST_HOME_STEP, IN_YARD, LAST_STEP, spot_of

FACES = [f"die {pips}" for pips in range(1, 7)]


class LudoPublic(Public, frozen=True):
    """Where every pawn is, and how far the turn has come."""

    steps: dict[Seat, tuple[int, ...]]
    """How far along its route each pawn is."""
    scores: dict[Seat, int]
    """How many pawns are home. The default pages show a field of this name."""
    phase: Literal["roll", "rolling", "move"] = "roll"
    die: int | None = None


class Move(NamedTuple):
    """One pawn's move, as steps along its route."""

    start: int
    end: int
    captured: tuple[Seat, int] | None


def moves(public: LudoPublic) -> dict[str, Move]:
    """By action: `enter`, or `move` and the square that the pawn leaves."""
    seat, die = public.turn, public.die
    if seat is None or die is None:
        return {}
    standing = {
        spot_of(owner, step): (owner, step) for owner, steps in public.steps.items() for step in steps
    }
    found = {}
    for start in public.steps[seat]:
        end = 0 if start == IN_YARD else start + die
        if (start != IN_YARD or die == 6) and end <= LAST_STEP and end not in public.steps[seat]:
            action = "enter" if start == IN_YARD else f"move {spot_of(seat, start)}"
            found[action] = Move(start, end, standing.get(spot_of(seat, end)))
    return found


@dataclass(frozen=True)
class Position(BasicState):
    """A turn is `roll`, then chance's `die N`, then a move or `pass`."""

    now: LudoPublic

    @property
    def actor(self) -> str | None:
        return CHANCE if self.now.phase == "rolling" else self.now.turn

    def actions(self) -> list[str]:
        if self.now.winners:
            return []
        if self.now.phase == "move":
            return list(moves(self.now)) or ["pass"]
        return FACES if self.now.phase == "rolling" else ["roll"]

    def play(self, action: str) -> tuple["Position", list[Event]]:
        now = self.now
        if action == "roll":
            return Position(replace(now, phase="rolling")), []
        if action in FACES:
            die = FACES.index(action) + 1
            return Position(replace(now, phase="move", die=die)), [
                Event("rolled", {"seat": now.turn, "die": die})
            ]
        if action == "pass":
            return Position(_next_turn(now)), [Event("passed", {"seat": now.turn})]
        after, events = _moved(now, moves(now)[action])
        return Position(_next_turn(after)), events

    def public(self) -> LudoPublic:
        return self.now

    def scores(self) -> dict[Seat, int]:
        return self.now.scores


def _moved(now: LudoPublic, move: Move) -> tuple[LudoPublic, list[Event]]:
    seat, square = now.turn, spot_of(now.turn, move.end)
    steps = now.steps | {seat: _with_one_moved(now.steps[seat], move.start, move.end)}
    events = [Event("entered" if move.start == IN_YARD else "moved", {"seat": seat, "square": square})]
    if move.captured:
        rival, step = move.captured
        steps[rival] = _with_one_moved(steps[rival], step, IN_YARD)
        events.append(Event("captured", {"seat": seat, "rival": rival, "square": square}))
    if move.start < FIRST_HOME_STEP <= move.end:
        events.append(Event("came_home", {"seat": seat, "square": square}))
    scores = {owner: sum(step >= FIRST_HOME_STEP for step in own) for owner, own in steps.items()}
    return replace(now, steps=steps, scores=scores), events


def _with_one_moved(steps: tuple[int, ...], start: int, end: int) -> tuple[int, ...]:
    which = steps.index(start)
    return (*steps[:which], end, *steps[which + 1 :])


def _next_turn(now: LudoPublic) -> LudoPublic:
    seat, seats, rested = now.turn, list(now.steps), replace(now, phase="roll", die=None)
    if now.scores[seat] == len(now.steps[seat]):
        return replace(rested, turn=None, winners=(seat,))
    if now.die == 6:
        return rested
    following = seats[(seats.index(seat) + 1) % len(seats)]
    return replace(rested, turn=following, round=now.round + (following == seats[0]))
