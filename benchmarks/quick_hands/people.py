"""Two people who play a line by hand. They know the rules, the pieces before them, and the prompt."""

from collections import Counter
from collections.abc import Callable
from random import Random

from benchmarks.quick_hands.hands import BLITZ, CALM, SNATCHING, Hands
from benchmarks.quick_hands.moves import Line
from benchmarks.quick_hands.referee import Referee, wants_something
from controller.inputs import Button, ButtonName
from controller.payloads import Fix, Prompt
from controller.simulator.bench import PRESS_MS, Bench
from controller.simulator.players import selected_word
from engine.tabletop import Piece

_NOTICE_MS = (400, 600)
_PATIENCE_MS = 10_000
"""How long they look at a board that neither records their move nor asks for anything."""
_MOST_STEPS = 60
_MOST_REPLAYS = 4


class JamError(Exception):
    """Answering truthfully and following the lights has led nowhere."""


class People:
    """They play on without waiting for the board, until they notice that it wants something."""

    def __init__(self, bench: Bench, line: Line, rng: Random, style: str, *, is_hurried: bool) -> None:
        """`is_hurried` says whether sliding is done at the pace of blitz."""
        self.referee = Referee(bench, line)
        self._bench, self._line, self._rng = bench, line, rng
        paces = {
            "calm": CALM,
            "blitz": BLITZ,
            "sliding": BLITZ if is_hurried else CALM,
            "snatching": SNATCHING,
        }
        self._hands = Hands(bench, self.referee, rng, style, paces[style])
        self._careful_hands = Hands(bench, self.referee, rng, "careful", CALM)
        self._spot_of = {s: spot for spot, squares in line.game.tabletop.spots.items() for s in squares}
        self._played = 0
        """How many of the line's actions the pieces show."""
        self._replays: Counter[int] = Counter()

    def play(self) -> None:
        """Plays to the line's end, or until a wrong action is left standing. Raises `JamError` in a jam."""
        is_replay = False
        while True:
            is_over = self._played == len(self._line.actions)
            if is_over or is_replay or self._notices_within(self._rng.randint(*self._hands.pace.think)):
                self._attend()
                if self.referee.is_record_wrong or self._played == len(self._line.actions):
                    return
            is_replay = self._played < len(self.referee.begun_at)
            self._move(is_replay)

    def _move(self, is_replay: bool) -> None:
        """A move that was put back is made again with care, and they then see that it is taken."""
        referee, index = self.referee, self._played
        move, hands = self._line.move_from(index), self._hands
        if is_replay:
            hands = self._careful_hands
            self._replays[index] += 1
            if self._replays[index] > _MOST_REPLAYS:
                raise JamError(f"the move was put back {_MOST_REPLAYS} times, though it was made with care")
        hands.fiddle(move.seat)
        self._played += move.actions
        referee.begin(self._played)
        for number, down_at in enumerate(hands.play(move), index):
            referee.down_at.setdefault(number, down_at)

    def _notices_within(self, ms: int) -> bool:
        referee, delay = self.referee, self._rng.randint(*_NOTICE_MS)
        return self._wait(
            ms, lambda: referee.wanted_since is not None and self._bench.now >= referee.wanted_since + delay
        )

    def _attend(self) -> None:
        """Does what the board asks, until it agrees with the pieces or keeps a wrong action."""
        referee = self.referee
        for _ in range(_MOST_STEPS):
            self._wait(self._rng.randint(*_NOTICE_MS))
            prompt = self._bench.table.prompt
            if prompt.code == "question":
                self._answer(prompt)
            elif referee.is_record_wrong:
                # To follow the lights now would be to play a move that they never meant.
                if not self._wait(_PATIENCE_MS, self._may_be_amended):
                    return
            elif wants_something(prompt):
                self._obey(prompt.fixes[0], prompt)
            elif Counter(self._hands.standing()) == self._line.pieces(referee.agreed):
                self._played = referee.agreed
                return
            elif not self._wait(_PATIENCE_MS, self._has_reacted()):
                self._tidy()
        raise JamError(f"the board is never satisfied, and shows [{referee.wish(self._bench.table.prompt)}]")

    def _may_be_amended(self) -> bool:
        return self._bench.table.prompt.code == "question" or not self.referee.is_record_wrong

    def _has_reacted(self) -> Callable[[], bool]:
        record = self.referee.record
        return lambda: self.referee.record is not record or wants_something(self._bench.table.prompt)

    def _unrecorded(self) -> range:
        """Returns the actions that the pieces show and the record lacks: none if they are half put back."""
        standing, agreed = Counter(self._hands.standing()), self.referee.agreed
        shown = (index for index in range(self._played, agreed, -1) if standing == self._line.pieces(index))
        return range(agreed, next(shown, agreed))

    def _answer(self, prompt: Prompt) -> None:
        word = self._true_answer(prompt)
        if word is None:
            self._press("back")
            return
        for _ in range(len(prompt.menu.options) + 1 if prompt.menu else 0):
            now = self._bench.table.prompt
            if now.code != "question" or now.answers != prompt.answers:
                return
            if selected_word(now) == word:
                self._press("ok")
                return
            self._press("next")

    def _true_answer(self, prompt: Prompt) -> str | None:
        """Returns the word for the first move that the record lacks, or else for the rival's reply to it."""
        line, referee = self._line, self.referee
        firsts: dict[str, str] = {}
        for index in self._unrecorded():
            firsts.setdefault(line.steps[index].seat, line.actions[index])
        amendable = len(referee.record) == referee.agreed + 1
        for seat, action in [*firsts.items(), (None, "")]:
            for answer in prompt.answers:
                is_true = answer.action == action and seat in (None, answer.seat)
                if is_true and (amendable if answer.amends else not referee.is_record_wrong):
                    return answer.word
        return None

    def _obey(self, fix: Fix, prompt: Prompt) -> None:
        standing = self._hands.standing()
        sources = {self._spot_of[square] for square in fix.source}
        there = sorted((p for p in standing if p.spot in sources), key=lambda piece: piece.label != fix.label)
        wanted = Piece(fix.kind, fix.label, self._spot_of[fix.target[0]]) if fix.target else None
        in_the_way = [piece for piece in standing if wanted and piece.spot == wanted.spot and piece != wanted]
        if in_the_way:
            self._careful_hands.carry(in_the_way[0], None)
        elif there or (wanted and wanted not in standing):
            self._careful_hands.carry(there[0] if there else None, None if wanted in standing else wanted)
        elif prompt.default == "done":
            self._press("ok")

    def _tidy(self) -> None:
        """Sets right what the board does not point out, such as a wrong colour after a move is put back."""
        if self._unrecorded():
            raise JamError("the board neither records the move nor asks for anything")
        standing, proper = Counter(self._hands.standing()), self._line.pieces(self.referee.agreed)
        self.referee.note("[they tidy up unasked]")
        for piece in standing - proper:
            self._careful_hands.carry(piece, None)
        for piece in proper - standing:
            self._careful_hands.carry(None, piece)

    def _press(self, name: ButtonName) -> None:
        self.referee.note(name)
        self._bench.post(Button(name, True))
        self._wait(PRESS_MS)
        self._bench.post(Button(name, False))
        self._wait(self._rng.randint(80, 200))

    def _wait(self, ms: int, until: Callable[[], bool] = lambda: False) -> bool:
        return self._bench.wait(ms, lambda: self.referee.watch() or until())
