"""A game with its history. The list of actions is all that a saved match needs."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from engine.errors import IllegalActionError, MalformedActionError
from engine.protocol import CHANCE, Action, Event, Game, State


@dataclass(frozen=True, slots=True, eq=False)
class Match:
    """A game and the actions played so far. It is immutable: `play` returns a longer match."""

    game: Game
    state: State
    before: "Match | None" = field(default=None, repr=False)
    action: Action = ""
    events: Sequence[Event] = ()
    length: int = 0
    chances: int = 0
    """How many of the actions were rolls and draws."""

    @classmethod
    def start(cls, game: Game) -> "Match":
        return cls(game, game.start())

    @classmethod
    def replay(cls, game: Game, actions: Iterable[str]) -> "Match":
        match = cls.start(game)
        for action in actions:
            match = match.play(action)
        return match

    def play(self, text: str) -> "Match":
        """Plays an action that the state lists, in any letter case and spacing."""
        try:
            action = self.game.parse(text)
            state, events = self.state.apply(action)
        except (IllegalActionError, MalformedActionError):
            if (listed := as_listed(text, self.state.actions())) is None:
                raise
            action = listed
            state, events = self.state.apply(action)
        chances = self.chances + (self.state.actor == CHANCE)
        return Match(self.game, state, self, action, events, self.length + 1, chances)

    @property
    def last_actor(self) -> str | None:
        return self.before.state.actor if self.before else None

    @property
    def can_undo(self) -> bool:
        """Whether the last action is sure to be open to undo: no roll, draw, reveal or end comes with it."""
        return (
            self.last_actor not in (None, CHANCE)
            and self.state.actor not in (None, CHANCE)
            and not any(event.reveals for event in self.events)
        )

    def backwards(self) -> Iterator["Match"]:
        """Yields the match after each action, the latest first."""
        match = self
        while match.before is not None:
            yield match
            match = match.before

    def since(self, other: "Match | None") -> list["Match"]:
        """Returns the match after each action that `other` does not share, the oldest first."""
        steps = []
        for step in self.backwards():
            while other is not None and other.length > step.length:
                other = other.before
            if step is other:
                break
            steps.append(step)
        return steps[::-1]

    def actions(self) -> list[Action]:
        return [step.action for step in self.backwards()][::-1]


def as_listed(text: str, actions: Sequence[Action]) -> Action | None:
    """Returns the one of `actions` that the text spells, whatever its letter case and spacing."""
    if text in actions:
        return text
    words = text.casefold().split()
    return next((action for action in actions if action.casefold().split() == words), None)
