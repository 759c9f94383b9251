"""One player's action with whatever goes wrong around it, until the table is in order again."""

from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from benchmarks.accuracy import mishaps
from benchmarks.accuracy.hands import Gestures, Hand, after, dragged, free_square, near, together, where
from benchmarks.accuracy.moves import Move, move_of, played_on
from benchmarks.accuracy.person import JamError, Person
from controller import requests
from controller.simulator.bench import Bench
from engine import CHANCE, Match
from engine.caylus.layout import CAMPS, ROAD, TILE_AT
from engine.squares import INDEX, NAMES, SIZE, Square
from hw_sim import HABITS, Piece

_MOST_LOOKS = 80
_REACTION_MS = 250
_PATIENCE_MS = 3500


class Intent(NamedTuple):
    """An action that a player means, and the match that they see as they choose it."""

    match: Match
    action: str

    @property
    def seat(self) -> str:
        return self.match.state.actor or ""


@dataclass
class Seen:
    """What an observer notes of one turn."""

    was_asked: bool = False
    looks_like_a_move: bool = False
    """An accident left a piece just where a legal move would have, which no sensor could tell from one."""
    looks_like_a_worker: bool = False
    """An accident left a piece on a building where a worker could have been played."""
    is_from_box: bool = False
    """The player has taken a worker from the box, and not from their camp."""
    down_at: int | None = None
    recorded_at: int | None = None
    squares: list[Square] = field(default_factory=list)
    """Where the turn's pieces were put down."""


def phone_of(seat: str) -> str:
    return seat * 8


