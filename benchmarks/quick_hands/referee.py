"""Watches the record and the prompt at every scan, compares them with what was played, and keeps a script."""

from bisect import bisect_left
from textwrap import shorten

from benchmarks.quick_hands.moves import Line
from controller.payloads import Prompt
from controller.simulator.bench import Bench
from engine.plugins import hooks_of
from engine.squares import Square
from engine.tabletop import TabletopHooks

_MOVES_IN_A_SCRIPT = 3
_LONGEST_SCRIPT = 1500


def wants_something(prompt: Prompt) -> bool:
    """A countdown is left to run out, whatever else is lit."""
    return prompt.code == "question" or (bool(prompt.fixes) and prompt.code != "countdown")


class Referee:
    """Its notes are by the index of an action in the line."""

    def __init__(self, bench: Bench, line: Line) -> None:
        self.record: list[str] = []
        self.agreed = 0
        """How many actions at the start of the record are right."""
        self.begun_at: list[int] = []
        """When a hand first began on each action."""
        self.down_at: dict[int, int] = {}
        self.recorded_at: dict[int, int] = {}
        self.wrong: dict[tuple[int, str], str] = {}
        """An account of each wrong action, by its index and its text."""
        self.asked: dict[int, str] = {}
        self.scolded: dict[int, str] = {}
        self.wanted_since: int | None = None
        """Since when the board has been asking for something."""
        self._bench, self._line = bench, line
        self._match, self._prompt = bench.match, bench.table.prompt
        self._script: list[tuple[int, str]] = []
        self._grid = hooks_of(line.game.tabletop, TabletopHooks()).grid

    @property
    def is_record_wrong(self) -> bool:
        return self.agreed < len(self.record)

    def begin(self, actions: int) -> None:
        """Notes that hands have begun on so many actions in all."""
        self.begun_at += [self._bench.now] * (actions - len(self.begun_at))

    def touched(self, sign: str, square: Square) -> None:
        self.note(sign + self._name(square))

    def note(self, word: str) -> None:
        self._script.append((self._bench.now, word))

    def watch(self) -> None:
        table = self._bench.table
        if table.match is not self._match:
            self._match = table.match
            self._read_record(table.match.actions() if table.match else [])
        if table.prompt is not self._prompt:
            before, self._prompt = self._prompt, table.prompt
            self._read_prompt(before, table.prompt)

    def account(self, index: int, what: str) -> str:
        """Says what went wrong at an action, with the position and the touches since a little before it."""
        first = max(0, min(index, len(self.begun_at)) - _MOVES_IN_A_SCRIPT + 1)
        meant = ", ".join(self._line.actions[first : len(self.begun_at)])
        return (
            f"action {index + 1}: {what}\n    from {self._line.publics[first]}\n    played {meant}\n"
            f"    {shorten(self.script(self.begun_at[first] if first else 0), _LONGEST_SCRIPT)}"
        )

    def script(self, since: int = 0) -> str:
        """Returns the touches and presses, the time between them, and in brackets what the board did."""
        entries, words = self._script[bisect_left(self._script, (since, "")) :], []
        for number, (now, word) in enumerate(entries):
            if number and (pause := now - entries[number - 1][0]):
                words.append(str(pause))
            words.append(word)
        return " ".join(words)

    def _read_record(self, record: list[str]) -> None:
        kept = _shared_length(self.record, record)
        taken_back = [f"not {action}" for action in self.record[kept:]]
        self.note(f"[{', '.join(taken_back + record[kept:])}]")
        self.record, played = record, self._line.actions[: len(self.begun_at)]
        self.agreed = _shared_length(record, played)
        self.recorded_at |= dict.fromkeys(range(kept, self.agreed), self._bench.now)
        if self.is_record_wrong:
            index, action = self.agreed, record[self.agreed]
            what = f"recorded {action} for {played[index] if index < len(played) else 'no move'}"
            self.wrong.setdefault((index, action), self.account(index, what))

    def _read_prompt(self, before: Prompt, prompt: Prompt) -> None:
        if not wants_something(prompt):
            self.wanted_since = None
        elif self.wanted_since is None:
            self.wanted_since = self._bench.now
        wish = self.wish(prompt)
        if wish == self.wish(before):
            return
        self.note(f"[{wish or 'quiet'}]")
        index = max(0, min(self.agreed, len(self.begun_at) - 1))
        if prompt.code == "question":
            self.asked.setdefault(index, self.account(index, "met a question"))
        elif prompt.code == "fix" and len(self.record) == self.agreed < len(self.begun_at):
            self.scolded.setdefault(index, self.account(index, "told to put it back"))

    def wish(self, prompt: Prompt) -> str:
        """Returns what the board asks for, if anything."""
        if prompt.code == "question":
            return f"question: {' / '.join(answer.word + '*' * answer.amends for answer in prompt.answers)}"
        ends = ((fix.source[:1], fix.target[:1]) for fix in prompt.fixes)
        fixes = (">".join(self._name(end[0]) if end else "box" for end in pair) for pair in ends)
        return f"{prompt.code}: {' '.join(fixes)}" if prompt.fixes else ""

    def _name(self, square: Square) -> str:
        """Returns the cell's name, with `.1` to `.3` for any square but its top left one."""
        cell = self._grid.name(square)
        place = self._grid.cells[cell].index(square) if cell else 0
        return f"{cell}.{place}" if place else cell or square


def _shared_length(one: list[str], other: list[str]) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(one), len(other)))
