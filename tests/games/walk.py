"""An outside game that uses nothing but the first release's protocol. Tests install edited copies of it.

Each seat draws a secret number, then they take turns to walk a pawn 1 or 2 steps. The first to the end wins.
"""

import dataclasses

import msgspec

from engine import CHANCE, IllegalActionError, LumiboardError, MalformedActionError
from engine.bots import RandomBot
from engine.protocol import Event, GameType, Public, View
from engine.squares import COLUMNS, NAMES
from engine.tabletop import Offer, Piece, Reason

STEPS, DRAWS = ["step 1", "step 2"], ["draw 1", "draw 2"]


class Seen(Public, frozen=True):
    walked: tuple[int, ...]


class Secret(msgspec.Struct, frozen=True):
    number: str | None


@dataclasses.dataclass(frozen=True)
class State:
    goal: int
    drawn: tuple = ()
    walked: tuple = (0, 0)
    moves: int = 0

    @property
    def actor(self):
        if len(self.drawn) < 2:
            return CHANCE
        return None if max(self.walked) >= self.goal else ("red", "blue")[self.moves % 2]

    def actions(self):
        return {CHANCE: DRAWS, None: []}.get(self.actor, STEPS)

    def apply(self, action):
        if action not in self.actions():
            raise IllegalActionError(action)
        if self.actor == CHANCE:
            return dataclasses.replace(self, drawn=(*self.drawn, action)), []
        walked = list(self.walked)
        walked[self.moves % 2] += int(action[-1])
        after = dataclasses.replace(self, walked=tuple(walked), moves=self.moves + 1)
        return after, [Event("stepped", {"seat": self.actor})]

    def view(self, seat=None):
        turn = ("red", "blue")[len(self.drawn)] if self.actor == CHANCE else self.actor
        winners = None if self.actor else (("blue", "red")[self.moves % 2],)
        public = Seen(self.walked, turn=turn, round=self.moves // 2, winners=winners)
        secret = Secret(dict(zip(("red", "blue"), self.drawn, strict=False)).get(seat)) if seat else None
        return View(seat, public, secret, self.actions() if seat and seat == self.actor else ())

    def scores(self):
        return None


class Tabletop:
    def __init__(self, wide):
        rows = (NAMES[row * 16 :][:16] for row in range(16))
        pairs = {row[n]: row[n : n + 2] for row in rows for n in range(0, 16, 2)}
        self.spots = pairs if wide else {square: (square,) for square in NAMES}

    def pawn(self, seat, walked):
        return Piece("pawn", seat, f"{COLUMNS[2 * walked]}{3 if seat == 'red' else 9}")

    def pieces(self, public):
        return [self.pawn(*each) for each in zip(("red", "blue"), public.walked, strict=True)]

    def offers(self, public):
        seat, walked = public.turn, public.walked[public.turn == "blue"]
        here = self.pawn(seat, walked)
        return [Offer(f"step {n}", (str(n),), lift=here, drop=self.pawn(seat, walked + n)) for n in (1, 2)]

    def die_faces(self, public):
        return ()

    def forced(self, public):
        return None

    def explain(self, public, square):
        return Reason("no", {})


class Game:
    name, coach, seats = "walk", None, ("red", "blue")

    def __init__(self, goal, spots):
        self.goal, self.spots, self.tabletop = goal, spots, Tabletop(spots == "wide")

    def setup(self):
        return {"goal": self.goal, "spots": self.spots}

    def start(self):
        return State(self.goal)

    def parse(self, text):
        if (action := " ".join(text.lower().split())) not in STEPS + DRAWS:
            raise MalformedActionError("No such action.")
        return action

    def bot(self, level, rng):
        if level != "random":
            raise LumiboardError("Only random.")
        return RandomBot(rng)

    def draw(self, public):
        return str(public.walked)


def create(seats, options, files):
    if len(seats) != 2:
        raise LumiboardError("It takes two.")
    return Game(int(files["map"].read_text()) if files else 6, options["spots"])


OPTIONS = {"spots": ("narrow", "wide"), "start": ("now", "later")}
GAME_TYPE = GameType("walk", OPTIONS, ("map",), False, create, lambda setup: Game(**setup), Seen, Secret)
