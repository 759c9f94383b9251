"""Bots by level, and what they are shown."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from random import Random
from typing import Any

from msgspec.structs import replace

from engine import hangs, plugins
from engine.errors import LumiboardError
from engine.protocol import BOT_LEVELS, Action, Bot, Game, NoSecrets, State, View
from engine.search import SearchBot
from engine.survey import is_open


class BotError(LumiboardError):
    """An outside bot cannot be loaded, has raised, or has chosen an action that is not legal."""


class RandomBot:
    """Chooses any legal action, so it needs to know nothing of the game."""

    def __init__(self, rng: Random) -> None:
        self._rng = rng

    def choose(self, view: View[Any, Any]) -> Action:
        return self._rng.choice(view.actions)


def is_outside(level: str) -> bool:
    """Returns whether the level is a `module:Name`."""
    return ":" in level


def parse_level(text: str) -> str:
    """Returns the level that an owner typed. It imports a `module:Name`, so never give it a client's text."""
    level = text.strip()
    if is_outside(level):
        _load(level)
        return level
    if level.lower() not in BOT_LEVELS:
        raise LumiboardError(
            f"There is no bot {level!r:.40}: choose {', '.join(BOT_LEVELS)}, or your own as module:Name."
        )
    return level.lower()


def make_bot(game: Game, level: str, rng: Random) -> Bot:
    """Returns a bot of that level, or else of the next level down that the game has, or the search."""
    if is_outside(level):
        return _OutsideBot(level, game, rng)
    level = parse_level(level)
    for own in BOT_LEVELS[BOT_LEVELS.index(level) : 0 : -1] or (level,):
        with suppress(LumiboardError, NotImplementedError), hangs.watched(is_bot=True):
            if (bot := game.bot(own, rng)) is not None:
                return bot
    if level == "random":
        return RandomBot(rng)
    return SearchBot(game, level, rng, make_bot(game, "random", rng))


def ask(bot: Bot, game: Game, state: State) -> Action:
    """Returns a bot's choice. Its view leads back to the state only if that has no secrets."""
    view = state.view(state.actor)
    if type(view.private) is NoSecrets and type(bot) is not RandomBot:
        view = replace(view, private=NoSecrets.of(state) if is_open(game, state) else NoSecrets())
    # The search only calls the game's rules, which get no more time than usual.
    with hangs.watched(is_bot=type(bot) is not SearchBot):
        return bot.choose(view)


class _OutsideBot:
    """Turns whatever goes wrong in somebody's own bot into a `BotError` that names it."""

    def __init__(self, level: str, game: Game, rng: Random) -> None:
        self._level = level
        factory = _load(level)
        with _as_bot_error(f"The bot {level} cannot be made from (game, rng)"):
            hangs.refuse_if_hung_before(level.partition(":")[0])
            self._bot = factory(game, rng)

    def choose(self, view: View[Any, Any]) -> Action:
        # The bot gets its own list, as it may sort or shuffle it.
        own_view = View(view.seat, view.public, view.private, view.actions[:])
        with _as_bot_error(f"The bot {self._level} has failed"):
            action = self._bot.choose(own_view)
        if action not in view.actions:
            raise BotError(f"The bot {self._level} chose {action!r:.60}: it must choose one of view.actions.")
        return action


@contextmanager
def _as_bot_error(what: str, remedy: str = "") -> Iterator[None]:
    with (
        plugins.catching(lambda error: BotError(f"{what}: {plugins.describe(error)}.{remedy}")),
        hangs.watched(is_bot=True),
    ):
        yield


def _load(level: str) -> Callable[[Game, Random], Bot]:
    module, _, name = level.partition(":")
    if not all(word.isidentifier() for word in (*module.split("."), name)):
        raise BotError(f"The bot {level!r:.60} must be written module:Name, as in my_bot:Careful.")
    # A command's path lacks the current folder. It goes last, so that it hides no installed module.
    here, top = Path.cwd(), module.partition(".")[0]
    if str(here) not in sys.path and ((here / f"{top}.py").is_file() or (here / top).is_dir()):
        sys.path.append(str(here))
    hangs.watch_package(module)
    remedy = " Its module must be installed, or be in the current folder."
    with _as_bot_error(f"The bot {level:.80} cannot be loaded", remedy):
        factory: Callable[[Game, Random], Bot] = getattr(import_module(module), name)
    if not callable(factory):
        raise BotError(f"The bot {level:.80} must be a class or a function that takes (game, rng).")
    return factory
