"""Paints one frame from a scene and a time. No frame depends on an earlier one."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache, lru_cache
from types import ModuleType
from typing import NamedTuple

from msgspec.structs import replace as changed

from controller.model import extras
from controller.payloads import Menu
from controller.present.lighting import default, marks, prompts, screens, signs
from controller.present.lighting.canvas import EDGE, Canvas, indices
from controller.present.lighting.glyphs import Label, picture
from controller.present.lighting.palette import (
    ALARM,
    ORANGE,
    WHITE,
    blink,
    breathe,
    colour_of,
    dim,
    take_turns,
)
from controller.present.lighting.shows import Playing, Show, playing, signs_end
from controller.present.scene import CELEBRATION_MS, DIE_FIELDS, Scene
from engine import plugins

_REFUSAL_MS = 350
_REMATCH_MS, _SCORES_MS = 2500, 4000
_AT_PLAY = ("decide", "bot", "phone", "die", "question")


class GameLights(NamedTuple):
    """What a game's `lights.py` defines. `default` describes each, and supplies those that are left out."""

    SHOWS: Mapping[str, Show]
    board: Callable[[Canvas, Scene, int], None]
    turn: Callable[[Canvas, Scene, int, Playing | None], None]
    pieces: Callable[[Canvas, Scene, int], None]
    """On a board with no sensors, it comes after `board` and `turn`."""
    scoreboard: Callable[[Canvas, Scene, int], None]
    peek: Callable[[Canvas, Scene, int], None]
    """The only painter that reads `scene.peek`."""
    labels: Callable[[Scene], Mapping[tuple[str, ...], Label]]
    """The key `("answer", action)` labels an answer to a question: its first face is what OK takes, and its
    last is what Next changes."""


_DEFAULT_LIGHTS = GameLights._make(vars(default)[name] for name in GameLights._fields)


@cache
def _lights_in(module: ModuleType) -> GameLights:
    return plugins.hooks_of(module, _DEFAULT_LIGHTS)


def paint(scene: Scene, now_ms: int) -> bytes:
    """Returns red, green and blue for each square from A1 to P16, as the eye should see them."""
    game = scene.game.name
    if own := extras.module(game, "lights"):
        with plugins.guarded(game, "lights"):
            return _paint(scene, _lights_in(own), now_ms)
    # The default lights still call the game's tabletop, and use what it has returned.
    with plugins.guarded(game, "game"):
        return _paint(scene, _DEFAULT_LIGHTS, now_ms)
    return Canvas().frame()


@lru_cache(maxsize=1)
def _covered(scene: Scene) -> frozenset[int]:
    spots = scene.game.tabletop.spots
    recorded = (square for each in scene.pieces for square in spots[each.spot])
    return frozenset(indices((*recorded, *scene.standing)))


def _paint(scene: Scene, lights: GameLights, now: int) -> bytes:
    canvas = Canvas(_covered(scene), scene.game.name)
    if scene.rest == "asleep":
        screens.asleep(canvas, now)
        return canvas.frame()
    canvas.labels = lights.labels(scene)
    if scene.prompt.code in ("outage", "storage"):
        _paint_trouble(canvas, scene, lights, now)
    else:
        _paint_prompt(canvas, scene, lights, now)
    if notice := prompts.notice_sign(scene, now):
        if scene.public is None or scene.prompt.code == "over" or _lit_menu(scene):
            canvas = Canvas(canvas.covered, canvas.game)  # One picture on another would spoil both.
        signs.show(canvas, notice)
    if scene.refused_at is not None and 0 <= now - scene.refused_at < _REFUSAL_MS:
        canvas.fill(EDGE, ALARM)
    return canvas.frame()


def _lit_menu(scene: Scene) -> Menu | None:
    menu = scene.secret_menu.menu if scene.secret_menu else scene.prompt.menu
    return menu if menu and menu.cursor is not None else None


def _paint_trouble(canvas: Canvas, scene: Scene, lights: GameLights, now: int) -> None:
    """Shows an outage or a failure to save. The buttons work in an outage, so the game takes its turns."""
    prompt = scene.prompt
    is_in_use = bool(_lit_menu(scene) or scene.scoreboard or scene.peeker)
    is_games_turn = prompt.code == "outage" and not blink(now - scene.prompt_at, 9600, 0.125)
    is_rolling = playing(scene.happenings, lights.SHOWS, now) is not None
    if is_in_use or is_games_turn or is_rolling:
        _paint_prompt(canvas, replace(scene, prompt=changed(prompt, code=scene.waiting)), lights, now)
        edge = [square for square in EDGE[::2] if square not in canvas.needed | canvas.signed]
        canvas.fill(() if is_in_use else edge, dim(ORANGE, 0.5))
    else:
        canvas.fill(EDGE, dim(ORANGE, breathe(now, 2400, 0.3) * 0.7))
        signs.show_word(canvas, prompt.code, ORANGE)