class Turn:
    """Plays `intents`: more than one if the next player does not wait."""

    def __init__(
        self, bench: Bench, intents: list[Intent], last: Intent | None, habits: dict[str, str], rng: Random
    ) -> None:
        self.seen = Seen()
        self.person = Person(bench, rng, self._watch)
        self._bench, self._world, self._rng = bench, bench.world, rng
        self._intents, self._last, self._habits = intents, last, habits
        self._start = bench.match
        self._victim: Square | None = None
        self._moves = [move_of(*intent) for intent in intents]
        self._busy = {square for move in self._moves if move for place in move.way for square in place}

    def play(self, mishap: str, last_square: Square | None) -> None:
        """Raises `JamError`."""
        move = self._moves[0]
        self.seen.is_from_box = mishap == "forgetting" and self._intents[0].action.startswith("worker")
        if mishap == "out of turn" and (jumping := self._jumping_the_queue()):
            hands = [jumping]
        elif move and mishap != "obeying":
            hands = self._by_hand(mishap, move, last_square)
        else:
            hands = self._accident(mishap, last_square, move) if self._rng.random() < 0.2 else []
        together(self._bench, hands, self._watch)
        if (
            mishap not in HABITS
            and getattr(self._bench.public, "resolving", None)
            and self._rng.random() < 0.3
        ):
            together(self._bench, [self._taking_workers_back()], self._watch)
        if mishap == "obeying" and self._world.pieces() and self._rng.random() < 0.04:
            self._sweep()
        self._see_it_through(mishap)

    def recorded(self) -> list[tuple[str, str]]:
        """What players have chosen since the turn began, by the record."""
        tabletop, steps = self._start.game.tabletop, self._bench.match.since(self._start)
        if (steps[0].before if steps else self._bench.match) is not self._start:
            # The turn before has been taken back, and may have been put back as it was.
            steps = [step for step in steps if step.length > self._start.length]
            if self._bench.match.actions()[: self._start.length] != self._start.actions():
                return [("", "a change of the turn before")]
        return [
            (step.last_actor or "", step.action)
            for step in steps
            if step.before
            and step.last_actor != CHANCE
            and tabletop.forced(step.before.state.view().public) != step.action
        ]

    def meant(self) -> list[tuple[str, str]]:
        return [(intent.seat, intent.action) for intent in self._intents]

    def _watch(self) -> None:
        seen, table = self.seen, self._bench.table
        if table.prompt.code == "question":
            seen.was_asked = True
        if seen.recorded_at is None and seen.down_at is not None and table.match is not self._start:
            seen.recorded_at = self._bench.now

    # The hands

    def _by_hand(self, mishap: str, move: Move, last_square: Square | None) -> list[Gestures]:
        def own_hands() -> Gestures:
            made = move._replace(is_from_box=True) if self.seen.is_from_box else move
            yield from self._carrying(made, self._intents[0].seat, drags=mishap == "dragging")
            self.seen.down_at = self._bench.now
            if mishap == "overlapping":
                yield from self._next_player()

        accident = self._accident(mishap, last_square, move)
        lead = self._rng.randint(0, 1500) if accident and mishap in ("knocking", "fiddling", "parking") else 0
        return [after(lead, own_hands()), *accident]

    def _carrying(self, move: Move, seat: str, *, drags: bool = False) -> Gestures:
        world, rng = self._world, self._rng
        end = free_square(world, move.way[-1], rng, self._victim)
        self.seen.squares.append(end)
        if move.is_from_box or (move.piece in world.hand and not where(world, move.piece, move.way[0])):
            hand = Hand(world, move.piece)
            if drags:
                yield from dragged(hand, rng.choice(near(end, 4)), end, rng)
            else:
                hand.drop(end, ms=(ms := rng.randint(150, 500) if self._habits[seat] == "careful" else 20))
                yield ms
            return
        starts = [square for square in move.way[0] if move.piece in world.at(square)]
        if not starts:
            raise JamError(f"The {move.piece.label} piece is not on the board.")
        starts = [square for square in starts if square != self._victim] or starts
        hand, start = Hand(world, kept=self._victim), rng.choice(starts) if starts[1:] else starts[0]
        if drags:
            hand.lift(start, ms=0)
            yield from dragged(hand, start, end, rng)
        else:
            route = [start, *(free_square(world, place, rng, self._victim) for place in move.way[1:-1]), end]
            yield from HABITS[self._habits[seat]](hand, route, rng)

    def _next_player(self) -> Gestures:
        """Starts while the countdown runs: with a piece if they can, or else by reaching for OK."""
        rng = self._rng
        for intent, move, earlier in zip(self._intents[1:], self._moves[1:], self._moves, strict=False):
            assert move and earlier
            is_same_piece = move.piece == earlier.piece and move.way[0] == earlier.way[-1]
            yield (pause := rng.randint(700 if is_same_piece else 200, 1900))
            # Two moves in a row, one way along the road, are just what counting one longer move looks like.
            way = earlier.way + move.way[1:]
            self.seen.looks_like_a_move |= is_same_piece and len(set(way)) == len(way) <= 4 and pause < 1700
            yield from self._carrying(move, intent.seat)
        following = played_on(*self._intents[-1])
        if len(self._intents) == 1 and following and "roll" in following.state.actions():
            yield rng.randint(100, 500)
            pawn = where(self._world, Piece("pawn", following.state.actor or ""), NAMES)
            if pawn and pawn not in self._busy and rng.random() < 0.5:
                yield from mishaps.hold(self._bench, pawn, rng)
            else:
                yield from mishaps.stray_press(self._bench, rng)

    def _jumping_the_queue(self) -> Gestures | None:
        """Someone else plays a worker, and everyone looks at the board for a moment."""
        public, rng = self._bench.public, self._rng
        actions = [action for action in self._start.state.actions() if action.startswith("worker")]
        tiles = [ROAD[int(action.split()[1]) - 1] for action in actions if action != self._intents[0].action]
        seats = [seat for seat, player in public.players.items() if seat != public.turn and player.workers]
        if not (tiles and seats):
            return None
        seat = rng.choice(seats)

        def gestures() -> Gestures:
            yield from self._carrying(
                Move(Piece("pawn", seat), [CAMPS[seat], rng.choice(tiles).squares]), seat
            )
            self.seen.looks_like_a_worker = True
            yield rng.randint(1000, 4000)

        return gestures()

    def _accident(self, mishap: str, last_square: Square | None, move: Move | None) -> list[Gestures]:
        bench, rng = self._bench, self._rng
        own = where(self._world, move.piece, move.way[0]) if move and not move.is_from_box else None
        # Nobody knocks a piece over on the very square that a pawn is being counted across.
        in_the_way = {place[0] for place in move.way if len(place) == 1} if move else set()
        others = [square for square in self._world.pieces() if square != own and square not in in_the_way]
        focus = move.way[-1][0] if move else rng.choice(others or NAMES)
        others.sort(key=lambda square: _steps_between(square, focus))
        victim = last_square if last_square in others and rng.random() < 0.5 else None
        victim = victim or (rng.choice(others[:4]) if others else None)
        if victim:
            self._victim = victim
            self._busy.add(victim)
        match mishap:
            case "knocking" if victim:
                return [after(rng.randint(0, 2500), mishaps.knock(bench, victim, self._busy, rng))]
            case "fiddling" if victim:
                return [
                    after(rng.randint(0, 1500), mishaps.fiddle(bench, victim, self._busy, rng, self._rests))
                ]
            case "two hands" if victim and move:
                return [after(rng.randint(0, 300), mishaps.hold(bench, victim, rng))]
            case "parking":
                spare = Piece("block" if self._start.game.name == "quartier" else "pawn", "spare")
                return [
                    after(
                        rng.randint(0, 2500), mishaps.park(bench, spare, focus, self._busy, rng, self._rests)
                    )
                ]
            case "pressing" if move and self._start.play(self._intents[0].action).state.actor:
                return [self._pressing_meanwhile()]
        return []

    def _pressing_meanwhile(self) -> Gestures:
        """At some instant between the lift and just after the landing."""
        for _ in range(self._rng.randint(1, 40)):
            yield 50
            if self.seen.down_at is not None:
                yield self._rng.randint(0, 500)
                break
        yield from mishaps.stray_press(self._bench, self._rng)

    def _taking_workers_back(self) -> Gestures:
        """Those before the card that is paying out."""
        for tile in ROAD[: self._bench.public.resolving - 1]:
            for square in tile.squares:
                if (pile := self._world.at(square)) and pile[0].label != "provost":
                    worker = self._world.lift(square)
                    yield self._rng.randint(150, 700)
                    self._world.drop(free_square(self._world, CAMPS[worker.label], self._rng), worker)
                    yield self._rng.randint(0, 400)

    def _sweep(self) -> None:
        before = self._world.pieces()
        self._world.inject(f"sweep {self._rng.choice(list(before))}")
        now = self._world.pieces()
        if sum(map(len, before.values())) == 1:
            for square, (piece,) in now.items():
                self._rests(piece, square, next(iter(before)))
        self.person.wait(1500)

    def _rests(self, piece: Piece | None, square: Square, origin: Square | None) -> None:
        """Notes whether a legal move, or a change of the last one, would have looked just the same."""
        matches = [self._start, played_on(*self._intents[0]) if self._moves[0] else None]
        matches += [self._last.match] if self._last and piece else []
        is_reed = self._world.kind == "reed"
        for match in filter(None, matches):
            for action in match.state.actions() if match.state.actor not in (None, CHANCE) else ():
                is_there = action.endswith(square) or action.startswith(("worker", "provost"))
                if is_there and (move := move_of(match, action)) and square in move.way[-1]:
                    if action.startswith("worker"):
                        self.seen.looks_like_a_worker = True
                        is_same = self._is_like_a_worker(move, piece, origin, match)
                    elif piece:
                        is_same = move.piece == piece and (not move.is_from_box or match is matches[-1])
                    else:
                        start = None if move.is_from_box else where(self._world, move.piece, NAMES)
                        is_unseen = start is None or (is_reed and len(self._world.at(start)) > 1)
                        is_same = is_unseen and (is_reed or move.is_from_box or move.piece.label == "provost")
                    self.seen.looks_like_a_move |= is_same

    def _is_like_a_worker(self, move: Move, piece: Piece | None, origin: Square | None, match: Match) -> bool:
        """A spare is like one only while a worker that may be played is in the air."""
        if piece is None:
            return move.piece in self._world.hand
        if self._last and match is self._last.match:
            return origin in TILE_AT and self._last.action == f"worker {TILE_AT[origin].number}"
        return piece == move.piece and origin in move.way[0]

    # Until the board has it

    def _see_it_through(self, mishap: str) -> None:
        """Nobody stops a countdown or undoes anything: the board alone must be right."""
        person, idle_ms = self.person, 0
        person.wait(_REACTION_MS if self.seen.squares or self._victim else 0)
        for _ in range(_MOST_LOOKS):
            prompt, done = person.prompt, self.recorded()
            waiting = self._intents[len(done) :] if done == self.meant()[: len(done)] else []
            if prompt.countdown:
                person.wait(prompt.countdown.ms + 100, lambda shown=prompt: person.prompt != shown)
            elif prompt.code == "question":
                self._answer(waiting)
            elif prompt.fixes and prompt.code != "over":
                person.leave_menu()
                person.obey(cues=2 if mishap == "two hands" else 1, drags=mishap == "dragging")
            elif prompt.code == "look":
                person.hand_over()
            elif person.wait(
                self._pause_ms(waiting, mishap, idle_ms), lambda shown=prompt: person.prompt != shown
            ):
                continue
            elif not waiting:
                return
            else:
                idle_ms = self._try_again(waiting[0], mishap, idle_ms)
        raise JamError(f"The board is never satisfied: it shows {person.prompt}.")

    def _pause_ms(self, waiting: list[Intent], mishap: str, idle_ms: int) -> int:
        if (waiting and self._is_in_place(waiting[0])) or (not waiting and self.recorded() != self.meant()):
            return _PATIENCE_MS
        return self._rng.randint(900, 1100) if self.seen.squares or not waiting or idle_ms else 0

    def _is_in_place(self, intent: Intent) -> bool:
        move = self._moves[self._intents.index(intent)]
        return move is not None and where(self._world, move.piece, move.way[-1]) is not None

    def _is_made(self, intent: Intent) -> bool:
        """Its piece is in place, or the next players have moved that same piece on."""
        number = self._intents.index(intent)
        move = self._moves[number]
        same_piece = (
            later
            for later, other in zip(self._intents[number:], self._moves[number:], strict=True)
            if later is intent or (move and other and not move.is_from_box and other.piece == move.piece)
        )
        return any(map(self._is_in_place, same_piece))

    def _answer(self, waiting: list[Intent]) -> None:
        person = self.person
        person.wait(self._rng.randint(400, 900))
        if person.prompt.code != "question":
            return
        meant = [(intent.seat, intent.action) for intent in waiting[:1] if self._is_made(intent)]
        for answer in person.prompt.answers:
            # A move that the board took at a pause, or that a knock seemed to change, is put right.
            is_meant = (answer.seat, answer.action) in meant and not (answer.amends and self.seen.is_from_box)
            if is_meant or (answer.amends and self._corrects(answer.seat, answer.action)):
                person.choose(answer.word)
                return
        person.press("back")

    def _corrects(self, seat: str, action: str) -> bool:
        done = self.recorded()
        if done == [("", "a change of the turn before")] and self._last:
            return (seat, action) == (self._last.seat, self._last.action)
        return (
            bool(done) and len(done) <= len(self._intents) and self.meant()[len(done) - 1] == (seat, action)
        )

    def _try_again(self, intent: Intent, mishap: str, tries: int) -> int:
        """Makes an action that has not been made yet, or that the lights had someone take back."""
        bench, person, move = self._bench, self.person, self._moves[self._intents.index(intent)]
        if move and mishap != "obeying" and not self._is_in_place(intent):
            person.leave_menu()
            together(bench, [self._carrying(move, intent.seat)], self._watch)
        elif bench.table.record.seats[intent.seat].holder == "phone":
            bench.ask(phone_of(intent.seat), requests.Act(seq=bench.table.record.seq, action=intent.action))
        else:
            person.leave_menu()
            if not person.choose(intent.action):
                offers = bench.table.scene().offers
                person.choose(*next(offer.path for offer in offers if offer.action == intent.action))
        return tries + 1


def _steps_between(one: Square, other: Square) -> int:
    (row, column), (other_row, other_column) = divmod(INDEX[one], SIZE), divmod(INDEX[other], SIZE)
    return abs(row - other_row) + abs(column - other_column)
