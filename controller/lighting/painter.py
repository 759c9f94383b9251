"""A scene and a time give one frame. Nothing is remembered between frames."""

from collections.abc import Callable, Mapping
from functools import cache
from types import ModuleType
from typing import NamedTuple

from controller import extras
from controller.lighting import address, cues, default, menus, screens, signs
from controller.lighting.canvas import EDGE, Canvas, indices
from controller.lighting.glyphs import Label
from controller.lighting.palette import ALARM, ORANGE, WHITE, Colour, colour_of, dim
from controller.lighting.rhythm import blink, breathe, take_turns
from controller.lighting.shows import Playing, Show, playing
from controller.scene import Scene

_REFUSAL_MS = 350
_CELEBRATION_MS = 6000
_AT_PLAY = ("decide", "bot", "phone", "die")


class GameLights(NamedTuple):
    """What a game's `lights.py` defines. Whatever it leaves out comes from `default`."""

    SHOWS: Mapping[str, Show]
    """By event code."""
    board: Callable[[Canvas, Scene, int], None]
    """What is always lit."""
    turn: Callable[[Canvas, Scene, int, Playing | None], None]
    """Whose turn it is, and where their piece may go."""
    pieces: Callable[[Canvas, Scene, int], None]
    """On a board with no sensors, the pieces themselves. It comes after `board` and `turn`."""
    scoreboard: Callable[[Canvas, Scene, int], None]
    peek: Callable[[Canvas, Scene, int], None]
    """The only painter that reads `scene.peek`."""
    labels: Callable[[Scene], Mapping[tuple[str, ...], Label]]


@cache
def _lights_in(module: ModuleType) -> GameLights:
    return GameLights(*(getattr(module, name, getattr(default, name)) for name in GameLights._fields))


def paint(scene: Scene, now_ms: int) -> bytes:
    """Red, green and blue for each square from A1 to P16, as the eye should see them."""
    game = scene.game.name
    if own := extras.module(game, "lights"):
        with extras.guarded(game, "lights"):
            frame = _paint(scene, _lights_in(own), now_ms)
            if len(frame) != len(Canvas().frame()):
                raise ValueError("a square must be 0 to 255, and a colour three numbers")
            return frame
    # The default lights still call the game's tabletop, and use what it has returned.
    with extras.guarded(game, "game"):
        return _paint(scene, _lights_in(default), now_ms)
    return Canvas().frame()


def _paint(scene: Scene, lights: GameLights, now_ms: int) -> bytes:
    spots = scene.game.tabletop.spots
    covered = frozenset(indices(square for piece in scene.pieces for square in spots[piece.spot]))
    canvas = Canvas(covered, scene.game.name)
    canvas.labels = lights.labels(scene)
    _paint_prompt(canvas, scene, lights, now_ms)
    _paint_claim(canvas, scene, now_ms)
    if scene.refused_at is not None and 0 <= now_ms - scene.refused_at < _REFUSAL_MS:
        canvas.fill(EDGE, ALARM)
    return canvas.frame()


