"""Whether a guided match tells each rule in time: python -m benchmarks.lessons [--matches N] [--transcript]

The people are those of `brisk_players.py`, and save even the time that a look at their secrets would take.

A rule first matters when a person completes the first decision that it bears on. `rules_met.py` finds that
decision in the recorded match. The rule is told in time if each of its sentences had by then been said to its
end: published on `speech`, with no `hush` before it was over. Otherwise it is late, or never told.

A stretch is the words from one break to the next, and a sentence that is cut short counts whole. A break is a
person's act, or two seconds of silence during which a person could act.
"""

import argparse
import json
import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from benchmarks.brisk_players import BriskPlayers
from benchmarks.rules_met import RULES_MET, phrases_of
from controller import requests as ops
from controller.config import Config
from controller.config.table import GameSettings
from controller.inputs import Input, SensorKind
from controller.model import extras
from controller.payloads import HUSH, Message
from controller.present.speech.pace import speaking_ms
from controller.simulator.bench import Bench
from controller.words.catalogue import PLACEHOLDER
from engine import game_type

MOST_WORDS = 60
_BREAK_MS = 2000


class Setting(NamedTuple):
    """A table to measure."""

    game: str = "quartier"
    people: int = 1
    options: dict[str, str] = {}  # noqa: RUF012
    kind: SensorKind = "hall"
    language: str = "en"
    bot_pieces: ops.BotPieces = "light"
    has_phones: bool = False
    has_buttons: bool = True


class Said(NamedTuple):
    """A sentence of the `speech` topic."""

    start: int
    end: int
    text: str
    is_whole: bool = True


class Evening(Bench):
    """A table of four that notes what is said, and when."""

    def __init__(self, setting: Setting, seed: int) -> None:
        self.setting = setting
        self.said: list[Said] = []
        self.bots_turns: list[list[int]] = []
        """The start and end of each time in which no person could act."""
        self._heard: Message | None = None
        self._is_bots_turn = False
        game = GameSettings(
            name=setting.game, bots=4 - setting.people, options=setting.options, bot_pieces=setting.bot_pieces
        )
        config = Config(game=game)
        board = replace(config.board, language=setting.language)
        buttons = replace(config.buttons, fitted=setting.has_buttons)
        super().__init__(setting.kind, config=replace(config, board=board, buttons=buttons), seed=seed)
        has_phones = setting.has_phones or not setting.has_buttons or game_type(setting.game).needs_phones
        self.players = BriskPlayers(self, seed, has_phones=has_phones, looks=False)

    def post(self, given: Input | None) -> None:
        super().post(given)
        if self.messages and self.messages[-1] is not self._heard:
            self._take_down()

    def play(self, word: str = "guide", most_decisions: int = 10_000) -> None:
        """Starts a match by that word of the lobby, plays it, and hears its ending out."""
        self.players.start(word)
        self.players.play(most_decisions)
        self.wait(30_000 if self.table.prompt.code == "over" else 0)

    def _take_down(self) -> None:
        fresh: list[Message] = []
        for message in reversed(self.messages):
            if message is self._heard:
                break
            fresh.insert(0, message)
        self._heard = fresh[-1]
        for message in (each for each in fresh if each.topic in ("speech", "sound", "prompt")):
            self._hear(message.topic, json.loads(message.payload))

    def _hear(self, topic: str, payload: dict[str, str]) -> None:
        if topic == "speech":
            ms = speaking_ms(payload["text"], self.config.speech.words_per_minute, payload["language"])
            self.said.append(Said(self.now, self.now + ms, payload["text"]))
        elif topic == "sound" and payload["name"] == HUSH and self.said and self.now < self.said[-1].end:
            self.said[-1] = self.said[-1]._replace(end=self.now, is_whole=False)
        elif topic == "prompt" and (payload["code"] == "bot") != self._is_bots_turn:
            self._is_bots_turn = not self._is_bots_turn
            if self._is_bots_turn:
                self.bots_turns.append([self.now, sys.maxsize])
            else:
                self.bots_turns[-1][1] = self.now