def _paint_prompt(canvas: Canvas, scene: Scene, lights: GameLights, now: int) -> None:
    prompt = scene.prompt
    elapsed = max(0, now - scene.prompt_at)
    if prompt.code == "address":
        screens.address(canvas, prompt.detail, elapsed)
    elif prompt.code in ("off", "still_on"):
        is_crossed_out = prompt.code == "still_on" and not blink(elapsed, 1500)
        signs.show_word(canvas, "no" if is_crossed_out else "power", WHITE)
    elif scene.peek is not None:
        lights.peek(canvas, scene, elapsed)
    elif scene.peeker:
        screens.peek_warning(canvas, scene, scene.peeker, elapsed if prompt.code == "peek" else 0)
    elif scene.scoreboard and scene.public is not None:
        lights.scoreboard(canvas, scene, now)
    elif prompt.code == "die" and prompt.menu and len(prompt.menu.options) == len(DIE_FIELDS):
        screens.die_faces(canvas, scene, elapsed)
        if prompt.fixes:
            marks.guide(canvas, prompt.fixes, now, mistake=False)
    elif menu := _lit_menu(scene):
        _paint_menu(canvas, scene, lights, menu, now)
    elif scene.public is None:
        # A change of seats is shown at once.
        screens.lobby(
            canvas, scene, max(0, now - max([scene.prompt_at, *(at for _, at in scene.happenings)]))
        )
    elif prompt.code == "over":
        _paint_result(canvas, scene, lights, elapsed)
    else:
        _paint_play(canvas, scene, lights, now)


def _paint_menu(canvas: Canvas, scene: Scene, lights: GameLights, menu: Menu, now: int) -> None:
    since = scene.secret_menu.at if scene.secret_menu else scene.prompt_at
    cursor, elapsed = menu.cursor or 0, max(0, now - since)
    word = menu.options[cursor]
    if scene.prompt.seating and take_turns(elapsed, 2, signs.SIGN_MS):
        return screens.seats(canvas, scene.prompt.seating)
    is_answer = any(answer.word == word for answer in scene.prompt.answers)
    if not (is_answer or prompts.fits_on_the_game(canvas, menu, word)):
        return screens.menu_word(canvas, scene, menu, cursor, elapsed)
    if scene.public is not None:
        lights.board(canvas, scene, now)
        if scene.prompt.code in ("decide", "question"):
            lights.turn(canvas, scene, now, None)
        if scene.draws_pieces:
            lights.pieces(canvas, scene, now)
    return prompts.show_choice(canvas, scene, menu, word, elapsed)


def _paint_play(canvas: Canvas, scene: Scene, lights: GameLights, now: int) -> None:
    prompt = scene.prompt
    show = playing(scene.happenings, lights.SHOWS, now)
    lights.board(canvas, scene, now)
    if scene.masked and blink(now, 3000, 0.12):
        canvas.fill(indices(scene.masked), dim(ORANGE, 0.6))
    if prompt.code in _AT_PLAY:
        lights.turn(canvas, scene, now, show)
    elif prompt.code == "fix":
        canvas.fade(0.5)
    if scene.draws_pieces:
        lights.pieces(canvas, scene, now)
    if prompt.fixes:
        marks.guide(canvas, prompt.fixes, now, mistake=prompt.code != "carry")
    # A mistake or a question cannot wait for an animation to end.
    if prompt.code in ("fix", "question"):
        show = None
    if prompt.countdown is not None and prompt.countdown.squares:
        since = now - (scene.prompt_at if scene.countdown_from is None else scene.countdown_from)
        left = 1 - since / max(1, prompt.countdown.ms)
        marks.countdown(canvas, indices(prompt.countdown.squares), colour_of(prompt.seat), left)
    elif show is not None:
        show.show.draw(canvas, show.args, show.elapsed)
    if (show is None or not show.show.is_sign or prompt.answers) and not prompts.notice_sign(scene, now):
        since = scene.prompt_at
        if not prompt.answers and prompt.code != "fix":
            since = signs_end(scene.happenings, lights.SHOWS, since, now)
        prompts.show_wait(canvas, scene, max(0, now - since))


def _paint_result(canvas: Canvas, scene: Scene, lights: GameLights, elapsed: int) -> None:
    winners = scene.public.winners or ()
    colours = [colour_of(seat) for seat in winners] or [WHITE]
    rounds, into = divmod(elapsed, CELEBRATION_MS + _REMATCH_MS + _SCORES_MS)
    if into < CELEBRATION_MS:
        screens.waves(canvas, colours, elapsed)
        words = [(word, seat) for seat in winners for word in ("crown", seat)] or [("crown", "")]
        word, seat = words[take_turns(into, len(words), CELEBRATION_MS // len(words))]
        signs.show_word(canvas, picture(word), colour_of(seat))
    elif into < CELEBRATION_MS + _REMATCH_MS and scene.has_buttons:
        screens.two_pictures(canvas, picture("rematch"), signs.OK, colours[rounds % len(colours)], elapsed)
    else:
        lights.scoreboard(canvas, scene, elapsed)