def _paint_prompt(canvas: Canvas, scene: Scene, lights: GameLights, now: int) -> None:
    prompt = scene.prompt
    elapsed = max(0, now - scene.prompt_at)
    if prompt.code in ("outage", "storage"):
        canvas.fill(EDGE, dim(ORANGE, breathe(now, 2400, 0.3) * 0.7))
        signs.show_word(canvas, prompt.code, ORANGE)
    elif prompt.code == "address":
        address.show(canvas, prompt.detail, elapsed)
    elif prompt.code in ("off", "still_on"):
        is_crossed_out = prompt.code == "still_on" and not blink(elapsed, 1500)
        signs.show_word(canvas, "no" if is_crossed_out else "power", WHITE)
    elif scene.scoreboard and scene.public is not None:
        lights.scoreboard(canvas, scene, now)
    elif prompt.code == "peek" and scene.peek is not None:
        lights.peek(canvas, scene, elapsed)
    elif prompt.menu is not None and prompt.menu.cursor is not None:
        if scene.public is not None:
            lights.board(canvas, scene, now)
            if prompt.code in ("decide", "question"):
                lights.turn(canvas, scene, now, None)
            if scene.draws_pieces:
                lights.pieces(canvas, scene, now)
        menus.show(canvas, prompt, prompt.menu, prompt.menu.cursor, elapsed)
    elif scene.public is None:
        screens.lobby(canvas, scene, elapsed)
    elif prompt.code == "over":
        _paint_result(canvas, scene, lights, elapsed)
    else:
        _paint_play(canvas, scene, lights, now)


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
        cues.guide(canvas, prompt.fixes, now, mistake=prompt.code != "carry")
    if prompt.countdown is not None and prompt.countdown.squares:
        since = now - (scene.prompt_at if scene.countdown_from is None else scene.countdown_from)
        left = 1 - since / max(1, prompt.countdown.ms)
        cues.countdown(canvas, indices(prompt.countdown.squares), colour_of(prompt.seat), left)
    elif show is not None and prompt.code != "fix":
        show.show.draw(canvas, show.args, show.elapsed)
    if show is None or not show.show.is_sign or prompt.code == "fix":
        _paint_sign(canvas, scene, now)


def _paint_sign(canvas: Canvas, scene: Scene, now: int) -> None:
    """Says what is wanted, when lit squares alone do not."""
    prompt, colour = scene.prompt, colour_of(scene.prompt.seat)
    if prompt.code in ("fix", "carry") and prompt.fixes:
        first = prompt.fixes[0]
        if first.label and first.target and (prompt.code == "fix" or not first.source):
            signs.show_word(canvas, first.label, colour_of(first.label))
    elif prompt.code == "phone":
        _now_and_then(canvas, "phone", colour, now - scene.prompt_at)
    elif not scene.has_buttons:
        return
    elif prompt.code == "die":
        signs.show_word(canvas, ("real", "next")[take_turns(now - scene.prompt_at, 2, 1200)], colour)
    elif prompt.code == "decide" and prompt.default:
        signs.ask_for_ok(canvas, colour, now)
    elif prompt.code in ("decide", "question") and not any(offer.drop for offer in scene.offers):
        _now_and_then(canvas, "next", colour, now - scene.prompt_at)


def _now_and_then(canvas: Canvas, word: str, colour: Colour, elapsed: int) -> None:
    """For a player who hesitates, while the board stays in view most of the time."""
    if not blink(elapsed, 4200, 0.7):
        signs.show_word(canvas, word, colour)


def _paint_result(canvas: Canvas, scene: Scene, lights: GameLights, elapsed: int) -> None:
    winners = scene.public.winners or ()
    colours = [colour_of(seat) for seat in winners] or [WHITE]
    rounds, into = divmod(elapsed, _CELEBRATION_MS + 6000)
    if into < _CELEBRATION_MS:
        screens.waves(canvas, colours, elapsed)
        words = [(word, seat) for seat in winners for word in ("crown", seat)] or [("crown", "")]
        word, seat = words[take_turns(into, len(words), _CELEBRATION_MS // len(words))]
        signs.show_word(canvas, word, colour_of(seat))
    elif into < _CELEBRATION_MS + 4000 or not scene.has_buttons:
        lights.scoreboard(canvas, scene, elapsed)
    else:
        signs.ask_for_ok(canvas, colours[rounds % len(colours)], elapsed)


def _paint_claim(canvas: Canvas, scene: Scene, now: int) -> None:
    """Half of the time, so that play can go on."""
    claim = scene.prompt.claim
    if claim is None:
        return
    phase = take_turns(now, 4, 800)
    if phase == 0:
        signs.show_word(canvas, "phone", colour_of(claim.seat))
    elif phase == 1:
        signs.show_word(canvas, "?", colour_of(claim.seat))