def verdicts(evening: Evening) -> dict[str, str]:
    """Returns "in time", "late" or "never" for each rule that mattered to a person."""
    game, found = evening.match.game, {}
    phrases = extras.words(game.name, evening.setting.language).phrases
    for step in evening.match.since(None):
        if step.before is None or (acted_at := evening.players.decided_at.get(step.before.length)) is None:
            continue
        for rule in RULES_MET[game.name](game, step.before.state.view(step.last_actor)):
            if rule not in found:
                ends = [_told_at(phrases[key], evening.said) for key in phrases_of(game, rule)]
                found[rule] = (
                    "in time" if min(ends) <= acted_at else "late" if min(ends) < sys.maxsize else "never"
                )
    return found


def _told_at(phrase: str, said: Sequence[Said]) -> int:
    """Returns when each line of the phrase had been said to its end."""
    patterns = [".+".join(map(re.escape, PLACEHOLDER.split(line)[::3])) for line in phrase.splitlines()]
    return max(
        next((each.end for each in said if each.is_whole and re.fullmatch(pattern, each.text)), sys.maxsize)
        for pattern in patterns
    )


def stretches(evening: Evening) -> Iterator[int]:
    """Yields the number of words in each stretch."""
    words, last, acts = 0, evening.said[0], evening.players.acts
    for said in (each for each in evening.said if each.end > each.start):
        free_from = max([last.end, *(end for start, end in evening.bots_turns if start < said.start)])
        if said.start - free_from >= _BREAK_MS or any(last.start < act <= said.start for act in acts):
            yield words
            words = 0
        words, last = words + len(re.findall(r"\S*\w\S*", said.text)), said
    yield words


def report(name: str, setting: Setting, seeds: range) -> bool:
    """Prints one table's figures, half on each sensor and in each language. Returns whether all was well."""
    judged: Counter[tuple[str, str]] = Counter()
    longest = 0
    for seed in seeds:
        kind = "reed" if setting.kind == "hall" and seed % 2 else setting.kind
        evening = Evening(setting._replace(kind=kind, language=("en", "fr")[seed // 2 % 2]), seed)
        evening.play()
        judged.update(verdicts(evening).items())
        longest = max(longest, *stretches(evening))
    missed = {key: count for key, count in judged.most_common() if key[1] != "in time"}
    never = sum(count for (_, verdict), count in missed.items() if verdict == "never")
    print(
        f"{name}: {sum(missed.values())} of {judged.total()} rules late or never ({never} never),",
        f"longest stretch {longest} words.",
        ", ".join(f"{rule} {verdict} {count}" for (rule, verdict), count in missed.items()),
        flush=True,
    )
    return not missed and longest <= MOST_WORDS


TABLES = {
    "race": Setting(),
    "race-2": Setting(people=2),
    "race-4": Setting(people=4),
    "race-carried": Setting(bot_pieces="carried"),
    "race-phones": Setting(has_phones=True),
    "race-no-buttons": Setting(has_buttons=False),
    "race-no-sensors": Setting(kind="none"),
    "race-house-rules": Setting(options={"setup": "quick", "door": "easing"}),
    "caylus": Setting("caylus"),
    "caylus-advanced": Setting("caylus", options={"rules": "advanced"}),
    "caylus-2": Setting("caylus", people=2),
    "caylus-4": Setting("caylus", people=4),
}


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("tables", nargs="*", default=list(TABLES), help=f"any of {', '.join(TABLES)}")
    parser.add_argument("--matches", type=int, default=20, help="for each table")
    parser.add_argument("--seed", type=int, default=1000, help="the first")
    parser.add_argument("--transcript", metavar="LANGUAGE", help="print what one match says instead")
    arguments = parser.parse_args()
    if arguments.transcript:
        evening = Evening(TABLES[arguments.tables[0]]._replace(language=arguments.transcript), arguments.seed)
        evening.play()
        lines = [(each.start, each.text + " [cut]" * (not each.is_whole)) for each in evening.said]
        lines += [(each.ms - 1, f"    ({each.seat} {each.action})") for each in evening.actions]
        print(*(f"{ms / 1000:6.1f} {text}" for ms, text in sorted(lines)), sep="\n")
        return 0
    seeds = range(arguments.seed, arguments.seed + arguments.matches)
    is_well = {name: report(name, TABLES[name], seeds) for name in arguments.tables}
    return 0 if is_well.get("race", True) else 1


if __name__ == "__main__":
    sys.exit(main())
